// The intersection, union and difference of nodes.
import { arrayAt, jsonEquals } from "#core"
import {
  areAlike,
  type Bounds,
  covers,
  distinct,
  isAnything,
  isUnchecked,
  LOWER_BOUNDS,
  type Node,
  nonNull,
  type Notes,
  RULES,
  typeOf,
  UPPER_BOUNDS,
  type Variant,
  variantOf,
} from "./Node.ts"
import type { Place } from "./Place.ts"

function tighterBounds(left: Bounds, right: Bounds): Bounds {
  const bounds = { ...left, ...right }
  for (const [keywords, tighter] of [
    [LOWER_BOUNDS, Math.max],
    [UPPER_BOUNDS, Math.min],
  ] as const) {
    for (const keyword of keywords) {
      const [one, other] = [left[keyword], right[keyword]]
      if (one !== undefined && other !== undefined) bounds[keyword] = tighter(one, other)
    }
  }
  return bounds
}

const intersectGiven = (place: Place, left?: Node, right?: Node): Node | undefined =>
  left && right ? intersect(left, right, place) : (left ?? right)

const restOf = ({ rest }: Variant): Node | undefined => (rest === "forbidden" ? undefined : rest)

function intersectProperties(left: Variant, right: Variant, place: Place): Variant["properties"] {
  if (!left.properties && !right.properties) return undefined
  const properties = new Map<string, Node>()
  for (const [name, node] of [...(left.properties ?? []), ...(right.properties ?? [])]) {
    const [one, other] = [left, right].map((side) => side.properties?.get(name) ?? restOf(side))
    properties.set(name, intersectGiven(place.field(name), one, other) ?? node)
  }
  return properties
}

function intersectVariants(left: Variant, right: Variant, place: Place): Variant | undefined {
  const [wide, narrow] = covers(left.type, right.type) ? [left, right] : [right, left]
  if (!covers(wide.type, narrow.type)) return undefined
  if (isUnchecked(wide)) return narrow
  const values = (left.values ?? right.values)?.filter(
    (value) => covers(narrow.type, typeOf(value)) && (right.values?.includes(value) ?? true),
  )
  if (values?.length === 0) return undefined
  const properties = intersectProperties(left, right, place)
  const required = distinct([...left.required, ...right.required])
  if (required.some((name) => properties?.get(name)?.variants.length === 0)) return undefined
  const isClosed = left.rest === "forbidden" || right.rest === "forbidden"
  return {
    type: narrow.type,
    values,
    bounds: tighterBounds(left.bounds, right.bounds),
    multiples: distinct([...left.multiples, ...right.multiples]),
    patterns: distinct([...left.patterns, ...right.patterns]),
    formats: distinct([...left.formats, ...right.formats]),
    excluded: [...left.excluded, ...right.excluded],
    items: intersectGiven(place.each(), left.items, right.items),
    isUnique: left.isUnique ?? right.isUnique,
    properties,
    required,
    rest: isClosed ? "forbidden" : intersectGiven(place.each(), restOf(left), restOf(right)),
    keys: intersectGiven(place, left.keys, right.keys),
  }
}

/** Where both have a note or a default, the left one's counts, as it is the outer schema. */
export function intersect(left: Node, right: Node, place: Place): Node {
  const variants = left.variants.flatMap((one) =>
    right.variants.flatMap((other) => intersectVariants(one, other, place) ?? []),
  )
  const rules = distinct([...arrayAt(right.extensions, RULES), ...arrayAt(left.extensions, RULES)])
  return {
    variants: variants.map((variant) => (variant.type === "null" ? variantOf("null") : variant)),
    default: left.default === undefined ? right.default : left.default,
    extensions: {
      ...right.extensions,
      ...left.extensions,
      ...(rules.length > 0 && { [RULES]: rules }),
    },
    notes: {
      title: left.notes.title ?? right.notes.title,
      description: left.notes.description ?? right.notes.description,
      example: left.notes.example ?? right.notes.example,
    },
  }
}

/** The notes of several schemas for one field. No description is lost. */
export function joinNotes(nodes: ReadonlyArray<Node>): Notes {
  const titles = distinct(nodes.map(({ notes }) => notes.title))
  const descriptions = distinct(nodes.flatMap(({ notes }) => notes.description ?? []))
  return {
    title: titles.length === 1 ? titles[0] : undefined,
    description: descriptions.join("\n") || undefined,
    example: nodes.find(({ notes }) => notes.example !== undefined)?.notes.example,
  }
}

/** The extensions that hold for all of several schemas, as they cannot be given to only some. */
export function commonExtensions(nodes: ReadonlyArray<Node>, place: Place): Node["extensions"] {
  const [first = {}, ...others] = nodes
    .filter((node) => nonNull(node).length > 0)
    .map(({ extensions }) => extensions)
  if (others.some((other) => !jsonEquals(other, first))) {
    place.refuse(
      "the variants of a union have different x-kubernetes extensions, and Kubernetes allows none inside a variant; put them on the union, or give every variant the same",
    )
  }
  return first
}

/** Joins the variants that differ only in their listed values. */
function compact(variants: ReadonlyArray<Variant>): ReadonlyArray<Variant> {
  const kept: Array<Variant> = []
  for (const variant of variants) {
    const index = kept.findIndex((other) =>
      areAlike([other, variant].map((one) => ({ ...one, values: undefined }))),
    )
    const twin = kept[index]
    if (!twin) kept.push(variant)
    else {
      const values = twin.values && variant.values && distinct([...twin.values, ...variant.values])
      kept[index] = { ...twin, values }
    }
  }
  return kept
}

export function unite(nodes: ReadonlyArray<Node>, place: Place): Node {
  const variants = nodes.flatMap((node) => node.variants)
  const absorbed = nodes.some(isAnything)
    ? variants.filter(({ type }) => type === "any" || type === "null")
    : variants
  return {
    variants: compact(absorbed),
    default: nodes.find((node) => node.default !== undefined)?.default,
    extensions: commonExtensions(nodes, place),
    notes: joinNotes(nodes.filter((node) => nonNull(node).length > 0)),
  }
}

/** Whether it is plain from their types, listed values or a discriminator that no value is in both. */
function areDisjoint(left: Variant, right: Variant): boolean {
  if (!covers(left.type, right.type) && !covers(right.type, left.type)) return true
  if (left.values && right.values) return !left.values.some((one) => right.values?.includes(one))
  return [...left.required, ...right.required].some((name) => {
    const [one, other] = [left.properties?.get(name), right.properties?.get(name)]
    return other && one?.variants.every((a) => other.variants.every((b) => areDisjoint(a, b)))
  })
}

export function subtract(node: Node, others: ReadonlyArray<Variant>): Node {
  const variants = node.variants.flatMap((variant) => {
    const excluded = others.filter((other) => !areDisjoint(variant, other))
    const isEmpty = excluded.some(
      (other) => covers(other.type, variant.type) && (other.type === "null" || isUnchecked(other)),
    )
    return isEmpty ? [] : [{ ...variant, excluded: [...variant.excluded, ...excluded] }]
  })
  return { ...node, variants }
}

/** The values that are in exactly one of the nodes. */
export function uniteExclusively(nodes: ReadonlyArray<Node>, place: Place): Node {
  const apart = nodes.map((node, index) =>
    subtract(
      node,
      nodes.toSpliced(index, 1).flatMap(({ variants }) => variants),
    ),
  )
  return unite(apart, place)
}
