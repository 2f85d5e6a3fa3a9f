// Go tells an empty collection from an absent one until the object is stored, and a few of the
// server's comparisons see that. JSON cannot, so decoding notes here what it has dropped.
import { isTree, type Tree } from "../tree.ts"

const dropped = new WeakMap<Tree, ReadonlyArray<string>>()

export const emptiesOf = (struct: Tree): ReadonlyArray<string> | undefined => dropped.get(struct)

export function noteEmpty(struct: Tree, key: string): void {
  dropped.set(struct, [...(dropped.get(struct) ?? []), key])
}

export function holdsEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsEmpty)
  if (!isTree(value)) return false
  // A default may have taken its place since.
  return !!emptiesOf(value)?.some((key) => !value[key]) || Object.values(value).some(holdsEmpty)
}

/** The value as it is written when it has never been stored. */
export function withEmptyLists(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withEmptyLists)
  if (!isTree(value)) return value
  const restore = (key: string, below: unknown): unknown =>
    below === null && emptiesOf(value)?.includes(key) ? [] : withEmptyLists(below)
  return Object.fromEntries(Object.entries(value).map(([key, below]) => [key, restore(key, below)]))
}
