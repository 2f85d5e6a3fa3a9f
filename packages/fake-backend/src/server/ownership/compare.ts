import { isRecord, jsonEquals } from "#core"
import { emptiesOf, holdsEmpty } from "../shape/empties.ts"
import { granularMap, type ListShape, OPAQUE, type Shape, shapeOfKey } from "../shape/Shape.ts"
import { isEmpty, own, type Tree } from "../tree.ts"
import { groupItems } from "./elements.ts"
import { type Children, fieldElement, type Fields, LEAF, node, union } from "./FieldSet.ts"

export interface Comparison {
  /** Added or modified. */
  readonly changed: Fields
  readonly removed: Fields
}

interface Below {
  changed: Children | undefined
  removed: Children | undefined
}

const CHANGED: Comparison = { changed: LEAF, removed: undefined }
const REMOVED: Comparison = { changed: undefined, removed: LEAF }
const NOTHING: Tree = {}

const hasItems = (value: unknown): boolean => Array.isArray(value) && value.length > 0
const hasKeys = (value: unknown): value is Tree => isRecord(value) && !isEmpty(value)

/** The fields in which two values differ, or `undefined` when there are none. */
export function compare(shape: Shape, before: unknown, after: unknown): Comparison | undefined {
  if (before === after) return undefined
  const below: Below = { changed: undefined, removed: undefined }
  const map = granularMap(shape)
  let changed = before === undefined
  if (shape.kind === "list" && shape.keys && (hasItems(before) || hasItems(after))) {
    compareItems(shape, before, after, below)
  } else if (map && (hasKeys(before) || hasKeys(after))) {
    const [left, right] = [isRecord(before) ? before : NOTHING, isRecord(after) ? after : NOTHING]
    for (const key in right) {
      const found = compare(shapeOfKey(map, key) ?? OPAQUE, own(left, key), right[key])
      if (found) record(below, fieldElement(key), found)
    }
    for (const key of emptiesOf(right) ?? []) {
      if (right[key] === null && !hasItems(own(left, key)))
        record(below, fieldElement(key), CHANGED)
    }
    for (const key in left) {
      if (Object.hasOwn(right, key)) continue
      record(
        below,
        fieldElement(key),
        compare(shapeOfKey(map, key) ?? OPAQUE, left[key], undefined),
      )
    }
    // A free-form value can turn from a map into something else, or back.
    changed ||= after !== undefined && [before, after].some((v) => v !== null && !isRecord(v))
  } else {
    if (after === undefined) return REMOVED
    const isSame = jsonEquals(before, after) && !(Array.isArray(after) && holdsEmpty(after))
    return isSame ? undefined : CHANGED
  }
  if (!changed && after !== undefined && !below.changed && !below.removed) return undefined
  return {
    changed: node(changed, below.changed),
    removed: node(after === undefined, below.removed),
  }
}

function record(below: Below, element: string, found: Comparison | undefined): void {
  if (found?.changed) {
    below.changed ??= {}
    below.changed[element] = union(below.changed[element], found.changed) ?? LEAF
  }
  if (found?.removed) {
    below.removed ??= {}
    below.removed[element] = union(below.removed[element], found.removed) ?? LEAF
  }
}

function compareItems(shape: ListShape, before: unknown, after: unknown, below: Below): void {
  const [left, right] = [groupItems(shape, before), groupItems(shape, after)]
  for (const element of new Set([...left.keys(), ...right.keys()])) {
    const [old, next] = [left.get(element) ?? [], right.get(element) ?? []]
    // Items that share a key are owned together, as one value.
    if (old.length > 1 && next.length > 1) {
      if (!jsonEquals(old, next)) record(below, element, CHANGED)
      continue
    }
    if (old.length > 1) record(below, element, REMOVED)
    if (next.length > 1) record(below, element, CHANGED)
    const [one, other] = [old, next].map((group) => (group.length > 1 ? undefined : group[0]))
    record(below, element, compare(shape.item, one, other))
  }
}
