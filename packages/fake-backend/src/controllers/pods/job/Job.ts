import type { KubeObject } from "kubeplan"
import { hasFinalizer, isTerminating } from "../../World.ts"
import { annotationsOf, type DatedCondition, type Pod, type WorkloadSpec } from "../objects.ts"
import { phaseOf } from "../pod.ts"

/** Keeps a Pod until its Job has counted it. */
export const TRACKING = "batch.kubernetes.io/job-tracking"
export const INDEX = "batch.kubernetes.io/job-completion-index"
export const INDEX_FAILURES = "batch.kubernetes.io/job-index-failure-count"

export interface FailureRule {
  readonly action: string
  readonly onExitCodes?: {
    readonly containerName?: string
    readonly operator: string
    readonly values: ReadonlyArray<number>
  }
  readonly onPodConditions?: ReadonlyArray<{ readonly type: string; readonly status: string }>
}

export interface Job extends KubeObject {
  readonly spec: WorkloadSpec & {
    readonly parallelism: number
    readonly completions?: number
    readonly completionMode?: string
    readonly suspend?: boolean
    readonly activeDeadlineSeconds?: number
    readonly backoffLimit: number
    readonly backoffLimitPerIndex?: number
    readonly maxFailedIndexes?: number
    readonly podReplacementPolicy?: string
    readonly podFailurePolicy?: { readonly rules: ReadonlyArray<FailureRule> }
    readonly successPolicy?: {
      readonly rules: ReadonlyArray<{
        readonly succeededIndexes?: string
        readonly succeededCount?: number
      }>
    }
  }
  readonly status?: {
    readonly startTime?: string
    readonly succeeded?: number
    readonly failed?: number
    readonly completedIndexes?: string
    readonly failedIndexes?: string
    readonly uncountedTerminatedPods?: {
      readonly succeeded?: ReadonlyArray<string>
      readonly failed?: ReadonlyArray<string>
    }
    readonly conditions?: ReadonlyArray<DatedCondition>
  }
}

export const isIndexed = (job: Job): boolean => job.spec.completionMode === "Indexed"
export const isTracked = (pod: KubeObject): boolean => hasFinalizer(pod, TRACKING)
export const indexOf = (pod: Pod): number => Number(annotationsOf(pod)[INDEX])
export const isValidIndex = (job: Job, index: number): boolean =>
  index >= 0 && index < (job.spec.completions ?? 0)

/** Whether a Pod that is being deleted has to stop before it is replaced. */
export const waitsForEnd = (job: Job): boolean => job.spec.podReplacementPolicy === "Failed"

export const hasFailed = (job: Job, pod: Pod): boolean =>
  phaseOf(pod) === "Failed" ||
  (isTerminating(pod) && phaseOf(pod) !== "Succeeded" && !waitsForEnd(job))

/** Reads a list such as `1,3-5`, without the indexes that the Job no longer has. */
export function parseIndexes(job: Job, text = ""): Set<number> {
  const indexes = new Set<number>()
  for (const range of text.split(",").filter(Boolean)) {
    const [first = 0, last = first] = range.split("-").map(Number)
    for (let index = first; index <= last && isValidIndex(job, index); index++) indexes.add(index)
  }
  return indexes
}

export function formatIndexes(indexes: ReadonlySet<number>): string {
  const firsts = [...indexes].filter((index) => !indexes.has(index - 1)).sort((a, b) => a - b)
  const range = (first: number): string => {
    let last = first
    while (indexes.has(last + 1)) last++
    return last === first ? `${first}` : `${first}${last === first + 1 ? "," : "-"}${last}`
  }
  return firsts.map(range).join(",")
}
