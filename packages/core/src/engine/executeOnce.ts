import * as Effect from "effect/Effect"
import type { Inventory } from "../inventory/Inventory.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import type { Placed } from "../model/task/model.ts"
import { done, type Outcome, waiting } from "../model/task/Outcome.ts"
import type { Progress } from "../model/task/Progress.ts"
import { listOwnJobs } from "../tasks/apply/finishedJobs.ts"
import { type Task, wantedBy } from "../tasks/table.ts"
import { withoutOwnerCheck } from "../writer/OwnerCheck.ts"
import { execute } from "./execute.ts"
import type { Execution } from "./Execution.ts"
import { releaseUnwanted } from "./releaseUnwanted.ts"

interface OnceAttempt {
  readonly inventory: Inventory
  readonly key: string
  readonly progress: Progress
  /** The saved status calls the task done, and the record does not. */
  readonly isStatusWrong: boolean
  /** The record was loaded before this pass. */
  readonly isRecordOld: boolean
}

/** One pass of a run-once task in a set, with the record's entry for it before and after. */
export const executeOnce = Effect.fnUntraced(function* <E, R>(
  execution: Execution<E, R>,
  placed: Placed<Task<E, R>>,
  { inventory, key, progress, isStatusWrong, isRecordOld }: OnceAttempt,
): Effect.fn.Return<Outcome, E | KubeplanError, R> {
  const { log, settings } = execution
  const { history } = inventory
  const { path } = placed
  // The record may have come from a cache, or another replica may have finished the task since.
  if (!progress.applied || isRecordOld) yield* inventory.refresh
  if (history.finishedKey(path) === key) return done
  const scope = { reader: execution.reader, inventory, settings }
  if (history.hasBegunOther(path, key)) yield* listOwnJobs(scope, path, wantedBy(placed.task))
  const isRecorded = yield* history.recordBegun(path, key, { isStatusWrong })
  // A record that cannot be written may be out of date, so the status is believed.
  if (isStatusWrong && !isRecorded) return done
  // A run with another key may have overwritten what this task has sent.
  if (isRecorded) progress.applied = false

  const entryAtStart = history.finishedKey(path)
  const writes = log.writesBy(path)
  const outcome = yield* Effect.ensuring(
    execute(execution, placed, progress),
    Effect.sync(() => log.writesBy(path) > writes && history.noteWrites(path, key)),
  )
  if (outcome._tag === "Waiting") return outcome
  releaseUnwanted(inventory, placed, { progress, namespace: settings.namespace })
  const hasObjects = progress.applied || progress.wanted.size > 0 || log.writesBy(path) > 0
  const finish = history.recordFinished(path, key, { hasObjects, entryAtStart })
  if (yield* Effect.uninterruptible(withoutOwnerCheck(finish))) return outcome
  progress.applied = false
  return waiting("an earlier run may have changed its objects meanwhile", { after: 100 })
})
