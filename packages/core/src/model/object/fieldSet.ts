import { isRecord, jsonEquals } from "./json.ts"
import type { FieldSet, KubeObject, ManagedFieldsEntry } from "./KubeObject.ts"

// In a `fieldsV1` tree, a path is a member if its node is empty or has the child ".".
const SELF = "."

const isLeaf = (node: FieldSet): boolean => Object.keys(node).length === 0
const expanded = (node: FieldSet): FieldSet => (isLeaf(node) ? { [SELF]: {} } : node)
const collapsed = (node: FieldSet): FieldSet => (jsonEquals(node, { [SELF]: {} }) ? {} : node)

export const isApplyEntryOf = (entry: ManagedFieldsEntry, manager: string): boolean =>
  entry.manager === manager && entry.operation === "Apply" && !entry.subresource

/** What this manager's last apply still owns. */
export const appliedFields = (live: KubeObject, manager: string): FieldSet | undefined =>
  live.metadata.managedFields?.find((entry) => isApplyEntryOf(entry, manager))?.fieldsV1

export function union(left: FieldSet, right: FieldSet): FieldSet {
  const merged: Record<string, FieldSet> = { ...left }
  for (const [key, node] of Object.entries(right)) {
    const other = merged[key]
    merged[key] =
      other === undefined || key === SELF ? node : collapsed(union(expanded(other), expanded(node)))
  }
  return merged
}

/** `undefined` when nothing is left. */
export function difference(left: FieldSet, right: FieldSet): FieldSet | undefined {
  const rest: Record<string, FieldSet> = {}
  for (const [key, node] of Object.entries(left)) {
    const other = right[key]
    if (other === undefined) rest[key] = node
    else if (key !== SELF) {
      const remaining = difference(expanded(node), expanded(other))
      if (remaining) rest[key] = collapsed(remaining)
    }
  }
  return isLeaf(rest) ? undefined : rest
}

/** The node of a keyed list that describes this item. */
export function nodeOfItem(list: FieldSet, item: unknown): FieldSet | undefined {
  return Object.entries(list).find(([key]) => describesItem(key, item))?.[1]
}

/** The key by which a keyed list or a set knows this item. */
export const keyOfItem = (list: FieldSet, item: unknown): string | undefined =>
  Object.keys(list).find((key) => describesItem(key, item))

function describesItem(element: string, item: unknown): boolean {
  if (!element.startsWith("k:") && !element.startsWith("v:")) return false
  const selector: unknown = JSON.parse(element.slice(2))
  if (element.startsWith("v:")) return jsonEquals(selector, item)
  if (!isRecord(selector) || !isRecord(item)) return false
  // A key that the item leaves out, such as a port's protocol, is one that the server defaults.
  return Object.entries(selector).every(([key, value]) => (item[key] ?? value) === value)
}

/** The set's leaves, as paths, split by whether `value` names them. */
export function leavesIn(
  fields: FieldSet,
  value: unknown,
  found: { named: Array<string>; unnamed: Array<string> } = { named: [], unnamed: [] },
  path = "",
): { readonly named: ReadonlyArray<string>; readonly unnamed: ReadonlyArray<string> } {
  for (const [key, node] of Object.entries(fields)) {
    if (key === SELF) continue
    const isField = key.startsWith("f:")
    const name = key.slice(2)
    let child: unknown
    if (isField && isRecord(value) && Object.hasOwn(value, name)) child = value[name]
    else if (Array.isArray(value)) child = value.find((item) => describesItem(key, item))
    const childPath = isField ? `${path}.${name}` : `${path}[${name}]`
    if (child === undefined) found.unnamed.push(childPath)
    else if (isLeaf(node)) found.named.push(childPath)
    else leavesIn(node, child, found, childPath)
  }
  return found
}
