import * as Effect from "effect/Effect"

/** A promise as an effect that fails with whatever it rejects with. */
export const attempt = <A>(run: () => Promise<A>): Effect.Effect<A, unknown> =>
  Effect.tryPromise({ try: run, catch: (error) => error })
