import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { InventorySource } from "../../inventory/Inventory.ts"
import type { RecordError } from "../../inventory/RecordStore.ts"
import type { KubeObject, Manifest } from "../../model/object/KubeObject.ts"
import { bareObject } from "../../model/object/ref.ts"
import { copied } from "../../model/task/model.ts"
import type { Settings, TaskSummary } from "../../model/task/Settings.ts"
import { likelyObjects } from "../../model/value/standIns.ts"
import type { Wishes } from "../../tasks/TaskValues.ts"
import type { AttemptReads } from "./AttemptReads.ts"
import type { Evaluator } from "./Evaluator.ts"

interface Parts {
  readonly settings: Settings
  readonly inventory: InventorySource
  readonly evaluator: Evaluator
  /** What a task has declared in this pass, if it has got that far. */
  readonly wishesOf: (path: string) => Wishes | undefined
}

const dependsOnValues = ({ isDynamic, reads }: TaskSummary): boolean =>
  isDynamic && reads.values.length > 0

/**
 * The plan's settings, with the objects of the tasks that depend on values filled in. A deletion
 * needs them to tell whether anybody wants an object. `attempt` is that of the task which asks.
 */
export function currentSettings(
  parts: Parts,
  attempt: AttemptReads,
): Effect.Effect<Settings, RecordError> {
  const { settings, evaluator, wishesOf } = parts
  if (!settings.tasks.some(dependsOnValues)) return Effect.succeed(settings)
  let isInherited = false
  const withWishes = Effect.fnUntraced(function* (
    task: TaskSummary,
  ): Effect.fn.Return<TaskSummary, RecordError> {
    if (!dependsOnValues(task)) return task
    const declared = wishesOf(task.path)
    if (!declared && task.path === attempt.path) return task
    if (!declared) attempt.guessed.add(task.path)
    const wishes = declared ?? (yield* guessWishes(evaluator, attempt, task))
    // A task whose objects are unknown may be a removed task under a new name, and so may want that
    // task's members. To keep them, it is enough that one such task wants them.
    const inherits = wishes.role === "unknown" && !isInherited
    isInherited ||= inherits
    const inherited = inherits ? yield* membersOfRemovedTasks(parts) : []
    const objects = [...wishes.objects, ...inherited]
    // A Toggle that is off no longer counts as dynamic, so its members are not kept for it.
    return wishes.role === "drops"
      ? { ...task, names: objects, drops: objects, isDynamic: false }
      : { ...task, names: objects, wants: objects, mayInherit: new Set(inherited) }
  })
  return Effect.map(Effect.forEach(settings.tasks, withWishes), (tasks) => ({
    ...settings,
    tasks,
    index: settings.index.withTasks(tasks),
  }))
}

/** What a task that has not run yet would want now. If its value is unknown, stand-ins are used. */
function guessWishes(
  evaluator: Evaluator,
  attempt: AttemptReads,
  { names, reads, options }: TaskSummary,
): Effect.Effect<Wishes> {
  const node = reads.objects
  if (!node || options.once) return Effect.succeed({ objects: names, role: "wants" })
  return Effect.map(Effect.result(evaluator.readAhead(attempt, node)), (result) =>
    Result.isSuccess(result) && result.success._tag === "Known"
      ? {
          objects: [...names, ...copied(result.success.value as ReadonlyArray<Manifest>).objects],
          role: "wants",
        }
      : { objects: [...names, ...likelyObjects(node)], role: "unknown" },
  )
}

/** The members that were applied by tasks which this plan no longer has. */
const membersOfRemovedTasks = ({
  inventory,
  settings,
}: Parts): Effect.Effect<ReadonlyArray<KubeObject>, RecordError> =>
  Effect.map(inventory.open, (it) =>
    it
      .members()
      .filter(({ appliers }) =>
        appliers.some(
          ({ plan, task }) =>
            plan === settings.plan && task !== undefined && !settings.index.task(task),
        ),
      )
      .map(({ ref }) => bareObject(ref)),
  )
