import type { KubeObject } from "kubeplan"
import { arrayAt, numberAt, stringAt, valueAt } from "#core"
import { type Condition, dated, holds } from "../conditions.ts"
import { isHookPod } from "../helmHook.ts"
import type { Moment, WorkloadKind } from "./WorkloadKind.ts"

const JOB_CONTROLLER = "kubernetes.io/job-controller"

export const isFinished = (job: KubeObject): boolean =>
  holds(job, "Complete") || holds(job, "Failed")
export const isManagedElsewhere = (job: KubeObject): boolean =>
  (stringAt(job, "spec", "managedBy") ?? JOB_CONTROLLER) !== JOB_CONTROLLER
const isSuspended = (job: KubeObject): boolean => valueAt(job, "spec", "suspend") === true

function jobOutcome(object: KubeObject, { stage, now, message }: Moment): object {
  const completions = numberAt(object, "spec", "completions") ?? 1
  const conditions = (types: ReadonlyArray<string>, reason: string, text: string): object[] =>
    dated(
      object,
      now,
      types.map((type): Condition => ({ type, status: "True", reason, message: text })),
    )
  if (isSuspended(object))
    return { conditions: conditions(["Suspended"], "JobSuspended", "Job suspended") }
  const startTime = stringAt(object, "status", "startTime") ?? now
  if (stage === "starting") {
    return {
      startTime,
      active: Math.min(numberAt(object, "spec", "parallelism") ?? 1, completions),
    }
  }
  if (stage === "failed") {
    const limit = numberAt(object, "spec", "activeDeadlineSeconds") ?? Infinity
    const late = Date.parse(now) - Date.parse(startTime) >= limit * 1000
    const reason = late ? "DeadlineExceeded" : "BackoffLimitExceeded"
    return {
      startTime,
      failed: 1,
      conditions: conditions(["FailureTarget", "Failed"], reason, message),
    }
  }
  const indexed = stringAt(object, "spec", "completionMode") === "Indexed" && completions > 0
  return {
    startTime,
    completionTime: now,
    succeeded: completions,
    ...(indexed && { completedIndexes: completions === 1 ? "0" : `0-${completions - 1}` }),
    conditions: conditions(
      ["SuccessCriteriaMet", "Complete"],
      "CompletionsReached",
      "Reached expected number of succeeded pods",
    ),
  }
}

export const job: WorkloadKind = {
  status: (object, moment) =>
    isFinished(object) ? undefined : { ready: 0, ...jobOutcome(object, moment) },
  isSettled: isFinished,
  revision: (object) =>
    isFinished(object) || isManagedElsewhere(object) ? undefined : String(isSuspended(object)),
  deadline: (object) =>
    isSuspended(object) ? undefined : numberAt(object, "spec", "activeDeadlineSeconds"),
}

const hasEnded = (pod: KubeObject): boolean =>
  ["Succeeded", "Failed"].includes(stringAt(pod, "status", "phase") ?? "")

function containerStatus(
  container: unknown,
  { stage, now, message }: Moment,
  completes: boolean,
): object {
  const state = {
    starting: { waiting: { reason: "ContainerCreating" } },
    ready: completes
      ? { terminated: { exitCode: 0, reason: "Completed", startedAt: now, finishedAt: now } }
      : { running: { startedAt: now } },
    failed: {
      terminated: { exitCode: 1, reason: "Error", message, startedAt: now, finishedAt: now },
    },
  }[stage]
  const [name, image] = [stringAt(container, "name"), stringAt(container, "image")]
  return { name, image, imageID: "", restartCount: 0, ready: stage === "ready", state }
}

export const pod: WorkloadKind = {
  status(object, moment) {
    if (hasEnded(object)) return undefined
    const { stage, now } = moment
    const completes = isHookPod(object)
    const conditions = ["Initialized", "Ready", "ContainersReady"].map((type): Condition => ({
      type,
      status: stage === "ready" && (type === "Initialized" || !completes) ? "True" : "False",
    }))
    const initContainerStatuses = arrayAt(object, "spec", "initContainers").map((container) =>
      containerStatus(container, moment, stringAt(container, "restartPolicy") !== "Always"),
    )
    return {
      phase: { starting: "Pending", ready: completes ? "Succeeded" : "Running", failed: "Failed" }[
        stage
      ],
      qosClass: stringAt(object, "status", "qosClass"),
      startTime: stringAt(object, "status", "startTime") ?? now,
      conditions: dated(object, now, [...conditions, { type: "PodScheduled", status: "True" }]),
      containerStatuses: arrayAt(object, "spec", "containers").map((container) =>
        containerStatus(container, moment, completes),
      ),
      ...(initContainerStatuses.length > 0 && { initContainerStatuses }),
    }
  },
  isSettled: (object) => hasEnded(object) || holds(object, "Ready"),
  revision: (object) =>
    hasEnded(object) || valueAt(object, "spec", "schedulingGates")
      ? undefined
      : String(object.metadata.generation),
}
