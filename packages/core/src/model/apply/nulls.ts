import type { FieldCause } from "../errors/cluster.ts"
import { without } from "../object/edit.ts"
import { isRecord } from "../object/json.ts"
import { isBuiltIn } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"

/**
 * The object without the nulls that the server has just refused; the same object if there are
 * none. A YAML key with only comments under it is such a null, and means "not set". Asking the
 * server needs no right to read the CRD, and keeps the nulls that its schema allows.
 */
export function withoutRefusedNulls(
  object: KubeObject,
  causes: ReadonlyArray<FieldCause>,
): KubeObject {
  if (isBuiltIn(object)) return object
  const refused = new Set(causes.map(({ field }) => field.replaceAll(/\[([^\]]*)\]/g, ".$1")))
  return [...nullFields(object, [])]
    .filter((path) => refused.has(path.join(".")) || refused.has(withoutIndices(path)))
    .reduce((rest, path) => without(rest, path), object)
}

/** Older servers leave list indices out of the path. */
const withoutIndices = (path: ReadonlyArray<string>): string =>
  path.filter((key) => !/^\d+$/.test(key)).join(".")

function* nullFields(
  value: unknown,
  path: ReadonlyArray<string>,
): Generator<ReadonlyArray<string>> {
  if (typeof value !== "object" || value === null) return
  for (const [key, child] of Object.entries(value)) {
    if (child === null && isRecord(value)) yield [...path, key]
    else yield* nullFields(child, [...path, key])
  }
}
