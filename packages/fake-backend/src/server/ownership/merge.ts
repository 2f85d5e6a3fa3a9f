import { isRecord, setOwn } from "#core"
import { granularMap, type ListShape, OPAQUE, type Shape, shapeOfKey } from "../shape/Shape.ts"
import { isEmpty, own, type Tree } from "../tree.ts"
import { elementOf, groupItems } from "./elements.ts"

/** The applied value laid over the live one. The result shares parts with both. */
export function merge(shape: Shape, live: unknown, applied: unknown): unknown {
  if (applied === undefined) return live
  if (shape.kind === "list" && shape.keys && Array.isArray(live) && live.length > 0) {
    return mergeItems(shape, live, Array.isArray(applied) ? applied : [])
  }
  const map = granularMap(shape)
  if (!map || !isRecord(live) || isEmpty(live)) return applied
  if (!isRecord(applied)) return applied === null ? live : applied
  const merged: Tree = { ...live }
  for (const key in applied) {
    if (applied[key] === undefined) continue
    setOwn(merged, key, merge(shapeOfKey(map, key) ?? OPAQUE, own(live, key), applied[key]))
  }
  return merged
}

/** Applied items take the applied order. The others stay as near to their places as they can. */
function mergeItems(
  shape: ListShape,
  live: ReadonlyArray<unknown>,
  applied: ReadonlyArray<unknown>,
): Array<unknown> {
  const liveGroups = groupItems(shape, live)
  const wanted = applied.map((item) => elementOf(shape, item) ?? "")
  const isWanted = new Set(wanted)
  const shared = wanted.filter((element) => liveGroups.has(element))
  const done = new Set<string>()
  const result: Array<unknown> = []
  let [left, right, nextShared] = [0, 0, 0]

  function takeApplied(element: string): void {
    const group = liveGroups.get(element)
    result.push(merge(shape.item, group?.length === 1 ? group[0] : undefined, applied[right++]))
    done.add(element)
    if (shared[nextShared] === element) nextShared++
  }

  while (left < live.length || right < applied.length) {
    const here = left < live.length ? (elementOf(shape, live[left]) ?? "") : undefined
    const next = wanted[right]
    if (here !== undefined && !isWanted.has(here)) {
      result.push(live[left++])
      continue
    }
    if (here !== undefined && here !== next && next !== undefined) {
      const outOfOrder = nextShared < shared.length && shared[nextShared] !== here
      if (outOfOrder) {
        left++
        continue
      }
    }
    if (here !== undefined && (here === next || done.has(here))) left++
    if (next !== undefined) takeApplied(next)
  }
  return result
}
