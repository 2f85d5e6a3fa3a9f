import { digest } from "../object/encoding.ts"
import { appliedFields, keyOfItem } from "../object/fieldSet.ts"
import { arrayAt, canonicalJson, valueAt } from "../object/json.ts"
import type { FieldSet, KubeObject } from "../object/KubeObject.ts"
import { APPLIED } from "../object/marks.ts"
import { groupKindOf, isSecret, type KindRef } from "../object/ref.ts"

type Path = ReadonlyArray<string>

/** Lists that anyone can reorder without taking a field from us or raising a generation. */
const METADATA_LISTS: ReadonlyArray<Path> = [
  ["metadata", "finalizers"],
  ["metadata", "ownerReferences"],
]
const BODY_LISTS = new Map<string, Path>([
  ["Service", ["spec", "ports"]],
  ["ServiceAccount", ["secrets"]],
])

export const sealNeedsBody = (kind: KindRef): boolean => BODY_LISTS.has(groupKindOf(kind))

/**
 * Changes whenever an apply might change the object. Whoever edits one of our fields takes it out
 * of our `managedFields` entry; reordering a list does not, but mostly it raises the generation.
 */
export function sealOf(live: KubeObject, fieldManager: string): string {
  const { uid, generation, resourceVersion, annotations } = live.metadata
  const fields = appliedFields(live, fieldManager)
  const bodyList = BODY_LISTS.get(groupKindOf(live))
  const lists = bodyList ? [...METADATA_LISTS, bodyList] : METADATA_LISTS
  const order = lists.map((path) => orderOfOurItems(live, fields, path))
  // An apply of `stringData` overwrites our `data` and leaves our entry as it was.
  const version = isSecret(live) ? resourceVersion : generation
  return digest(canonicalJson([annotations?.[APPLIED], uid, version, order, fields])).slice(0, 12)
}

function orderOfOurItems(live: KubeObject, fields: FieldSet | undefined, path: Path): Path {
  const owned = valueAt(fields, ...path.map((key) => `f:${key}`)) as FieldSet | undefined
  if (!owned) return []
  return arrayAt(live, ...path).flatMap((item) => keyOfItem(owned, item) ?? [])
}
