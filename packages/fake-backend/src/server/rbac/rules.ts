// What a PolicyRule allows.
import { texts, type Tree } from "../tree.ts"

export const RBAC_GROUP = "rbac.authorization.k8s.io"

/** What an access review asks about: a resource, or else a `path`. */
export interface Attempt {
  readonly verb: string
  readonly group?: string | undefined
  readonly resource?: string | undefined
  readonly subresource?: string | undefined
  readonly namespace?: string | undefined
  readonly name?: string | undefined
  readonly path?: string | undefined
}

export function allows(rule: Tree, attempt: Attempt): boolean {
  const { verb, group = "", resource, subresource, name = "", path = "" } = attempt
  const lists = (field: string, ...values: ReadonlyArray<string>): boolean =>
    texts(rule, field).some((entry) => entry === "*" || values.includes(entry))
  if (!lists("verbs", verb)) return false
  if (resource === undefined) {
    return texts(rule, "nonResourceURLs").some((url) =>
      url.endsWith("*") ? path.startsWith(url.slice(0, -1)) : url === path,
    )
  }
  const resources = subresource ? [`${resource}/${subresource}`, `*/${subresource}`] : [resource]
  const only = texts(rule, "resourceNames")
  return (
    lists("apiGroups", group) &&
    lists("resources", ...resources) &&
    (only.length === 0 || only.includes(name))
  )
}

/** Splits a rule into single rights. A `*` is not expanded, so only another `*` covers it. */
export function rightsOf(rule: Tree): ReadonlyArray<Attempt> {
  const names = rule["resourceNames"] ? texts(rule, "resourceNames") : [undefined]
  const targets = texts(rule, "apiGroups").flatMap((group) =>
    texts(rule, "resources").flatMap((entry) => {
      const [resource, subresource] = entry.split(/\/(.*)/s)
      return names.map((name) => ({ group, resource, subresource, name }))
    }),
  )
  const paths = texts(rule, "nonResourceURLs").map((path) => ({ path }))
  return [...targets, ...paths].flatMap((target) =>
    texts(rule, "verbs").map((verb) => ({ ...target, verb })),
  )
}
