import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"

interface Flight<A, E> {
  readonly fiber: Fiber.Fiber<A, E>
  begun: boolean
  readers: number
}

/**
 * Lets concurrent readers of one key share a request, which lasts as long as any of them waits.
 * A reader that wants a fresh answer never joins a request that began before it asked: it shares
 * the next one.
 */
export class SharedReads<A, E> {
  readonly #latest = new Map<string, Flight<A, E>>()
  readonly #fetch: (key: string) => Effect.Effect<A, E>

  constructor(fetch: (key: string) => Effect.Effect<A, E>) {
    this.#fetch = fetch
  }

  read(key: string, { fresh }: { readonly fresh: boolean }): Effect.Effect<A, E> {
    const board = Effect.withFiber((reader) => {
      let flight = this.#latest.get(key)
      if (!flight || (fresh && flight.begun)) flight = this.#launch(key, flight, reader)
      flight.readers++
      return Effect.succeed(flight)
    })
    return Effect.acquireUseRelease(
      board,
      (flight) => Fiber.join(flight.fiber),
      (flight) => {
        if (--flight.readers > 0) return Effect.void
        this.#retire(key, flight)
        return Fiber.interrupt(flight.fiber)
      },
    )
  }

  #launch(
    key: string,
    previous: Flight<A, E> | undefined,
    reader: Fiber.Fiber<unknown, unknown>,
  ): Flight<A, E> {
    const turn = Effect.andThen(
      Effect.yieldNow,
      previous ? Fiber.await(previous.fiber) : Effect.void,
    )
    const request = Effect.flatMap(turn, () => {
      flight.begun = true
      return this.#fetch(key)
    }).pipe(Effect.ensuring(Effect.sync(() => this.#retire(key, flight))))
    const fiber = Effect.runForkWith(reader.context)(request)
    const flight: Flight<A, E> = { fiber, begun: false, readers: 0 }
    this.#latest.set(key, flight)
    return flight
  }

  #retire(key: string, flight: Flight<A, E>): void {
    if (this.#latest.get(key) === flight) this.#latest.delete(key)
  }
}
