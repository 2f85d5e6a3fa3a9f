import { isTerminating, uidOf } from "../../World.ts"
import type { Manager } from "../Manager.ts"
import type { Container, Pod } from "../objects.ts"
import {
  addPod,
  byProgress,
  byTimeReady,
  expectPods,
  hasEnded,
  isActive,
  phaseOf,
  type PodExtras,
  removePod,
} from "../pod.ts"
import {
  hasFailed,
  INDEX,
  INDEX_FAILURES,
  indexOf,
  isIndexed,
  isTracked,
  isValidIndex,
  type Job,
  TRACKING,
  waitsForEnd,
} from "./Job.ts"
import { failuresAtIndex, type Tally } from "./outcome.ts"

const FIRST_DELAY_MS = 10_000
const LONGEST_DELAY_MS = 600_000
const LONGEST_PREFIX = 58
/** A Job without `backoffLimitPerIndex` keeps its failures under this key instead of an index. */
const WHOLE_JOB = -1

interface Failures {
  readonly uids: ReadonlySet<string>
  readonly retryAt: number
  /** The failures of the index that count against its limit. */
  readonly counted: number
}

export const isStopping = (pod: Pod): boolean => isTerminating(pod) && !hasEnded(pod)

export function untrack(manager: Manager, pod: Pod): void {
  const { finalizers = [] } = manager.current(pod).metadata
  const others = finalizers.filter((finalizer) => finalizer !== TRACKING)
  if (others.length < finalizers.length)
    manager.patch(pod, { metadata: { finalizers: others.length > 0 ? others : null } })
}

function indexedExtras(job: Job, index: number): PodExtras {
  const { name } = job.metadata
  const { containers, initContainers } = job.spec.template.spec
  const fieldRef = { fieldPath: `metadata.labels['${INDEX}']` }
  const variable = { name: "JOB_COMPLETION_INDEX", valueFrom: { fieldRef } }
  const withIndex = ({ env = [], ...container }: Container): Container => ({
    ...container,
    env: env.some((one) => one.name === variable.name) ? env : [...env, variable],
  })
  const suffix = `-${index}-`
  return {
    generateName: name.slice(0, LONGEST_PREFIX - suffix.length) + suffix,
    labels: { [INDEX]: String(index) },
    annotations: { [INDEX]: String(index) },
    spec: {
      hostname: `${name}-${index}`,
      containers: containers.map(withIndex),
      initContainers: initContainers?.map(withIndex),
    },
  }
}

/** Starts and stops the Pods of Jobs that have not ended, and waits longer after each failure. */
export class JobPods {
  readonly #manager: Manager
  /**
   * The failures by Job and index. They are kept in memory, because a failed Pod still delays its
   * replacement after it has been deleted.
   */
  readonly #failures = new Map<string, Map<number, Failures>>()

  constructor(manager: Manager) {
    this.#manager = manager
  }

  forget(uid: string): void {
    this.#failures.delete(uid)
  }

  manage(job: Job, pods: ReadonlyArray<Pod>, counts: Tally): void {
    const failures = this.#noteFailures(job, pods)
    const active = pods.filter(isActive)
    const { parallelism, completions, suspend, template } = job.spec
    // Without `completions`, the first success tells the other Pods to finish and starts no more.
    const open = counts.succeeded > 0 ? active.length : parallelism
    const left = completions === undefined ? open : Math.max(completions - counts.succeeded, 0)
    const wanted = suspend ? 0 : completions === undefined ? left : Math.min(left, parallelism)
    if (this.#removeSurplus(job, active, wanted)) return

    const occupying = waitsForEnd(job) ? [...active, ...pods.filter(isStopping)] : active
    const mayRetry = (key: number): boolean =>
      this.#manager.hasReached(job, failures.get(key)?.retryAt ?? 0)
    let missing = wanted - occupying.length
    if (missing <= 0 || !mayRetry(WHOLE_JOB)) return
    expectPods(this.#manager, completions ?? parallelism)
    const taken = new Set(occupying.map(indexOf))
    for (let index = 0; missing > 0 && (!isIndexed(job) || isValidIndex(job, index)); index++) {
      const isDone = counts.completedIndexes.has(index) || counts.failedIndexes.has(index)
      if (isDone || taken.has(index)) continue
      missing--
      if (!mayRetry(index)) continue
      const extras = isIndexed(job) ? indexedExtras(job, index) : {}
      const annotations = {
        ...extras.annotations,
        ...(job.spec.backoffLimitPerIndex !== undefined && {
          [INDEX_FAILURES]: String(failures.get(index)?.counted ?? 0),
        }),
      }
      addPod(this.#manager, job, template, { ...extras, annotations, finalizers: [TRACKING] })
    }
  }

  /**
   * Deletes surplus Pods and returns whether there were any. They lose their finalizer first, so
   * that they do not count as failed.
   */
  #removeSurplus(job: Job, active: ReadonlyArray<Pod>, wanted: number): boolean {
    const ranked = active.toSorted(
      (a, b) => byProgress(a, b) || byTimeReady(a, b) || indexOf(a) - indexOf(b) || 0,
    )
    const best = new Map(ranked.map((pod) => [indexOf(pod), pod]))
    const isStray = (pod: Pod): boolean =>
      isIndexed(job) && (!isValidIndex(job, indexOf(pod)) || best.get(indexOf(pod)) !== pod)
    const rest = ranked.filter((pod) => !isStray(pod))
    const surplus = [...ranked.filter(isStray), ...rest.slice(0, Math.max(rest.length - wanted, 0))]
    for (const pod of surplus) {
      untrack(this.#manager, pod)
      removePod(this.#manager, job, pod)
    }
    return surplus.length > 0
  }

  #noteFailures(job: Job, pods: ReadonlyArray<Pod>): ReadonlyMap<number, Failures> {
    const isPerIndex = job.spec.backoffLimitPerIndex !== undefined
    const known = this.#failures.get(uidOf(job))
    const failures = known ?? new Map<number, Failures>()
    this.#failures.set(uidOf(job), failures)
    // A Job that is seen for the first time may come from a snapshot, with its Pods already counted.
    for (const pod of known ? pods.filter(isTracked) : pods) {
      if (phaseOf(pod) === "Succeeded") failures.delete(WHOLE_JOB)
      const key = isPerIndex ? indexOf(pod) : WHOLE_JOB
      const before = failures.get(key)
      if (!hasFailed(job, pod) || before?.uids.has(uidOf(pod))) continue
      const uids = new Set([...(before?.uids ?? []), uidOf(pod)])
      const finishedAt = pod.status?.containerStatuses?.[0]?.state?.terminated?.finishedAt
      const since = Date.parse(finishedAt ?? "") || this.#manager.world.timeline.now()
      const retryAt = since + Math.min(FIRST_DELAY_MS * 2 ** (uids.size - 1), LONGEST_DELAY_MS)
      failures.set(key, { uids, retryAt, counted: failuresAtIndex(job, pod) })
    }
    return failures
  }
}
