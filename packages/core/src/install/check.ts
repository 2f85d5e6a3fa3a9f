import * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import type { Findings } from "../model/Findings.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import type { Check, CheckContext } from "./model.ts"

/** A check of your own. It only reads, and may run many times. No result means no findings. */
export function check<E = never, R = never>(
  body:
    | Effect.Effect<Findings | void, E, R>
    | ((context: CheckContext) => Effect.Effect<Findings | void, E, R>),
): Check<E, Exclude<R, Cluster>> {
  const run = typeof body === "function" ? body : () => body
  return { _tag: "Check", run } as Check<E, Exclude<R, Cluster>>
}

/** Stands in for a check whose arguments are wrong. */
export const invalidCheck = (problem: string): Check => ({
  _tag: "Check",
  run: () => Effect.die(problem),
  problem,
})

const reliance = new WeakMap<object, ReadonlyArray<KubeObject>>()

/** Says that a check passes only while these objects exist, so that the install does not prune them. */
export function relyingOn<C extends object>(objects: ReadonlyArray<KubeObject>, relying: C): C {
  reliance.set(relying, objects)
  return relying
}

export const reliedOnBy = (relying: object): ReadonlyArray<KubeObject> =>
  reliance.get(relying) ?? []
