import { arrayAt, numberAt, stringAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { conditionOf, trueConditionOf } from "./conditions.ts"
import { awaitingGeneration, observedGenerationOf, predatesSpec, timeOf } from "./generation.ts"
import { troubleOf } from "./podTrouble.ts"
import type { Readiness } from "./Readiness.ts"
import { failed, inProgress, ready } from "./verdicts.ts"

/** A program often crashes once or twice while what it depends on is starting. */
const RESTARTS_TO_FAIL = 3
/** A volume may be binding, or an autoscaler adding a node. */
const UNSCHEDULABLE_MINUTES = 2

export function podReadiness(pod: KubeObject, now: number | undefined): Readiness {
  const phase = stringAt(pod, "status", "phase") ?? "Pending"
  if (phase === "Succeeded") return ready
  const trouble = troubleOf(pod)
  if (phase === "Failed") return failed(trouble ? `the Pod failed: ${trouble}` : "the Pod failed")
  const stale = awaitingGeneration(pod, observedGenerationOf(pod))
  if (stale) return stale
  if (phase === "Running" && trueConditionOf(pod, "Ready")) return ready
  if (isCrashLooping(pod)) return failed(`the Pod keeps crashing: ${trouble}`)
  if (now !== undefined && staysUnschedulable(pod, now))
    return failed(`the Pod has had no node for ${UNSCHEDULABLE_MINUTES} minutes: ${trouble}`)
  return inProgress(trouble ?? `the Pod is ${phase} and not ready`)
}

/** A crash from before the last change of the Pod, such as a new image, does not count. */
const isCrashLooping = (pod: KubeObject): boolean =>
  ["initContainerStatuses", "containerStatuses"]
    .flatMap((list) => arrayAt(pod, "status", list))
    .some(
      (container) =>
        stringAt(container, "state", "waiting", "reason") === "CrashLoopBackOff" &&
        (numberAt(container, "restartCount") ?? 0) >= RESTARTS_TO_FAIL &&
        !predatesSpec(pod, stringAt(container, "lastState", "terminated", "finishedAt")),
    )

function staysUnschedulable(pod: KubeObject, now: number): boolean {
  const scheduled = conditionOf(pod, "PodScheduled")
  if (scheduled?.status !== "False" || scheduled.reason !== "Unschedulable") return false
  // The scheduler is evicting other pods to make room for this one.
  if (stringAt(pod, "status", "nominatedNodeName")) return false
  const since = scheduled.updatedAt ?? stringAt(pod.metadata, "creationTimestamp")
  return now - timeOf(since) >= UNSCHEDULABLE_MINUTES * 60_000
}
