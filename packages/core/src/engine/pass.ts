import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { isSecret } from "../object/ref.ts"
import { type AnyItem, type AnyPlan, pathOf, type PlacedTask, runsLast } from "../plan/model.ts"
import { millisecondsOf } from "../runtime/duration.ts"
import type { PlanStatus, TaskStatus } from "../status/model.ts"
import { planStatus, resumed } from "../status/transitions.ts"
import { type AnyTask, wantedBy } from "../task/model.ts"
import type { Waiting } from "../task/Outcome.ts"
import { Attempts } from "./Attempts.ts"
import type { ReconcileOptions } from "./options.ts"
import { whateverTheOwner } from "./OwnerCheck.ts"
import { secretsChanged } from "./secretChanges.ts"
import type { Session } from "./Session.ts"

export interface PassResult {
  readonly status: PlanStatus
  readonly requeueAfter: number | undefined
  /** By task path. */
  readonly errors: ReadonlyMap<string, unknown>
  readonly waits: ReadonlyMap<string, Waiting>
}

export type PassMode = Pick<ReconcileOptions, "repair" | "retryFailed"> & {
  /** The status comes from this very session, so the plan cannot have changed since. */
  readonly isContinued?: boolean
}

/** Watches only wake a plan sooner. This is when it looks again without them. */
const POLL_MS = 5000

/** Walks the plan once. It never waits for readiness, and no task's failure is its own. */
export const makePass = Effect.fnUntraced(function* (
  session: Session,
  previous: PlanStatus | undefined,
  mode: PassMode,
): Effect.fn.Return<PassResult> {
  const attempts = yield* resume(session, previous, mode)
  const reached = new Set<string>()
  const visit = Effect.fnUntraced(function* (placed: PlacedTask) {
    reached.add(placed.path)
    const before = attempts.statuses.get(placed.path)
    if (
      before &&
      !attempts.errors.has(placed.path) &&
      isDue(placed.task, before, mode, yield* Clock.currentTimeMillis)
    ) {
      yield* attempts.make(placed, before, {
        resend: mode.repair === true || before.state !== "Waiting",
      })
    }
    return attempts.statuses.get(placed.path)?.state === "Done"
  })
  if (yield* walk(session.plan, [], visit)) {
    for (const placed of session.tasks) if (runsLast(placed.task) && !(yield* visit(placed))) break
  }

  const saved = yield* Effect.result(whateverTheOwner(session.store?.flush ?? Effect.void))
  if (Result.isFailure(saved)) {
    // Until the record knows what they did, these tasks are not finished.
    for (const [path, attempt] of attempts.made) {
      if (!attempts.errors.has(path)) attempts.fail(attempt, saved.failure)
    }
  }

  const now = yield* Clock.currentTimeMillis
  const { plan, revision } = session
  // A repair that stopped short of announcing again must not make an idle status differ.
  const announced = session.announced || (previous?.revision === revision && !!previous.announced)
  const tasks = [...attempts.statuses.values()]
  const status = planStatus({ plan: plan.name, revision, tasks, announced }, previous, now)
  const { errors, waits } = attempts
  return { status, requeueAfter: nextVisit(attempts, reached, now), errors, waits }
})

const resume = Effect.fnUntraced(function* (
  session: Session,
  previous: PlanStatus | undefined,
  { repair = false, retryFailed = false, isContinued = false }: PassMode,
): Effect.fn.Return<Attempts> {
  const attemptsFrom = (startOver: boolean): Attempts => {
    if (!isContinued) session.announced = !startOver && !repair && previous?.announced === true
    return new Attempts(session, resumed(session.tasks, previous, { startOver, retryFailed }))
  }
  if (previous?.revision !== session.revision) return attemptsFrom(true)
  const attempts = attemptsFrom(false)
  if (isContinued || repair) return attempts

  const changed = yield* Effect.result(secretsChanged(session, attempts.statuses))
  if (Result.isSuccess(changed)) return changed.success ? attemptsFrom(true) : attempts
  // Not knowing is not "unchanged": the tasks that hold Secrets have to be looked at again.
  const now = yield* Clock.currentTimeMillis
  for (const placed of session.tasks.filter(
    ({ task }) => holdsSecret(task) && !task.options.once,
  )) {
    const before = attempts.statuses.get(placed.path)
    if (before?.state === "Done" || before?.state === "Waiting") {
      attempts.fail({ placed, before, progress: before, now }, changed.failure)
    }
  }
  return attempts
})

const holdsSecret = (task: AnyTask): boolean => wantedBy(task).some(isSecret)

function isDue(
  task: AnyTask,
  status: TaskStatus,
  { repair, isContinued }: PassMode,
  now: number,
): boolean {
  const isRepaired = repair === true && !task.options.once
  switch (status.state) {
    case "Done":
      return isRepaired
    case "Failed":
      // The revision cannot tell that an invalid Secret has been corrected.
      return isRepaired || (!isContinued && holdsSecret(task) && REFUSALS.has(status.error))
    case "Retrying":
      return now >= (status.retryAt ?? now)
    default:
      return true
  }
}

const REFUSALS = new Set<string | undefined>([
  "InvalidObject",
  "ImmutableField",
  "Rejected",
  "FieldConflict",
])

/** Visits the tasks that the strategies let run, and says whether all are done. */
function walk(
  node: AnyPlan | AnyItem,
  groups: ReadonlyArray<string>,
  visit: (placed: PlacedTask) => Effect.Effect<boolean>,
): Effect.Effect<boolean> {
  if (node._tag !== "Plan" && node._tag !== "Group") {
    return runsLast(node)
      ? Effect.succeed(true)
      : visit({ task: node, groups, path: pathOf(groups, node.name) })
  }
  const inside = node._tag === "Group" ? [...groups, node.name] : groups
  if (node.strategy === "parallel") {
    const all = Effect.forEach(node.items, (item) => walk(item, inside, visit), {
      concurrency: "unbounded",
    })
    return Effect.map(all, (results) => results.every(Boolean))
  }
  return Effect.gen(function* () {
    for (const item of node.items) if (!(yield* walk(item, inside, visit))) return false
    return true
  })
}

/** Only tasks that the walk reached count: one behind an unfinished step has nothing to wait for. */
function nextVisit(
  { statuses, waits, errors }: Attempts,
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
