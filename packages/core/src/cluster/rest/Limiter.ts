import * as Effect from "effect/Effect"

interface Ticket {
  admitted: boolean
  wake?: () => void
}

/**
 * Bounds the requests in flight, first come first served. The bound halves when the server
 * throttles, and grows back by one for each round of requests that it accepts.
 */
export class Limiter {
  readonly #ceiling: number
  readonly #waiting = new Set<Ticket>()
  #limit: number
  #inFlight = 0
  #cuts = 0

  constructor(ceiling: number) {
    this.#ceiling = ceiling
    this.#limit = ceiling
  }

  run<A, E>(request: Effect.Effect<A, E>, isThrottled: (reply: A) => boolean): Effect.Effect<A, E> {
    return Effect.suspend(() => {
      const ticket: Ticket = { admitted: false }
      let cutsAtStart = 0
      const admitted = Effect.flatMap(this.#enter(ticket), () => {
        cutsAtStart = this.#cuts
        return request
      })
      return Effect.onExit(admitted, (exit) => {
        if (exit._tag === "Success") this.#adjust(isThrottled(exit.value), cutsAtStart)
        this.#leave(ticket)
        return Effect.void
      })
    })
  }

  #enter(ticket: Ticket): Effect.Effect<void> {
    return Effect.callback((resume) => {
      if (this.#waiting.size === 0 && this.#hasRoom()) {
        this.#admit(ticket)
        resume(Effect.void)
      } else {
        // Yielding keeps a long queue from unwinding on the stack of whoever left.
        ticket.wake = () => resume(Effect.yieldNow)
        this.#waiting.add(ticket)
      }
    })
  }

  #leave(ticket: Ticket): void {
    if (ticket.admitted) this.#inFlight--
    else this.#waiting.delete(ticket)
    for (const next of this.#waiting) {
      if (!this.#hasRoom()) return
      this.#waiting.delete(next)
      this.#admit(next)
      next.wake?.()
    }
  }

  #adjust(throttled: boolean, cutsAtStart: number): void {
    if (!throttled) this.#limit = Math.min(this.#ceiling, this.#limit + 1 / this.#limit)
    // Requests that were already under way at the last cut say nothing about the new bound.
    else if (cutsAtStart === this.#cuts) {
      this.#limit = Math.max(1, this.#limit / 2)
      this.#cuts++
    }
  }

  #hasRoom(): boolean {
    return this.#inFlight + 1 <= this.#limit
  }

  #admit(ticket: Ticket): void {
    ticket.admitted = true
    this.#inFlight++
  }
}
