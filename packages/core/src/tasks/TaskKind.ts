import * as Effect from "effect/Effect"
import type { Inventory } from "../inventory/Inventory.ts"
import type { RecordError } from "../inventory/RecordStore.ts"
import type { Reader } from "../live/Reader.ts"
import type { Follower } from "../live/Waker.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import type { Rules } from "../model/options/rules.ts"
import type { TaskOf } from "../model/task/model.ts"
import type { Outcome } from "../model/task/Outcome.ts"
import type { Progress } from "../model/task/Progress.ts"
import type { Reporter } from "../model/task/Reporter.ts"
import type { Reads, Settings } from "../model/task/Settings.ts"
import type { Clearances } from "../writer/gate/Clearances.ts"
import type { Writer } from "../writer/Writer.ts"
import type { Needs, PossibleMember } from "./shared/Needs.ts"
import type { TaskValues } from "./TaskValues.ts"

/** What one task works with during one pass. */
export interface TaskScope {
  readonly writer: Writer
  readonly reader: Reader
  readonly openInventory: Effect.Effect<Inventory, RecordError>
  readonly reporter: Reporter
  readonly follower: Follower
  readonly clearances: Clearances
  readonly settings: Settings
  readonly progress: Progress
  readonly values: TaskValues
}

/** The scope of a task that has opened its inventory. */
export interface OpenScope extends TaskScope {
  readonly inventory: Inventory
}

export const opened = (scope: TaskScope): Effect.Effect<OpenScope, RecordError> =>
  Effect.map(scope.openInventory, (inventory) => ({ ...scope, inventory }))

export interface PlanContext {
  readonly namespace: string
  readonly inSet: boolean
}

/**
 * What a task does with its set's record. With `revision`, it begins by recording the run's
 * revision. With `members`, it only follows the members. With `none`, it may have no right to the
 * record. A `check` also comes before the run counts as started, so nothing is written for it.
 */
export type RecordUse = "revision" | "members" | "none" | "check"

/** All that the engine knows about one kind of task. No member has a default, on purpose. */
export interface TaskKind<Task extends TaskOf<string, unknown>, E = never, R = never> {
  /** Its objects are known only once it has run. */
  readonly isDynamic: boolean
  /** It deletes what the plan no longer wants, so it runs once every other task is done. */
  readonly prunes: boolean
  /** It runs the user's own code, whose rights cannot be derived. */
  readonly isCustom: boolean
  /** In a controller's `finalize` plan it runs once for each owner, so that a retry replaces its failed Jobs. */
  readonly runsOnceInFinalize: boolean
  readonly optionRules: Rules<Task["options"]>
  /** What else is wrong with the task, as far as that shows before any request. */
  problem(task: Task, context: PlanContext): string | undefined
  /** What the revision depends on, besides the task's name, options and named objects. */
  revisionInput(task: Task): unknown
  /** The objects that it applies. */
  wants(task: Task): ReadonlyArray<KubeObject>
  /** The objects that it applies only because a switch is on. `checkPlan` installs their optional CRDs. */
  switchesOn(task: Task): ReadonlyArray<KubeObject>
  /** The objects that it says are no longer wanted. */
  drops(task: Task): ReadonlyArray<KubeObject>
  /** Objects that it needs and does not name, so that a prune must leave them. */
  reliesOn(task: Task): ReadonlyArray<KubeObject>
  /** A task that reads anything runs on every pass, unless it is run-once. */
  reads(task: Task): Reads
  recordUse(task: Task): RecordUse
  /** Every object that it mentions. A prune leaves those that the task does not drop. */
  names(task: Task): ReadonlyArray<KubeObject>
  /** The objects that it can add to a set, for the rights that it takes to delete them later. */
  members(task: Task): ReadonlyArray<PossibleMember>
  /** Adds the RBAC rights for every request that `execute` may make. */
  rights(task: Task, needs: Needs): void
  /** A few words for a diagram. */
  label(task: Task): string
  /** One pass. It never waits for readiness, and keeps what it must remember in `scope.progress`. */
  execute(task: Task, scope: TaskScope): Effect.Effect<Outcome, E | KubeplanError, R>
}

export const NEEDS_A_SET = "it needs a set or an owner, to know what is ours"
