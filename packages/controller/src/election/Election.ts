import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import * as Result from "effect/Result"
import { type ClusterError, Unavailable } from "kubeplan"
import { describeRef, Interval, Watchdog } from "#core"
import type { Log } from "../model/log.ts"
import type { LeaseTimes } from "../model/options.ts"
import { type Lease, monotonicMs } from "./Lease.ts"

const RELEASE_MS = 3000

/** Runs work for as long as this replica holds a Lease, and stands by while it does not. */
export class Election {
  readonly #lease: Lease
  readonly #times: LeaseTimes
  readonly #log: Log
  /** When the last write that took or renewed the Lease was begun, while we lead. */
  #renewedAt: number | undefined
  /** Why the last try could not tell who has the Lease. */
  problem: string | undefined

  constructor(lease: Lease, times: LeaseTimes, log: Log) {
    this.#lease = lease
    this.#times = times
    this.#log = log
  }

  get isLeader(): boolean {
    return this.#renewedAt !== undefined
  }

  /**
   * Tries once to take the Lease. Call it before `run` to fail early on a missing right or
   * namespace.
   */
  readonly stand: Effect.Effect<void, ClusterError> = Effect.suspend(() =>
    this.#tryWithin(this.#times.renewMs),
  )

  /** Releases the Lease, once the work has stopped. If that fails, the Lease expires by itself. */
  readonly resign: Effect.Effect<void> = Effect.suspend(() =>
    Effect.catch(this.#within(this.#lease.release, RELEASE_MS), ({ message }) =>
      Effect.sync(() => this.#log("warn", `the Lease was not released: ${message}`)),
    ),
  )

  run<R>(work: Effect.Effect<never, never, R>): Effect.Effect<never, never, R> {
    const name = describeRef(this.#lease.ref)
    return Effect.gen({ self: this }, function* () {
      while (!this.isLeader) {
        // Standbys that started together should not keep trying together.
        yield* (yield* Interval)(Math.round(this.#times.retryMs * (1 + (yield* Random.next) / 5)))
        yield* this.#recordingProblem(this.stand)
      }
      this.#log("info", `this replica holds the ${name}, and leads`)
      yield* Effect.raceFirst(work, this.#renew())
      this.#log("warn", `this replica has lost the ${name}, and stands by`)
    }).pipe(Effect.forever)
  }

  /** Renews until another replica holds the Lease, or until the renew deadline passes. */
  #renew(): Effect.Effect<void> {
    const { renewMs, retryMs } = this.#times
    const timeLeft = Effect.map(
      monotonicMs,
      (now) => (this.#renewedAt ?? -Infinity) + renewMs - now,
    )
    return Effect.gen({ self: this }, function* () {
      while (this.isLeader) {
        yield* (yield* Interval)(Math.max(Math.min(retryMs, yield* timeLeft), 0))
        const left = yield* timeLeft
        if (left <= 0) this.#renewedAt = undefined
        else yield* this.#recordingProblem(this.#tryWithin(left))
      }
    })
  }

  #tryWithin(milliseconds: number): Effect.Effect<void, ClusterError> {
    return Effect.gen({ self: this }, function* () {
      const begunAt = yield* monotonicMs
      const holds = yield* this.#within(this.#lease.tryToHold, milliseconds)
      this.#renewedAt = holds ? begunAt : undefined
    })
  }

  #recordingProblem(attempt: Effect.Effect<void, ClusterError>): Effect.Effect<void> {
    return Effect.map(Effect.result(attempt), (result) => {
      const problem = Result.isFailure(result) ? result.failure.message : undefined
      if (problem && !this.problem) this.#log("warn", problem)
      this.problem = problem
    })
  }

  #within<A>(
    request: Effect.Effect<A, ClusterError>,
    milliseconds: number,
  ): Effect.Effect<A, ClusterError> {
    const detail = "the API server did not answer in time"
    const late = Effect.flatMap(
      Watchdog.use((sleep) => sleep(milliseconds)),
      () => new Unavailable({ subject: this.#lease.ref, detail }),
    )
    return Effect.raceFirst(request, late)
  }
}
