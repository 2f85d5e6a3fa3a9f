// Whether a CRD's schema is one that the server would take.
import { cloneJson } from "#core"
import { FREE } from "../shape/Shape.ts"
import type { Tree } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import { EMBEDDED, LIST_TYPE, PRESERVES, prune, RULES } from "./schema.ts"
import { validateValue } from "./validateCustom.ts"
import { validateMarkers } from "./validateMarkers.ts"
import {
  countBelow,
  type Position,
  RuleCompiler,
  validateRuleFields,
} from "./validateRuleDefinitions.ts"
import { junctorsAt, partAt, propertiesAt, validateStructural } from "./validateStructural.ts"
import { validateDefaultByRules } from "./validationRules.ts"

const TYPES = ["array", "boolean", "integer", "number", "object", "string"]
const UNSUPPORTED = [
  "id",
  "$ref",
  "definitions",
  "dependencies",
  "patternProperties",
  "additionalItems",
]
const RESOURCE_FIELDS = ["apiVersion", "kind", "metadata"]
/**
 * When `status` is a subresource, it is validated on its own, so the schema's root may have only
 * these keywords.
 */
const BESIDE_STATUS = [
  ..."description type format title maximum exclusiveMaximum minimum exclusiveMinimum maxLength minLength pattern maxItems minItems uniqueItems multipleOf required items properties externalDocs example".split(
    " ",
  ),
  PRESERVES,
  RULES,
]

/**
 * The real server skips the structural checks of a schema that uses an unsupported keyword
 * anywhere.
 */
function isUnreadable(schema: Tree): boolean {
  const below = ["items", "additionalProperties"].flatMap((key) => partAt("", schema, key))
  return (
    Array.isArray(schema["items"]) ||
    schema[PRESERVES] === false ||
    ["$schema", ...UNSUPPORTED].some((key) => schema[key] !== undefined) ||
    [...below, ...propertiesAt("", schema), ...junctorsAt("", schema)].some(([, one]) =>
      isUnreadable(one),
    )
  )
}

function validateDefaults(problems: Problems, root: Tree, path: string, schema: Tree): void {
  const value = schema["default"]
  if (value !== undefined) {
    const unknown: Array<string> = []
    prune({ properties: { value: schema } }, { value: cloneJson(value) }, FREE, unknown)
    if (unknown.length > 0)
      problems.invalid(`${path}.default`, value, "must not have unknown fields")
    const found = new Problems()
    validateValue(found, schema, value, undefined, "")
    for (const one of found.all) {
      const below = one.field === "<nil>" ? "" : one.field
      problems.all.push({ ...one, field: `${path}.default${below && `.${below}`}` })
    }
    if (found.all.length === 0) validateDefaultByRules(problems, root, schema, `${path}.default`)
  }
  for (const [at, below] of [...partAt(path, schema, "items"), ...propertiesAt(path, schema)]) {
    validateDefaults(problems, root, at, below)
  }
}

function validateKeywords(problems: Problems, path: string, schema: Tree): void {
  for (const key of UNSUPPORTED) {
    if (schema[key] !== undefined) problems.forbidden(`${path}.${key}`, `${key} is not supported`)
  }
  problems.oneOf(`${path}.type`, schema["type"], TYPES)
  if (schema["type"] === "null") {
    problems.forbidden(`${path}.type`, "type cannot be set to null, use nullable as an alternative")
  }
  if (schema["uniqueItems"]) {
    const detail =
      "uniqueItems cannot be set to true since the runtime complexity becomes quadratic"
    problems.forbidden(`${path}.uniqueItems`, detail)
  }
  if (schema["properties"] && (schema["additionalProperties"] ?? true) !== true) {
    problems.forbidden(
      `${path}.additionalProperties`,
      "additionalProperties and properties are mutual exclusive",
    )
  }
  if (Array.isArray(schema["items"])) {
    problems.forbidden(`${path}.items`, "items must be a schema object and not an array")
  }
  validateMarkers(problems, path, schema)
  validateRuleFields(problems, path, schema)
}

/** Checks every part. Rules are compiled only on a part in which all else is sound. */
function validateParts(problems: Problems, path: string, root: Tree, rules?: RuleCompiler): void {
  function visit(schema: Tree, position: Position, topLevel?: string): void {
    const { path: at, uncorrelated } = position
    const before = problems.all.length
    validateKeywords(problems, at, schema)
    if (topLevel && schema["default"] !== undefined) {
      problems.forbidden(`${at}.default`, `must not be set in top-level ${topLevel}`)
    }
    if (topLevel && schema[EMBEDDED]) {
      problems.forbidden(`${at}.${EMBEDDED}`, "must not be used inside of resource meta")
    }
    const count = countBelow(schema, position.count)
    for (const [below, one, name] of propertiesAt(at, schema)) {
      const isTopLevel = schema === root && RESOURCE_FIELDS.includes(name)
      visit(one, { path: below, count, uncorrelated }, isTopLevel ? name : topLevel)
    }
    for (const [below, one] of [
      ...partAt(at, schema, "additionalProperties"),
      ...junctorsAt(at, schema),
    ]) {
      visit(one, { path: below, count, uncorrelated }, topLevel)
    }
    for (const [below, one] of partAt(at, schema, "items")) {
      const list = uncorrelated ?? (schema[LIST_TYPE] === "map" ? undefined : at)
      visit(one, { path: below, count, uncorrelated: list }, topLevel)
    }
    if (problems.all.length === before) rules?.compile(schema, position)
  }
  visit(root, { path, count: 1, uncorrelated: undefined })
}

function validateRootBesideStatus(problems: Problems, path: string, root: Tree): void {
  const when = "at the root of the schema if the status subresource is enabled"
  if (root["type"] && root["type"] !== "object") {
    problems.invalid(`${path}.type`, root["type"], `only "object" is allowed as the type ${when}`)
  } else if (Object.keys(root).some((key) => !BESIDE_STATUS.includes(key))) {
    problems.invalid(
      path,
      Object.keys(root),
      `only [${BESIDE_STATUS.join(" ")}] fields are allowed ${when}`,
    )
  }
}

export function validateSchema(
  problems: Problems,
  path: string,
  root: Tree,
  hasStatus: boolean,
): void {
  const [structure, keywords, ofRules] = [new Problems(), new Problems(), new Problems()]
  if (hasStatus) validateRootBesideStatus(keywords, path, root)
  if (root["nullable"])
    keywords.forbidden(`${path}.nullable`, "nullable cannot be true at the root")
  const isReadable = !isUnreadable(root)
  if (isReadable) validateStructural(structure, path, root)
  if (isReadable && structure.all.length === 0) validateDefaults(structure, root, path, root)
  const rules =
    isReadable && structure.all.length === 0 ? new RuleCompiler(ofRules, root) : undefined
  validateParts(keywords, path, root, rules)
  rules?.checkTotal(path)
  if (!isReadable && keywords.all.length === 0) {
    keywords.invalid(path, "", "OpenAPIV3Schema 'schema' is not supported")
  }
  for (const one of [...structure.all, ...keywords.all, ...ofRules.all]) problems.all.push(one)
}
