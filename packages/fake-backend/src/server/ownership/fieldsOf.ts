import { isRecord, setOwn } from "#core"
import { granularMap, OPAQUE, type Shape, shapeOfKey } from "../shape/Shape.ts"
import { isEmpty, type Tree } from "../tree.ts"
import { elementOf, groupItems } from "./elements.ts"
import {
  type Children,
  fieldElement,
  type Fields,
  type FieldSet,
  isMember,
  LEAF,
  node,
} from "./FieldSet.ts"

/** The fields that applying the value would own. */
export function fieldsOf(shape: Shape, value: unknown, member = false): Fields {
  let children: Children | undefined
  if (shape.kind === "list" && shape.keys) {
    for (const [element, group] of groupItems(shape, value)) {
      const below = group.length === 1 ? fieldsOf(shape.item, group[0], true) : LEAF
      ;(children ??= {})[element] = below ?? LEAF
    }
    return node(member || value === null, children)
  }
  const map = granularMap(shape)
  if (!map || !isRecord(value)) return LEAF
  for (const key in value) {
    if (value[key] === undefined) continue
    const field = map.fields.get(key)
    const below = fieldsOf(field?.shape ?? map.rest ?? OPAQUE, value[key], !field)
    if (below) (children ??= {})[fieldElement(key)] = below
  }
  return node(member || isEmpty(value), children)
}

/** The value without the members of the set. A collection that is left empty becomes `null`. */
export function removeFields(shape: Shape, value: unknown, set: FieldSet): unknown {
  if (typeof value !== "object") return value
  if (Array.isArray(value)) {
    if (shape.kind !== "list" || !shape.keys) return null
    const kept = value.flatMap((item) => {
      const below = set[elementOf(shape, item) ?? ""]
      if (!below) return [item]
      return isMember(below) ? [] : [removeFields(shape.item, item, below)]
    })
    return kept.length > 0 ? kept : null
  }
  const map = granularMap(shape)
  if (!map || !isRecord(value)) return null
  const kept: Tree = {}
  for (const key in value) {
    const below = set[fieldElement(key)]
    if (!below) setOwn(kept, key, value[key])
    else if (!isMember(below)) {
      setOwn(kept, key, removeFields(shapeOfKey(map, key) ?? OPAQUE, value[key], below))
    }
  }
  return isEmpty(kept) ? null : kept
}
