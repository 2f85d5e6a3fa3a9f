import { isRecord, setOwn } from "./json.ts"

/**
 * An equal value that uses the models' own strings, lists and maps wherever they are equal too.
 * Cached objects differ in little, above all in `managedFields`, so this saves much memory.
 */
export function sharingWith<A>(models: ReadonlyArray<unknown>, value: A): A {
  // Equal strings are still two in memory, so the model's is the one to return.
  for (const model of models) if (isIdentical(model, value)) return model as A
  if (Array.isArray(value)) {
    const lists = models.filter((it) => Array.isArray(it))
    if (lists.length === 0) return value
    const itemsAt = (index: number): ReadonlyArray<unknown> => lists.map((it): unknown => it[index])
    return value.map((item: unknown, index) => sharingWith(itemsAt(index), item)) as A
  }
  if (!isRecord(value)) return value
  const maps = models.filter(isRecord)
  const keys = Object.keys(value)
  // Copying would gain nothing. And keys that hold a UID, as in `managedFields`, would use up the
  // shapes that V8 keeps for copies, after which every cached map needs a shape of its own.
  if (!maps.some((it) => keys.some((key) => Object.hasOwn(it, key)))) return value
  const copy = { ...value }
  for (const key of keys) {
    const fields = maps.map((it) => (Object.hasOwn(it, key) ? it[key] : undefined))
    setOwn(copy, key, sharingWith(fields, value[key]))
  }
  return copy
}

/** Unlike `jsonEquals`, it also compares the order of keys, which a user's code can see. */
function isIdentical(left: unknown, right: unknown): boolean {
  if (left === right) return true
  if (Array.isArray(left) && Array.isArray(right))
    return left.length === right.length && left.every((it, at) => isIdentical(it, right[at]))
  if (!isRecord(left) || !isRecord(right)) return false
  const [keys, others] = [Object.keys(left), Object.keys(right)]
  return (
    keys.length === others.length &&
    keys.every((key, at) => key === others[at] && isIdentical(left[key], right[key]))
  )
}
