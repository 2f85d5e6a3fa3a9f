import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { KubeplanError } from "../model/errors/classify.ts"
import { millisecondsOf } from "../model/runtime/duration.ts"
import type { PlanStatus } from "../model/status/model.ts"
import { planStatus, reopened } from "../model/status/transitions.ts"
import type { Waiting } from "../model/task/Outcome.ts"
import { withoutOwnerCheck } from "../writer/OwnerCheck.ts"
import type { Attempts } from "./Attempts.ts"
import type { Execution } from "./Execution.ts"
import { noteKeepsOfValues } from "./recordKeeps.ts"
import { type PassMode, resume } from "./resume.ts"
import { visitTasks } from "./visit.ts"

export interface PassResult<E = unknown> {
  readonly status: PlanStatus
  readonly requeueAfter: number | undefined
  /** By task path. */
  readonly errors: ReadonlyMap<string, E | KubeplanError>
  readonly waits: ReadonlyMap<string, Waiting>
}

/** Watches only wake a plan sooner. This is when it looks again without them. */
const POLL_MS = 5000

/** Walks the plan once. It never waits for readiness, and no task's failure is its own. */
export const makePass = Effect.fnUntraced(function* <E, R>(
  execution: Execution<E, R>,
  previous: PlanStatus | undefined,
  mode: PassMode,
): Effect.fn.Return<PassResult<E>, never, R> {
  const attempts = yield* resume(execution, previous, mode)
  const reached = yield* visitTasks(execution, attempts, mode)
  if (attempts.startsRevision) {
    const notApplied = execution.settings.tasks.filter(
      ({ path }) => !attempts.made.get(path)?.progress.applied,
    )
    // An outage here is no failure of any task.
    yield* Effect.ignore(noteKeepsOfValues(execution, notApplied))
  }

  const saved = yield* Effect.result(withoutOwnerCheck(execution.inventory.flush))
  if (Result.isFailure(saved)) {
    // Until the record knows what they did, these tasks are not finished.
    for (const [path, attempt] of attempts.made) {
      // A finished run-once task must not run again, and the next pass tells the record of it.
      const { once, state } = attempts.statuses.get(path) ?? {}
      if (!attempts.errors.has(path) && !(once !== undefined && state === "Done"))
        attempts.fail(attempt, saved.failure)
    }
  }

  // A superseded run finishes without deleting, but the other revision may have undone its work.
  // So it is not complete. If its host still has this plan at the next pass, it starts over.
  const startsOver =
    attempts.isBehind &&
    (execution.inventory.overtaken !== undefined ||
      [...attempts.statuses.values()].every(({ state }) => state === "Done"))
  if (startsOver) {
    execution.inventory.overtaken = undefined
    execution.inventory.hasRecordedRevision = false
    for (const placed of execution.tasks) {
      const status = attempts.statuses.get(placed.path)
      if (status && status.once === undefined)
        attempts.statuses.set(placed.path, reopened(placed, status))
    }
  }

  const now = yield* Clock.currentTimeMillis
  const { plan, revision } = execution.settings
  // Keep `announced` from the previous status. Otherwise a repair that changes nothing would change
  // the status, and trigger another reconcile.
  const announced =
    execution.inventory.hasRecordedRevision ||
    (!startsOver && previous?.revision === revision && !!previous.announced)
  const tasks = [...attempts.statuses.values()]
  const status = planStatus({ plan, revision, tasks, announced }, previous, now)
  const { errors, waits } = attempts
  const requeueAfter =
    startsOver && status.state === "Running" ? POLL_MS : nextVisit(attempts, reached, now)
  return { status, requeueAfter, errors, waits }
})

/** Only tasks that the walk reached count: one behind an unfinished step has nothing to wait for. */
function nextVisit<E, R>(
  { statuses, waits, errors }: Attempts<E, R>,
  reached: ReadonlySet<string>,
  now: number,
): number | undefined {
  let soonest = Infinity
  for (const [path, { state, retryAt = now, deadline = Infinity }] of statuses) {
    const wait = waits.get(path)
    if (wait) {
      const after = wait.after === undefined ? undefined : millisecondsOf(wait.after)
      soonest = Math.min(soonest, after ?? POLL_MS, deadline - now)
    } else if (state === "Retrying" && (reached.has(path) || errors.has(path))) {
      soonest = Math.min(soonest, retryAt - now)
    }
  }
  return soonest === Infinity ? undefined : Math.max(Math.ceil(soonest), 0)
}
