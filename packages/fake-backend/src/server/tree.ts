// Access to JSON that has been checked against its schema, with Go's zero values for what is absent.

import { isRecord, setOwn } from "#core"

/** An object that the request in hand may change. Stored objects are never changed. */
export type Tree = Record<string, unknown>

const NO_TREE: Tree = Object.freeze({})
const NO_ITEMS: ReadonlyArray<never> = Object.freeze([])

export const own = (tree: Tree, key: string): unknown =>
  Object.hasOwn(tree, key) ? tree[key] : undefined

export function optional(tree: Tree | undefined, key: string): Tree | undefined {
  const value = tree?.[key]
  return isRecord(value) ? value : undefined
}

/** For reading: the stand-in for an absent child is frozen. */
export const child = (tree: Tree | undefined, key: string): Tree => optional(tree, key) ?? NO_TREE

/** For writing: an absent child is added. */
export const ensure = (tree: Tree, key: string): Tree => optional(tree, key) ?? (tree[key] = {})

export function items<A = Tree>(tree: Tree | undefined, key: string): ReadonlyArray<A> {
  const value = tree?.[key]
  return Array.isArray(value) ? value : NO_ITEMS
}

export const texts = (tree: Tree | undefined, key: string): ReadonlyArray<string> =>
  items<string>(tree, key)

export function text(tree: Tree | undefined, key: string): string {
  const value = tree?.[key]
  return typeof value === "string" ? value : ""
}

export function int(tree: Tree | undefined, key: string): number {
  const value = tree?.[key]
  return typeof value === "number" ? value : 0
}

export const metaOf = (object: Tree): Tree => child(object, "metadata")
export const nameOf = (object: Tree): string => text(metaOf(object), "name")
export const specOf = (object: Tree): Tree => child(object, "spec")

/** Sets a key, or removes it when there is no value. */
export function put(tree: Tree, key: string, value: unknown): void {
  if (value !== undefined) tree[key] = value
  else if (tree[key] !== undefined) delete tree[key]
}

export const putList = (tree: Tree, key: string, list: ReadonlyArray<unknown>): void =>
  put(tree, key, list.length > 0 ? list : undefined)

export function isEmpty(tree: object): boolean {
  for (const _ in tree) return false
  return true
}

/** A copy with other metadata, which shares everything else. */
export function withMeta(object: Tree, changes: Tree): Tree {
  // Built key by key: deleting from a copy would make every later read of it slow.
  const [old, metadata]: [Tree, Tree] = [metaOf(object), {}]
  for (const key in old) if (!Object.hasOwn(changes, key)) setOwn(metadata, key, old[key])
  for (const key in changes) if (changes[key] !== undefined) metadata[key] = changes[key]
  return { ...object, metadata }
}
