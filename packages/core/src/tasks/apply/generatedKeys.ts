import * as Effect from "effect/Effect"
import type { RecordError } from "../../inventory/RecordStore.ts"
import type { Desired } from "../../model/apply/Desired.ts"
import { withIgnoredFields } from "../../model/apply/ignore.ts"
import { appliedFields } from "../../model/object/fieldSet.ts"
import { valueAt } from "../../model/object/json.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { isSecret } from "../../model/object/ref.ts"
import type { OpenScope } from "../TaskKind.ts"

/**
 * Adds the generated values that a Secret's manifest leaves out. All tasks and plans of a set share
 * one field manager, so this apply would remove them, and nothing could bring them back.
 */
export const withGeneratedKeys = Effect.fnUntraced(function* (
  { inventory, reader, settings: { fieldManager } }: OpenScope,
  { ref, identity }: Desired,
  { body, live }: { readonly body: KubeObject; readonly live: KubeObject | undefined },
): Effect.fn.Return<KubeObject, RecordError> {
  if (!live || !inventory.set || !isSecret(ref)) return body
  const leaving = Object.keys(appliedFields(live, fieldManager)?.["f:data"] ?? {})
    .flatMap((field) => (field.startsWith("f:") ? field.slice(2) : []))
    .filter((key) => valueAt(body, "data", key) === undefined)
  if (leaving.length === 0) return body
  // Another plan may have generated a key since the record was read.
  yield* inventory.refresh
  const paths = leaving
    .filter((key) => inventory.history.generatedKeys(identity).includes(key))
    .map((key) => ["data", key])
  const whole = paths.length > 0 ? yield* reader.get(ref) : undefined
  return whole ? withIgnoredFields(body, whole, { paths, fieldManager }) : body
})
