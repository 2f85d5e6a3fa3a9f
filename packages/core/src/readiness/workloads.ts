import { numberAt, stringAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { conditionOf, explained, trueConditionOf } from "./conditions.ts"
import { awaitingGeneration, observedGenerationOf } from "./generation.ts"
import { troubleOf } from "./podTrouble.ts"
import type { Readiness } from "./Readiness.ts"
import { failed, inProgress, ready } from "./verdicts.ts"

// The server leaves out a counter that is 0.
const count = (object: KubeObject, field: string): number => numberAt(object, "status", field) ?? 0
const wantedOf = (object: KubeObject): number => numberAt(object, "spec", "replicas") ?? 1

const updatesOnDelete = (object: KubeObject): boolean =>
  stringAt(object, "spec", "updateStrategy", "type") === "OnDelete"

/** These controllers always write `observedGeneration`, so its absence means "not seen yet". */
const unobserved = (object: KubeObject): Readiness | undefined =>
  awaitingGeneration(object, observedGenerationOf(object) ?? 0)

const short = (have: number, want: number, state: string): Readiness | undefined =>
  have < want ? inProgress(`${have} of ${want} pods are ${state}`) : undefined

function surplus(object: KubeObject): Readiness | undefined {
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
    return { state: "Ready", note: "the Deployment is paused, so its rollout was not awaited" }
  }
  const stale = unobserved(object)
  if (stale) return stale
  const wanted = wantedOf(object)
  const pending =
    short(count(object, "updatedReplicas"), wanted, "updated") ??
    surplus(object) ??
    short(count(object, "availableReplicas"), wanted, "available")
  const progressing = conditionOf(object, "Progressing")
  if (pending && progressing?.reason === "ProgressDeadlineExceeded") {
    return failed(explained("the rollout passed its progress deadline", progressing))
  }
  return withReplicaFailure(object, pending)
}

/** Also serves a ReplicationController, whose status is the same. */
export function replicaSetReadiness(object: KubeObject): Readiness {
  return (
    unobserved(object) ??
    withReplicaFailure(
      object,
      short(count(object, "availableReplicas"), wantedOf(object), "available") ?? surplus(object),
    )
  )
}

export function statefulSetReadiness(object: KubeObject): Readiness {
  const wanted = wantedOf(object)
  const mustStayReady = (numberAt(object, "spec", "minReadySeconds") ?? 0) > 0
  return (
    unobserved(object) ??
    statefulSetRollout(object) ??
    short(count(object, "readyReplicas"), wanted, "ready") ??
    (mustStayReady ? short(count(object, "availableReplicas"), wanted, "available") : undefined) ??
    surplus(object) ??
    ready
  )
}

function statefulSetRollout(object: KubeObject): Readiness | undefined {
  if (updatesOnDelete(object)) return undefined
  const partition = numberAt(object, "spec", "updateStrategy", "rollingUpdate", "partition") ?? 0
  const toUpdate = wantedOf(object) - partition
  const behind = short(count(object, "updatedReplicas"), toUpdate, "updated")
  // Under a partition the two revisions differ for good.
  if (behind || partition > 0 || toUpdate === 0) return behind
  const revision = stringAt(object, "status", "updateRevision")
  if (revision === stringAt(object, "status", "currentRevision")) return undefined
  return (
    short(count(object, "readyReplicas"), toUpdate, "ready") ??
    inProgress(`the update to revision ${revision} has not finished`)
  )
}

export function daemonSetReadiness(object: KubeObject): Readiness {
  const wanted = count(object, "desiredNumberScheduled")
  const toUpdate = updatesOnDelete(object) ? 0 : wanted
  return (
    unobserved(object) ??
    short(count(object, "updatedNumberScheduled"), toUpdate, "updated") ??
    short(count(object, "numberAvailable"), wanted, "available") ??
    ready
  )
}

export function jobReadiness(object: KubeObject): Readiness {
  // FailureTarget is final, and comes before Failed, which waits for the pods to end.
  const failure = trueConditionOf(object, "Failed") ?? trueConditionOf(object, "FailureTarget")
  if (failure) return failed(explained("the Job failed", failure))
  if (trueConditionOf(object, "Complete")) return ready
  if (valueAt(object, "spec", "suspend") === true) return inProgress("the Job is suspended")
  const tally = ["active", "succeeded", "failed"].map((state) => `${count(object, state)} ${state}`)
  return inProgress(`the Job has not completed (pods: ${tally.join(", ")})`)
}

export function podReadiness(object: KubeObject): Readiness {
  const phase = stringAt(object, "status", "phase") ?? "Pending"
  if (phase === "Succeeded") return ready
  if (phase === "Failed") {
    const trouble = troubleOf(object)
    return failed(trouble ? `the Pod failed: ${trouble}` : "the Pod failed")
  }
  const stale = awaitingGeneration(object, observedGenerationOf(object))
  if (stale) return stale
  if (phase === "Running" && trueConditionOf(object, "Ready")) return ready
  return inProgress(troubleOf(object) ?? `the Pod is ${phase} and not ready`)
}
