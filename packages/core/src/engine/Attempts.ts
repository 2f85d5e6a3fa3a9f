import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { TimedOut } from "../errors/engine.ts"
import type { PlacedTask } from "../plan/model.ts"
import type { TaskStatus } from "../status/model.ts"
import {
  afterDone,
  afterError,
  afterWaiting,
  type Attempt,
  isOverdue,
} from "../status/transitions.ts"
import type { Outcome, Waiting } from "../task/Outcome.ts"
import { execute, progressOfRun, startTask } from "./execute.ts"
import { countTaskPass } from "./metrics.ts"
import type { Session } from "./Session.ts"
import { explain } from "./timeouts.ts"
import { withoutSecrets } from "./withoutSecrets.ts"

/** Runs tasks for one pass, and keeps what came of each. All maps are by task path. */
export class Attempts {
  readonly statuses: Map<string, TaskStatus>
  readonly errors = new Map<string, unknown>()
  readonly waits = new Map<string, Waiting>()
  readonly made = new Map<string, Attempt>()
  readonly #session: Session

  constructor(session: Session, statuses: Map<string, TaskStatus>) {
    this.#session = session
    this.statuses = statuses
  }

  /** With `resend`, objects that an earlier pass has sent are compared and sent again. */
  make(
    placed: PlacedTask,
    before: TaskStatus,
    options: { readonly resend: boolean },
  ): Effect.Effect<void> {
    const session = this.#session
    const { path } = placed
    return Effect.gen({ self: this }, function* () {
      const run = startTask(session, placed, {
        ...before,
        applied: before.applied === true && !options.resend,
      })
      const result = yield* execute(run, placed).pipe(
        Effect.withSpan(
          "kubeplan.task",
          { attributes: { task: path, type: placed.task._tag } },
          { captureStackTrace: false },
        ),
        Effect.result,
      )
      const attempt = {
        placed,
        before,
        progress: progressOfRun(run),
        now: yield* Clock.currentTimeMillis,
      }
      this.made.set(path, attempt)
      if (Result.isFailure(result)) this.fail(attempt, result.failure)
      else yield* this.#succeed(attempt, result.success)
      yield* countTaskPass(this.statuses.get(path)?.state ?? before.state)
    })
  }

  fail(attempt: Attempt, error: unknown): void {
    this.errors.set(attempt.placed.path, error)
    this.waits.delete(attempt.placed.path)
    this.#set(
      attempt,
      afterError(attempt, error, (message) => withoutSecrets(this.#session, message)),
    )
  }

  #succeed(attempt: Attempt, outcome: Outcome): Effect.Effect<void> {
    const task = attempt.placed.path
    if (outcome._tag === "Done") return Effect.sync(() => this.#set(attempt, afterDone(attempt)))
    if (isOverdue(attempt)) {
      return Effect.map(explain(this.#session.cluster, outcome), (reason) =>
        this.fail(
          attempt,
          new TimedOut({ awaited: [{ task, reason: withoutSecrets(this.#session, reason) }] }),
        ),
      )
    }
    const wait =
      attempt.placed.task._tag === "Custom"
        ? { ...outcome, reason: withoutSecrets(this.#session, outcome.reason) }
        : outcome
    this.waits.set(task, wait)
    return Effect.sync(() => this.#set(attempt, afterWaiting(attempt, wait.reason)))
  }

  #set({ placed: { path } }: Attempt, status: TaskStatus): void {
    const before = this.statuses.get(path)
    this.statuses.set(path, status)
    const { state, message } = status
    if (state !== before?.state || message !== before.message) {
      this.#session.emit({ type: "Task", task: path, state, message })
    }
  }
}
