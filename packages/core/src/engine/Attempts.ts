import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Inventory } from "../inventory/Inventory.ts"
import type { RecordError } from "../inventory/RecordStore.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import { TimedOut } from "../model/errors/engine.ts"
import type { TaskStatus } from "../model/status/model.ts"
import {
  afterDone,
  afterError,
  afterWaiting,
  type Attempt,
  isOverdue,
  withSettledMessage,
} from "../model/status/transitions.ts"
import type { Placed } from "../model/task/model.ts"
import { type Outcome, type Waiting, waiting } from "../model/task/Outcome.ts"
import { type Progress, resumeProgress, saveProgress } from "../model/task/Progress.ts"
import { kindOf, type Task } from "../tasks/table.ts"
import { execute } from "./execute.ts"
import { executeOnce } from "./executeOnce.ts"
import type { Execution } from "./Execution.ts"
import { countTaskPass } from "./metrics.ts"
import { explain } from "./timeouts.ts"

interface PassFacts {
  readonly retryFailed?: boolean
  /** The record was loaded in an earlier pass. */
  readonly isContinued?: boolean
  /** Why the set's record could not be opened at the start of the pass. */
  readonly recordError?: RecordError | undefined
}

/** Runs tasks for one pass, and keeps what came of each. All maps are by task path. */
export class Attempts<E, R> {
  readonly statuses: Map<string, TaskStatus>
  readonly errors = new Map<string, E | KubeplanError>()
  readonly waits = new Map<string, Waiting>()
  readonly made = new Map<string, Attempt>()
  /** The pass carries on a run that another revision has superseded since its last pass. */
  isBehind = false
  /** The set's record had another revision when the pass began. */
  startsRevision = false
  readonly #execution: Execution<E, R>
  readonly #facts: PassFacts
  /** What the host was last told of each task. */
  readonly #reported: Map<string, TaskStatus>

  constructor(execution: Execution<E, R>, statuses: Map<string, TaskStatus>, facts: PassFacts) {
    this.#execution = execution
    this.#facts = facts
    this.#reported = new Map(statuses)
    this.statuses = statuses
  }

  /** Without `isUnchanged`, what the task reads may differ from what it sent, so it compares again. */
  make(
    placed: Placed<Task<E, R>>,
    before: TaskStatus,
    { isUnchanged }: { readonly isUnchanged: boolean },
  ): Effect.Effect<void, never, R> {
    const { path, task } = placed
    return Effect.gen({ self: this }, function* () {
      // Only a task that was waiting for readiness need not compare and send its objects again.
      const progress = resumeProgress(
        {
          ...before,
          applied: before.applied === true && before.state === "Waiting" && isUnchanged,
        },
        {
          isRetry:
            this.#facts.retryFailed === true && !!task.options.once && before.state === "Pending",
        },
      )
      this.#execution.underWay.add(path)
      const result = yield* this.#attempt(placed, before, progress).pipe(
        Effect.withSpan(
          "kubeplan.task",
          { attributes: { task: path, type: task._tag } },
          { captureStackTrace: false },
        ),
        Effect.result,
      )
      this.#execution.underWay.delete(path)
      const now = yield* Clock.currentTimeMillis
      const attempt = { placed, before, progress: saveProgress(progress), now }
      this.made.set(path, attempt)
      this.waits.delete(path)
      if (Result.isFailure(result)) this.fail(attempt, result.failure)
      else yield* this.#succeed(attempt, result.success, kindOf(task))
      yield* countTaskPass(this.statuses.get(path)?.state ?? before.state)
    })
  }

  /** For a task whose values have changed again since its attempt. */
  postpone(path: string): Effect.Effect<void> {
    const attempt = this.made.get(path)
    const outcome = waiting("what it reads has changed again", { after: 1000 })
    return attempt
      ? this.#succeed({ ...attempt, progress: { ...attempt.progress, applied: false } }, outcome, {
          isDynamic: false,
        })
      : Effect.void
  }

  fail(attempt: Attempt, error: E | KubeplanError): void {
    const { path } = attempt.placed
    this.errors.set(path, error)
    this.waits.delete(path)
    const status = afterError(attempt, error, (message) =>
      this.#execution.log.withoutSecrets(message, path),
    )
    this.#set(attempt, withSettledMessage(status, this.#reported.get(path), error))
  }

  /** One pass of a task, with what the set's record needs before and after it. */
  #attempt(
    placed: Placed<Task<E, R>>,
    { once: key }: TaskStatus,
    progress: Progress,
  ): Effect.Effect<Outcome, E | KubeplanError, R> {
    return Effect.flatMap(this.#prepare(placed), (inventory) => {
      if (key === undefined || !inventory) return execute(this.#execution, placed, progress)
      const isStatusWrong = this.#reported.get(placed.path)?.state === "Done"
      const isRecordOld = this.#facts.isContinued === true
      const attempt = { inventory, key, progress, isStatusWrong, isRecordOld }
      return executeOnce(this.#execution, placed, attempt)
    })
  }

  /**
   * The run that records its revision later supersedes the other. So a run records its own before a
   * task that may take long. Gives the inventory if the task is run-once and the run may use it.
   */
  #prepare({ task, path }: Placed<Task<E, R>>): Effect.Effect<Inventory | undefined, RecordError> {
    const { inventory: source, set, recordsRevision } = this.#execution
    const use = kindOf(task).recordUse(task)
    const { recordError } = this.#facts
    const isOptional = use === "none" || use === "check"
    // The task may be the very one that brings the rights, or the Namespace for the record.
    if (recordError)
      return isOptional && recordError._tag === "Forbidden"
        ? Effect.undefined
        : Effect.fail(recordError)
    const usesRecord = recordsRevision || !!task.options.once
    const starts =
      usesRecord && !source.hasRecordedRevision && use !== "revision" && use !== "check"
    if (!set || (!starts && !task.options.once)) return Effect.undefined
    return source.open.pipe(
      Effect.tap((inventory) =>
        starts
          ? Effect.catchTag(
              inventory.recordStart(path),
              ["Forbidden", "NamespaceNotFound", "Terminating"],
              () => Effect.void,
            )
          : Effect.void,
      ),
      Effect.catchTag("Forbidden", (error) => (isOptional ? Effect.undefined : Effect.fail(error))),
    )
  }

  #succeed(
    attempt: Attempt,
    outcome: Outcome,
    { isDynamic }: { readonly isDynamic: boolean },
  ): Effect.Effect<void> {
    const { reader, log } = this.#execution
    const task = attempt.placed.path
    if (outcome._tag === "Done") return Effect.sync(() => this.#set(attempt, afterDone(attempt)))
    if (isOverdue(attempt)) {
      return Effect.map(explain(reader, outcome), (reason) =>
        this.fail(
          attempt,
          new TimedOut({ awaited: [{ task, reason: log.withoutSecrets(reason, task) }] }),
        ),
      )
    }
    const wait =
      isDynamic || log.hasSeenSecrets
        ? { ...outcome, reason: log.withoutSecrets(outcome.reason, task) }
        : outcome
    this.waits.set(task, wait)
    return Effect.sync(() => this.#set(attempt, afterWaiting(attempt, wait.reason)))
  }

  #set({ placed: { path } }: Attempt, status: TaskStatus): void {
    const before = this.#reported.get(path)
    this.statuses.set(path, status)
    this.#reported.set(path, status)
    const { state, message } = status
    if (state !== before?.state || message !== before.message) {
      this.#execution.log.emit({ type: "Task", task: path, state, message })
    }
  }
}
