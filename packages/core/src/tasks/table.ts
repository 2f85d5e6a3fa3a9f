import { stringAt } from "../model/object/json.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { bareObject } from "../model/object/ref.ts"
import { checkOptions, type OptionFindings } from "../model/options/rules.ts"
import type { Placed } from "../model/task/model.ts"
import type { TaskSummary } from "../model/task/Settings.ts"
import { sourcesIn, valuesProblem } from "../model/value/nodes.ts"
import { applyKind, type ApplyTask } from "./apply/kind.ts"
import { customKind, type CustomTask } from "./custom/kind.ts"
import { deleteKind, type DeleteTask } from "./delete/kind.ts"
import { fromValuesKind, type FromValuesTask } from "./fromValues/kind.ts"
import { generateSecretKind, type GenerateSecretTask } from "./generateSecret/kind.ts"
import { pruneKind, type PruneTask } from "./prune/kind.ts"
import type { PlanContext, TaskKind } from "./TaskKind.ts"
import { teardownKind, type TeardownTask } from "./teardown/kind.ts"
import { toggleKind, type ToggleTask } from "./toggle/kind.ts"
import { waitKind, type WaitTask } from "./wait/kind.ts"

export type BuiltInTask =
  | ApplyTask
  | DeleteTask
  | ToggleTask
  | WaitTask
  | PruneTask
  | TeardownTask
  | FromValuesTask
  | GenerateSecretTask

/** `E` and `R` are what a custom task can fail with, and what it needs besides `Cluster`. */
export type Task<E = never, R = never> = BuiltInTask | CustomTask<E, R>

export type AnyTask = Task<unknown, unknown>

const KINDS = {
  Apply: applyKind,
  Delete: deleteKind,
  Toggle: toggleKind,
  Wait: waitKind,
  Prune: pruneKind,
  Teardown: teardownKind,
  Custom: customKind,
  FromValues: fromValuesKind,
  GenerateSecret: generateSecretKind,
} satisfies { [T in AnyTask as T["_tag"]]: TaskKind<T, unknown, unknown> }

export const isTask = (value: unknown): value is AnyTask =>
  Object.hasOwn(KINDS, stringAt(value, "_tag") ?? "")

export const kindOf = <E, R>(task: Task<E, R>): TaskKind<Task<E, R>, E, R> => KINDS[task._tag]

/** The objects that a task applies. */
export const wantedBy = (task: AnyTask): ReadonlyArray<KubeObject> => kindOf(task).wants(task)

export const namedBy = (task: AnyTask): ReadonlyArray<KubeObject> => kindOf(task).names(task)

export const optionFindings = (task: AnyTask): OptionFindings =>
  checkOptions(task.options, kindOf(task).optionRules)

export const taskProblem = (task: AnyTask, context: PlanContext): string | undefined =>
  optionFindings(task).problem ??
  valuesProblem(kindOf(task).reads(task).values) ??
  kindOf(task).problem(task, context)

export function summaryOf({ task, path }: Placed<AnyTask>, step: number): TaskSummary {
  const kind = kindOf(task)
  const names = kind.names(task)
  const reads = kind.reads(task)
  const sources = sourcesIn(reads.values).flatMap((it) =>
    it.op === "from" ? bareObject(it.ref) : [],
  )
  return {
    path,
    step,
    options: task.options,
    wants: kind.wants(task),
    drops: kind.drops(task),
    names,
    reliesOn: [...kind.reliesOn(task), ...sources],
    reads,
    isDynamic: kind.isDynamic,
    prunes: kind.prunes,
    isEmpty:
      !kind.prunes && !kind.isDynamic && kind.recordUse(task) === "revision" && names.length === 0,
  }
}
