import { digest } from "../object/digests.ts"
import { appliedFields, keyOfItem } from "../object/fieldSet.ts"
import { arrayAt, canonicalJson, recordAt, valueAt } from "../object/json.ts"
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

/** Kinds with no generation that the control plane does not write to, so any write is news. */
const QUIET_KINDS = new Set(["ConfigMap", "Secret", "Role.rbac.authorization.k8s.io"])
const AGGREGATOR = "clusterrole-aggregation-controller"

const LENGTH = 13
const FORMAT_1_LENGTH = 12

export const fingerprintNeedsBody = (kind: KindRef): boolean => BODY_LISTS.has(groupKindOf(kind))

/** By field manager. The watch cache hands out the same object until it changes, unless it packs it. */
const fingerprints = new Map<string, WeakMap<KubeObject, string>>()

/**
 * Changes whenever an apply might change the object. Whoever edits one of our fields takes it out
 * of our `managedFields` entry. Mutating admission does not, but it acts only during a write.
 */
export function liveFingerprint(live: KubeObject, fieldManager: string): string {
  const known = fingerprints.get(fieldManager) ?? new WeakMap<KubeObject, string>()
  const last = known.get(live)
  if (last !== undefined) return last
  const fields = appliedFields(live, fieldManager)
  const ourValues = (["labels", "annotations"] as const).map((map) =>
    Object.keys(recordAt(fields, "f:metadata", `f:${map}`))
      .sort()
      .map((key) => live.metadata[map]?.[key.slice(2)]),
  )
  const parts = [...commonParts(live, fields), lastWrite(live), ourValues]
  const fingerprint = digest(canonicalJson(parts)).slice(0, LENGTH)
  fingerprints.set(fieldManager, known.set(live, fingerprint))
  return fingerprint
}

export const isFormat1Fingerprint = (stored: string | undefined): boolean =>
  stored?.length === FORMAT_1_LENGTH

/** A fingerprint from a record of format 1 is compared in its own way, so an upgrade sends nothing. */
export function matchesFingerprint(
  stored: string | undefined,
  live: KubeObject,
  fieldManager: string,
): boolean {
  if (stored === undefined) return false
  if (!isFormat1Fingerprint(stored)) return stored === liveFingerprint(live, fieldManager)
  const parts = commonParts(live, appliedFields(live, fieldManager))
  return stored === digest(canonicalJson(parts)).slice(0, FORMAT_1_LENGTH)
}

function commonParts(live: KubeObject, fields: FieldSet | undefined): ReadonlyArray<unknown> {
  const { uid, generation, resourceVersion, annotations } = live.metadata
  const bodyList = BODY_LISTS.get(groupKindOf(live))
  const lists = bodyList ? [...METADATA_LISTS, bodyList] : METADATA_LISTS
  const order = lists.map((path) => orderOfOurItems(live, fields, path))
  // An apply of `stringData` overwrites our `data` and leaves our entry as it was.
  const version = isSecret(live) ? resourceVersion : generation
  return [annotations?.[APPLIED], uid, version, order, fields]
}

/** Where no generation counts changes, this shows every write but those of the status. */
function lastWrite(live: KubeObject): unknown {
  const { generation, resourceVersion, managedFields = [] } = live.metadata
  if (generation !== undefined) return undefined
  if (QUIET_KINDS.has(groupKindOf(live))) return resourceVersion
  return managedFields.filter(({ subresource, manager }) => !subresource && manager !== AGGREGATOR)
}

function orderOfOurItems(live: KubeObject, fields: FieldSet | undefined, path: Path): Path {
  const owned = valueAt(fields, ...path.map((key) => `f:${key}`)) as FieldSet | undefined
  if (!owned) return []
  return arrayAt(live, ...path).flatMap((item) => keyOfItem(owned, item) ?? [])
}
