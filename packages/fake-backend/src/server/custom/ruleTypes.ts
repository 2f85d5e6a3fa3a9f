// The CEL types of a schema's parts, with the sizes that bound the cost of a rule.
import { isRecord } from "#core"
import { RESERVED } from "../cel/ast.ts"
import {
  DURATION,
  listOf,
  mapOf,
  objectOf,
  STRING,
  TIMESTAMP,
  type Type,
  typeNamed,
} from "../cel/types.ts"
import { MAX_BODY_BYTES } from "../rest/size.ts"
import { child, items, optional, text, texts, type Tree } from "../tree.ts"
import { EMBEDDED, INT_OR_STRING } from "./schema.ts"

interface RuleType extends Type {
  /** The length of the shortest JSON of such a value. */
  readonly minBytes: number
}

const ESCAPES: Readonly<Record<string, string>> = {
  __: "__underscores__",
  ".": "__dot__",
  "-": "__dash__",
  "/": "__slash__",
}
const UNESCAPES = Object.fromEntries(Object.entries(ESCAPES).map(([plain, code]) => [code, plain]))

/** The name by which a rule reads a property, if it can. */
function escapeProperty(name: string): string | undefined {
  if (RESERVED.has(name)) return `__${name}__`
  if (!/^[A-Za-z_./-][\w./-]*$/.test(name)) return undefined
  return name.replace(/__|[./-]/g, (part) => ESCAPES[part] ?? part)
}

export const unescapeProperty = (name: string): string =>
  name.replace(
    /__([^_]+)__/g,
    (code, word: string) => UNESCAPES[code] ?? (RESERVED.has(word) ? word : code),
  )

const TEXT = { type: "string" }
const NAMES = { type: "object", properties: { name: TEXT, generateName: TEXT } }

/** A rule can read a resource's kind, version and names, whatever the schema says. */
export function propertiesOf(schema: Tree, isResource: boolean): Tree {
  const properties = child(schema, "properties")
  if (!isResource) return properties
  const names = child(child(properties, "metadata"), "properties")
  const isWhole =
    properties["kind"] && properties["apiVersion"] && names["name"] && names["generateName"]
  return isWhole ? properties : { ...properties, kind: TEXT, apiVersion: TEXT, metadata: NAMES }
}

const scalar = (name: string, minBytes: number, maxSize = 0): RuleType => ({
  ...typeNamed(name),
  minBytes,
  maxSize,
})

const limitOf = (schema: Tree, key: string): number | undefined =>
  typeof schema[key] === "number" ? Math.max(0, schema[key]) : undefined

function textType(schema: Tree): RuleType {
  const limit = limitOf(schema, "maxLength")
  const characters = limit === undefined ? undefined : limit * 4
  if (schema[INT_OR_STRING]) return scalar("dyn", 1, characters ?? MAX_BODY_BYTES - 2)
  switch (text(schema, "format")) {
    case "byte":
      return scalar("bytes", 2, limit ?? MAX_BODY_BYTES - 2)
    case "duration":
      return scalar(DURATION, 3, 32)
    case "date":
      return scalar(TIMESTAMP, 12, 12)
    case "date-time":
      return scalar(TIMESTAMP, 21, 32)
  }
  const choices = items<unknown>(schema, "enum").map((one) =>
    typeof one === "string" ? one.length : 0,
  )
  const longest = choices.length > 0 ? choices.reduce((a, b) => Math.max(a, b)) : MAX_BODY_BYTES - 2
  return scalar("string", 2, characters ?? longest)
}

const types = new WeakMap<Tree, RuleType | undefined>()

function objectType(schema: Tree, name: string, isResource: boolean): RuleType {
  const fields: Array<readonly [string, Type]> = []
  let minBytes = 2
  if (isResource) visit(child(child(schema, "properties"), "metadata"), `${name}.metadata`)
  for (const [key, property] of Object.entries(propertiesOf(schema, isResource)) as Array<
    [string, Tree]
  >) {
    const [type, escaped] = [visit(property, `${name}.${key}`), escapeProperty(key)]
    if (type && escaped) fields.push([escaped, type])
    const isNeeded = texts(schema, "required").includes(key) && property["default"] === undefined
    if (type && isNeeded) minBytes += key.length + type.minBytes + 4
  }
  return { ...objectOf(name, fields), minBytes }
}

function build(schema: Tree, name: string, isResource: boolean): RuleType | undefined {
  const { type, additionalProperties: values } = schema
  if (type === "string" || schema[INT_OR_STRING]) return textType(schema)
  if (type === "boolean") return scalar("bool", 4)
  if (type === "integer" || type === "number")
    return scalar(type === "number" ? "double" : "int", 1)
  if (type === "object" && !isRecord(values)) return objectType(schema, name, isResource)
  const below = type === "array" ? optional(schema, "items") : type === "object" && values
  const item = isRecord(below)
    ? visit(below, `${name}.@${type === "array" ? "idx" : "elem"}`)
    : undefined
  if (!item) return undefined
  const [limit, spacing] = type === "array" ? ["maxItems", 1] : ["maxProperties", 6]
  return {
    ...(type === "array" ? listOf(item) : mapOf(STRING, item)),
    minBytes: 2,
    maxSize: limitOf(schema, limit) ?? Math.floor((MAX_BODY_BYTES - 2) / (item.minBytes + spacing)),
  }
}

function visit(schema: Tree, name: string, isRoot = false): RuleType | undefined {
  const type = build(schema, name, isRoot || schema[EMBEDDED] === true)
  types.set(schema, type)
  return type
}

/** The type of a part of `root`. A part that may hold anything has none, and rules cannot see it. */
export function ruleTypeOf(root: Tree, schema: Tree): RuleType | undefined {
  if (!types.has(root)) visit(root, "selfType", true)
  return types.get(schema)
}
