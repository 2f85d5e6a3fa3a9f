import * as Cause from "effect/Cause"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { withActiveSpan } from "../telemetry/spans.ts"

export interface Abortable {
  /** Stops the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined
}

/** Runs effects as promises for one owner, an engine or a task, and ends them when it ends. */
export class Calls<R> {
  readonly #context: Promise<Context.Context<R>>
  readonly #scope = Scope.makeUnsafe("parallel")
  #ended: { readonly reason: () => unknown } | undefined

  constructor(context: Context.Context<R> | Promise<Context.Context<R>>) {
    this.#context = Promise.resolve(context)
    // Each call reports this failure, and there may never be one.
    this.#context.catch(() => {})
  }

  async run<A>(effect: Effect.Effect<A, unknown, R>, { signal }: Abortable = {}): Promise<A> {
    this.#throwIfStopped(signal)
    const context = await this.#context
    // An effect starts even under a signal that is already aborted.
    this.#throwIfStopped(signal)
    const exit = await Effect.runPromiseExitWith(context)(
      Effect.withFiber((fiber) => {
        Fiber.runIn(fiber, this.#scope)
        return withActiveSpan(effect)
      }),
      { signal },
    )
    if (Exit.isSuccess(exit)) return exit.value
    if (Cause.hasInterrupts(exit.cause)) this.#throwIfStopped(signal)
    throw Cause.squash(exit.cause)
  }

  async *iterate<A>(
    stream: Stream.Stream<A, unknown, R>,
    { signal }: Abortable = {},
  ): AsyncGenerator<A, void> {
    const scope = Scope.forkUnsafe(this.#scope)
    const release = (): Promise<void> => Effect.runPromise(Scope.close(scope, Exit.void))
    // The consumer may be busy, or gone, when the signal comes.
    const onAbort = (): void => void release()
    signal?.addEventListener("abort", onAbort)
    try {
      const pull = await this.run(Scope.provide(Stream.toPull(stream), scope), { signal })
      for (;;) {
        for (const item of await this.run(pull, { signal })) {
          this.#throwIfStopped(signal)
          yield item
        }
      }
    } catch (error) {
      this.#throwIfStopped(signal)
      if (!Cause.isDone(error)) throw error
    } finally {
      signal?.removeEventListener("abort", onAbort)
      await release()
    }
  }

  /** Stops what is under way. Those calls, and all later ones, reject with the reason. */
  end(reason: () => unknown): Effect.Effect<void> {
    this.#ended ??= { reason }
    return Scope.close(this.#scope, Exit.void)
  }

  #throwIfStopped(signal: AbortSignal | undefined): void {
    signal?.throwIfAborted()
    if (this.#ended) throw this.#ended.reason()
  }
}
