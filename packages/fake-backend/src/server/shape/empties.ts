// Go tells an empty collection from an absent one until the object is stored, and a few of the
// server's comparisons see that. JSON cannot, so decoding notes here what it has dropped.
import { isRecord } from "#core"
import type { Tree } from "../tree.ts"

const dropped = new WeakMap<Tree, ReadonlyArray<string>>()

export const emptiesOf = (struct: Tree): ReadonlyArray<string> | undefined => dropped.get(struct)

export function noteEmpty(struct: Tree, key: string): void {
  dropped.set(struct, [...(dropped.get(struct) ?? []), key])
}

/** For fields that Go's defaulting makes empty when they are absent, so that the two are alike. */
export function forgetEmpties(struct: Tree, keys: ReadonlyArray<string>): void {
  const others = emptiesOf(struct)?.filter((key) => !keys.includes(key))
  if (others) dropped.set(struct, others)
}

export function holdsEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsEmpty)
  if (!isRecord(value)) return false
  // A field that was empty may have been given a default since, and then it does not count.
  return !!emptiesOf(value)?.some((key) => !value[key]) || Object.values(value).some(holdsEmpty)
}

/**
 * Restores the empty lists that decoding replaced with `null`, for an answer that has not been
 * through storage.
 */
export function withEmptyLists(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withEmptyLists)
  if (!isRecord(value)) return value
  const restore = (key: string, below: unknown): unknown =>
    below === null && emptiesOf(value)?.includes(key) ? [] : withEmptyLists(below)
  return Object.fromEntries(Object.entries(value).map(([key, below]) => [key, restore(key, below)]))
}
