import * as Effect from "effect/Effect"
import type { Cluster } from "kubeplan"
import { inCurrentSpan } from "../telemetry/spans.ts"
import { Calls } from "./Calls.ts"

export type Awaitable<A> = A | PromiseLike<A>

/** One of our errors, or one of the user's that follows the same convention. */
export interface TaggedError extends Error {
  readonly _tag: string
}

export const isTagged = (error: unknown): error is TaggedError =>
  error instanceof Error && "_tag" in error && typeof error._tag === "string"

const calledTooLate = (): Error =>
  new Error("the task or check has ended: await every call that it makes through its context")

/**
 * Runs a user's async function as an effect. What it calls through `calls` belongs to that effect:
 * it shares the span and the clock, and ends with it. An error with no `_tag` is a defect.
 */
export const callBack = <A>(
  body: (calls: Calls<Cluster>, signal: AbortSignal) => Awaitable<A>,
): Effect.Effect<A, TaggedError, Cluster> =>
  Effect.flatMap(Effect.context<Cluster>(), (context) => {
    const calls = new Calls(context)
    const controller = new AbortController()
    const { signal } = controller
    return Effect.tryPromise({
      try: async () => inCurrentSpan(context, () => body(calls, signal)),
      catch: (error) => error,
    }).pipe(
      Effect.catch((error) => (isTagged(error) ? Effect.fail(error) : Effect.die(error))),
      Effect.onInterrupt(() => Effect.sync(() => controller.abort())),
      Effect.ensuring(
        Effect.suspend(() => calls.end(() => (signal.aborted ? signal.reason : calledTooLate()))),
      ),
    )
  })
