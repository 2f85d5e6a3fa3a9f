import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Scheduler from "effect/Scheduler"
import { Entropy, Interval, Watchdog } from "#core"
import { seededRandom } from "./seeded.ts"
import type { Timeline, TimerKind } from "./Timeline.ts"

const sleepAs =
  (timeline: Timeline, kind: TimerKind) =>
  (milliseconds: number): Effect.Effect<void> =>
    milliseconds <= 0
      ? Effect.yieldNow
      : Effect.callback((resume) =>
          Effect.sync(timeline.schedule(kind, milliseconds, () => resume(Effect.void))),
        )

function clockOf(timeline: Timeline): Clock.Clock {
  const sleep = sleepAs(timeline, "sleep")
  const millis = (): number => timeline.now()
  const nanos = (): bigint => BigInt(timeline.now()) * 1_000_000n
  return {
    currentTimeMillisUnsafe: millis,
    currentTimeMillis: Effect.sync(millis),
    currentTimeNanosUnsafe: nanos,
    currentTimeNanos: Effect.sync(nanos),
    monotonicTimeNanosUnsafe: nanos,
    monotonicTimeNanos: Effect.sync(nanos),
    sleep: (duration) => sleep(Duration.toMillis(duration)),
  }
}

/** The usual scheduler. It is asked before every step of a fiber, which shows when all is idle. */
function schedulerOf(timeline: Timeline): Scheduler.Scheduler {
  const usual = new Scheduler.MixedScheduler()
  return {
    executionMode: usual.executionMode,
    makeDispatcher: () => usual.makeDispatcher(),
    shouldYield(fiber) {
      timeline.busy()
      return usual.shouldYield(fiber)
    },
  }
}

/** Everything through which an effect could learn the time or draw a random number. */
export function deterministicReferences(timeline: Timeline, seed: string): Context.Context<never> {
  const random = seededRandom(seed, "random")
  const entropy = seededRandom(seed, "entropy")
  return Context.empty().pipe(
    Context.add(Clock.Clock, clockOf(timeline)),
    Context.add(Scheduler.Scheduler, schedulerOf(timeline)),
    Context.add(Watchdog, sleepAs(timeline, "deadline")),
    Context.add(Interval, sleepAs(timeline, "background")),
    Context.add(Entropy, (length) => Uint8Array.from({ length }, () => entropy() * 256)),
    Context.add(Random.Random, {
      nextDoubleUnsafe: random,
      nextIntUnsafe: () => Math.floor((random() * 2 - 1) * Number.MAX_SAFE_INTEGER),
    }),
  )
}
