import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { utf8Bytes } from "../../model/object/encoding.ts"
import { plainJson } from "../../model/object/snapshot.ts"
import { onceKeyOf } from "../../model/status/transitions.ts"
import type { TaskOptions } from "../../model/task/options.ts"
import { invalidTask } from "../shared/invalidTask.ts"
import type { TaskScope } from "../TaskKind.ts"

/** The record is written whole, so every result adds to each of its writes. */
const MAX_RESULT_BYTES = 16 * 1024

/** Stores what a task has returned, before any other task can use it. */
export const saveResult = Effect.fnUntraced(function* (
  { reporter, openInventory, values }: TaskScope,
  returned: unknown,
  { once, isSecret }: Pick<TaskOptions, "once"> & { readonly isSecret: boolean },
): Effect.fn.Return<void, KubeplanError> {
  const { path } = reporter
  const plain = plainJson(returned)
  if (Result.isFailure(plain))
    return yield* invalidTask(
      path,
      `its result must be JSON, but ${isSecret ? "it is not" : plain.failure}`,
    )
  const json = JSON.stringify(plain.success)
  const { length } = utf8Bytes(json)
  if (length > MAX_RESULT_BYTES) {
    const remedy = "apply it as a ConfigMap or a Secret, and read that"
    return yield* invalidTask(
      path,
      `its result has ${length} bytes, and may have ${MAX_RESULT_BYTES}: ${remedy}`,
    )
  }
  const inventory = yield* openInventory
  const key = onceKeyOf({ once })
  values.publish(
    yield* inventory.history.recordResult(path, { json, once: key, secret: isSecret || undefined }),
  )
  // Storing the result may have created the record, which then needs the revision too.
  yield* inventory.recordIntent(path, [])
})
