import type { FieldCause } from "../errors/cluster.ts"
import { appliedFields, isApplyEntryOf, union } from "../object/fieldSet.ts"
import { isRecord, valueAt } from "../object/json.ts"
import type { FieldSet, KubeObject } from "../object/KubeObject.ts"
import { entriesOf, type FieldPath, fieldSetOf, nodeAt, unionOf } from "./managedFields.ts"
import { type Extra, itemKeys, type Ownership } from "./merge.ts"

/** The field names in a cause's path, without list indices, since the merged order may differ. */
const namesIn = ({ field }: FieldCause): ReadonlyArray<string> =>
  field.replaceAll(/\[[^\]]*\]/g, "").split(".")

export function ownershipIn(
  live: KubeObject,
  fieldManager: string,
  causes: ReadonlyArray<FieldCause> = [],
): Ownership {
  const entries = entriesOf(live)
  // An entry shows `strategy: {}` as it shows an atomic value. A complaint about a default inside
  // it tells them apart.
  const defaults = causes
    .filter((cause) => valueAt(live, ...namesIn(cause)) !== undefined)
    .map((cause) => fieldSetOf(namesIn(cause).map((name) => `f:${name}`)))
  return {
    ours: appliedFields(live, fieldManager),
    others: unionOf(entries.filter((entry) => !isApplyEntryOf(entry, fieldManager))),
    all: defaults.reduce(union, unionOf(entries)),
  }
}

/**
 * Ever larger groups of the extras that may be to blame: first those at the fields that the server
 * complains about, then those around them. Metadata and status are never blamed.
 */
export function suspectsFor(
  extras: ReadonlyArray<Extra>,
  causes: ReadonlyArray<FieldCause>,
): ReadonlyArray<ReadonlyArray<Extra>> {
  const fields = causes.map(namesIn)
  const distanceOf = ({ path }: Extra): number => {
    const names = path.filter((key) => key.startsWith("f:")).map((key) => key.slice(2))
    const distances = fields.map((field) => {
      const parting = field.findIndex((name, index) => name !== names[index])
      return parting === -1 || parting === names.length ? 0 : field.length - parting
    })
    return Math.min(...distances)
  }
  const ranked = extras
    .filter(({ path }) => path[0] !== "f:metadata" && path[0] !== "f:status")
    .map((extra) => ({ extra, distance: distanceOf(extra) }))
  return [...new Set(ranked.map(({ distance }) => distance))]
    .sort((left, right) => left - right)
    .map((limit) => ranked.filter(({ distance }) => distance <= limit).map(({ extra }) => extra))
}

/** The outermost list items inside an extra. Removing one of them may spare the rest of it. */
export function itemsInside({ path, value }: Extra, all: FieldSet | undefined): Array<Extra> {
  const below = (key: string): FieldPath => [...path, key]
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([name, field]) =>
      itemsInside({ path: below(`f:${name}`), value: field }, all),
    )
  }
  const keyOf = itemKeys(nodeAt(all, path))
  if (!keyOf || !Array.isArray(value)) return []
  return value.map((item: unknown) => ({ path: below(keyOf(item)), value: item }))
}
