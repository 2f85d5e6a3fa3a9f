import type { Shape } from "../shape/Shape.ts"
import { isEmpty } from "../tree.ts"

/**
 * A set of paths, kept in the `fieldsV1` form so that nothing is converted on a write. A node is a
 * member when it has no children or has the key ".". The empty set is `undefined`.
 */
export interface FieldSet {
  readonly [element: string]: FieldSet
}

export type Fields = FieldSet | undefined
export type Children = Record<string, FieldSet>

export const LEAF: FieldSet = Object.freeze({})

const elements = new Map<string, string>()

/** The element of a field. Remembered, since a newly joined text is slow to use as a key. */
export function fieldElement(name: string): string {
  let element = elements.get(name)
  if (element === undefined) {
    if (elements.size > 10_000) elements.clear()
    elements.set(name, (element = `f:${name}`))
  }
  return element
}

export const isMember = (set: FieldSet): boolean => set["."] !== undefined || isEmpty(set)

/** Takes over `children`. */
export function node(member: boolean, children: Children | undefined): Fields {
  if (!children) return member ? LEAF : undefined
  if (member) children["."] = LEAF
  return children
}

export const setOfPaths = (...paths: ReadonlyArray<string>): Fields =>
  paths
    .map((path) => path.split(".").reduceRight((set, name) => ({ [`f:${name}`]: set }), LEAF))
    .reduce<Fields>(union, undefined)

/** Each child replaced by what `change` gives. */
function mapChildren(
  set: FieldSet,
  change: (child: FieldSet, element: string) => Fields,
): Children | undefined {
  let children: Children | undefined
  for (const element in set) {
    const changed = element === "." ? undefined : change(set[element] as FieldSet, element)
    if (changed) (children ??= {})[element] = changed
  }
  return children
}

export function union(left: Fields, right: Fields): Fields {
  if (!left || !right || left === right) return left ?? right
  let children = mapChildren(left, (child, element) => union(child, right[element]))
  for (const element in right) {
    if (element !== "." && !left[element]) (children ??= {})[element] = right[element] as FieldSet
  }
  return node(isMember(left) || isMember(right), children)
}

export function intersection(left: Fields, right: Fields): Fields {
  if (!left || !right) return undefined
  const children = mapChildren(left, (child, element) => intersection(child, right[element]))
  return node(isMember(left) && isMember(right), children)
}

export function difference(left: Fields, right: Fields): Fields {
  if (!left || !right) return left
  const children = mapChildren(left, (child, element) => difference(child, right[element]))
  return node(isMember(left) && !isMember(right), children)
}

/** Removes the members of `right` with everything below them. */
export function withoutSubtrees(left: Fields, right: Fields): Fields {
  if (!left || !right) return left
  if (isMember(right)) return undefined
  const children = mapChildren(left, (child, element) => withoutSubtrees(child, right[element]))
  return node(isMember(left), children)
}

/** Makes a member of every declared field that has members below it. */
export function withDeclaredParents(set: Fields, shape: Shape | undefined, member = false): Fields {
  if (!set) return undefined
  const children = mapChildren(set, (child, element) => {
    if (shape?.kind === "list") return withDeclaredParents(child, shape.item)
    if (shape?.kind !== "map") return child
    const field = shape.fields.get(element.slice(2))
    return withDeclaredParents(child, field?.shape ?? shape.rest, field !== undefined)
  })
  return node(member || isMember(set), children)
}

/** Ownership of a part of a value that the schema has since made atomic covers the whole value. */
export function collapseAtomic(set: FieldSet, shape: Shape | undefined): FieldSet {
  if (!shape || shape.kind === "free" || shape.kind === "scalar" || isEmpty(set)) return set
  if (shape.kind === "list" ? !shape.keys : shape.atomic) return LEAF
  let result = set
  for (const element in set) {
    const before = set[element] as FieldSet
    const below =
      shape.kind === "list" ? shape.item : (shape.fields.get(element.slice(2))?.shape ?? shape.rest)
    const after = collapseAtomic(before, below)
    if (after !== before) result = { ...result, [element]: after }
  }
  return result
}

/** The members, written as the server writes them in a conflict: `.ports[port=80].name`. */
export function describePaths(set: FieldSet, prefix = ""): Array<string> {
  const elements = Object.keys(set).filter((element) => element !== ".")
  const children = elements.sort().map((e) => [prefix + describe(e), set[e] as FieldSet] as const)
  return [
    ...children.flatMap(([path, child]) => (isMember(child) ? [path] : [])),
    ...children.flatMap(([path, child]) => describePaths(child, path)),
  ]
}

export function describe(element: string): string {
  const body = element.slice(2)
  if (element.startsWith("f:")) return `.${body}`
  if (!element.startsWith("k:")) return `[=${body}]`
  const keys = Object.entries(JSON.parse(body) as object)
  return `[${keys.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(",")}]`
}
