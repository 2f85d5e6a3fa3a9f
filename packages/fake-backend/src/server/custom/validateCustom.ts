import { canonicalJson, isRecord, jsonEquals, valueAt } from "#core"
import type { Call } from "../rest/Call.ts"
import { child, items, metaOf, optional, own, text, texts, type Tree } from "../tree.ts"
import { validateMetadata } from "../validation/metadata.ts"
import { Problems } from "../validation/Problems.ts"
import {
  childPath,
  EMBEDDED,
  INT_OR_STRING,
  join,
  LIST_KEYS,
  LIST_TYPE,
  oldItemOf,
  schemaOfKey,
} from "./schema.ts"
import { validateRules } from "./validationRules.ts"
import { checkEnum, checkScalar, hasType, typeOf } from "./scalars.ts"

const NAMELESS = "<nil>"

/** Checks a value against its schema. One that equals `old` passes, as it was there before. */
export function validateValue(
  problems: Problems,
  schema: Tree,
  value: unknown,
  old: unknown,
  path: string,
): void {
  const before = problems.all.length
  // The real server accepts a list where the schema asks for a string with a format.
  const slipsThrough = Array.isArray(value) && schema["type"] === "string" && schema["format"]
  if (!hasType(schema, value) && !slipsThrough) {
    const wanted = schema[INT_OR_STRING] ? "integer,string" : text(schema, "type")
    const type = typeOf(value)
    problems.wrongType(path, type, `${path} in body must be of type ${wanted}: "${type}"`)
  }
  checkEnum(problems, schema, value, path)
  if (value !== null) validateAlternatives(problems, schema, value, path)
  if (Array.isArray(value)) validateList(problems, schema, value, old, path)
  else if (isRecord(value)) validateMap(problems, schema, value, old, path)
  else checkScalar(problems, schema, value, path)
  if (problems.all.length > before && jsonEquals(value, old)) problems.all.length = before
}

function validateAlternatives(
  problems: Problems,
  schema: Tree,
  value: unknown,
  path: string,
): void {
  if (!schema["allOf"] && !schema["anyOf"] && !schema["oneOf"] && !schema["not"]) return
  const outcomesOf = (schemas: ReadonlyArray<Tree>): Array<Problems["all"]> =>
    schemas.map((one) => {
      const found = new Problems()
      validateValue(found, one, value, undefined, path)
      return found.all
    })
  const refuse = (what: string, causes: Problems["all"] = []): void => {
    problems.invalid(NAMELESS, "", `"${path}" must ${what}`)
    problems.all.push(...causes)
  }
  const passes = (outcome: Problems["all"]): boolean => outcome.length === 0
  const [all = [], any = [], one = []] = ["allOf", "anyOf", "oneOf"].map((key) =>
    outcomesOf(items(schema, key)),
  )
  if (any.length > 0 && !any.some(passes)) refuse("validate at least one schema (anyOf)", any[0])
  const valid = one.filter(passes).length
  if (one.length > 0 && valid !== 1) {
    const found = valid === 0 ? "none valid" : `${valid} valid alternatives`
    refuse(`validate one and only one schema (oneOf). Found ${found}`, valid > 0 ? [] : one[0])
  }
  if (!all.every(passes)) refuse("validate all the schemas (allOf)", all.flat())
  const not = optional(schema, "not")
  if (not && outcomesOf([not]).every(passes)) refuse("not validate the schema (not)")
}

function validateSize(
  problems: Problems,
  schema: Tree,
  noun: string,
  size: number,
  path: string,
): void {
  const [least, most] = [schema[`min${noun}`], schema[`max${noun}`]]
  if (typeof least === "number" && size < least) {
    problems.invalid(
      path,
      size,
      `${path} in body should have at least ${least} ${noun.toLowerCase()}`,
    )
  }
  if (typeof most === "number" && size > most) problems.tooMany(path, size, most)
}

function validateList(
  problems: Problems,
  schema: Tree,
  list: ReadonlyArray<unknown>,
  old: unknown,
  path: string,
): void {
  const itemSchema = child(schema, "items")
  list.forEach((item, index) =>
    validateValue(problems, itemSchema, item, oldItemOf(schema, item, old), `${path}[${index}]`),
  )
  validateSize(problems, schema, "Items", list.length, path)
}

