import { difference, isApplyEntryOf, union } from "../object/fieldSet.ts"
import type { FieldSet, KubeObject, ManagedFieldsEntry } from "../object/KubeObject.ts"
import { groupBy } from "../object/order.ts"

export type Entries = ReadonlyArray<ManagedFieldsEntry>

/** The keys that lead to a field or a list item in a `fieldsV1` tree, such as `f:spec`. */
export type FieldPath = ReadonlyArray<string>

export interface Applier {
  readonly fieldManager: string
  readonly apiVersion: string
}

export const entriesOf = (object: KubeObject): Entries => object.metadata.managedFields ?? []

export const nodeAt = (fields: FieldSet | undefined, path: FieldPath): FieldSet | undefined =>
  path.reduce((node, key) => node?.[key], fields)

export const isLeaf = (node: FieldSet | undefined): boolean =>
  node !== undefined && Object.keys(node).length === 0

export const fieldSetOf = (path: FieldPath): FieldSet =>
  path.reduceRight<FieldSet>((node, key) => ({ [key]: node }), {})

export const unionOf = (entries: Entries): FieldSet =>
  entries.map((entry) => entry.fieldsV1 ?? {}).reduce(union, {})

/** In the notation of the server's own conflict messages, such as `.spec.ports[port=80]`. */
export function describePath(path: FieldPath): string {
  const parts = path.map((key) => {
    if (key.startsWith("f:")) return `.${key.slice(2)}`
    if (key.startsWith("v:")) return `[=${key.slice(2)}]`
    const selector = Object.entries(JSON.parse(key.slice(2)) as object)
    return `[${selector.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(",")}]`
  })
  return parts.join("")
}

/** The managers, other than us, that own this field or something inside it. */
export function otherManagersOf(
  live: KubeObject,
  path: FieldPath,
  fieldManager: string,
): ReadonlyArray<string> {
  const owning = entriesOf(live).filter((entry) => nodeAt(entry.fieldsV1, path))
  return [...new Set(owning.map(({ manager }) => manager))].filter((it) => it !== fieldManager)
}

/** The entries with these fields in ours alone, so that an apply which omits them removes them. */
export function takenOver(entries: Entries, paths: ReadonlyArray<FieldPath>, us: Applier): Entries {
  const all = unionOf(entries)
  const taken = paths
    .map((path) => {
      const inside = Object.entries(nodeAt(all, path) ?? {})
      const node = inside.length > 0 ? { ...Object.fromEntries(inside), ".": {} } : {}
      return path.reduceRight<FieldSet>((child, key) => ({ [key]: child }), node)
    })
    .reduce(union, {})
  return movedToUs(entries, new Map(entries.map((entry) => [entry, taken])), taken, us)
}

/** Takes from each entry the fields that `losses` names for it, and adds `gained` to our own. */
export function movedToUs(
  entries: Entries,
  losses: ReadonlyMap<ManagedFieldsEntry, FieldSet>,
  gained: FieldSet,
  { fieldManager, apiVersion }: Applier,
): Entries {
  const previous = entries.find((entry) => isApplyEntryOf(entry, fieldManager))
  const ours: ManagedFieldsEntry = {
    ...previous,
    manager: fieldManager,
    operation: "Apply",
    apiVersion,
    fieldsType: "FieldsV1",
    fieldsV1: union(previous?.fieldsV1 ?? {}, gained),
  }
  const others = entries.flatMap((entry) => {
    if (entry === previous) return []
    const lost = losses.get(entry)
    const rest = lost && difference(entry.fieldsV1 ?? {}, lost)
    return lost ? (rest ? [{ ...entry, fieldsV1: rest }] : []) : [entry]
  })
  return [ours, ...others]
}

/**
 * The entries, all at one version. The server converts the object to the version of every entry,
 * and fails if that version is gone or lacks one of the object's fields.
 */
export function atVersion(entries: Entries, apiVersion: string): Entries {
  const byOwner = groupBy(entries, (it) =>
    JSON.stringify([it.manager, it.operation, it.subresource]),
  )
  return [...byOwner.values()].flatMap((same) =>
    same.slice(-1).map((latest) => ({ ...latest, apiVersion, fieldsV1: unionOf(same) })),
  )
}
