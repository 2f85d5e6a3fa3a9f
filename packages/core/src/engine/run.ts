import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Cluster } from "../cluster/Cluster.ts"
import { Waker } from "../live/Waker.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import { TimedOut } from "../model/errors/engine.ts"
import { jsonEquals } from "../model/object/json.ts"
import type { RunOptions } from "../model/options.ts"
import { RUN } from "../model/options/table.ts"
import { millisecondsOf, type Timeout } from "../model/runtime/duration.ts"
import { Watchdog } from "../model/runtime/references.ts"
import { decodeStatus } from "../model/status/decode.ts"
import type { PlanStatus } from "../model/status/model.ts"
import type { Change } from "../model/task/Change.ts"
import { pathOf } from "../model/task/model.ts"
import type { Plan } from "../plan/model.ts"
import { type Execution, realExecution } from "./Execution.ts"
import { Failures } from "./Failures.ts"
import { countChanges } from "./metrics.ts"
import { makePass, type PassResult } from "./pass.ts"
import { inPlanSpan } from "./reconcile.ts"
import type { PassMode } from "./resume.ts"
import { explain } from "./timeouts.ts"
import { withOptions } from "./warnings.ts"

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
  const whole = Effect.fnUntraced(function* (options: RunOptions<E2, R2>) {
    const waker = new Waker(yield* Cluster, yield* Effect.scope)
    const execution = yield* realExecution(plan, options, waker)
    yield* Effect.addFinalizer(() => countChanges(execution.log.changes))
    const status = yield* loop(execution, waker, options)
    return { status, changes: execution.log.changes }
  })
  return inPlanSpan(Effect.scoped(withOptions(options, RUN, whole)), "run", plan)
}

const loop = Effect.fnUntraced(function* <E, R, E2, R2>(
  execution: Execution<E, R>,
  waker: Waker,
  options: RunOptions<E2, R2>,
): Effect.fn.Return<PlanStatus, E | E2 | KubeplanError, R | R2> {
  const watchdog = yield* Watchdog
  const failures = new Failures<E>(options)
  let status = yield* decodeStatus(options.status)
  let now = yield* Clock.currentTimeMillis
  const deadline = now + timeoutOf(execution, options.timeout)
  let mode: PassMode = options
  let last: PassResult<E> | undefined
  let readAt = now

  while (now < deadline) {
    const pass = execution.guard(makePass(execution, status, mode))
    const result = yield* deadline === Infinity
      ? pass
      : Effect.raceFirst(pass, Effect.as(watchdog(deadline - now), undefined))
    if (!result) break
    last = result
    if (options.onStatus && !jsonEquals(status, last.status)) yield* options.onStatus(last.status)
    status = last.status
    mode = { isContinued: true }
    if (status.state === "Complete") return status

    const { staleOwner, overtaken } = execution.inventory
    const superseded = staleOwner ?? overtaken
    if (superseded) return yield* superseded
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
  return yield* Effect.fail(failures.recurring ?? (yield* timedOut(execution, last)))
})

function timeoutOf({ tasks }: Execution, timeout: Timeout | undefined): number {
  const milliseconds = (it: Timeout | undefined): number =>
    it === undefined ? 0 : (millisecondsOf(it) ?? 0)
  return (
    milliseconds(timeout) ||
    tasks.reduce((sum, { task }) => sum + milliseconds(task.options.timeout), DEFAULT_TIMEOUT_MS)
  )
}

const timedOut = Effect.fnUntraced(function* (
  { reader, tasks, log, underWay }: Execution,
  last: PassResult | undefined,
) {
  const awaited = yield* Effect.forEach(
    last?.waits ?? [],
    ([task, wait]) =>
      Effect.map(explain(reader, wait), (reason) => ({
        task,
        reason: log.withoutSecrets(reason, task),
      })),
    { concurrency: "unbounded" },
  )
  if (awaited.length > 0) return new TimedOut({ awaited })
  const unfinished = last?.status.tasks.find(({ state }) => state !== "Done")
  const [busy = tasks[0]?.path ?? ""] = underWay
  const task = unfinished ? pathOf(unfinished.groups, unfinished.name) : busy
  return new TimedOut({
    awaited: [{ task, reason: unfinished?.message ?? "the pass was still under way" }],
  })
})
