import type * as Effect from "effect/Effect"
import type { ReadinessChecks } from "./readiness/Readiness.ts"
import type { Timeout } from "./runtime/duration.ts"
import type { SetOptions } from "./set/identity.ts"
import type { PlanStatus, TaskState } from "./status/model.ts"
import type { Change } from "./task/Change.ts"

/** `task` is the task's path: its groups and its name, joined by `/`. */
export type PlanEvent =
  | { readonly type: "Change"; readonly task: string; readonly change: Change }
  | {
      readonly type: "Task"
      readonly task: string
      readonly state: TaskState
      readonly message?: string | undefined
    }
  | { readonly type: "Warning"; readonly message: string }

export interface DiffOptions extends SetOptions {
  /** Default: `kubeplan`. */
  readonly fieldManager?: string | undefined
  /** `fail` refuses every object that exists and is not ours, unless its task has `adopt`. Default: `join`. */
  readonly onExisting?: "join" | "fail" | undefined
  /** Without it, warnings are logged. */
  readonly onEvent?: ((event: PlanEvent) => void) | undefined
  /** The status that the last pass returned, as stored. */
  readonly status?: unknown
  /** Gives failed tasks a new attempt and a new deadline, also those marked `once`, whose failed Jobs are replaced. */
  readonly retryFailed?: boolean | undefined
}

export interface ReconcileOptions extends DiffOptions {
  /** Part of the plan's revision. Use it for inputs that only custom tasks see. */
  readonly revision?: string | undefined
  /** Runs finished and failed tasks again, except those marked `once`, and so undoes drift. */
  readonly repair?: boolean | undefined
  /** `false` counts an object as done once the server has accepted it. Default: `true`. */
  readonly wait?: boolean | undefined
  /** Readiness rules by kind, ahead of the built-in ones. */
  readonly readiness?: ReadinessChecks | undefined
  /**
   * Reads the owner before each write, and fails with `Conflict` once it has a new generation or is
   * gone. An owner that comes from a cache may be out of date. Needs the right to `get` the owner.
   */
  readonly checkOwner?: boolean | undefined
  /** Sends every object, also those known to be unchanged. */
  readonly alwaysApply?: boolean | undefined
}

export interface RunOptions<E = never, R = never> extends ReconcileOptions {
  /** Default: 5 minutes, plus the tasks' own timeouts. */
  readonly timeout?: Timeout | undefined
  /** Waits for a kind to be installed, instead of giving up after a few seconds. */
  readonly waitForKinds?: boolean | undefined
  /** Called with each new status, to save it. */
  readonly onStatus?: ((status: PlanStatus) => Effect.Effect<unknown, E, R>) | undefined
}
