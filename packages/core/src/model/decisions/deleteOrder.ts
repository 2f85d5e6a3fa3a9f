import { isClaim, isVolume } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { inStages, Stage, stageOf } from "../object/order.ts"
import { groupKindOf, groupOf, type KindRef, type ObjectRef } from "../object/ref.ts"

export interface Deletable {
  readonly ref: ObjectRef
  readonly live: KubeObject
  /** Its place in the order in which the set was applied, if the record has one. */
  readonly position?: number | undefined
}

/** Kubernetes' own finalizers need no controller from the set, and some wait for its pods. */
const BUILT_IN_FINALIZER = /^[^/.]*$|^([^/]*\.)?(kubernetes|k8s)\.io(\/|$)/

/** It exceeds the number of stages, so the stage only orders objects that have the same position. */
const STEPS_APART = 10

/** Whether deleting an object of this kind can take rights from someone. */
export const grantsRights = (ref: KindRef): boolean =>
  groupOf(ref.apiVersion) === "rbac.authorization.k8s.io" || groupKindOf(ref) === "ServiceAccount"

/**
 * Whatever their place in the plan, these kinds wait for the others. A claim cannot go while a pod
 * mounts it, finalizers need their controller's rights, and a Namespace takes its contents along.
 */
function tierOf({ ref }: Deletable): number {
  if (isClaim(ref)) return 1
  if (isVolume(ref)) return 2
  if (grantsRights(ref)) return ref.namespace ? 3 : 5
  return stageOf(ref) === Stage.definitions ? 4 : 0
}

const isInterceptor = ({ ref }: Deletable): boolean => stageOf(ref) === Stage.interceptors

/** These may need one of the set's workloads in order to go, or block requests once it has gone. */
const needsWorkloads = (target: Deletable): boolean =>
  stageOf(target.ref) >= Stage.customResources ||
  (target.live.metadata.finalizers?.some((name) => !BUILT_IN_FINALIZER.test(name)) ?? false)

/** Groups objects in the order of deleting. Each group has to be gone before the next starts. */
export function inDeleteOrder<T extends Deletable>(targets: ReadonlyArray<T>): Array<Array<T>> {
  const hasOrder = targets.every(({ position }) => position !== undefined)
  const rankOf = ({ ref, position = 0 }: T): number =>
    -((hasOrder ? position * STEPS_APART : 0) + stageOf(ref))
  const hasInterceptors = targets.some(isInterceptor)
  const servesOthers = (target: T): boolean =>
    !needsWorkloads(target) &&
    (stageOf(target.ref) === Stage.workloads ||
      (hasInterceptors && groupKindOf(target.ref) === "Service"))

  return inStages(targets, tierOf).flatMap((tier) => {
    const groups = inStages(tier, rankOf)
    const first = groups.findIndex((group) => group.some(servesOthers))
    if (first < 0) return groups
    const rest = groups.slice(first)
    return [
      ...groups.slice(0, first),
      ...rest.map((group) => group.filter(needsWorkloads)),
      ...rest.map((group) => group.filter((it) => !needsWorkloads(it))),
    ].filter((group) => group.length > 0)
  })
}
