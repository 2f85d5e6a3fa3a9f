import { isRecord, jsonEquals } from "#core"
import { isEmpty, items, metaOf, text, type Tree } from "../tree.ts"
import { type Fields, type FieldSet, union } from "./FieldSet.ts"

/**
 * Identifies a field manager. An updater is a separate owner for each API version, and an applier
 * is not.
 */
export interface Writer {
  readonly manager: string
  readonly operation: string
  readonly apiVersion: string
  readonly subresource: string
}

export interface Owner extends Writer {
  readonly time: string
  readonly fields: Fields
}

export type Owners = ReadonlyArray<Owner>

const MAX_UPDATERS = 10
const OLDEST_UPDATERS = "ancient-changes"

export const isSameWriter = (left: Writer, right: Writer): boolean =>
  left.manager === right.manager &&
  left.operation === right.operation &&
  left.subresource === right.subresource &&
  (left.operation === "Apply" || left.apiVersion === right.apiVersion)

export function ownerFrom(writer: Writer, time: string, fields: Fields): Owner {
  const { manager, operation, apiVersion, subresource } = writer
  return { manager, operation, apiVersion, subresource, time, fields }
}

const withOwner = (owners: Owners, owner: Owner): Owners => [
  ...owners.filter((other) => !isSameWriter(other, owner)),
  owner,
]

/** Of two entries for one writer, the later counts. */
export const ownersOf = (object: Tree): Owners =>
  items(metaOf(object), "managedFields").map(ownerOf).reduce(withOwner, [])

function ownerOf(entry: Tree): Owner {
  const fields = entry["fieldsV1"]
  return {
    manager: text(entry, "manager"),
    operation: text(entry, "operation"),
    apiVersion: text(entry, "apiVersion"),
    subresource: text(entry, "subresource"),
    time: text(entry, "time"),
    fields: isRecord(fields) && !isEmpty(fields) ? (fields as FieldSet) : undefined,
  }
}

/** The owners that a client wrote into an object, unless there are none or they make no sense. */
export function requestedOwners(object: Tree): Owners | undefined {
  const entries = metaOf(object)["managedFields"]
  if (!Array.isArray(entries)) return undefined
  if (entries.length === 0 || (entries.length === 1 && jsonEquals(entries[0], {}))) return []
  const sound = (entries as Array<Tree>).every(
    (entry) =>
      (entry["operation"] === "Apply" || entry["operation"] === "Update") &&
      text(entry, "apiVersion") !== "" &&
      entry["fieldsType"] === "FieldsV1" &&
      isFieldSet(entry["fieldsV1"] ?? {}),
  )
  return sound ? ownersOf(object) : undefined
}

const isFieldSet = (value: unknown): boolean =>
  isRecord(value) &&
  Object.entries(value).every(([element, below]) => isElement(element) && isFieldSet(below))

function isElement(element: string): boolean {
  if (element === "." || element.startsWith("f:")) return true
  try {
    const value: unknown = JSON.parse(element.slice(2))
    return element.startsWith("k:") ? isRecord(value) : /^[vi]:/.test(element)
  } catch {
    return false
  }
}

const order = (left: string, right: string): number => (left < right ? -1 : left > right ? 1 : 0)

const byEntryOrder = (left: Owner, right: Owner): number =>
  order(left.operation, right.operation) ||
  order(left.time, right.time) ||
  order(left.manager, right.manager) ||
  order(left.apiVersion, right.apiVersion) ||
  order(left.subresource, right.subresource)

/** The value of `metadata.managedFields`. */
export function entriesOf(owners: Owners): ReadonlyArray<Tree> | undefined {
  const entries = owners
    .filter((owner) => owner.fields)
    .sort(byEntryOrder)
    .map(({ manager, operation, apiVersion, time, fields, subresource }) => {
      const entry: Tree = manager ? { manager, operation, apiVersion } : { operation, apiVersion }
      if (time) entry["time"] = time
      entry["fieldsType"] = "FieldsV1"
      entry["fieldsV1"] = fields
      if (subresource) entry["subresource"] = subresource
      return entry
    })
  return entries.length > 0 ? entries : undefined
}

/** Folds the oldest updaters of each version into one entry, until few enough are left. */
export function capUpdaters(owners: Owners): Owners {
  if (owners.length <= MAX_UPDATERS) return owners
  const updaters = owners.filter((owner) => owner.operation === "Update").sort(byEntryOrder)
  const oldest = new Map<string, Owner>()
  let excess = updaters.length - MAX_UPDATERS
  let result = owners
  for (const updater of updaters) {
    if (excess <= 0) break
    const first = oldest.get(updater.apiVersion)
    if (!first) {
      oldest.set(updater.apiVersion, updater)
      continue
    }
    const bucket = { ...updater, manager: OLDEST_UPDATERS, subresource: "" }
    const existing = result.find((owner) => isSameWriter(owner, bucket))
    if (existing === updater) continue
    const folded = existing ? [updater] : [updater, first]
    const fields = union((existing ?? first).fields, updater.fields)
    result = withOwner(
      result.filter((owner) => !folded.includes(owner)),
      { ...bucket, fields },
    )
    excess--
  }
  return result
}
