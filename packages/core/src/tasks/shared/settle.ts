import * as Effect from "effect/Effect"
import { FAN_OUT } from "../../live/read.ts"
import { mostDecisive } from "../../model/errors/classify.ts"

/** Works on all items side by side. One failure stops no other, and is raised once all have ended. */
export const settleAll = Effect.fnUntraced(function* <A, E>(
  items: ReadonlyArray<A>,
  work: (item: A) => Effect.Effect<unknown, E>,
): Effect.fn.Return<void, E> {
  const failures: Array<readonly [index: number, error: E]> = []
  yield* Effect.forEach(
    items,
    (item, index) =>
      Effect.catch(work(item), (error) => Effect.sync(() => failures.push([index, error]))),
    { concurrency: items.length > 1 ? FAN_OUT : 1, discard: true },
  )
  const inOrder = failures.sort(([left], [right]) => left - right).map(([, error]) => error)
  const error = mostDecisive(inOrder)
  if (error !== undefined) return yield* Effect.fail(error)
})
