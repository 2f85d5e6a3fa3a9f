import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Cluster } from "../cluster/Cluster.ts"
import type { KubeplanError } from "../errors/classify.ts"
import { InvalidPlan, TimedOut } from "../errors/engine.ts"
import { Waker } from "../live/Waker.ts"
import { jsonEquals } from "../object/json.ts"
import { pathOf, type Plan } from "../plan/model.ts"
import { timeoutProblem } from "../plan/validate.ts"
import { millisecondsOf, type Timeout } from "../runtime/duration.ts"
import { Watchdog } from "../runtime/references.ts"
import { decodeStatus } from "../status/decode.ts"
import type { PlanStatus } from "../status/model.ts"
import type { Change } from "../task/Change.ts"
import { Failures } from "./Failures.ts"
import { countChanges } from "./metrics.ts"
import { openSession, reportingWarnings } from "./openSession.ts"
import type { RunOptions } from "./options.ts"
import { makePass, type PassMode, type PassResult } from "./pass.ts"
import { inPlanSpan } from "./reconcile.ts"
import type { Session } from "./Session.ts"
import { explain } from "./timeouts.ts"

export interface RunResult {
  readonly status: PlanStatus
  readonly changes: ReadonlyArray<Change>
}

const DEFAULT_TIMEOUT_MS = 300_000
/** However many events arrive, what is awaited is read from the server this often. */
const MAX_TRUST_MS = 5000

/** Repeats passes until the plan is complete, or fails with the error of the task that stopped it. */
export function run<E, R, E2 = never, R2 = never>(
  plan: Plan<E, R>,
  options: RunOptions<E2, R2> = {},
): Effect.Effect<RunResult, E | E2 | KubeplanError, Cluster | R | R2> {
  const whole = Effect.gen(function* () {
    const problem = timeoutProblem(options.timeout)
    if (problem) return yield* new InvalidPlan({ message: problem })
    const waker = new Waker(yield* Cluster, yield* Effect.scope)
    const session = yield* openSession(plan, options, { waker })
    yield* Effect.addFinalizer(() => countChanges(session.log.changes))
    const status = yield* loop(session, waker, options) as Effect.Effect<
      PlanStatus,
      E | E2 | KubeplanError,
      R2
    >
    return { status, changes: session.log.changes }
  })
  return inPlanSpan(reportingWarnings(Effect.scoped(whole), options), "run", plan)
}

const loop = Effect.fnUntraced(function* <R>(
  session: Session,
  waker: Waker,
  options: RunOptions<unknown, R>,
): Effect.fn.Return<PlanStatus, unknown, R> {
  const watchdog = yield* Watchdog
  const failures = new Failures(options)
  let status = yield* decodeStatus(options.status)
  let now = yield* Clock.currentTimeMillis
  const deadline = now + timeoutOf(session, options.timeout)
  let mode: PassMode = options
  let last: PassResult | undefined
  let readAt = now

  while (now < deadline) {
    const work = makePass(session, status, mode)
    const pass = session.ownerCheck?.guard(work) ?? work
    const result = yield* deadline === Infinity
      ? pass
      : Effect.raceFirst(pass, Effect.as(watchdog(deadline - now), undefined))
    if (!result) break
    last = result
    if (options.onStatus && !jsonEquals(status, last.status)) yield* options.onStatus(last.status)
    status = last.status
    mode = { isContinued: true }
    if (status.state === "Complete") return status

    now = yield* Clock.currentTimeMillis
    const fatal = failures.fatalAfter(last, now)
    if (fatal) return yield* Effect.fail(fatal.error)
    const awaited = [...last.waits.values()].flatMap(({ watch }) => watch)
    const cause = yield* waker.sleep(
      awaited,
      Math.min(last.requeueAfter ?? MAX_TRUST_MS, deadline - now),
    )
    now = yield* Clock.currentTimeMillis
    const forget = cause === "timer" || now - readAt >= MAX_TRUST_MS
    if (forget) readAt = now
    waker.reset({ forget })
  }
  return yield* Effect.fail(failures.recurring ?? (yield* timedOut(session, last)))
})

function timeoutOf({ tasks }: Session, timeout: Timeout | undefined): number {
  const milliseconds = (it: Timeout | undefined): number =>
    it === undefined ? 0 : (millisecondsOf(it) ?? 0)
  return (
    milliseconds(timeout) ||
    tasks.reduce((sum, { task }) => sum + milliseconds(task.options.timeout), DEFAULT_TIMEOUT_MS)
  )
}

const timedOut = Effect.fnUntraced(function* (
  { cluster, tasks }: Session,
  last: PassResult | undefined,
) {
  const awaited = yield* Effect.forEach(
    last?.waits ?? [],
    ([task, wait]) => Effect.map(explain(cluster, wait), (reason) => ({ task, reason })),
    { concurrency: "unbounded" },
  )
  if (awaited.length > 0) return new TimedOut({ awaited })
  const unfinished = last?.status.tasks.find(({ state }) => state !== "Done")
  const task = unfinished ? pathOf(unfinished.groups, unfinished.name) : (tasks[0]?.path ?? "")
  return new TimedOut({
    awaited: [{ task, reason: unfinished?.message ?? "the pass was still under way" }],
  })
})
