import * as Effect from "effect/Effect"
import type { KubeplanError } from "../../model/errors/classify.ts"

/** Lets the tasks that confirm their values for one deletion ask the server once for each source. */
export class Round {
  readonly #requests = new Map<string, Effect.Effect<unknown, KubeplanError>>()

  share<A, E extends KubeplanError>(key: string, ask: Effect.Effect<A, E>): Effect.Effect<A, E> {
    const shared = this.#requests.get(key) ?? Effect.runSync(Effect.cached(ask))
    this.#requests.set(key, shared)
    return shared as Effect.Effect<A, E>
  }
}
