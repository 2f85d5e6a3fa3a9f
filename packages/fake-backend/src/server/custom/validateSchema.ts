// Whether a CRD's schema is one that the server would take.
import { cloneJson } from "#core"
import { FREE } from "../shape/Shape.ts"
import { child, isTree, items, optional, text, texts, type Tree } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import { goRegExp } from "./goRegExp.ts"
import {
  EMBEDDED,
  INT_OR_STRING,
  LIST_KEYS,
  LIST_TYPE,
  MAP_TYPE,
  PRESERVES,
  prune,
  RULES,
} from "./schema.ts"
import { validateValue } from "./validateCustom.ts"

const TYPES = ["array", "boolean", "integer", "number", "object", "string"]
const UNSUPPORTED = [
  "id",
  "$ref",
  "definitions",
  "dependencies",
  "patternProperties",
  "additionalItems",
]

type Visitor = (problems: Problems, path: string, schema: Tree) => void

function everywhere(visitor: Visitor): Visitor {
  return function visit(problems, path, schema) {
    visitor(problems, path, schema)
    for (const [name, property] of Object.entries(child(schema, "properties"))) {
      visit(problems, `${path}.properties[${name}]`, property as Tree)
    }
    for (const key of ["items", "additionalProperties"]) {
      if (isTree(schema[key])) visit(problems, `${path}.${key}`, schema[key])
    }
  }
}

function validateListKeys(problems: Problems, path: string, schema: Tree): void {
  const [keys, item] = [texts(schema, LIST_KEYS), child(schema, "items")]
  if (keys.length === 0)
    problems.required(`${path}.${LIST_KEYS}`, `must not be empty if ${LIST_TYPE} is map`)
  if (item["type"] !== "object") {
    return problems.invalid(
      `${path}.items.type`,
      item["type"],
      `must be object if parent array's ${LIST_TYPE} is map`,
    )
  }
  for (const key of keys) {
    const [property, at] = [
      optional(child(item, "properties"), key),
      `${path}.items.properties[${key}]`,
    ]
    if (!property)
      problems.invalid(`${path}.${LIST_KEYS}`, keys, "entries must all be names of item properties")
    else if (property["type"] === "array" || property["type"] === "object") {
      problems.invalid(
        `${at}.type`,
        property["type"],
        `must be a scalar type if parent array's ${LIST_TYPE} is map`,
      )
    } else if (property["default"] === undefined && !texts(item, "required").includes(key)) {
      problems.required(
        `${at}.default`,
        `this property is in ${LIST_KEYS}, so it must have a default or be a required property`,
      )
    }
    if (property?.["nullable"])
      problems.forbidden(
        `${at}.nullable`,
        `this property is in ${LIST_KEYS}, so it cannot be nullable`,
      )
  }
}

function validateMarkers(problems: Problems, path: string, schema: Tree): void {
  const [listType, item] = [schema[LIST_TYPE], child(schema, "items")]
  problems.oneOf(`${path}.${LIST_TYPE}`, listType, ["atomic", "set", "map"])
  problems.oneOf(`${path}.${MAP_TYPE}`, schema[MAP_TYPE], ["atomic", "granular"])
  for (const [marker, type] of [
    [LIST_TYPE, "array"],
    [MAP_TYPE, "object"],
  ] as const) {
    if (schema[marker] === undefined || schema["type"] === type) continue
    problems.invalid(`${path}.type`, schema["type"], `must be ${type} if ${marker} is specified`)
  }
  if (listType === "map") validateListKeys(problems, path, schema)
  else if (schema[LIST_KEYS] && listType)
    problems.invalid(`${path}.${LIST_TYPE}`, listType, `must be map if ${LIST_KEYS} is non-empty`)
  else if (schema[LIST_KEYS])
    problems.required(`${path}.${LIST_TYPE}`, `must be map if ${LIST_KEYS} is non-empty`)
  if (listType === "set" && item["type"] === "object" && item[MAP_TYPE] !== "atomic") {
    problems.invalid(
      `${path}.items.${MAP_TYPE}`,
      item[MAP_TYPE],
      `must be atomic as item of a list with ${LIST_TYPE}=set`,
    )
  }
  if ((listType === "set" || listType === "map") && item["nullable"]) {
    problems.forbidden(
      `${path}.items.nullable`,
      `cannot be nullable when ${LIST_TYPE} is ${listType}`,
    )
  }
  if (schema[PRESERVES] === false)
    problems.invalid(`${path}.${PRESERVES}`, false, "must be true or undefined")
}

