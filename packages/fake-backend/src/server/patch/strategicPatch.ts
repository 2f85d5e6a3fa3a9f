import { isRecord, setOwn } from "#core"
import { badRequest, unclassified } from "../rest/ApiError.ts"
import { type Field, type Shape, shapeOfKey } from "../shape/Shape.ts"
import { own, type Tree } from "../tree.ts"

const ORDER = "$setElementOrder/"
const DELETE_FROM = "$deleteFromPrimitiveList/"

type List = ReadonlyArray<unknown>

/** A strategic merge patch. The result shares parts with both arguments. */
export function strategicPatch(shape: Shape | undefined, target: Tree, patch: Tree): Tree {
  const { $patch: directive, $retainKeys: retained, ...changes } = patch
  if (directive === "delete") return {}
  if (directive === "replace") return changes
  if (directive !== undefined)
    throw unclassified(`unknown patch type: ${JSON.stringify(directive)}`)
  const result = retained === undefined ? { ...target } : retain(target, changes, retained)
  const fieldOf = (key: string): Field | undefined =>
    shape?.kind === "map" ? shape.fields.get(key) : undefined

  for (const [key, order] of Object.entries(changes)) {
    if (!key.startsWith(ORDER)) continue
    const name = key.slice(ORDER.length)
    const merged = mergeInOrder(fieldOf(name), own(result, name), own(changes, name), order)
    if (merged) setOwn(result, name, merged)
    delete changes[name]
  }
  for (const [key, value] of Object.entries(changes)) {
    if (key.startsWith(ORDER) || value === undefined) continue
    const name = key.startsWith(DELETE_FROM) ? key.slice(DELETE_FROM.length) : key
    const live = own(result, name)
    if (value === null) delete result[name]
    else if (name !== key) {
      if (!Array.isArray(live) || !Array.isArray(value)) continue
      checkItemTypes(live, value)
      result[name] = live.filter((item) => !value.includes(item))
    } else if (isRecord(live) && isRecord(value)) {
      const below = shape?.kind === "map" ? shapeOfKey(shape, key) : undefined
      const replaces = fieldOf(key)?.patchStrategy === "replace"
      setOwn(result, key, replaces ? value : strategicPatch(below, live, value))
    } else if (Array.isArray(live) && Array.isArray(value)) {
      setOwn(result, key, mergeLists(fieldOf(key), live, value))
    } else if (isRecord(value) && "$patch" in value) delete result[key]
    else setOwn(result, key, withoutDirectives(value))
  }
  return result
}

function retain(target: Tree, changes: Tree, keys: unknown): Tree {
  const isStray = ([key, value]: [string, unknown]): boolean =>
    value !== null && !key.startsWith("$") && !(keys as List).includes(key)
  if (!Array.isArray(keys) || Object.entries(changes).some(isStray)) {
    throw badRequest("invalid patch format of retainKeys")
  }
  return Object.fromEntries(Object.entries(target).filter(([key]) => keys.includes(key)))
}

/** A part of the patch that has nothing to merge with. */
function withoutDirectives(value: unknown): unknown {
  const isKept = (item: unknown): boolean => !(isRecord(item) && "$patch" in item)
  if (Array.isArray(value)) return value.filter(isKept).map(withoutDirectives)
  if (!isRecord(value)) return value
  const entries = Object.entries(value).filter(([, item]) => item !== null && isKept(item))
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutDirectives(item)]))
}

function identityIn(field: Field | undefined): (item: unknown) => unknown {
  const key = field?.patchKey
  return (item) => {
    if (!key || !isRecord(item)) return item
    if (item[key] !== undefined) return item[key]
    throw unclassified(`an item of the patch does not contain declared merge key: ${key}`)
  }
}

function mergeLists(field: Field | undefined, live: List, patch: List): List {
  if (!field?.patchStrategy?.includes("merge")) return patch
  checkItemTypes(live, patch)
  const identity = identityIn(field)
  const directiveOf = (item: unknown): unknown => (isRecord(item) ? item["$patch"] : undefined)
  const plain = patch.filter((item) => directiveOf(item) === undefined)
  if (patch.some((item) => directiveOf(item) === "replace")) return plain
  if (patch.some((item) => (directiveOf(item) ?? "delete") !== "delete")) {
    throw unclassified("unknown patch type in a list")
  }
  const deleted = patch.filter(directiveOf).map(identity)
  const kept = live.filter((item) => !deleted.includes(identity(item)))
  const merged = field.patchKey ? [...kept] : [...new Set(kept)]
  const itemShape = field.shape.kind === "list" ? field.shape.item : undefined
  for (const item of plain) {
    const index = merged.findIndex((other) => identity(other) === identity(item))
    const found = merged[index]
    if (index < 0) merged.push(item)
    else if (isRecord(found) && isRecord(item))
      merged[index] = strategicPatch(itemShape, found, item)
  }
  return arrange(merged, plain.map(identity), kept.map(identity), identity)
}

function mergeInOrder(
  field: Field | undefined,
  live: unknown,
  patch: unknown,
  order: unknown,
): List | undefined {
  if (![order, live ?? [], patch ?? []].every(Array.isArray)) {
    throw badRequest("invalid patch format of setElementOrder list")
  }
  const identity = identityIn(field)
  const [liveList, patchList] = [live, patch] as Array<List | undefined>
  if (!liveList && patchList?.length === 0)
    throw unclassified("no elements in any of the given slices")
  const wanted = (order as List).map(identity)
  let place = 0
  for (const item of wanted.length > 0 ? (patchList ?? []) : []) {
    if (isRecord(item) && item["$patch"] === "delete") continue
    place = wanted.indexOf(identity(item), place) + 1
    if (place === 0)
      throw unclassified("The order in patch list doesn't match setElementOrder list")
  }
  const merged =
    liveList && patchList
      ? mergeLists(field, liveList, patchList)
      : (liveList ?? (withoutDirectives(patchList) as List | undefined))
  return merged && arrange(merged, wanted, (liveList ?? []).map(identity), identity)
}

/** Items of the patch take its order. Another item goes before one only if it stood before it. */
function arrange(
  merged: List,
  patchOrder: List,
  liveOrder: List,
  identity: (item: unknown) => unknown,
): List {
  const rank = (order: List, item: unknown): number => order.indexOf(identity(item))
  const by = (order: List) => (a: unknown, b: unknown) => rank(order, a) - rank(order, b)
  const patched = merged.filter((item) => rank(patchOrder, item) >= 0).sort(by(patchOrder))
  const others = merged.filter((item) => rank(patchOrder, item) < 0).sort(by(liveOrder))
  const result: Array<unknown> = []
  while (patched.length > 0 && others.length > 0) {
    const otherFirst = rank(liveOrder, others[0]) < rank(liveOrder, patched[0])
    result.push((otherFirst ? others : patched).shift())
  }
  return [...result, ...others, ...patched]
}

function checkItemTypes(live: List, patch: List): void {
  const types = [...live, ...patch].map((item) =>
    Array.isArray(item) ? "list" : item === null ? "null" : typeof item,
  )
  if (new Set(types).size > 1) throw unclassified("list element types are not identical")
}
