// Counts a Job's succeeded and failed Pods, and decides whether the Job has ended.
import { uidOf } from "../../World.ts"
import { annotationsOf, type Pod, sum } from "../objects.ts"
import { hasEnded, isActive, phaseOf, restartsOf } from "../pod.ts"
import {
  type FailureRule,
  hasFailed,
  INDEX_FAILURES,
  indexOf,
  isIndexed,
  isTracked,
  isValidIndex,
  type Job,
  parseIndexes,
} from "./Job.ts"

export interface Tally {
  /** `succeeded` and `failed` include the Pods in `uncounted`. */
  readonly succeeded: number
  readonly failed: number
  /** The UIDs of Pods that have ended and still have their finalizer. */
  readonly uncounted: { readonly succeeded: string[]; readonly failed: string[] }
  readonly completedIndexes: ReadonlySet<number>
  readonly failedIndexes: ReadonlySet<number>
}

export interface Verdict {
  readonly type: "SuccessCriteriaMet" | "FailureTarget"
  readonly reason: string
  readonly message: string
}

/** If the Pod matches the rule, returns the message for the Job's condition. */
function matchOf({ onExitCodes, onPodConditions }: FailureRule, pod: Pod): string | undefined {
  const { conditions, containerStatuses = [], initContainerStatuses = [] } = pod.status ?? {}
  const subject = `${pod.metadata.namespace}/${pod.metadata.name}`
  if (!onExitCodes) {
    const found = onPodConditions?.find((pattern) =>
      conditions?.some(({ type, status }) => type === pattern.type && status === pattern.status),
    )
    return found && `Pod ${subject} has condition ${found.type}`
  }
  const { containerName, operator, values } = onExitCodes
  for (const { name, state } of [...containerStatuses, ...initContainerStatuses]) {
    const code = state?.terminated?.exitCode
    if (code && (containerName ?? name) === name && values.includes(code) === (operator === "In"))
      return `Container ${name} for pod ${subject} failed with exit code ${code}`
  }
  return undefined
}

/** What the first matching rule of the `podFailurePolicy` says about a failed Pod. */
function ruleFor(job: Job, pod: Pod): { action: string; message: string } {
  for (const [index, rule] of (job.spec.podFailurePolicy?.rules ?? []).entries()) {
    const [match, { action }] = [matchOf(rule, pod), rule]
    if (match) return { action, message: `${match} matching ${action} rule at index ${index}` }
  }
  return { action: "Count", message: "" }
}

/** How often the Pod's index has failed, this Pod included. */
export const failuresAtIndex = (job: Job, pod: Pod): number =>
  (Number(annotationsOf(pod)[INDEX_FAILURES]) || 0) +
  Number(hasFailed(job, pod) && ruleFor(job, pod).action !== "Ignore")

/** With `isFailing`, running Pods count as failed, because the Job is about to delete them. */
export function tally(job: Job, pods: ReadonlyArray<Pod>, isFailing: boolean): Tally {
  const { status = {}, spec } = job
  const listed = status.uncountedTerminatedPods
  const [succeeded, failed] = [new Set(listed?.succeeded), new Set(listed?.failed)]
  const completedIndexes = parseIndexes(job, status.completedIndexes)
  const failedIndexes = parseIndexes(job, status.failedIndexes)
  const tracked = pods.filter(isTracked)
  for (const pod of tracked) {
    const [uid, index] = [uidOf(pod), indexOf(pod)]
    if (failed.has(uid) || (isIndexed(job) && !isValidIndex(job, index))) continue
    if (phaseOf(pod) === "Succeeded") {
      if (isIndexed(job)) completedIndexes.add(index)
      else succeeded.add(uid)
    } else if (isFailing || hasFailed(job, pod)) {
      const { action } = ruleFor(job, pod)
      if (action !== "Ignore") failed.add(uid)
      const isSpent = failuresAtIndex(job, pod) > (spec.backoffLimitPerIndex ?? Infinity)
      if ((isSpent || action === "FailIndex") && !completedIndexes.has(index))
        failedIndexes.add(index)
    }
  }
  const trackedOf = (uids: ReadonlySet<string>): string[] =>
    tracked.map(uidOf).filter((uid) => uids.has(uid))
  return {
    succeeded: isIndexed(job) ? completedIndexes.size : (status.succeeded ?? 0) + succeeded.size,
    failed: (status.failed ?? 0) + failed.size,
    uncounted: { succeeded: trackedOf(succeeded), failed: trackedOf(failed) },
    completedIndexes,
    failedIndexes,
  }
}

const failure = (reason: string, message: string): Verdict => ({
  type: "FailureTarget",
  reason,
  message,
})

function failureOf(job: Job, pods: ReadonlyArray<Pod>, counts: Tally): Verdict | undefined {
  const { backoffLimit, template } = job.spec
  const fatal = pods
    .filter((pod) => isTracked(pod) && hasFailed(job, pod))
    .map((pod) => ruleFor(job, pod))
    .find(({ action }) => action === "FailJob")
  if (fatal) return failure("PodFailurePolicy", fatal.message)
  const inPlace = template.spec.restartPolicy === "OnFailure" ? pods : []
  const restarts = sum(inPlace, (pod) => (hasEnded(pod) ? 0 : restartsOf(pod)))
  return counts.failed > backoffLimit || restarts >= Math.max(backoffLimit, 1)
    ? failure("BackoffLimitExceeded", "Job has reached the specified backoff limit")
    : undefined
}

function verdictByIndexes(job: Job, counts: Tally): Verdict | undefined {
  const { maxFailedIndexes = Infinity, completions = 0, successPolicy } = job.spec
  const { failedIndexes, completedIndexes } = counts
  if (failedIndexes.size > maxFailedIndexes) {
    const message = "Job has exceeded the specified maximal number of failed indexes"
    return failure("MaxFailedIndexesExceeded", message)
  }
  if (failedIndexes.size > 0 && failedIndexes.size + completedIndexes.size >= completions)
    return failure("FailedIndexes", "Job has failed indexes")
  const met = (successPolicy?.rules ?? []).findIndex(({ succeededIndexes, succeededCount }) => {
    const named = [...(succeededIndexes ? parseIndexes(job, succeededIndexes) : completedIndexes)]
    const done = named.filter((index) => completedIndexes.has(index)).length
    return done > 0 && done >= (succeededCount ?? named.length)
  })
  const message = `Matched rules at index ${met}`
  return met < 0 ? undefined : { type: "SuccessCriteriaMet", reason: "SuccessPolicy", message }
}

/** Returns how the Job ends, or `undefined` while that is still open. */
export function verdictOn(
  job: Job,
  pods: ReadonlyArray<Pod>,
  isLate: boolean,
): Verdict | undefined {
  const earlier = job.status?.conditions?.find(
    ({ type, status }) =>
      status === "True" && (type === "SuccessCriteriaMet" || type === "FailureTarget"),
  )
  if (earlier) return earlier as Verdict
  const counts = tally(job, pods, false)
  const verdict =
    failureOf(job, pods, counts) ??
    (isLate
      ? failure("DeadlineExceeded", "Job was active longer than specified deadline")
      : verdictByIndexes(job, counts))
  if (verdict || counts.succeeded < (job.spec.completions ?? 1) || pods.some(isActive))
    return verdict
  const message = "Reached expected number of succeeded pods"
  return { type: "SuccessCriteriaMet", reason: "CompletionsReached", message }
}
