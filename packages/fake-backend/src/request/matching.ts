import { type FakeRequest, type RequestMatch, type Verb, VERBS } from "./FakeRequest.ts"

const WRITES = new Set<Verb>(["create", "update", "apply", "patch", "delete", "deletecollection"])
const FIELDS = ["actor", "group", "kind", "resource", "subresource", "namespace", "name"] as const
const REVIEW_GROUPS = new Set(["authorization.k8s.io", "authentication.k8s.io"])

export const toList = <A>(value: A | ReadonlyArray<A>): ReadonlyArray<A> =>
  Array.isArray(value) ? value : [value as A]

export const isWrite = ({ verb, dryRun, group = "" }: FakeRequest): boolean =>
  WRITES.has(verb) && !dryRun && !REVIEW_GROUPS.has(group)

export function matches(match: RequestMatch, request: FakeRequest): boolean {
  const verbAgrees = (verb: Verb | "write"): boolean =>
    verb === "write" ? isWrite(request) : verb === request.verb
  return (
    (match.verb === undefined || toList(match.verb).some(verbAgrees)) &&
    FIELDS.every((field) => {
      const wanted = match[field]
      return wanted === undefined || toList(wanted).includes(request[field] ?? "\0")
    }) &&
    (match.when?.(request) ?? true)
  )
}

/** A misspelt field would match everything, and a misspelt verb nothing, so both are refused. */
export function checkMatch(
  match: RequestMatch,
  what: string,
  also: ReadonlyArray<string> = [],
): void {
  const known = ["verb", ...FIELDS, "when", ...also]
  const field = Object.keys(match).find((key) => !known.includes(key))
  if (field) throw new TypeError(`${what} has no field "${field}"; it takes ${known.join(", ")}`)
  const verbs: ReadonlyArray<string> = [...VERBS, "write"]
  const verb = toList(match.verb ?? []).find((candidate) => !verbs.includes(candidate))
  if (verb) throw new TypeError(`${what}: the verb "${verb}" is none of ${verbs.join(", ")}`)
}
