// A structural schema gives every field a type, and uses `anyOf` and its like only to limit values.
import { jsonEquals } from "#core"
import { child, items, optional, own, type Tree } from "../tree.ts"
import type { Problems } from "../validation/Problems.ts"
import { goRegExp } from "./goRegExp.ts"
import {
  EMBEDDED,
  INT_OR_STRING,
  LIST_KEYS,
  LIST_TYPE,
  MAP_TYPE,
  PRESERVES,
  RULES,
} from "./schema.ts"

type Part = readonly [path: string, schema: Tree]

export const propertiesAt = (
  path: string,
  schema: Tree,
): ReadonlyArray<readonly [...Part, name: string]> =>
  Object.entries(child(schema, "properties")).map(([name, one]) => [
    `${path}.properties[${name}]`,
    one as Tree,
    name,
  ])

export function partAt(path: string, schema: Tree, key: string): ReadonlyArray<Part> {
  const part = optional(schema, key)
  return part ? [[`${path}.${key}`, part]] : []
}

export const junctorsAt = (path: string, schema: Tree): ReadonlyArray<Part> => [
  ...["anyOf", "allOf", "oneOf"].flatMap((key) =>
    items(schema, key).map((one, index): Part => [`${path}.${key}[${index}]`, one]),
  ),
  ...partAt(path, schema, "not"),
]

/**
 * The keywords that are forbidden inside `anyOf`, `allOf`, `oneOf` and `not`, each with the word
 * that its error uses.
 */
const NOT_NESTED = {
  type: "empty",
  additionalProperties: "undefined",
  default: "undefined",
  title: "empty",
  description: "empty",
  nullable: "false",
  [PRESERVES]: "false",
  [EMBEDDED]: "false",
  [INT_OR_STRING]: "false",
  [LIST_KEYS]: "empty",
  [LIST_TYPE]: "undefined",
  [MAP_TYPE]: "undefined",
  [RULES]: "empty",
}

const allowsIntOrString = (schema: Tree | undefined): boolean =>
  jsonEquals(schema?.["anyOf"], [{ type: "integer" }, { type: "string" }])

function validateLimits(
  problems: Problems,
  [path, schema]: Part,
  exempt: ReadonlyArray<Tree>,
): void {
  const { pattern } = schema
  if (typeof pattern === "string" && !goRegExp(pattern)) {
    problems.invalid(`${path}.pattern`, pattern, "must be a valid regular expression")
  }
  for (const part of junctorsAt(path, schema)) {
    if (!exempt.includes(part[1])) validateNested(problems, part, exempt)
  }
}

function validateNested(
  problems: Problems,
  [path, schema]: Part,
  exempt: ReadonlyArray<Tree>,
): void {
  validateLimits(problems, [path, schema], exempt)
  for (const [at, below] of [...partAt(path, schema, "items"), ...propertiesAt(path, schema)]) {
    validateNested(problems, [at, below], [])
  }
  for (const [key, state] of Object.entries(NOT_NESTED)) {
    const isSet = state === "undefined" ? schema[key] !== undefined : schema[key]
    if (isSet) problems.forbidden(`${path}.${key}`, `must be ${state} to be structural`)
  }
  if (child(schema, "properties")["metadata"]) {
    problems.forbidden(`${path}.properties[metadata]`, "must not be specified in a nested context")
  }
}

/** Whatever a nested schema limits must be declared outside it too. */
function validateDeclared(
  problems: Problems,
  [from, nested]: Part,
  path: string,
  schema: unknown,
): void {
  if (!schema) return problems.required(path, `because it is defined in ${from}`)
  for (const part of junctorsAt(from, nested)) validateDeclared(problems, part, path, schema)
  for (const part of partAt(from, nested, "items")) {
    validateDeclared(problems, part, `${path}.items`, optional(schema as Tree, "items"))
  }
  for (const [at, below, name] of propertiesAt(from, nested)) {
    const declared = own(child(schema as Tree, "properties"), name)
    validateDeclared(problems, [at, below], `${path}.properties[${name}]`, declared)
  }
}

function validateResource(problems: Problems, path: string, schema: Tree): void {
  for (const [at, { type = "" }, name] of propertiesAt(path, schema)) {
    const wanted =
      name === "metadata" ? "object" : name === "kind" || name === "apiVersion" ? "string" : type
    if (type !== wanted) problems.invalid(`${at}.type`, type, `must be ${wanted as string}`)
  }
}

function validateEmbedded(problems: Problems, path: string, schema: Tree): void {
  const detail = `must be object if ${EMBEDDED} is true`
  if (!schema["type"]) problems.required(`${path}.type`, detail)
  else if (schema["type"] !== "object") problems.invalid(`${path}.type`, schema["type"], detail)
  if (schema["additionalProperties"] !== undefined) {
    problems.forbidden(`${path}.additionalProperties`, `must not be used if ${EMBEDDED} is set`)
  }
  if (!schema[PRESERVES] && !schema["properties"]) {
    problems.required(
      `${path}.properties`,
      `must not be empty if ${EMBEDDED} is true without ${PRESERVES}`,
    )
  }
  validateResource(problems, path, schema)
}

function validatePart(problems: Problems, path: string, schema: Tree, place: string): void {
  if (schema["type"] === "array" && !schema["items"])
    problems.required(`${path}.items`, "must be specified")
  for (const [at, item] of partAt(path, schema, "items")) {
    validatePart(problems, at, item, "for specified array items")
  }
  for (const [at, field] of [
    ...propertiesAt(path, schema),
    ...partAt(path, schema, "additionalProperties"),
  ]) {
    validatePart(problems, at, field, "for specified object fields")
  }
  for (const key of schema[INT_OR_STRING] ? [PRESERVES, EMBEDDED] : []) {
    if (schema[key])
      problems.invalid(`${path}.${key}`, true, `must be false if ${INT_OR_STRING} is true`)
  }
  const holders = [schema, items(schema, "allOf")[0]].filter(allowsIntOrString)
  validateLimits(
    problems,
    [path, schema],
    holders.flatMap((holder) => items<Tree>(holder, "anyOf")),
  )
  if (schema[EMBEDDED]) validateEmbedded(problems, path, schema)
  else if (!schema["type"] && !schema[INT_OR_STRING] && !schema[PRESERVES]) {
    problems.required(`${path}.type`, `must not be empty ${place}`)
  }
}

export function validateStructural(problems: Problems, path: string, root: Tree): void {
  validatePart(problems, path, root, "at the root")
  validateResource(problems, path, root)
  if (root["additionalProperties"] !== undefined) {
    problems.forbidden(`${path}.additionalProperties`, "must not be used at the root")
  }
  if (root["type"] && root["type"] !== "object") {
    problems.invalid(`${path}.type`, root["type"], "must be object at the root")
  }
  const metadata = child(child(root, "properties"), "metadata")
  const isOdd = (allowed: RegExp) => (key: string) => !allowed.test(key)
  if (
    Object.keys(metadata).some(isOdd(/^(type|default|properties)$/)) ||
    Object.keys(child(metadata, "properties")).some(isOdd(/^(name|generateName)$/))
  ) {
    const detail =
      "must not specify anything other than name and generateName, but metadata is implicitly specified"
    problems.forbidden(`${path}.properties[metadata]`, detail)
  }
  for (const part of junctorsAt(path, root)) validateDeclared(problems, part, path, root)
}
