// The CEL rules of a schema: `x-kubernetes-validations`.
import { canonicalJson, fromBase64, jsonEquals } from "#core"
import { notModelled } from "../rest/ApiError.ts"
import { child, isTree, items, metaOf, own, text, type Tree } from "../tree.ts"
import type { Problems } from "../validation/Problems.ts"
import { celDuration, celOptional, celProgram } from "./celEnvironment.ts"
import { hasType } from "./scalars.ts"
import { childPath, EMBEDDED, LIST_TYPE, oldItemOf, RULES, schemaOfKey } from "./schema.ts"

const RESERVED = new Set(
  "true false null in as break const continue else for function if import let loop package namespace return var void while".split(
    " ",
  ),
)
const ESCAPES: Readonly<Record<string, string>> = {
  __: "underscores",
  ".": "dot",
  "-": "dash",
  "/": "slash",
}
const BLOCKING = /NotSupported|Required|TooLong|TooMany|TypeInvalid/

const carriers = new WeakMap<Tree, boolean>()

function hasRules(schema: Tree): boolean {
  let found = carriers.get(schema)
  if (found === undefined) {
    const below = [
      schema["items"],
      schema["additionalProperties"],
      ...Object.values(child(schema, "properties")),
    ]
    found = items(schema, RULES).length > 0 || below.filter(isTree).some(hasRules)
    carriers.set(schema, found)
  }
  return found
}

function celString(format: unknown, value: string): unknown {
  if (format === "date-time" || format === "date") return new Date(value)
  if (format === "duration") return celDuration(value)
  return format === "byte" ? fromBase64(value) : value
}

/** Sets and keyed lists are equal in any order, which `sorted` brings about. */
function celValue(schema: Tree, value: unknown, sorted: boolean): unknown {
  if (typeof value === "number")
    return schema["type"] !== "number" && Number.isInteger(value) ? BigInt(value) : value
  if (typeof value === "string") return celString(schema["format"], value)
  if (Array.isArray(value)) {
    const isUnordered = sorted && (schema[LIST_TYPE] ?? "atomic") !== "atomic"
    const list = isUnordered
      ? value.toSorted((a, b) => (canonicalJson(a) < canonicalJson(b) ? -1 : 1))
      : value
    return list.map((item) => celValue(child(schema, "items"), item, sorted))
  }
  if (!isTree(value)) return value
  const fields = new Map<string, unknown>()
  for (const key in value) {
    const isDeclared = Object.hasOwn(child(schema, "properties"), key)
    if (isDeclared && value[key] === null) continue
    const converted = celValue(schemaOfKey(schema, key) ?? {}, value[key], sorted)
    fields.set(
      isDeclared ? key.replace(/__|[./-]/g, (part) => `__${ESCAPES[part]}__`) : key,
      converted,
    )
    if (isDeclared && RESERVED.has(key)) fields.set(`__${key}__`, converted)
  }
  return fields
}

/** Of a resource's metadata, a rule sees only the names. */
function visiblePart(value: unknown, isResource: boolean): unknown {
  if (!isResource || !isTree(value)) return value
  const names = Object.entries(metaOf(value)).filter(
    ([key]) => key === "name" || key === "generateName",
  )
  return { ...value, metadata: Object.fromEntries(names) }
}

function messageOf(rule: Tree, variables: { self: unknown }): string {
  try {
    const computed =
      rule["messageExpression"] && celProgram(text(rule, "messageExpression"))?.(variables)
    if (typeof computed === "string" && computed.trim()) return computed
  } catch {
    // The server, too, falls back on the fixed message.
  }
  return text(rule, "message").trim() || `failed rule: ${text(rule, "rule").trim()}`
}

function report(problems: Problems, rule: Tree, path: string, type: string, message: string): void {
  const field =
    (path + text(rule, "fieldPath").replace(/\['(.*?)'\]/g, "[$1]")).replace(/^\./, "") || "<nil>"
  if (rule["reason"] === "FieldValueRequired") problems.required(field, message)
  else if (rule["reason"] === "FieldValueForbidden") problems.forbidden(field, message)
  else if (rule["reason"] === "FieldValueDuplicate") problems.duplicate(field, type)
  else problems.invalid(field, type, message)
}

interface Place {
  readonly schema: Tree
  readonly value: unknown
  readonly old: unknown
  readonly path: string
  /** It, or something around it, is as it was. Only rules about change can fail then. */
  readonly unchanged: boolean
}

function evaluate(
  problems: Problems,
  rule: Tree,
  { schema, value, old, path, unchanged }: Place,
): void {
  const source = text(rule, "rule")
  const isTransition = /\boldSelf\b/.test(source)
  if (isTransition && old === undefined && !rule["optionalOldSelf"]) return
  const program = celProgram(source)
  if (!program) throw notModelled(`the CEL in this rule for ${path || "the object"}: ${source}`)
  const convert = (one: unknown): unknown =>
    celValue(schema, visiblePart(one, path === "" || schema[EMBEDDED] === true), isTransition)
  const type = text(schema, "type")
  try {
    const read = isTransition && old !== undefined ? [value, old] : [value]
    if (!read.every((one) => hasType(schema, one)))
      throw new Error(`invalid data, expected ${type}`)
    const oldSelf = isTransition && old !== undefined ? convert(old) : undefined
    const variables = {
      self: convert(value),
      oldSelf: rule["optionalOldSelf"] ? celOptional(oldSelf) : oldSelf,
    }
    if (program(variables) === true || (unchanged && !isTransition)) return
    report(problems, rule, path, type, messageOf(rule, variables))
  } catch (error) {
    const [why] = (error as Error).message.split("\n")
    problems.invalid(
      path || "<nil>",
      type,
      `${why} evaluating rule: ${text(rule, "message") || source}`,
    )
  }
}

function visit(problems: Problems, given: Place): void {
  const { schema, value, path } = given
  if (value === null || !hasRules(schema)) return
  const old = given.old ?? undefined
  const unchanged = given.unchanged || jsonEquals(value, old)
  for (const rule of items(schema, RULES)) evaluate(problems, rule, { ...given, old, unchanged })
  if (Array.isArray(value)) {
    value.forEach((item: unknown, index) => {
      const place = { value: item, old: oldItemOf(schema, item, old), path: `${path}[${index}]` }
      visit(problems, { schema: child(schema, "items"), unchanged, ...place })
    })
  } else if (isTree(value)) {
    for (const key in value) {
      const below = schemaOfKey(schema, key)
      const place = {
        value: value[key],
        old: isTree(old) ? own(old, key) : undefined,
        path: childPath(schema, path, key),
      }
      if (below) visit(problems, { schema: below, unchanged, ...place })
    }
  }
}

export function validateRules(
  problems: Problems,
  schema: Tree,
  object: Tree,
  old: Tree | undefined,
): void {
  if (!hasRules(schema)) return
  if (!problems.all.some(({ reason }) => BLOCKING.test(reason))) {
    return visit(problems, { schema, value: object, old, path: "", unchanged: false })
  }
  const detail =
    "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation"
  problems.invalid("<nil>", null, detail)
}
