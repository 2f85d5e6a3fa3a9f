import { isTerminating } from "../../World.ts"
import type { Manager } from "../Manager.ts"
import { labelsOf, type Pod } from "../objects.ts"
import { availability, isReady, phaseOf } from "../pod.ts"
import { REVISION_LABEL } from "../revisions.ts"
import type { StatefulSet } from "./StatefulSet.ts"

export const revisionOf = (pod: Pod): string | undefined => labelsOf(pod)[REVISION_LABEL]

interface Revisions {
  readonly currentRevision?: string | undefined
  readonly updateRevision?: string | undefined
  readonly collisionCount?: number | undefined
}

/** The update becomes the current revision once all Pods have it and are ready. */
export function statusOf(manager: Manager, set: StatefulSet, revisions: Revisions) {
  const { replicas, updateStrategy, minReadySeconds } = set.spec
  const { updateRevision, collisionCount } = revisions
  const pods = manager.index.controlledBy<Pod>(set, "Pod")
  const countOf = (revision: string | undefined): number =>
    pods.filter((pod) => revisionOf(pod) === revision && !isTerminating(pod)).length
  const ready = pods.filter((pod) => phaseOf(pod) === "Running" && isReady(pod))
  const updatedReplicas = countOf(updateRevision)
  const isDone =
    updateStrategy.type === "RollingUpdate" &&
    [updatedReplicas, ready.length, pods.length].every((count) => count === replicas)
  const currentRevision = isDone ? updateRevision : revisions.currentRevision
  return {
    observedGeneration: set.metadata.generation,
    replicas: pods.length,
    readyReplicas: ready.length,
    availableReplicas: ready.filter(availability(manager, set, minReadySeconds)).length,
    currentRevision,
    currentReplicas: countOf(currentRevision),
    updateRevision,
    updatedReplicas,
    collisionCount,
  }
}
