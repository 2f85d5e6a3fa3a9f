import type { KubeObject } from "kubeplan"
import type { Condition } from "../../conditions.ts"
import { isFinished, isManagedElsewhere } from "../../workloads/batch.ts"
import { isTerminating, uidOf } from "../../World.ts"
import { claim, watchOrphans } from "../adoption.ts"
import { type Manager, refusalOf } from "../Manager.ts"
import { controllerOf, type DatedCondition, type Pod, withCondition } from "../objects.ts"
import { hasEnded, isActive, isReady, removePod } from "../pod.ts"
import { formatIndexes, hasFailed, isIndexed, isTracked, type Job, TRACKING } from "./Job.ts"
import { isStopping, JobPods, untrack } from "./jobPods.ts"
import { tally, type Verdict, verdictOn } from "./outcome.ts"

const JOB = "Job.batch"

const wasSuspended = (job: Job): boolean =>
  job.status?.conditions?.some(({ type, status }) => type === "Suspended" && status === "True") ??
  false

/** The conditions that this sync adds or changes. */
function newConditions(job: Job, verdict: Verdict | undefined, isOver: boolean): Condition[] {
  if (verdict) {
    const { type, reason, message } = verdict
    const isNew = !job.status?.conditions?.some((one) => one.type === type && one.status === "True")
    const end = type === "FailureTarget" ? "Failed" : "Complete"
    const types = [...(isNew ? [type] : []), ...(isOver ? [end] : [])]
    return types.map((one) => ({ type: one, status: "True", reason, message }))
  }
  if (Boolean(job.spec.suspend) === wasSuspended(job) || isTerminating(job)) return []
  return job.spec.suspend
    ? [{ type: "Suspended", status: "True", reason: "JobSuspended", message: "Job suspended" }]
    : [{ type: "Suspended", status: "False", reason: "JobResumed", message: "Job resumed" }]
}

function report(
  manager: Manager,
  job: Job,
  { type, status, reason = "", message = "" }: Condition,
) {
  const { events } = manager
  if (type === "Complete") events.record(job, "Completed", "Job completed")
  if (type === "Failed") events.record(job, reason, message, "Warning")
  if (type === "Suspended") events.record(job, status === "True" ? "Suspended" : "Resumed", message)
}

function sync(manager: Manager, jobPods: JobPods, job: Job): void {
  const { spec, status } = job
  const now = manager.timestamp()
  const startTime = spec.suspend
    ? status?.startTime
    : (!wasSuspended(job) && status?.startTime) || now
  const deadline = spec.suspend ? undefined : spec.activeDeadlineSeconds
  const isLate = deadline !== undefined && manager.hasPassed(job, startTime, deadline)
  // The Pods of a Job that is being deleted do not count as failed when they follow it.
  const released = isTerminating(job) ? manager.index.controlledBy<Pod>(job, "Pod") : []
  for (const pod of released) untrack(manager, pod)
  const before = claim<Pod>(manager, job, "Pod", { finalizer: TRACKING })
  const verdict = verdictOn(job, before, isLate)
  const counts = tally(job, before, verdict?.type === "FailureTarget")
  const refusal = refusalOf(() => {
    if (verdict) for (const pod of before.filter(isActive)) removePod(manager, job, pod)
    else if (!isTerminating(job)) jobPods.manage(job, before, counts)
  })

  const pods = manager.index.controlledBy<Pod>(job, "Pod")
  const { uncounted } = counts
  const isOver =
    verdict !== undefined &&
    pods.every(hasEnded) &&
    uncounted.succeeded.length + uncounted.failed.length === 0
  // A Job without `completions` that is suspended after a success completes at the next sync. So it
  // never gets the `Suspended` condition.
  const endsNext =
    !verdict && spec.suspend && verdictOn(job, pods, isLate)?.type === "SuccessCriteriaMet"
  const added = endsNext ? [] : newConditions(job, verdict, isOver)
  const dated = added.map((condition) => ({ ...condition, lastProbeTime: now }))
  manager.setStatus(job, {
    startTime,
    completionTime: isOver && verdict.type === "SuccessCriteriaMet" ? now : undefined,
    active: pods.filter(isActive).length,
    ready: pods.filter((pod) => isActive(pod) && isReady(pod)).length,
    terminating: pods.filter(isStopping).length,
    succeeded: counts.succeeded - uncounted.succeeded.length,
    failed: counts.failed - uncounted.failed.length,
    uncountedTerminatedPods: {
      succeeded: uncounted.succeeded.length > 0 ? uncounted.succeeded : undefined,
      failed: uncounted.failed.length > 0 ? uncounted.failed : undefined,
    },
    completedIndexes: isIndexed(job) ? formatIndexes(counts.completedIndexes) : undefined,
    failedIndexes:
      spec.backoffLimitPerIndex === undefined ? undefined : formatIndexes(counts.failedIndexes),
    conditions: dated.reduce<ReadonlyArray<DatedCondition>>(
      (all, condition) => withCondition(all, condition, now),
      status?.conditions ?? [],
    ),
  })
  for (const condition of added) report(manager, job, condition)
  // The status lists these Pods now, so they can go without being missed or counted twice.
  for (const pod of before.filter(isTracked)) {
    if (verdict || hasEnded(pod) || hasFailed(job, pod)) untrack(manager, pod)
  }
  if (refusal) throw refusal
}

/** Runs the Pods of a Job until enough have succeeded, or too many have failed. */
export function jobs(manager: Manager): void {
  const { world } = manager
  const jobPods = new JobPods(manager)
  manager.control<Job>(JOB, (job) => {
    if (!isFinished(job) && !isManagedElsewhere(job)) sync(manager, jobPods, job)
  })
  watchOrphans(manager, JOB, "Pod")

  function releaseIfAbandoned(pod: KubeObject): void {
    if (!isTracked(pod)) return
    world.visit("The finalizer of", uidOf(pod), (current) => {
      const owner = controllerOf(current)
      const job = world.byUid(owner?.uid ?? "")
      if (owner && (owner.kind !== "Job" || (job && !isFinished(job)))) return
      refusalOf(() => untrack(manager, current as Pod))
    })
  }
  manager.watch("Pod", ({ object }) => releaseIfAbandoned(object))
  manager.watch(JOB, ({ type, object }) => {
    if (type !== "DELETED" && !isFinished(object)) return
    jobPods.forget(uidOf(object))
    manager.index.controlledBy(object, "Pod").forEach(releaseIfAbandoned)
  })
}
