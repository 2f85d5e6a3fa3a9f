import * as Effect from "effect/Effect"
import { scopeChanged } from "../../cluster/rest/Resources.ts"
import { locate, resolveKinds, unknownKind } from "../../live/kinds.ts"
import type { Desired } from "../../model/apply/Desired.ts"
import { isKept } from "../../model/apply/keep.ts"
import { policyOf } from "../../model/apply/policy.ts"
import {
  type DiscoveryUnavailable,
  type Unavailable,
  UnknownKind,
} from "../../model/errors/cluster.ts"
import { InvalidPlan } from "../../model/errors/engine.ts"
import { crdsByKind, isBuiltIn, kindDefinedBy } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { Stage, stageOf } from "../../model/object/order.ts"
import { describeRef, groupKindOf, refOf, type Target } from "../../model/object/ref.ts"
import type { ApplyOptions } from "../../model/task/options.ts"
import type { TaskScope } from "../TaskKind.ts"
import { autoscaledBy } from "./autoscaled.ts"

/** Fails, before anything is written, if a kind is neither served nor brought by these objects. */
export const locateDesired = Effect.fnUntraced(function* (
  { reader, settings }: Pick<TaskScope, "reader" | "settings">,
  objects: ReadonlyArray<KubeObject>,
  options: ApplyOptions,
): Effect.fn.Return<ReadonlyArray<Desired>, UnknownKind | DiscoveryUnavailable | InvalidPlan> {
  const brought = new Map([...reader.plannedCrds, ...crdsByKind(objects)])
  const crdOf = (object: KubeObject): KubeObject | undefined => brought.get(groupKindOf(object))
  const resolutionOf = yield* resolveKinds(
    reader,
    objects.filter((it) => !crdOf(it)),
  )
  const isScaled = autoscaledBy(objects, settings)
  const input: Desired["input"] = () => [...objects, ...settings.tasks.flatMap((it) => it.wants)]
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
      target = locate(ref, { apiVersion: ref.apiVersion, namespaced }, settings.namespace)
    } else {
      const resolution = resolutionOf(ref)
      if (resolution._tag !== "Served") return yield* unknownKind(ref, resolution)
      target = locate(ref, resolution.served, settings.namespace)
    }
    if (desired.has(target.identity)) {
      return yield* new InvalidPlan({ message: `${describeRef(target.ref)}: it is listed twice` })
    }
    const stage = crd ? Stage.customResources : stageOf(written)
    const own = policyOf(written, options)
    // If two tasks name an object and one keeps it, it is kept.
    const isKeptElsewhere = isKept(written)
      ? settings.index.mentions(target.ref).some(({ task }) => task.options.keep)
      : settings.index.keeper(target.ref) !== undefined
    const policy = isKeptElsewhere ? { ...own, keep: true } : own
    const isAutoscaled = (): boolean => isScaled(target.identity)
    desired.set(target.identity, {
      written,
      options,
      policy,
      stage,
      crd,
      isAutoscaled,
      input,
      ...target,
    })
  }
  return [...desired.values()]
})

/**
 * Reading an object can reveal that its CRD has come back with another scope. A write would then
 * put the object where the record does not look for it, so the task has to locate it anew.
 */
export const checkScope = Effect.fnUntraced(function* (
  { reader }: Pick<TaskScope, "reader">,
  { ref, crd }: Desired,
  seen: KubeObject | undefined,
): Effect.fn.Return<void, DiscoveryUnavailable | Unavailable> {
  if (crd || isBuiltIn(ref)) return
  const answer = seen ? undefined : yield* reader.resolve(ref)
  if (answer && answer._tag !== "Served") return
  const isNamespaced = answer ? answer.served.namespaced : !!seen?.metadata.namespace
  if (isNamespaced !== !!ref.namespace) return yield* scopeChanged(ref)
})
