// Each function takes one step of a rollout. The ReplicaSets' new status then triggers the next
// sync.
import { annotationsOf, type Pod, sum } from "../objects.ts"
import { hasEnded } from "../pod.ts"
import type { ReplicaSet } from "../replicaSets.ts"
import { availableIn, DESIRED, MOST, type Rollout, sizeOf } from "./Rollout.ts"

const withPods = (sets: ReadonlyArray<ReplicaSet>): ReplicaSet[] =>
  sets.filter((set) => sizeOf(set) > 0)

/** Whether the Deployment's count has changed since its ReplicaSets were last sized. */
export const wasScaled = ({ sets, deployment }: Rollout): boolean =>
  withPods(sets).some((set) => {
    const desired = annotationsOf(set)[DESIRED]
    return desired !== undefined && Number(desired) !== deployment.spec.replicas
  })

/** Spreads a change of the count over the ReplicaSets of a rollout, in proportion to their sizes. */
function scaleInProportion(rollout: Rollout): void {
  const { spec, status } = rollout.deployment
  const allowed = spec.replicas > 0 ? spec.replicas + rollout.maxSurge : 0
  const sets = withPods(rollout.sets)
  const change = allowed - sum(sets, sizeOf)
  // Among sets of one size, the newer grows first and the older shrinks first.
  if (change > 0) sets.reverse()
  if (change !== 0) sets.sort((left, right) => sizeOf(right) - sizeOf(left))
  let left = change
  const sizes = sets.map((set) => {
    if (left === 0) return sizeOf(set)
    const before = Number(annotationsOf(set)[MOST]) || (status?.replicas ?? 0)
    const fair = before > 0 ? Math.round((sizeOf(set) * allowed) / before) - sizeOf(set) : 0
    const share = change > 0 ? Math.min(fair, left) : Math.max(fair, left)
    left -= share
    return sizeOf(set) + share
  })
  for (const [index, set] of sets.entries()) {
    rollout.resize(set, Math.max((sizes[index] ?? 0) + (index === 0 ? left : 0), 0))
  }
}

/** Scales to `spec.replicas` without advancing the rollout. */
export function scale(rollout: Rollout): void {
  const { newSet, sets, oldSets } = rollout
  const { replicas } = rollout.deployment.spec
  const active = withPods(sets)
  if (active.length <= 1) {
    const only = active[0] ?? newSet ?? sets.at(-1)
    if (only && sizeOf(only) !== replicas) rollout.resize(only, replicas)
    return
  }
  const isSaturated =
    newSet &&
    [sizeOf(newSet), availableIn(newSet), Number(annotationsOf(newSet)[DESIRED])].every(
      (count) => count === replicas,
    )
  if (isSaturated) for (const set of withPods(oldSets)) rollout.resize(set, 0)
  else if (rollout.isRolling) scaleInProportion(rollout)
}

/** Takes up to `budget` Pods from the old ReplicaSets, oldest first. */
function shrinkOld(rollout: Rollout, budget: number, spare: (set: ReplicaSet) => number): void {
  let left = budget
  for (const set of withPods(rollout.oldSets)) {
    const count = Math.min(left, spare(set))
    if (count <= 0) continue
    rollout.resize(set, sizeOf(set) - count)
    left -= count
  }
}

export function rollingUpdate(rollout: Rollout, newSet: ReplicaSet): void {
  const { replicas } = rollout.deployment.spec
  if (sizeOf(newSet) !== replicas && rollout.resize(newSet, rollout.allowedSize())) return
  const needed = replicas - rollout.maxUnavailable
  const starting = sizeOf(newSet) - availableIn(newSet)
  const room = sum(rollout.sets, sizeOf) - needed - starting
  if (room <= 0) return
  // Old Pods that are not available go first, or they would block the rollout that is to mend them.
  const available = sum(rollout.sets, availableIn)
  shrinkOld(rollout, room, (set) => sizeOf(set) - availableIn(set))
  shrinkOld(rollout, available - needed, sizeOf)
}

/** Scales the old ReplicaSets to nothing, and tells whether all their Pods have stopped. */
export function stopOldPods(rollout: Rollout): boolean {
  const { manager, oldSets } = rollout
  const active = withPods(oldSets)
  for (const set of active) rollout.resize(set, 0)
  const hasStopped = (set: ReplicaSet): boolean =>
    !set.status?.replicas && manager.index.controlledBy<Pod>(set, "Pod").every(hasEnded)
  return active.length === 0 && oldSets.every(hasStopped)
}
