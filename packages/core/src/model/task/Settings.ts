import type { WriteRules } from "../decisions/write.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import type { ReadinessChecks } from "../readiness/Readiness.ts"
import type { ValueNode } from "../value/nodes.ts"
import type { TaskOptions, ToggleOptions } from "./options.ts"
import type { PlanIndex } from "./PlanIndex.ts"

/** What a task reads before it acts. */
export interface Reads {
  readonly values: ReadonlyArray<ValueNode>
  /** The one among them that gives the objects which it may want. */
  readonly objects?: ValueNode | undefined
}

export const NO_READS: Reads = { values: [] }

/** What one task may know of another, whatever its kind. */
export interface TaskSummary {
  readonly path: string
  /** Its position in the plan. Tasks that run side by side share one. */
  readonly step: number
  readonly options: TaskOptions & ToggleOptions
  /** The objects that it applies. */
  readonly wants: ReadonlyArray<KubeObject>
  /** Those of `wants` that it only may want, since its value is not known and their task has gone. */
  readonly mayInherit?: ReadonlySet<KubeObject>
  /** The objects that it says are no longer wanted. */
  readonly drops: ReadonlyArray<KubeObject>
  /** Every object that it mentions, also those that it deletes or waits for. */
  readonly names: ReadonlyArray<KubeObject>
  /** Objects that it needs and does not name, so that a prune must leave them. */
  readonly reliesOn: ReadonlyArray<KubeObject>
  readonly reads: Reads
  /** Its objects are known only once it has run. */
  readonly isDynamic: boolean
  readonly prunes: boolean
  /** It has a list of objects to apply, and the list is empty. */
  readonly isEmpty: boolean
}

/** The plain values that all tasks of one `reconcile`, `run` or `diff` share. */
export interface Settings extends WriteRules {
  readonly plan: string
  readonly revision: string
  readonly tasks: ReadonlyArray<TaskSummary>
  readonly index: PlanIndex
  /** The set's plans count as one, so only this plan's wants count. */
  readonly speaksForSet: boolean
  readonly namespace: string
  readonly fieldManager: string
  readonly wait: boolean
  readonly readiness: ReadinessChecks | undefined
  /** True under `diff`, where nothing changes and so nothing can be waited for. */
  readonly preview: boolean
  /** It has so many tasks that they have to share reads and writes of the record. */
  readonly isLarge: boolean
}

export const waitsFor = (
  settings: Settings,
  options: { readonly wait?: boolean | undefined },
): boolean => !settings.preview && (options.wait ?? settings.wait)

/** Such a task may be skipped or may not say what it wants, so the record remembers that for it. */
export const holdsMembers = (task: TaskSummary | undefined): boolean =>
  task !== undefined && (task.isDynamic || !!task.options.once)
