import * as Effect from "effect/Effect"
import { Cluster } from "../../cluster/Cluster.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { check, invalidCheck } from "../check.ts"
import * as Findings from "../../model/Findings.ts"
import type { Check } from "../model.ts"

/** The server is at least this version, such as `"1.29"` or `"1.29.4"`. A vendor's suffix is ignored. */
export function serverVersion(minimum: string): Check<ClusterError> {
  // As a number, 1.30 would be 1.3.
  if (typeof minimum !== "string" || !/^v?\d+\.\d+(\.\d+)?$/.test(minimum))
    return invalidCheck(`the minimum version ${JSON.stringify(minimum)} is not text like "1.29"`)
  return check(
    Effect.gen(function* () {
      const { gitVersion } = yield* (yield* Cluster).serverVersion
      const actual = numbersOf(gitVersion)
      const gaps = numbersOf(minimum).map((needed, index) => (actual[index] ?? 0) - needed)
      return (gaps.find((gap) => gap !== 0) ?? 0) >= 0
        ? Findings.none
        : Findings.error(`the server is Kubernetes ${gitVersion}; ${minimum} or later is needed`)
    }),
  )
}

const numbersOf = (version: string): ReadonlyArray<number> =>
  (/\d+(\.\d+)*/.exec(version)?.[0] ?? "").split(".").map(Number)
