import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import * as Random from "effect/Random"
import type * as Scope from "effect/Scope"
import type { Cluster } from "kubeplan"
import { type Attributes, type Instrument, Measurements, messageOf, Watchdog } from "#core"
import type { Definition } from "../model/Definition.ts"
import { type Key, refOfKey } from "../model/key.ts"
import { type Log, logAbout, type Logger } from "../model/log.ts"
import { CurrentPass, PassObserver } from "../model/PassObserver.ts"
import { FairQueue } from "./FairQueue.ts"
import * as metrics from "./metrics.ts"

/** Why a key is due. `listed` is a change that was found by a list, of which there may be thousands. */
export type Reason = "changed" | "listed" | "timer" | "resync"

export interface PassEnd {
  readonly result: "done" | "waiting" | "stalled" | "error"
  /** Milliseconds until the next pass is due. */
  readonly requeueAfter?: number | undefined
  /** The next pass is due after a pause that grows with each such end in a row. */
  readonly backsOff?: boolean | undefined
  readonly hasWritten?: boolean | undefined
}

export interface PassStart {
  readonly key: Key
  /** False if only time has passed since the key's last pass. */
  readonly isChanged: boolean
  readonly log: Log
}

/** One form of controller: what a pass does. */
export interface Handler {
  /** Every key that is known now, and whether its object is known to need work. */
  keys(): Iterable<readonly [Key, { readonly isUrgent: boolean }]>
  pass(start: PassStart): Effect.Effect<PassEnd, never, Cluster>
  /** Drops all that it remembers of passes, since another replica may work in the meantime. */
  reset(): void
}

const FIRST_BACKOFF_MS = 200
const MAX_BACKOFF_MS = 60_000
/** A pass that takes longer stops counting as a worker, so that passes that hang block no others. */
const SLOW_PASS_MS = 5000
/** After so many writing passes with hardly a pause, a key is slowed down. */
const FREE_WRITING_PASSES = 20
const MAX_DAMPING_MS = 1000
const DRAIN_MS = 3000

/** It exists while its key is queued, has a pass or a timer, or has a history that still counts. */
class Entry {
  isChanged = false
  isBusy = false
  /** It became due while it was busy. */
  again: Reason | undefined
  queuedAt = 0
  failures = 0
  writingPasses = 0
  endedAt = 0
  timer: Fiber.Fiber<unknown> | undefined
}

const isUrgent = (reason: Reason): boolean => reason === "changed" || reason === "timer"

/** Gives keys to a bounded number of workers, and never has two passes over one key. */
export class Loop {
  readonly #definition: Definition
  readonly #logger: Logger
  readonly #context: Context.Context<never>
  readonly #clock: Clock.Clock
  readonly #entries = new Map<Key, Entry>()
  readonly #hasWork = Latch.makeUnsafe(false)
  readonly #isQuiet = Latch.makeUnsafe(true)
  #queue = new FairQueue()
  #workers = 0
  #active = 0
  #isRunning = false
  #isDraining = false

  constructor(definition: Definition, logger: Logger, context: Context.Context<never>) {
    this.#definition = definition
    this.#logger = logger
    this.#context = context
    this.#clock = Context.get(context, Clock.Clock)
  }