function validateMap(
  problems: Problems,
  schema: Tree,
  map: Tree,
  old: unknown,
  path: string,
): void {
  const before = problems.all.length
  validateSize(problems, schema, "Properties", Object.keys(map).length, path)
  if (problems.all.length > before) return
  for (const key in map) {
    const below = schemaOfKey(schema, key)
    if (below)
      validateValue(
        problems,
        below,
        map[key],
        isRecord(old) ? own(old, key) : undefined,
        join(path, key),
      )
    else if (schema["additionalProperties"] === false) {
      problems.invalid(path, key, `${join(path, key)} in body is a forbidden property`)
    }
  }
  for (const key of texts(schema, "required")) {
    if (!Object.hasOwn(map, key)) problems.required(join(path, key))
  }
}

/** Visits each value that the schema describes, with its path as the server's own checks write it. */
function walk(
  schema: Tree,
  value: unknown,
  path: string,
  visit: (schema: Tree, value: unknown, path: string) => void,
): void {
  if (typeof value !== "object" || value === null) return
  visit(schema, value, path)
  if (Array.isArray(value)) {
    value.forEach((item, index) => walk(child(schema, "items"), item, `${path}[${index}]`, visit))
  } else if (isRecord(value)) {
    for (const key in value) {
      const below = schemaOfKey(schema, key)
      if (below) walk(below, value[key], childPath(schema, path, key), visit)
    }
  }
}

function duplicatesIn(root: Tree, object: Tree): Problems["all"] {
  const problems = new Problems()
  walk(root, object, "", (schema, list, path) => {
    if (!Array.isArray(list) || (schema[LIST_TYPE] ?? "atomic") === "atomic") return
    const keys = texts(schema, LIST_KEYS)
    const stray = keys.length > 0 ? list.findIndex((item) => item !== null && !isRecord(item)) : -1
    if (stray >= 0) {
      return problems.invalid(
        `${path}[${stray}]`,
        list[stray],
        "must be an object for an array of list-type map",
      )
    }
    const counts = new Map<string, number>()
    list.forEach((item: unknown, index) => {
      const identity =
        keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, valueAt(item, key)])) : item
      const count = (counts.get(canonicalJson(identity)) ?? 0) + 1
      counts.set(canonicalJson(identity), count)
      if (count === 2) problems.duplicate(`${path}[${index}]`, identity)
    })
  })
  return problems.all
}

function validateEmbedded(problems: Problems, root: Tree, object: Tree): void {
  walk(root, object, "", (schema, value, path) => {
    if (!schema[EMBEDDED] || !isRecord(value) || value === object) return
    for (const key of ["apiVersion", "kind"]) {
      if (value[key] === undefined) problems.required(join(path, key))
      else if (!text(value, key)) problems.invalid(join(path, key), value[key], "must not be empty")
    }
    const found = new Problems()
    validateMetadata(found, metaOf(value))
    problems.all.push(...found.all.map((one) => ({ ...one, field: join(path, one.field) })))
  })
}

function validateReplicas(problems: Problems, object: Tree, path: ReadonlyArray<string>): void {
  const step = (value: unknown, key: string): unknown =>
    isRecord(value) ? own(value, key) : value === null || value === undefined ? undefined : ""
  const replicas = path.reduce(step, object)
  if (replicas === undefined) return
  const field = `.${path.join(".")}`
  if (typeof replicas !== "number" || !Number.isInteger(replicas) || replicas < 0) {
    problems.invalid(field, replicas, "should be a non-negative integer")
  } else if (replicas >= 2 ** 31) {
    problems.invalid(field, replicas, "should be less than or equal to 2147483647")
  }
}

export function validateCustom(
  problems: Problems,
  schema: Tree,
  object: Tree,
  old: Tree | undefined,
  { resource, subresource, warnings }: Call,
): void {
  if (object["kind"] !== resource.kind) {
    return problems.invalid("kind", object["kind"], `must be ${resource.kind}`)
  }
  const { scale } = resource.rules
  if (subresource !== "status") {
    validateValue(problems, schema, object, old, "")
    validateEmbedded(problems, schema, object)
    if (scale) validateReplicas(problems, object, scale.wanted)
  } else if (object["status"] !== undefined) {
    validateValue(
      problems,
      schemaOfKey(schema, "status") ?? {},
      object["status"],
      old?.["status"] ?? null,
      "status",
    )
    problems.all.forEach((one, index) => {
      if (one.field === NAMELESS) problems.all[index] = { ...one, field: "status" }
    })
  }
  if (scale) validateReplicas(problems, object, scale.actual)
  const duplicates = duplicatesIn(schema, object)
  if (duplicates.length > 0 && (!old || duplicatesIn(schema, old).length === 0)) {
    problems.all.push(...duplicates)
  }
  validateRules(problems, schema, { object, old, warnings })
}
