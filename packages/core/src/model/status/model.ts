export const STATUS_FORMAT = 1

export const PLAN_STATES = ["Running", "Complete", "Failed"] as const
export type PlanState = (typeof PLAN_STATES)[number]

export const TASK_STATES = ["Pending", "Waiting", "Retrying", "Done", "Failed"] as const
export type TaskState = (typeof TASK_STATES)[number]

/** Small JSON that a host stores and hands back. Times are milliseconds since the epoch. */
export interface PlanStatus {
  readonly format: typeof STATUS_FORMAT
  readonly plan: string
  readonly revision: string
  readonly state: PlanState
  /** When each state was last entered or left. */
  readonly since: Readonly<Record<PlanState, number>>
  /**
   * This revision was once the latest in the set's record. If the record now has another, a later
   * run wrote it.
   */
  readonly announced?: boolean
  readonly tasks: ReadonlyArray<TaskStatus>
}

export interface TaskStatus extends TaskProgress {
  readonly name: string
  /** The groups around the task, outermost first. */
  readonly groups?: ReadonlyArray<string>
  readonly state: TaskState
  /** What it waits for, or what went wrong. */
  readonly message?: string
  /** The error's `_tag`. */
  readonly error?: string
  readonly once?: string
  readonly deadline?: number
  readonly attempts?: number
  readonly retryAt?: number
}

/** What a task must remember between passes, because the cluster cannot tell it. */
export interface TaskProgress {
  /** Every object has been sent, and only readiness remains. */
  readonly applied?: boolean
  /** Jobs that remove themselves when they end, and must not be created again. */
  readonly jobs?: ReadonlyArray<{ readonly object: string; readonly complete: boolean }>
  /** Objects still there after we deleted them. Under another UID, they are someone's new object. */
  readonly deleting?: ReadonlyArray<{ readonly object: string; readonly uid: string }>
}
