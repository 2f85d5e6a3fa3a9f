import * as Effect from "effect/Effect"
import { isKept } from "../../model/apply/keep.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { valueAt } from "../../model/object/json.ts"
import type { Manifest } from "../../model/object/KubeObject.ts"
import { checkOptions } from "../../model/options/rules.ts"
import { APPLY, DELETE, TOGGLE } from "../../model/options/table.ts"
import { warnOf } from "../../model/runtime/references.ts"
import type { TaskOf } from "../../model/task/model.ts"
import type { ApplyOptions, DeleteTaskOptions, ToggleOptions } from "../../model/task/options.ts"
import type { Outcome } from "../../model/task/Outcome.ts"
import { noteWanted } from "../../model/task/Progress.ts"
import { apply, applyKind } from "../apply/kind.ts"
import { deleteKind, deleteObjects } from "../delete/kind.ts"
import { invalidTask } from "../shared/invalidTask.ts"
import type { TaskKind, TaskScope } from "../TaskKind.ts"
import type { Known } from "../TaskValues.ts"
import { toggle, toggleKind } from "../toggle/kind.ts"
import type { Calls } from "./Calls.ts"

/** The built-in tasks as steps of a custom one, with the run's set, namespace and reporting. */
export interface TaskContext {
  /** Where objects that name no namespace go. */
  readonly namespace: string
  /** True under `diff`. */
  readonly preview: boolean
  readonly apply: (
    objects: ReadonlyArray<Manifest>,
    options?: ApplyOptions,
  ) => Effect.Effect<Outcome, KubeplanError>
  readonly delete: (
    objects: ReadonlyArray<Manifest>,
    options?: DeleteTaskOptions,
  ) => Effect.Effect<Outcome, KubeplanError>
  readonly toggle: (
    enabled: boolean,
    objects: ReadonlyArray<Manifest>,
    options?: ToggleOptions,
  ) => Effect.Effect<Outcome, KubeplanError>
}

/** What the value in a task's option `input` holds. */
export interface WithInput<Input> {
  readonly input: Input
}

/** `timeout` and `once` are not among these options, since they belong to the task around the call. */
const CONTEXT_CALLS = { Apply: APPLY, Delete: DELETE, Toggle: TOGGLE }

type Step = TaskOf<keyof typeof CONTEXT_CALLS, unknown>

export function contextOf(
  scope: TaskScope,
  calls: Calls,
  input: Known | undefined,
): TaskContext & WithInput<unknown> {
  const { reporter, settings } = scope
  const { path } = reporter
  const { namespace, preview } = settings
  const perform = <T extends Step>(
    kind: TaskKind<T>,
    task: T,
  ): Effect.Effect<Outcome, KubeplanError> =>
    Effect.suspend(() => calls.step(kind.names(task), attempt(kind, task)))
  const attempt = <T extends Step>(
    kind: TaskKind<T>,
    task: T,
  ): Effect.Effect<Outcome, KubeplanError> =>
    Effect.suspend(() => {
      scope.reader.forgetLists()
      // Wants and keeps are noted first, since the task may catch a failure of this call and go on.
      noteWanted(scope.progress, kind.wants(task), namespace)
      const found = checkOptions(task.options, CONTEXT_CALLS[task._tag])
      const kept = kind.names(task).filter((it) => valueAt(task.options, "keep") || isKept(it))
      settings.index.noteKept(path, kept)
      const problem = found.problem ?? kind.problem(task, { namespace, inSet: true })
      if (problem) return Effect.fail(invalidTask(path, problem))
      reporter.hide(kind.names(task))
      if (input?.isSecret) reporter.hideDerived(kind.names(task))
      // The objects may differ from pass to pass, so none of them counts as already sent.
      const pass = kind.execute(task, { ...scope, progress: { ...scope.progress, applied: false } })
      return Effect.andThen(warnOf(found.warnings?.map((it) => `task "${path}": ${it}`)), pass)
    })
  return {
    input: input?.value,
    namespace,
    preview,
    apply: (objects, options) => perform(applyKind, apply(path, objects, options)),
    delete: (objects, options) => perform(deleteKind, deleteObjects(path, objects, options)),
    toggle: (enabled, objects, options) =>
      perform(toggleKind, toggle(path, enabled, objects, options)),
  }
}
