import * as Effect from "effect/Effect"
import { locate, resolveKinds, unknownKind } from "../engine/kinds.ts"
import type { Session } from "../engine/Session.ts"
import { type DiscoveryUnavailable, UnknownKind } from "../errors/cluster.ts"
import { InvalidPlan } from "../errors/engine.ts"
import type { Target } from "../live/read.ts"
import { crdsByKind, kindDefinedBy } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { Stage, stageOf } from "../object/order.ts"
import { describeRef, groupKindOf, refOf } from "../object/ref.ts"
import type { ApplyOptions } from "../task/options.ts"
import { type Policy, policyOf } from "./policy.ts"

/** One object of an Apply task, with all that is settled before the first write. */
export interface Desired extends Target {
  readonly written: KubeObject
  readonly options: ApplyOptions
  readonly policy: Policy
  readonly stage: number
  /** The CRD, applied by the same task, that brings its kind. */
  readonly crd: KubeObject | undefined
}

/** Fails, before anything is written, if a kind is neither served nor brought by these objects. */
export const locateDesired = Effect.fnUntraced(function* (
  session: Session,
  objects: ReadonlyArray<KubeObject>,
  options: ApplyOptions,
): Effect.fn.Return<ReadonlyArray<Desired>, UnknownKind | DiscoveryUnavailable | InvalidPlan> {
  const brought = new Map([...(session.preview?.crds ?? []), ...crdsByKind(objects)])
  const crdOf = (object: KubeObject): KubeObject | undefined => brought.get(groupKindOf(object))
  const resolutionOf = yield* resolveKinds(
    session.cluster,
    objects.filter((it) => !crdOf(it)),
  )
  const desired = new Map<string, Desired>()
  for (const written of objects) {
    const ref = refOf(written)
    const crd = crdOf(written)
    let target: Target
    if (crd) {
      const { served, namespaced } = kindDefinedBy(crd)
      if (!served.includes(ref.apiVersion)) {
        return yield* new UnknownKind({ subject: ref, servedVersions: served })
      }
      target = locate(ref, { apiVersion: ref.apiVersion, namespaced }, session.namespace)
    } else {
      const resolution = resolutionOf(ref)
      if (resolution._tag !== "Served") return yield* unknownKind(ref, resolution)
      target = locate(ref, resolution.served, session.namespace)
    }
    if (desired.has(target.identity)) {
      return yield* new InvalidPlan({ message: `${describeRef(target.ref)}: it is listed twice` })
    }
    const stage = crd ? Stage.customResources : stageOf(written)
    const policy = policyOf(written, options)
    desired.set(target.identity, { written, options, policy, stage, crd, ...target })
  }
  return [...desired.values()]
})
