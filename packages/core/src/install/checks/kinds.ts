import * as Effect from "effect/Effect"
import { Cluster, type Resolution } from "../../cluster/Cluster.ts"
import { type DiscoveryUnavailable, UnknownKind } from "../../model/errors/cluster.ts"
import { arrayAt } from "../../model/object/json.ts"
import { groupOf } from "../../model/object/ref.ts"
import { check, invalidCheck } from "../check.ts"
import * as Findings from "../../model/Findings.ts"
import type { Check } from "../model.ts"

export interface KindRequirement {
  /** They must all be served at one and the same version. */
  readonly kinds: readonly [string, ...string[]]
  /** Those that you have tested, best first. They may be of several groups. */
  readonly apiVersions: readonly [string, ...string[]]
}

const servedBy = (resolution: Resolution): ReadonlyArray<string> =>
  resolution._tag === "NotInstalled" ? [] : [resolution.served].flat().map((it) => it.apiVersion)

/** The first tested version that serves all the kinds; failing that, the server's best. */
export const bestVersion = Effect.fnUntraced(function* ({
  kinds,
  apiVersions,
}: KindRequirement): Effect.fn.Return<string, UnknownKind | DiscoveryUnavailable, Cluster> {
  const cluster = yield* Cluster
  const served = new Map(kinds.map((kind) => [kind, new Set<string>()]))
  const servesAll = (apiVersion: string): boolean =>
    [...served.values()].every((versions) => versions.has(apiVersion))
  const fullyKnown = new Set<string>()

  for (const apiVersion of apiVersions) {
    for (const [kind, versions] of served) {
      const groupKind = `${kind}.${groupOf(apiVersion)}`
      if (fullyKnown.has(groupKind)) continue
      const resolution = yield* cluster.resolve({ apiVersion, kind }, { fresh: true })
      for (const version of servedBy(resolution)) versions.add(version)
      if (resolution._tag !== "Served") fullyKnown.add(groupKind)
    }
    if (servesAll(apiVersion)) return apiVersion
  }

  const candidates = [...served.values()].flatMap((versions) => [...versions])
  const untested = candidates.find(servesAll)
  if (untested !== undefined) return untested
  const apiVersion = candidates[0] ?? apiVersions[0]
  const kind = kinds.find((it) => !served.get(it)?.has(apiVersion)) ?? kinds[0]
  const servedVersions = [...(served.get(kind) ?? [])]
  return yield* new UnknownKind({ subject: { apiVersion, kind }, servedVersions })
})

/** The kinds are served at a common version. It warns if that is none of the tested ones. */
export function kindServed(requirement: KindRequirement): Check<DiscoveryUnavailable> {
  for (const field of ["kinds", "apiVersions"]) {
    const names = arrayAt(requirement, field)
    if (names.length === 0 || names.some((name) => typeof name !== "string" || name === ""))
      return invalidCheck(`"${field}" must be an array of at least one name`)
  }
  const { kinds, apiVersions } = requirement
  const untested = (apiVersion: string): Findings.Findings =>
    Findings.warning(
      `${kinds.join(" and ")} will be used at ${apiVersion}, which is untested (tested: ${apiVersions.join(", ")})`,
    )
  return check(
    bestVersion(requirement).pipe(
      Effect.map((best) => (apiVersions.includes(best) ? Findings.none : untested(best))),
      Effect.catchTag("UnknownKind", ({ message }) => Effect.succeed(Findings.error(message))),
    ),
  )
}
