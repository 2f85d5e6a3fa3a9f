// The keywords that limit a value without giving it a type. Only these may stand inside `anyOf`.
import { arrayAt, type JsonRecord } from "#core"
import {
  areAlike,
  type Bounds,
  covers,
  isNullable,
  mapValuesOf,
  type Node,
  nonNull,
  type Variant,
} from "./Node.ts"
import { numberLimits } from "./numbers.ts"
import { NUMBER_FORMATS } from "./parseScalars.ts"
import type { Slot } from "./Slot.ts"

type Limits = ReadonlyArray<JsonRecord>

// `type` is not allowed there, so a type is ruled out by bounds that none of its values can meet.
const NO_STRING = { minLength: 1, maxLength: 0 }
const NO_NUMBER = { minimum: 1, maximum: 0 }
const NO_LIST = { minItems: 1, maxItems: 0 }
/** The server does not run `not` on null, so null alone passes this. */
const ONLY_NULL = { not: {} }

const isEmpty = (limits: JsonRecord): boolean => Object.keys(limits).length === 0

/** Merges limits into one schema. A part that repeats a keyword goes into `allOf`. */
function allOf(parts: Limits): JsonRecord {
  let merged: JsonRecord = {}
  const extra: Array<unknown> = []
  for (const { allOf: nested, ...part } of parts) {
    if (Object.keys(part).some((key) => key in merged)) extra.push(part)
    else merged = { ...merged, ...part }
    extra.push(...arrayAt(nested))
  }
  return extra.length > 0 ? { ...merged, allOf: extra } : merged
}

const picked = (bounds: Bounds, ...keywords: ReadonlyArray<keyof Bounds>): Limits =>
  keywords.flatMap((key) => (bounds[key] === undefined ? [] : [{ [key]: bounds[key] }]))

function stringLimits({ bounds, patterns, formats }: Variant): Limits {
  const checked = formats.filter((format) => !NUMBER_FORMATS.has(format))
  return [
    ...picked(bounds, "minLength", "maxLength"),
    ...patterns.map((pattern) => ({ pattern })),
    // The server lets a list pass for a string that has a format.
    ...checked.map((format) => ({ format, allOf: [NO_LIST] })),
  ]
}

/** The limits that one variant puts on a nested value, unless all variants agree on them. */
const nestedLimits = (node: Node, slot: Slot): JsonRecord =>
  areAlike([node, ...slot.nodes]) ? {} : limitsOf(node, slot)

function listLimits({ bounds, items }: Variant, slot: Slot): Limits {
  const below = slot.items()
  if (items && below.isNullable && !isNullable(items)) {
    below.place.refuse(
      "only some variants of a union allow null here, which a CRD cannot say of items; allow it in all or in none",
    )
  }
  const limits = items ? nestedLimits(items, below) : {}
  return [...picked(bounds, "minItems", "maxItems"), isEmpty(limits) ? {} : { items: limits }]
}

function fieldLimits(name: string, node: Node, slot: Slot): Limits {
  if (node.variants.length === 0) return [{ not: { required: [name] } }]
  const below = slot.field(name)
  if (below.nodes.length === 0) {
    below.place.refuse(`"not" or "oneOf" limits a field that is not declared; declare it`)
    return []
  }
  const limits = nestedLimits(node, below)
  const forbidsNull = below.isNullable && !isNullable(node)
  if (name === "metadata" && (forbidsNull || !isEmpty(limits))) {
    below.place.refuse(
      `Kubernetes lets no variant of a union limit a field named "metadata"; rename it, or make it the same in every variant`,
    )
  }
  return [
    isEmpty(limits) ? {} : { properties: { [name]: limits } },
    forbidsNull ? { not: { required: [name], properties: { [name]: ONLY_NULL } } } : {},
  ]
}

function objectLimits(variant: Variant, slot: Slot): Limits {
  const { bounds, properties = new Map<string, Node>(), rest } = variant
  const values = mapValuesOf(variant)
  if (values && !areAlike([values, ...slot.mapValues().nodes])) {
    slot.place.refuse(
      "the variants of a union have maps with different values here, which a CRD cannot tell apart; use one map, or a field for each",
    )
  }
  // The server fills in defaults first, but not before it checks the default of a parent.
  const required = variant.required.filter((name) => properties.get(name)?.default === undefined)
  const foreign = rest === "forbidden" ? slot.fieldNames.filter((one) => !properties.has(one)) : []
  const ofFields = [...properties].flatMap(([name, node]) => fieldLimits(name, node, slot))
  const nested = ofFields.flatMap((limits) => Object.entries(limits["properties"] ?? {}))
  return [
    required.length > 0 ? { required } : {},
    ...picked(bounds, "minProperties", "maxProperties"),
    nested.length > 0 ? { properties: Object.fromEntries(nested) } : {},
    ...ofFields.filter((limits) => !limits["properties"]),
    ...foreign.map((name) => ({ not: { required: [name] } })),
  ]
}

function ownLimits(variant: Variant, slot: Slot): Limits {
  const format = variant.formats.find((one) => NUMBER_FORMATS.has(one))
  switch (variant.type) {
    case "string":
      return stringLimits(variant)
    case "integer":
    case "number":
      return [...numberLimits(variant), format && slot.type === variant.type ? { format } : {}]
    case "array":
      return listLimits(variant, slot)
    case "object":
      return objectLimits(variant, slot)
    default:
      return []
  }
}

/** What keeps the slot's other types from passing for this variant. */
function typeLimits({ type }: Variant, slot: Slot): Limits {
  if (slot.type === "int-or-string") return [type === "string" ? NO_NUMBER : NO_STRING]
  return type === "integer" && slot.type === "number" ? [{ multipleOf: 1 }] : []
}

function variantLimits(variant: Variant, slot: Slot): Limits {
  const excluded = variant.excluded
    .filter(({ type }) => covers(type, variant.type) || covers(variant.type, type))
    .map((other) => (other.type === "any" ? { ...other, type: variant.type } : other))
  const isEveryBoolean = variant.type === "boolean" && variant.values?.length === 2
  return [
    variant.values && !isEveryBoolean ? { enum: variant.values } : {},
    ...ownLimits(variant, slot),
    ...excluded.map((other) => ({ not: typedLimits(other, slot) })),
  ]
}

const typedLimits = (variant: Variant, slot: Slot): JsonRecord =>
  allOf([...variantLimits(variant, slot), ...typeLimits(variant, slot)])

function unionLimits(variants: ReadonlyArray<Variant>, slot: Slot): JsonRecord {
  const isOneOfEach =
    slot.type === "int-or-string" &&
    variants.length === 2 &&
    variants[0]?.type !== variants[1]?.type
  if (isOneOfEach) {
    // A keyword for strings has no effect on an integer, and the other way round.
    const both = variants.flatMap((variant) => variantLimits(variant, slot))
    if (!both.some((limits) => limits["enum"] || limits["not"])) return allOf(both)
  }
  const anyOf = variants.map((variant) => typedLimits(variant, slot))
  if (anyOf.some(isEmpty)) return {}
  return anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? ONLY_NULL)
}

/** The limits that make a value of the slot's type a value of this node. */
export function limitsOf(node: Node, slot: Slot): JsonRecord {
  const limits = unionLimits(nonNull(node), slot)
  if (!isNullable(node) || !limits["enum"]) return limits
  // The server finds null in no `enum`, even one that lists it, but does not run `allOf` on null.
  const { enum: values, ...others } = limits
  return allOf([others, { allOf: [{ enum: values }] }])
}
