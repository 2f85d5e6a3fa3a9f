// The `x-kubernetes-` keywords, which a user passes in a schema's metadata.
import { arrayAt, didYouMean, isRecord, type JsonRecord, Rule, stringAt, valueAt } from "#core"
import type { StructuralSchema } from "./model.ts"
import { INT_OR_STRING, PRESERVES, RULES } from "./Node.ts"
import type { Place } from "./Place.ts"

export const LIST_TYPE = "x-kubernetes-list-type"
const LIST_KEYS = "x-kubernetes-list-map-keys"
const MAP_TYPE = "x-kubernetes-map-type"
const EMBEDDED = "x-kubernetes-embedded-resource"

const RULE_FIELDS: Rule.AnyRules = {
  rule: Rule.text,
  message: Rule.text,
  messageExpression: Rule.text,
  reason: Rule.oneOf(
    "FieldValueInvalid",
    "FieldValueForbidden",
    "FieldValueRequired",
    "FieldValueDuplicate",
  ),
  fieldPath: Rule.text,
  optionalOldSelf: Rule.strictFlag,
}

/** A list of objects with these fields and no others. */
export const listOf =
  (fields: Rule.AnyRules, ...required: ReadonlyArray<string>): Rule.Rule =>
  (list) => {
    if (!Array.isArray(list)) return Rule.list(list)
    for (const [index, item] of list.entries()) {
      const problem = isRecord(item) ? fieldProblems(item, fields, required)[0] : undefined
      if (problem) return `has an item ${index} whose "${problem[0]}" ${problem[1]}`
      if (!isRecord(item)) return `has an item ${index} that ${Rule.record(item)}`
    }
    return undefined
  }

/** An unknown key is a problem, since to ignore it would be to drop what the user wrote. */
export function fieldProblems(
  given: JsonRecord,
  fields: Rule.AnyRules,
  required: ReadonlyArray<string> = [],
): ReadonlyArray<readonly [key: string, problem: string]> {
  return [...new Set([...required, ...Object.keys(given)])].flatMap((key) => {
    if (given[key] === undefined) return required.includes(key) ? [[key, "is missing"]] : []
    const problem = Object.hasOwn(fields, key)
      ? fields[key]?.(given[key])
      : `is unknown${didYouMean(key, Object.keys(fields))}`
    return problem ? [[key, problem] as const] : []
  })
}

export const validationRules = listOf(RULE_FIELDS, "rule")

const EXTENSIONS: Rule.AnyRules = {
  [RULES]: validationRules,
  [LIST_TYPE]: Rule.oneOf("atomic", "set", "map"),
  [LIST_KEYS]: Rule.rule("a list of field names", Rule.isTextList),
  [MAP_TYPE]: Rule.oneOf("atomic", "granular"),
  [EMBEDDED]: Rule.oneOf(true),
  [PRESERVES]: Rule.oneOf(true),
  [INT_OR_STRING]: Rule.oneOf(true),
}

export function extensionsOf(json: JsonRecord, place: Place): JsonRecord {
  const given = Object.entries(json).filter(([key]) => /^x-k(?:ube|8s)/i.test(key))
  const problems = new Map(fieldProblems(Object.fromEntries(given), EXTENSIONS))
  for (const [key, problem] of problems) place.refuse(`${key} ${problem}`)
  return Object.fromEntries(given.filter(([key]) => !problems.has(key)))
}

const isScalar = (schema: StructuralSchema): boolean =>
  schema[INT_OR_STRING] === true || !["object", "array", undefined].includes(schema.type)

/** Whether the server can tell such items apart in a set. */
export const fitsInSet = (item: StructuralSchema): boolean =>
  !item["nullable"] &&
  (isScalar(item) ||
    item[MAP_TYPE] === "atomic" ||
    (item.type === "array" && (item[LIST_TYPE] ?? "atomic") === "atomic"))

/** Whether CEL has a type for the values, without which no rule about them compiles. */
export function isVisibleToRules(schema: StructuralSchema): boolean {
  const below = schema.items ?? (schema["additionalProperties"] as StructuralSchema | undefined)
  return below ? isVisibleToRules(below) : schema.type !== undefined || isScalar(schema)
}

function listKeysProblem(schema: StructuralSchema): string | undefined {
  const { items = {} } = schema
  const keys = arrayAt(schema, LIST_KEYS).map(String)
  const isMap = schema[LIST_TYPE] === "map"
  if (isMap !== keys.length > 0) return `${LIST_TYPE} "map" and ${LIST_KEYS} go together; give both`
  if (isMap && items["nullable"]) return "the items of a keyed list cannot be nullable"
  const odd = keys.find((key) => {
    const field = valueAt(items, "properties", key) as StructuralSchema | undefined
    if (!field || !isScalar(field) || field["nullable"]) return true
    return field["default"] === undefined && !items.required?.includes(key)
  })
  if (odd === undefined) return undefined
  return `the key "${odd}" must be a scalar field of the items that is never null, and is required or has a default`
}

/** Why the server would refuse the extensions of a finished schema. */
export function extensionProblem(schema: StructuralSchema): string | undefined {
  for (const [key, type] of [
    [LIST_TYPE, "array"],
    [MAP_TYPE, "object"],
    [EMBEDDED, "object"],
  ] as const) {
    if (schema[key] !== undefined && schema.type !== type)
      return `${key} is only for an ${type}; move it there`
  }
  if (schema[EMBEDDED] && !schema[PRESERVES] && !schema.properties)
    return `${EMBEDDED} needs named fields, or an object that keeps unknown ones`
  if (schema[INT_OR_STRING] && (schema.type !== undefined || schema[PRESERVES]))
    return `${INT_OR_STRING} is for a value that may be either; use a union of an integer and a string`
  if (schema[RULES] && !isVisibleToRules(schema))
    return "a CEL rule cannot see a value of unknown type; give the value a type"
  if (stringAt(schema, LIST_TYPE) === "set" && !fitsInSet(schema.items ?? {}))
    return `the items of a set are never null, and are scalars or atomic; use ${LIST_TYPE} "map"`
  return listKeysProblem(schema)
}
