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
  return isTree(value) && (dropped.has(value) || Object.values(value).some(holdsEmpty))
}