const validateKeywords = everywhere((problems, path, schema) => {
  for (const key of UNSUPPORTED)
    if (schema[key] !== undefined) problems.forbidden(`${path}.${key}`, `${key} is not supported`)
  problems.oneOf(`${path}.type`, schema["type"], TYPES)
  if (schema["uniqueItems"]) {
    problems.forbidden(
      `${path}.uniqueItems`,
      "uniqueItems cannot be set to true since the runtime complexity becomes quadratic",
    )
  }
  if (schema["properties"] && (schema["additionalProperties"] ?? true) !== true) {
    problems.forbidden(
      `${path}.additionalProperties`,
      "additionalProperties and properties are mutual exclusive",
    )
  }
  if (Array.isArray(schema["items"]))
    problems.forbidden(`${path}.items`, "items must be a schema object and not an array")
  items(schema, RULES).forEach((rule, index) => {
    if (!text(rule, "rule").trim())
      problems.required(`${path}.${RULES}[${index}].rule`, "rule is not specified")
  })
  validateMarkers(problems, path, schema)
})

const validateStructure = everywhere((problems, path, schema) => {
  const { type, pattern } = schema
  if (schema[EMBEDDED] && type !== "object") {
    problems.invalid(`${path}.type`, type, `must be object if ${EMBEDDED} is true`)
  } else if (!type && !schema[INT_OR_STRING] && !schema[PRESERVES]) {
    problems.required(`${path}.type`, "must not be empty for specified object fields")
  }
  if (type === "array" && !schema["items"]) problems.required(`${path}.items`, "must be specified")
  if (schema[EMBEDDED] && !schema[PRESERVES] && !schema["properties"]) {
    problems.required(
      `${path}.properties`,
      `must not be empty if ${EMBEDDED} is true without ${PRESERVES}`,
    )
  }
  if (typeof pattern === "string" && !goRegExp(pattern)) {
    problems.invalid(`${path}.pattern`, pattern, "must be a valid regular expression")
  }
})

const validateDefaults = everywhere((problems, path, schema) => {
  if (schema["default"] === undefined) return
  const unknown: Array<string> = []
  prune({ properties: { value: schema } }, { value: cloneJson(schema["default"]) }, FREE, unknown)
  if (unknown.length > 0)
    problems.invalid(`${path}.default`, schema["default"], "must not have unknown fields")
  const found = new Problems()
  validateValue(found, schema, schema["default"], undefined, "")
  problems.all.push(
    ...found.all.map((one) => ({
      ...one,
      field: `${path}.default${one.field && `.${one.field}`}`,
    })),
  )
})

const refuseOldSelf = everywhere((problems, path, schema) =>
  items(schema, RULES).forEach(({ rule }, index) => {
    if (!/\boldSelf\b/.test(rule as string)) return
    const detail = "oldSelf cannot be used on the uncorrelatable portion of the schema"
    problems.invalid(`${path}.${RULES}[${index}].rule`, rule, detail)
  }),
)

/** Only the items of a list with keys have old values. */
const validateTransitions = everywhere((problems, path, schema) => {
  if (schema[LIST_TYPE] !== "map") refuseOldSelf(problems, `${path}.items`, child(schema, "items"))
})

export function validateSchema(problems: Problems, path: string, schema: Tree): void {
  const before = problems.all.length
  if (schema["nullable"])
    problems.forbidden(`${path}.nullable`, "nullable cannot be true at the root")
  if (schema["type"] && schema["type"] !== "object")
    problems.invalid(`${path}.type`, schema["type"], "must be object at the root")
  const {
    type: _type,
    default: _default,
    properties,
    ...constraints
  } = child(child(schema, "properties"), "metadata")
  const fields = Object.keys(isTree(properties) ? properties : {}).filter(
    (key) => key !== "name" && key !== "generateName",
  )
  if (fields.length + Object.keys(constraints).length > 0) {
    const detail =
      "must not specify anything other than name and generateName, but metadata is implicitly specified"
    problems.forbidden(`${path}.properties[metadata]`, detail)
  }
  validateStructure(problems, path, schema)
  if (problems.all.length === before) validateDefaults(problems, path, schema)
  validateKeywords(problems, path, schema)
  if (problems.all.length === before) validateTransitions(problems, path, schema)
}
