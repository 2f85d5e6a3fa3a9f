// From nodes to a structural schema, which gives each position one type, outside any `anyOf`.
import { arrayAt, type JsonRecord, jsonEquals } from "#core"
import { commonExtensions, joinNotes } from "./combine.ts"
import { defaultProblem, isJson } from "./defaults.ts"
import { extensionProblem, fitsInSet, LIST_TYPE } from "./extensions.ts"
import { keyRule } from "./keyRule.ts"
import { limitsOf } from "./limits.ts"
import type { StructuralSchema } from "./model.ts"
import {
  areAlike,
  distinct,
  INT_OR_STRING,
  isUnchecked,
  keepsUnknownFields,
  mapValuesOf,
  PRESERVES,
  RULES,
  type Variant,
} from "./Node.ts"
import type { Slot } from "./Slot.ts"

function typeProblem({ types, isNullable }: Slot): string {
  if (types.length === 0) {
    const what = isNullable ? "null alone" : "a schema that no value passes"
    return `a CRD has no type for ${what}; remove it, or allow another value`
  }
  const names = types.map((type) => (type === "any" ? "unknown" : type)).join(" or ")
  const remedy =
    names === "number or string"
      ? "make the number an integer"
      : "use a field for each type, or the library's unknown type"
  return `a value has one type in a CRD, or is an integer or a string, but this one may be ${names}; ${remedy}`
}

function listStructure(slot: Slot): StructuralSchema {
  const items = structuralSchema(slot.items())
  const unique = slot.variants.filter(({ isUnique }) => isUnique)
  if (unique.length === 0) return { items }
  const listType = slot.nodes[0]?.extensions[LIST_TYPE]
  // Items with different keys are different.
  if (listType === "map") return { items }
  if (unique.length === slot.variants.length && fitsInSet(items) && listType !== "atomic")
    return { items, [LIST_TYPE]: "set" }
  slot.place.cannotEnforce(
    `the server keeps items unique only in a set of scalars or a keyed list, in every variant alike; use ${LIST_TYPE} "map"`,
  )
  return { items }
}

function fieldStructure(name: string, parent: Slot): StructuralSchema {
  const slot = parent.field(name)
  const defaults = parent.variants.map(({ properties }) => properties?.get(name)?.default)
  const [value] = defaults
  if (defaults.some((other) => !jsonEquals(other, value))) {
    slot.place.refuse(
      "the server applies a default whichever variant of a union is meant; give every variant this field with the same default, or make it optional and fill it in your plan",
    )
  }
  for (const node of slot.nodes) {
    const problem = defaultProblem(node)
    if (problem) slot.place.refuse(problem)
  }
  return { ...structuralSchema(slot), default: value }
}

const keyPolicyOf = (variant: Variant): string =>
  mapValuesOf(variant) ? "map" : keepsUnknownFields(variant) ? "open" : "fields"

function objectStructure(slot: Slot): StructuralSchema {
  const { variants, place, fieldNames } = slot
  const keyPolicies = distinct(variants.map(keyPolicyOf))
  if (keyPolicies.length > 1 || !areAlike(variants.map(({ keys }) => keys))) {
    place.refuse(
      "the variants of a union treat keys that they do not name differently, and a CRD has one way for all; make them all plain objects, all open ones or all the same map",
    )
    return {}
  }
  if (keyPolicies[0] === "map") {
    if (fieldNames.length > 0)
      place.refuse("an object in a CRD cannot be a map too; move the map into a field of its own")
    return { additionalProperties: structuralSchema(slot.mapValues()) }
  }
  const properties = fieldNames.map((name) => [name, fieldStructure(name, slot)])
  return {
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    [PRESERVES]: keyPolicies[0] === "open" || undefined,
  }
}

function structureOf(slot: Slot): StructuralSchema {
  const { type } = slot
  if (type === "int-or-string") return { [INT_OR_STRING]: true }
  if (type === "array") return { type, ...listStructure(slot) }
  if (type === "object") return { type, ...objectStructure(slot) }
  if (type !== undefined && type !== "any") return { type }
  // A value of unknown type may ask to keep unknown fields, but can have no other check.
  const checks = slot.variants.map((variant) => ({ ...variant, rest: undefined }))
  if (type === undefined) slot.place.refuse(typeProblem(slot))
  else if (!checks.every(isUnchecked) || slot.variants.some(mapValuesOf))
    slot.place.refuse("a CRD cannot check a value of unknown type; give the value a type")
  return { [PRESERVES]: true }
}

/** The values of a discriminator are listed once more, where `kubectl explain` shows them. */
function discriminatorLimits({ type, isNullable, variants }: Slot): JsonRecord {
  if (type !== "string" || isNullable || !variants.every(({ values }) => values)) return {}
  return { enum: distinct(variants.flatMap(({ values }) => values ?? [])) }
}

function ownLimits(slot: Slot): JsonRecord {
  const [node] = slot.nodes
  if (!node || slot.type === undefined) return {}
  if (!slot.isUniform) return discriminatorLimits(slot)
  return limitsOf(node, slot)
}

export function structuralSchema(slot: Slot): StructuralSchema {
  const { nodes, place, variants } = slot
  const { example, ...notes } = joinNotes(nodes)
  const structure = structureOf(slot)
  const extensions = commonExtensions(nodes, place)
  const keys = slot.type === "object" ? variants[0]?.keys : undefined
  const ofKeys = keys && keyRule(keys, structure, slot)
  const schema: StructuralSchema = {
    ...notes,
    ...structure,
    ...ownLimits(slot),
    nullable: slot.isNullable || undefined,
    example: isJson(example) ? example : undefined,
    ...extensions,
    ...(ofKeys && { [RULES]: [...arrayAt(extensions, RULES), ofKeys] }),
  }
  const problem = slot.type && extensionProblem(schema)
  if (problem) place.refuse(problem)
  return schema
}
