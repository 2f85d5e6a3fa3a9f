import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"

interface Request {
  readonly turn: Semaphore.Semaphore
  answered?: Effect.Effect<unknown>
}

/** Lets all who confirm values after one pending-delete mark ask the server once for each source. */
export class Round {
  readonly #requests = new Map<string, Request>()

  /** Only an answer is shared. One task's failure or interruption leaves the next to ask again. */
  share<A, E>(key: string, ask: Effect.Effect<A, E>): Effect.Effect<A, E> {
    const request: Request = this.#requests.get(key) ?? { turn: Semaphore.makeUnsafe(1) }
    this.#requests.set(key, request)
    const askAndNote = Effect.tap(ask, (answer) =>
      Effect.sync(() => (request.answered = Effect.succeed(answer))),
    )
    return request.turn.withPermit(
      Effect.suspend(() => (request.answered as Effect.Effect<A> | undefined) ?? askAndNote),
    )
  }
}
