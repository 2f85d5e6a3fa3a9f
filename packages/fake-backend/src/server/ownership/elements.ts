import { canonicalJson, isRecord } from "#core"
import type { ListShape } from "../shape/Shape.ts"

const HTML = /[<>&\u2028\u2029]/g

/** JSON as Go writes it. */
const goJson = (value: unknown): string =>
  canonicalJson(value).replace(HTML, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`)

/** What identifies an item of a list that merges, or `undefined` when it lacks its keys. */
export function elementOf(
  { keys = [], item: shape }: ListShape,
  item: unknown,
): string | undefined {
  if (keys.length === 0) return item === null ? undefined : `v:${goJson(item)}`
  if (!isRecord(item)) return undefined
  let pairs = ""
  for (const key of keys.length > 1 ? keys.toSorted() : keys) {
    const fallback = shape.kind === "map" ? shape.fields.get(key)?.default : undefined
    const value = item[key] === undefined ? fallback : item[key]
    if (value !== undefined) pairs += `,${JSON.stringify(key)}:${goJson(value)}`
  }
  return pairs === "" ? undefined : `k:{${pairs.slice(1)}}`
}

/** The items by element. A list that was not applied may hold several with one key. */
export function groupItems(shape: ListShape, list: unknown): Map<string, Array<unknown>> {
  const groups = new Map<string, Array<unknown>>()
  for (const item of Array.isArray(list) ? list : []) {
    const element = elementOf(shape, item) ?? "k:{}"
    const group = groups.get(element)
    if (group) group.push(item)
    else groups.set(element, [item])
  }
  return groups
}
