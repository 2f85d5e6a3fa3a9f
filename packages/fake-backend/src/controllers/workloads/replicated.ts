import type { KubeObject } from "kubeplan"
import { canonicalJson, digest, numberAt, stringAt, valueAt } from "#core"
import { type Condition, dated, findCondition } from "../conditions.ts"
import type { Moment, WorkloadKind } from "./WorkloadKind.ts"

const NO_DEADLINE = 2 ** 31 - 1

const wantedOf = (object: KubeObject): number => numberAt(object, "spec", "replicas") ?? 1
const counted = (object: KubeObject, field: string): number =>
  numberAt(object, "status", field) ?? 0
const isObserved = (object: KubeObject): boolean =>
  counted(object, "observedGeneration") === object.metadata.generation
const isUp = (object: KubeObject): boolean =>
  isObserved(object) && counted(object, "readyReplicas") >= wantedOf(object)
const isPaused = (object: KubeObject): boolean => valueAt(object, "spec", "paused") === true

function replicaCounts(object: KubeObject, { stage }: Moment) {
  const replicas = wantedOf(object)
  const up = stage === "ready" ? replicas : 0
  return {
    observedGeneration: object.metadata.generation,
    replicas,
    readyReplicas: up,
    availableReplicas: up,
  }
}

const availability = (available: boolean): Condition =>
  available
    ? {
        type: "Available",
        status: "True",
        reason: "MinimumReplicasAvailable",
        message: "Deployment has minimum availability.",
      }
    : {
        type: "Available",
        status: "False",
        reason: "MinimumReplicasUnavailable",
        message: "Deployment does not have minimum availability.",
      }

function progress(object: KubeObject, { stage, message }: Moment): Condition {
  const type = "Progressing"
  if (isPaused(object))
    return { type, status: "Unknown", reason: "DeploymentPaused", message: "Deployment is paused" }
  if (stage === "failed")
    return { type, status: "False", reason: "ProgressDeadlineExceeded", message }
  return stage === "ready" || wantedOf(object) === 0
    ? {
        type,
        status: "True",
        reason: "NewReplicaSetAvailable",
        message: "The rollout has finished.",
      }
    : { type, status: "True", reason: "ReplicaSetUpdated", message: "The rollout is progressing." }
}

export const deployment: WorkloadKind = {
  status(object, moment) {
    // A paused Deployment starts no pods, and keeps those it has.
    const counts = isPaused(object)
      ? {
          observedGeneration: object.metadata.generation,
          replicas: counted(object, "replicas"),
          readyReplicas: counted(object, "readyReplicas"),
          availableReplicas: counted(object, "availableReplicas"),
        }
      : replicaCounts(object, moment)
    const conditions = [
      availability(counts.availableReplicas >= wantedOf(object)),
      progress(object, moment),
    ]
    return {
      ...counts,
      updatedReplicas: isPaused(object) ? 0 : counts.replicas,
      unavailableReplicas: counts.replicas - counts.availableReplicas,
      conditions: dated(object, moment.now, conditions).map((condition) => ({
        ...condition,
        lastUpdateTime: moment.now,
      })),
    }
  },
  isSettled: (object) =>
    isUp(object) ||
    (isObserved(object) && stringAt(findCondition(object, "Progressing"), "status") === "False"),
  deadline(object) {
    const seconds = numberAt(object, "spec", "progressDeadlineSeconds")
    return seconds === NO_DEADLINE || isPaused(object) || wantedOf(object) === 0
      ? undefined
      : seconds
  },
}

export const replicaSet: WorkloadKind = {
  status(object, moment) {
    const failure: Condition = {
      type: "ReplicaFailure",
      status: "True",
      reason: "FailedCreate",
      message: moment.message,
    }
    return {
      ...replicaCounts(object, moment),
      fullyLabeledReplicas: wantedOf(object),
      ...(moment.stage === "failed" && { conditions: dated(object, moment.now, [failure]) }),
    }
  },
  isSettled: isUp,
}

/** How many pods a change of the template reaches without anyone deleting them. */
function podsToUpdate(object: KubeObject): number {
  if (stringAt(object, "spec", "updateStrategy", "type") === "OnDelete") return 0
  const partition = numberAt(object, "spec", "updateStrategy", "rollingUpdate", "partition") ?? 0
  return Math.max(wantedOf(object) - partition, 0)
}

export const statefulSet: WorkloadKind = {
  status(object, moment) {
    const hash = digest(canonicalJson(valueAt(object, "spec", "template")))
    const updateRevision = `${object.metadata.name}-${hash.toLowerCase().replace(/[-_]/g, "").slice(0, 10)}`
    const before = stringAt(object, "status", "currentRevision") ?? updateRevision
    const replicas = wantedOf(object)
    const updatedReplicas = before === updateRevision ? replicas : podsToUpdate(object)
    const finished =
      before === updateRevision || (moment.stage === "ready" && updatedReplicas === replicas)
    return {
      ...replicaCounts(object, moment),
      updatedReplicas,
      currentReplicas: finished ? replicas : replicas - updatedReplicas,
      currentRevision: finished ? updateRevision : before,
      updateRevision,
      collisionCount: 0,
    }
  },
  isSettled: isUp,
}

/** As on a cluster of one node. */
export const daemonSet: WorkloadKind = {
  status(object, { stage }) {
    const up = stage === "ready" ? 1 : 0
    return {
      observedGeneration: object.metadata.generation,
      desiredNumberScheduled: 1,
      currentNumberScheduled: 1,
      updatedNumberScheduled: 1,
      numberMisscheduled: 0,
      numberReady: up,
      numberAvailable: up,
      numberUnavailable: 1 - up,
    }
  },
  isSettled: (object) =>
    isObserved(object) &&
    counted(object, "numberReady") >= counted(object, "desiredNumberScheduled"),
}

/** As if it guarded one pod more than it needs. */
export const disruptionBudget: WorkloadKind = {
  status(object, { stage, now }) {
    const desiredHealthy = numberAt(object, "spec", "minAvailable") ?? 1
    const expectedPods = desiredHealthy + 1
    const ready = stage === "ready"
    const condition: Condition = {
      type: "DisruptionAllowed",
      status: ready ? "True" : "False",
      reason: ready ? "SufficientPods" : "InsufficientPods",
      message: "",
    }
    return {
      observedGeneration: object.metadata.generation,
      desiredHealthy,
      expectedPods,
      currentHealthy: ready ? expectedPods : 0,
      disruptionsAllowed: ready ? 1 : 0,
      conditions: dated(object, now, [condition]),
    }
  },
  isSettled: (object) =>
    isObserved(object) && counted(object, "currentHealthy") >= counted(object, "desiredHealthy"),
}
