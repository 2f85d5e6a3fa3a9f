import { isTerminating } from "../../World.ts"
import { watchOrphans } from "../adoption.ts"
import { type Manager, Refused } from "../Manager.ts"
import { controllerOf } from "../objects.ts"
import { REPLICA_SET } from "../replicaSets.ts"
import { type Deployment, revisionOf, Rollout, sizeOf } from "./Rollout.ts"
import { isComplete, Status } from "./status.ts"
import { rollingUpdate, scale, stopOldPods, wasScaled } from "./strategies.ts"

const DEPLOYMENT = "Deployment.apps"

function trimHistory({ manager, deployment, oldSets }: Rollout): void {
  const { revisionHistoryLimit = Infinity } = deployment.spec
  const sets = oldSets.filter((set) => !isTerminating(set))
  sets.sort((left, right) => revisionOf(left) - revisionOf(right))
  for (const set of sets.slice(0, Math.max(sets.length - revisionHistoryLimit, 0))) {
    if (sizeOf(set) === 0 && !set.status?.replicas) manager.delete(set)
  }
}

function createNewSet(rollout: Rollout, status: Status): void {
  try {
    if (rollout.createNewSet()) status.noteNewSet({ created: true })
  } catch (error) {
    if (error instanceof Refused) status.noteRefusedSet(error.message)
    status.write()
    throw error
  }
}

function advance(rollout: Rollout, status: Status): void {
  if (rollout.isRolling || stopOldPods(rollout)) {
    if (!rollout.newSet) createNewSet(rollout, status)
    const { newSet, deployment } = rollout
    if (!newSet) return
    if (rollout.isRolling) rollingUpdate(rollout, newSet)
    else if (sizeOf(newSet) !== deployment.spec.replicas)
      rollout.resize(newSet, deployment.spec.replicas)
    if (isComplete(rollout)) trimHistory(rollout)
  }
  status.noteProgress()
}

function sync(manager: Manager, deployment: Deployment): void {
  const rollout = new Rollout(manager, deployment)
  const status = new Status(rollout)
  rollout.updateNewSet()
  if (!isTerminating(deployment)) {
    const { paused } = deployment.spec
    status.notePause()
    status.noteNewSet({ created: false })
    if (paused || wasScaled(rollout)) scale(rollout)
    else advance(rollout, status)
    if (paused) trimHistory(rollout)
  }
  status.write()
}

/** Moves the Pods of a Deployment from its old ReplicaSets to the one that has its template. */
export function deployments(manager: Manager): void {
  const { world } = manager
  // This controller runs last, because a step based on counts that are about to change can scale
  // too far.
  manager.control<Deployment>(DEPLOYMENT, (deployment) => sync(manager, deployment), { last: true })
  watchOrphans(manager, DEPLOYMENT, REPLICA_SET)
  // The Recreate strategy waits for terminating Pods, which no ReplicaSet counts.
  manager.watch("Pod", ({ object }) => {
    const set = isTerminating(object) ? world.byUid(controllerOf(object)?.uid ?? "") : undefined
    if (set?.kind === "ReplicaSet") manager.sync(world.byUid(controllerOf(set)?.uid ?? ""))
  })
}
