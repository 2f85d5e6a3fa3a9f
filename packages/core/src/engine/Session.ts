import type { ClusterService } from "../cluster/Cluster.ts"
import type { Preview } from "../diff/Preview.ts"
import type { Waker } from "../live/Waker.ts"
import type { WatchCache } from "../live/WatchCache.ts"
import type { AnyPlan, PlacedTask } from "../plan/model.ts"
import type { RecordStore } from "../set/RecordStore.ts"
import type { Claim } from "../set/SetRecord.ts"
import type { ChangeLog } from "./ChangeLog.ts"
import type { PlanEvent, ReconcileOptions } from "./options.ts"
import type { OwnerCheck } from "./OwnerCheck.ts"

/** What the passes of one `reconcile`, `run` or `diff` share. */
export interface Session {
  readonly cluster: ClusterService
  readonly plan: AnyPlan
  readonly tasks: ReadonlyArray<PlacedTask>
  readonly revision: string
  readonly options: ReconcileOptions
  readonly namespace: string
  readonly fieldManager: string
  readonly setId: string | undefined
  readonly store: RecordStore | undefined
  readonly cache: WatchCache | undefined
  readonly ownerCheck: OwnerCheck | undefined
  /** Only under `run`. */
  readonly waker: Waker | undefined
  /** Only under `diff`. */
  readonly preview: Preview | undefined
  readonly log: ChangeLog
  readonly emit: (event: PlanEvent) => void
  /** The values of Secrets that custom tasks applied, to keep them out of messages. */
  readonly secrets: Set<string>
  announced: boolean
}

/** One task in one pass. */
export interface TaskRun {
  readonly session: Session
  readonly path: string
  readonly claim: Claim
  /** The identities that the task has asked to apply in this pass. */
  readonly wanted: Set<string>
  /** The parts of `TaskProgress`, saved whichever way the pass ends. */
  readonly jobs: Map<string, { readonly complete: boolean }>
  readonly deleting: Map<string, string>
  applied: boolean
}