  get state(): { readonly isLeader: boolean; readonly queued: number; readonly active: number } {
    return { isLeader: this.#isRunning, queued: this.#queue.size, active: this.#active }
  }

  /** A standby ignores it, since it looks at every key when it takes over. */
  add(key: Key, reason: Reason): void {
    if (!this.#isRunning) return
    const entry = this.#entries.get(key) ?? new Entry()
    this.#entries.set(key, entry)
    entry.isChanged ||= reason === "changed" || reason === "listed"
    if (entry.isBusy) {
      if (!entry.again || isUrgent(reason)) entry.again = reason
    } else if (this.#queue.add(key, { isUrgent: isUrgent(reason) })) {
      entry.queuedAt = this.#now()
      this.#measure(metrics.queueDepth, 1)
      this.#hasWork.openUnsafe()
    }
  }

  /** Ends a key's backoff. Call it when its object has a new spec, which may well have mended it. */
  forgetFailures(key: Key): void {
    const entry = this.#entries.get(key)
    if (entry) entry.failures = entry.writingPasses = 0
  }

  /** Works until it is interrupted, which stops the passes under way. It can then be run again. */
  run(handler: Handler): Effect.Effect<never, never, Cluster> {
    return Effect.gen({ self: this }, function* () {
      yield* Effect.acquireRelease(
        Effect.sync(() => this.#begin(handler)),
        () => Effect.sync(() => this.#end(handler)),
      )
      const scope = yield* Effect.scope
      yield* Effect.forkScoped(this.#resync(handler))
      for (;;) {
        yield* this.#hasWork.await
        // Whoever added a key finishes first, and events that came together make one pass.
        yield* Effect.yieldNow
        this.#hasWork.closeUnsafe()
        while (!this.#isDraining && this.#workers < this.#definition.workers) {
          const key = this.#queue.take()
          if (key === undefined) break
          yield* Effect.forkIn(this.#work(handler, key, scope), scope)
        }
      }
    }).pipe(Effect.scoped)
  }

  /** Starts no more passes, and gives those under way a moment to end by themselves. */
  readonly drain: Effect.Effect<void> = Effect.suspend(() => {
    this.#isDraining = true
    if (this.#active === 0) return Effect.void
    return Effect.raceFirst(this.#isQuiet.await, Effect.sleep(DRAIN_MS))
  })

  #begin(handler: Handler): void {
    this.#isRunning = true
    this.#measure(metrics.leader, 1)
    for (const [key, { isUrgent }] of handler.keys()) this.add(key, isUrgent ? "changed" : "listed")
  }

  #end(handler: Handler): void {
    this.#isRunning = false
    this.#measure(metrics.leader, -1)
    this.#measure(metrics.queueDepth, -this.#queue.size)
    this.#countActive(-this.#active)
    this.#workers = 0
    this.#queue = new FairQueue()
    this.#entries.clear()
    handler.reset()
  }

  /** Virtual time does not jump for a resync, since nobody waits for one. */
  #resync(handler: Handler): Effect.Effect<never> {
    const addAll = (): void => {
      for (const [key] of handler.keys()) this.add(key, "resync")
    }
    const pause = Watchdog.use((sleep) => sleep(this.#definition.resyncMs))
    return Effect.forever(Effect.map(pause, addAll))
  }

  /** It takes the worker at once, and returns the work. */
  #work(handler: Handler, key: Key, scope: Scope.Scope): Effect.Effect<void, never, Cluster> {
    const entry = this.#entries.get(key) ?? new Entry()
    const { name: controller, kind } = this.#definition
    const log = logAbout(this.#logger, { controller, object: refOfKey(kind, key) })
    const start = { key, isChanged: entry.isChanged, log }
    const startedAt = this.#now()
    entry.timer?.interruptUnsafe()
    Object.assign(entry, { isBusy: true, isChanged: false, timer: undefined })
    this.#measure(metrics.queueDepth, -1)
    this.#measure(metrics.queueWait, (startedAt - entry.queuedAt) / 1000)
    this.#countActive(1)
    this.#workers++
    let isWorker = true
    const leave = (): void => {
      if (isWorker) this.#workers--
      isWorker = false
      this.#hasWork.openUnsafe()
    }

    return Effect.gen({ self: this }, function* () {
      const end = yield* Effect.raceFirst(this.#guarded(handler, start), this.#watch(leave, log))
      leave()
      this.#countActive(-1)
      this.#measure(metrics.passes, 1, { result: end.result })
      this.#measure(metrics.passDuration, (this.#now() - startedAt) / 1000)
      const damping = this.#dampingAfter(entry, end, { startedAt, log })
      if (damping > 0) yield* Effect.sleep(damping)
      const delay = yield* delayAfter(entry, end)
      entry.endedAt = this.#now()
      const { again } = entry
      Object.assign(entry, { isBusy: false, again: undefined })
      if (again) this.add(key, again)
      else if (delay !== Infinity) {
        const due = Effect.map(Effect.sleep(Math.max(delay, 1)), () => this.add(key, "timer"))
        entry.timer = yield* Effect.forkIn(due, scope)
      } else if (entry.writingPasses === 0) this.#entries.delete(key)
    })
  }

  #guarded(handler: Handler, start: PassStart): Effect.Effect<PassEnd, never, Cluster> {
    return Effect.suspend(() => this.#observed(handler, start)).pipe(
      Effect.withSpan(
        "kubeplan.controller.pass",
        { root: true, attributes: { controller: this.#definition.name } },
        { captureStackTrace: false },
      ),
      Effect.catchCause((cause) => {
        start.log("error", `the pass has failed: ${messageOf(Cause.squash(cause))}`)
        return Effect.succeed(FAILED)
      }),
    )
  }

  #observed(handler: Handler, start: PassStart): Effect.Effect<PassEnd, never, Cluster> {
    const { name, kind } = this.#definition
    const pass = Context.get(this.#context, PassObserver)?.(refOfKey(kind, start.key), name)
    if (!pass) return handler.pass(start)
    return Effect.suspend(() => handler.pass(start)).pipe(
      Effect.provideService(CurrentPass, pass),
      Effect.ensuring(Effect.sync(() => pass.end())),
    )
  }

  /** Ends only if the pass runs out of time. */
  #watch(leave: () => void, log: Log): Effect.Effect<PassEnd> {
    const { timeoutMs = Infinity } = this.#definition
    return Effect.gen(function* () {
      const sleep = yield* Watchdog
      yield* sleep(Math.min(SLOW_PASS_MS, timeoutMs))
      if (timeoutMs > SLOW_PASS_MS) {
        leave()
        log("info", `the pass has taken ${SLOW_PASS_MS / 1000} s, and goes on beside the workers`)
        yield* timeoutMs === Infinity ? Effect.never : sleep(timeoutMs - SLOW_PASS_MS)
      }
      log("error", `the pass did not end within ${timeoutMs / 1000} s, and is stopped`)
      return FAILED
    })
  }

  /** A pass that wakes itself, or a fight with another writer, must not run at full speed. */
  #dampingAfter(
    entry: Entry,
    { hasWritten }: PassEnd,
    { startedAt, log }: { readonly startedAt: number; readonly log: Log },
  ): number {
    const isInARow = startedAt - entry.endedAt < MAX_DAMPING_MS
    entry.writingPasses = !hasWritten ? 0 : isInARow ? entry.writingPasses + 1 : 1
    const excess = entry.writingPasses - FREE_WRITING_PASSES
    if (excess === FREE_WRITING_PASSES)
      log("warn", "every pass writes and brings the next, so passes are slowed to one a second")
    return excess > 0 ? Math.min(2 ** excess, MAX_DAMPING_MS) : 0
  }

  #countActive(change: number): void {
    this.#active += change
    this.#measure(metrics.activePasses, change)
    if (this.#active === 0) this.#isQuiet.openUnsafe()
    else this.#isQuiet.closeUnsafe()
  }

  #now(): number {
    return Number(this.#clock.monotonicTimeNanosUnsafe() / 1000n) / 1000
  }

  #measure(instrument: Instrument, value: number, attributes?: Attributes): void {
    const all = { controller: this.#definition.name, ...attributes }
    Context.get(this.#context, Measurements)(instrument, value, all, this.#context)
  }
}

const FAILED: PassEnd = { result: "error", backsOff: true }

function delayAfter(entry: Entry, end: PassEnd): Effect.Effect<number> {
  const { requeueAfter = Infinity, backsOff } = end
  entry.failures = backsOff ? entry.failures + 1 : 0
  if (!backsOff) return Effect.succeed(requeueAfter)
  const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** (entry.failures - 1), MAX_BACKOFF_MS)
  // Objects that failed together should not all come back together.
  return Effect.map(Random.next, (luck) =>
    Math.min(Math.round(backoff * (1 - luck / 5)), requeueAfter),
  )
}
