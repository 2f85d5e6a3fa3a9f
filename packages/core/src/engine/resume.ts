import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Inventory, InventorySource } from "../inventory/Inventory.ts"
import type { RecordError } from "../inventory/RecordStore.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import { isSecret } from "../model/object/ref.ts"
import type { ReconcileOptions } from "../model/options.ts"
import type { PlanStatus, TaskStatus } from "../model/status/model.ts"
import { finishedBefore, reopened, resumed, withinLimits } from "../model/status/transitions.ts"
import type { Placed } from "../model/task/model.ts"
import { hasResult } from "../tasks/custom/kind.ts"
import { type AnyTask, kindOf, wantedBy } from "../tasks/table.ts"
import { Attempts } from "./Attempts.ts"
import type { Execution } from "./Execution.ts"
import { secretsChanged } from "./secretChanges.ts"

export type PassMode = Pick<ReconcileOptions, "repair" | "retryFailed"> & {
  /** The status comes from this very run, so the plan cannot have changed since. */
  readonly isContinued?: boolean
}

export const holdsSecret = (task: AnyTask): boolean => wantedBy(task).some(isSecret)

/** Works out where each task stands at the start of a pass, from the status and the set's record. */
export const resume = Effect.fnUntraced(function* <E, R>(
  execution: Execution<E, R>,
  previous: PlanStatus | undefined,
  { repair = false, retryFailed = false, isContinued = false }: PassMode,
): Effect.fn.Return<Attempts<E, R>> {
  const { tasks, settings, inventory: source } = execution
  const statusesFrom = (startOver: boolean): Map<string, TaskStatus> =>
    resumed(tasks, previous, { startOver, retryFailed })
  if (isContinued) return new Attempts(execution, statusesFrom(false), { isContinued })

  const opened = yield* Effect.result(openIfUsed(execution, previous))
  const inventory = Result.getOrUndefined(opened)
  // Another revision has run since this status was written, so what it calls done may be undone.
  const isBehind =
    previous?.announced === true &&
    inventory !== undefined &&
    inventory.latestRevision() !== settings.revision &&
    !execution.set?.owner?.isTerminating
  let startOver =
    previous?.revision !== settings.revision || (isBehind && previous.state === "Complete")

  // A repair sends changed Secrets anyway, but only a new start retries a failed run-once task.
  const hasFailedOnce = previous?.tasks.some(({ once, state }) => once && state === "Failed")
  const secrets =
    startOver || Result.isFailure(opened) || (repair && !hasFailedOnce)
      ? Result.succeed(false)
      : yield* Effect.result(secretsChanged(execution, statusesFrom(false)))
  startOver ||= Result.getOrElse(secrets, () => false)
  source.hasRecordedRevision = !startOver && !repair && previous?.announced === true
  const isNewRevision = (inventory?.latestRevision() ?? settings.revision) !== settings.revision
  const staysBehind = isBehind && source.hasRecordedRevision
  const recorded = inventory
    ? yield* Effect.result(recordAhead(source, inventory, { isBehind }))
    : opened
  const recordError = recorded._tag === "Failure" ? recorded.failure : undefined

  const now = yield* Clock.currentTimeMillis
  const attempts = new Attempts(execution, statusesFrom(startOver), { retryFailed, recordError })
  attempts.isBehind = staysBehind
  attempts.startsRevision = isNewRevision && !staysBehind
  const { statuses } = attempts
  for (const placed of tasks) {
    const status = statuses.get(placed.path)
    if (!status) continue
    const isInDoubt = status.once === undefined && repair
    const hasLostResult =
      status.state === "Done" &&
      status.once === undefined &&
      hasResult(placed.task) &&
      inventory &&
      !inventory.history.resultOf(placed.path)
    // The status of the run with the other key was never saved.
    const isUndone =
      status.state === "Done" &&
      status.once !== undefined &&
      inventory?.history.hasBegunOther(placed.path, status.once)
    // The record may have been mended, or was refused by a replica of an earlier release.
    const isReopened = isInDoubt || hasLostResult || isUndone || status.error === "InvalidRecord"
    statuses.set(
      placed.path,
      withinLimits(placed, isReopened ? reopened(placed, status) : status, now),
    )
  }
  if (inventory) yield* inventory.history.seedFinished(takeFinished(tasks, inventory, statuses))

  // Not knowing is not "unchanged", so a task that seemed done has to be looked at again.
  const doubt = (placed: Placed | undefined, error: KubeplanError): void => {
    const before = placed && statuses.get(placed.path)
    if (placed && (before?.state === "Done" || before?.state === "Waiting"))
      attempts.fail({ placed, before, progress: before, now }, error)
  }
  const repeatable = tasks.filter(({ task }) => !task.options.once)
  if (Result.isFailure(secrets)) {
    for (const placed of repeatable) if (holdsSecret(placed.task)) doubt(placed, secrets.failure)
  } else if (recordError && previous?.announced && previous.state === "Complete" && !repair) {
    const recording = repeatable.find(({ task }) => kindOf(task).recordUse(task) === "revision")
    doubt(recording ?? repeatable[0], recordError)
  }
  return attempts
})

/** No task has this path, so the write also lists the objects of all tasks. */
const BEFORE_ALL_TASKS = ""

/** Records what must not be lost even if no task gets to write the record. */
function recordAhead(
  source: InventorySource,
  inventory: Inventory,
  { isBehind }: { readonly isBehind: boolean },
): Effect.Effect<void, RecordError> {
  if (source.hasRecordedRevision) return isBehind ? Effect.void : inventory.recordOwner
  return inventory.hasNewKeeps() ? inventory.recordStart(BEFORE_ALL_TASKS) : Effect.void
}

/** A plan that has never used its set's record may have no right to read it. */
export function openIfUsed(
  { set, tasks, inventory, values }: Execution,
  previous: PlanStatus | undefined,
): Effect.Effect<Inventory | undefined, RecordError> {
  const isUsed =
    previous?.announced ||
    tasks.some(
      ({ task }) =>
        task.options.once || ["revision", "members"].includes(kindOf(task).recordUse(task)),
    )
  if (!set || !isUsed) return Effect.undefined
  return Effect.tap(inventory.open, (it) => Effect.sync(() => values.recall(it)))
}

/** Marks the run-once tasks that the record knows to be finished, and returns those that the status knew. */
export function takeFinished(
  tasks: ReadonlyArray<Placed>,
  inventory: Inventory,
  statuses: Map<string, TaskStatus>,
): ReadonlyMap<string, string> {
  const known = new Map<string, string>()
  for (const placed of tasks) {
    const { once, state } = statuses.get(placed.path) ?? {}
    if (once === undefined) continue
    if (state === "Done") known.set(placed.path, once)
    else if (inventory.history.finishedKey(placed.path) === once)
      statuses.set(placed.path, finishedBefore(placed))
  }
  return known
}
