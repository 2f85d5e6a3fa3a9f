import { numberAt, stringAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { conditionOf, explained, trueConditionOf } from "./conditions.ts"
import { awaitingGeneration, isEarlierFailure, observedGenerationOf } from "./generation.ts"
import type { Readiness } from "./Readiness.ts"
import { failed, inProgress, ready, readyWith } from "./verdicts.ts"

// The server leaves out a counter that is 0.
const count = (object: KubeObject, field: string): number => numberAt(object, "status", field) ?? 0
const wantedOf = (object: KubeObject): number => numberAt(object, "spec", "replicas") ?? 1

const updatesOnDelete = (object: KubeObject): boolean =>
  stringAt(object, "spec", "updateStrategy", "type") === "OnDelete"

/** These controllers always write `observedGeneration`, so its absence means "not seen yet". */
const unobserved = (object: KubeObject): Readiness | undefined =>
  awaitingGeneration(object, observedGenerationOf(object) ?? 0)

const awaitingPods = (have: number, want: number, state: string): Readiness | undefined =>
  have < want ? inProgress(`${have} of ${want} pods are ${state}`) : undefined

function awaitingScaleDown(object: KubeObject): Readiness | undefined {
  const extra = count(object, "replicas") - wantedOf(object)
  if (extra <= 0) return undefined
  return inProgress(`${extra} old ${extra === 1 ? "pod is" : "pods are"} still running`)
}

/** A quota or an admission policy that refuses the pods says more than a count does. */
function withReplicaFailure(object: KubeObject, verdict: Readiness | undefined): Readiness {
  if (verdict?.state !== "InProgress") return ready
  return inProgress(explained(verdict.reason, trueConditionOf(object, "ReplicaFailure")))
}

export function deploymentReadiness(object: KubeObject): Readiness {
  if (valueAt(object, "spec", "paused") === true) {
    return readyWith("the Deployment is paused, so its rollout was not awaited")
  }
  const stale = unobserved(object)
  if (stale) return stale
  const wanted = wantedOf(object)
  const pending =
    awaitingPods(count(object, "updatedReplicas"), wanted, "updated") ??
    awaitingScaleDown(object) ??
    awaitingPods(count(object, "availableReplicas"), wanted, "available")
  const progressing = conditionOf(object, "Progressing")
  if (pending?.state === "InProgress" && progressing?.reason === "ProgressDeadlineExceeded") {
    return isEarlierFailure(object, progressing)
      ? withReplicaFailure(
          object,
          inProgress(
            `${pending.reason}, and no progress was made since the progress deadline passed`,
          ),
        )
      : failed(
          explained(
            "the rollout passed its progress deadline",
            trueConditionOf(object, "ReplicaFailure") ?? progressing,
          ),
        )
  }
  return withReplicaFailure(object, pending)
}

/** Also serves a ReplicationController, whose status is the same. */
export function replicaSetReadiness(object: KubeObject): Readiness {
  return (
    unobserved(object) ??
    withReplicaFailure(
      object,
      awaitingPods(count(object, "availableReplicas"), wantedOf(object), "available") ??
        awaitingScaleDown(object),
    )
  )
}

export function statefulSetReadiness(object: KubeObject): Readiness {
  const wanted = wantedOf(object)
  const mustStayReady = (numberAt(object, "spec", "minReadySeconds") ?? 0) > 0
  return (
    unobserved(object) ??
    statefulSetRollout(object) ??
    awaitingPods(count(object, "readyReplicas"), wanted, "ready") ??
    (mustStayReady
      ? awaitingPods(count(object, "availableReplicas"), wanted, "available")
      : undefined) ??
    awaitingScaleDown(object) ??
    ready
  )
}

function statefulSetRollout(object: KubeObject): Readiness | undefined {
  if (updatesOnDelete(object)) return undefined
  const partition = numberAt(object, "spec", "updateStrategy", "rollingUpdate", "partition") ?? 0
  const toUpdate = wantedOf(object) - partition
  const behind = awaitingPods(count(object, "updatedReplicas"), toUpdate, "updated")
  // Under a partition the two revisions differ for good.
  if (behind || partition > 0 || toUpdate === 0) return behind
  const revision = stringAt(object, "status", "updateRevision")
  if (revision === stringAt(object, "status", "currentRevision")) return undefined
  return (
    awaitingPods(count(object, "readyReplicas"), toUpdate, "ready") ??
    inProgress(`the update to revision ${revision} has not finished`)
  )
}

export function daemonSetReadiness(object: KubeObject): Readiness {
  const wanted = count(object, "desiredNumberScheduled")
  const toUpdate = updatesOnDelete(object) ? 0 : wanted
  return (
    unobserved(object) ??
    awaitingPods(count(object, "updatedNumberScheduled"), toUpdate, "updated") ??
    awaitingPods(count(object, "numberAvailable"), wanted, "available") ??
    ready
  )
}

export function jobReadiness(object: KubeObject): Readiness {
  // FailureTarget is final, and comes before Failed, which waits for the pods to end.
  const failure = trueConditionOf(object, "Failed") ?? trueConditionOf(object, "FailureTarget")
  if (failure) return failed(explained("the Job failed", failure))
  if (trueConditionOf(object, "Complete")) return ready
  if (valueAt(object, "spec", "suspend") === true) {
    // Kueue suspends every Job in its queues, and resumes it when there is room.
    return object.metadata.labels?.["kueue.x-k8s.io/queue-name"] === undefined
      ? readyWith("the Job is suspended, so its completion was not awaited")
      : inProgress("the Job is suspended until its queue admits it")
  }
  const tally = ["active", "succeeded", "failed"].map((state) => `${count(object, state)} ${state}`)
  return inProgress(`the Job has not completed (pods: ${tally.join(", ")})`)
}
