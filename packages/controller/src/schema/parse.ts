// From JSON Schema (draft 2020-12) to nodes.
import { arrayAt, isRecord, type JsonRecord, recordAt, stringAt, valueAt } from "#core"
import { intersect, joinNotes, subtract, unite, uniteExclusively } from "./combine.ts"
import { extensionsOf } from "./extensions.ts"
import { CODE, REFUSED } from "./libraries/marks.ts"
import {
  ANYTHING,
  areAlike,
  INT_OR_STRING,
  isAnything,
  isUnchecked,
  type Node,
  nodeOf,
  nonNull,
  PRESERVES,
  type Variant,
  variantOf,
  type VariantType,
} from "./Node.ts"
import { listedValues, scalarChecks } from "./parseScalars.ts"
import type { Place } from "./Place.ts"

export interface Source {
  readonly document: JsonRecord
  /** Whether an object that declares no fields keeps whatever it is given. */
  readonly keepsEmptyObjects: boolean
}

interface Scope extends Source {
  /** The references that are being followed. */
  readonly open: ReadonlyArray<string>
}

const TYPES: ReadonlyArray<VariantType> = [
  "null",
  "boolean",
  "integer",
  "number",
  "string",
  "array",
  "object",
]

/** Checks that a CRD has no keyword for, and that do not bear on the value's type. */
const LACKING =
  "if contains dependentRequired dependentSchemas unevaluatedItems unevaluatedProperties contentMediaType".split(
    " ",
  )

const INSTEAD: Readonly<Record<string, string>> = {
  patternProperties: "use a map with one type of value, and a pattern for its keys",
  $dynamicRef: "refer to the schema directly",
  nullable: "use the library's own nullable type",
}

function refuseKeywords(json: JsonRecord, place: Place): void {
  const code = stringAt(json, CODE)
  const restate = `state it with the library's built-in checks`
  if (code) place.cannotEnforce(`the server cannot run ${code}; ${restate}`)
  for (const keyword of LACKING) {
    if (json[keyword] !== undefined) place.cannotEnforce(`a CRD has no "${keyword}"; ${restate}`)
  }
  for (const [keyword, remedy] of Object.entries(INSTEAD)) {
    if (json[keyword] !== undefined) place.refuse(`"${keyword}" cannot be used; ${remedy}`)
  }
}

function follow(reference: string, scope: Scope, place: Place): Node {
  if (scope.open.includes(reference)) {
    place.refuse(
      "the schema contains itself, and a CRD cannot be recursive; spell out a fixed number of levels, or use the library's unknown type here",
    )
    return ANYTHING
  }
  const [root, ...steps] = reference.split("/")
  const find = (decode: (step: string) => string): unknown =>
    valueAt(
      scope.document,
      ...steps.map((step) => decode(step).replaceAll("~1", "/").replaceAll("~0", "~")),
    )
  // Some libraries escape a pointer as a URI, and some do not.
  const unescape = (step: string): string => step.replace(/(?:%[\dA-F]{2})+/gi, decodeURIComponent)
  const target = root === "#" ? (find(String) ?? find(unescape)) : undefined
  if (target !== undefined)
    return parse(target, { ...scope, open: [...scope.open, reference] }, place)
  place.refuse(`the reference "${reference}" leads to nothing in this schema; inline what it means`)
  return ANYTHING
}

/** Items and map values are never missing, and the server would replace a null with the default. */
const withoutDefault = (node: Node): Node => ({ ...node, default: undefined })

function listChecks(json: JsonRecord, scope: Scope, place: Place): Partial<Variant> {
  const isUnique = json["uniqueItems"] === true || undefined
  const prefix = arrayAt(json, "prefixItems").map((one) => parse(one, scope, place.each()))
  const { items, maxItems } = json
  const isClosed = items === false || (typeof maxItems === "number" && maxItems <= prefix.length)
  if (prefix.length === 0 && (items === undefined || items === false)) return { isUnique }
  const all =
    isClosed && prefix.length > 0 ? prefix : [...prefix, parse(items, scope, place.each())]
  const [first = ANYTHING] = all
  if (!areAlike(all) || prefix.some((node) => node.default !== undefined)) {
    place.refuse(
      "all items of a list have one schema in a CRD, without a default, and those of this tuple do not; use an object with named fields",
    )
  }
  return { isUnique, items: { ...withoutDefault(first), notes: joinNotes(all) } }
}

function objectChecks(json: JsonRecord, scope: Scope, place: Place): Partial<Variant> {
  const { additionalProperties: others, propertyNames } = json
  const fields = Object.entries(recordAt(json, "properties")).map(
    ([name, field]) => [name, parse(field, scope, place.field(name))] as const,
  )
  const required = arrayAt(json, "required").map(String)
  const declares = json["properties"] && (fields.length > 0 || !scope.keepsEmptyObjects)
  const properties = declares ? new Map(fields) : undefined
  const given = others === undefined ? undefined : parse(others, scope, place.each())
  const values = given ?? (json[PRESERVES] === true ? ANYTHING : undefined)
  if (values?.variants.length === 0) {
    return { required, properties: new Map(fields), rest: json[PRESERVES] ? ANYTHING : "forbidden" }
  }
  const keys = parse(propertyNames, scope, place)
  const names = nonNull(keys)
  if (names.every((name) => name.values)) {
    const listed = names.flatMap((name) => name.values ?? []).map(String)
    const entries = listed.map((name) => [name, values ?? ANYTHING] as const)
    return { required, properties: new Map([...entries, ...fields]), rest: "forbidden" }
  }
  if (values && fields.length > 0 && !isAnything(values)) {
    place.refuse(
      "an object in a CRD has either named fields or any keys with one type of value, not both; move the map into a field of its own",
    )
  }
  const rest = values && withoutDefault(values)
  return { required, properties, rest, keys: names.some(isUnchecked) ? undefined : keys }
}

function typesOf(json: JsonRecord, place: Place): ReadonlyArray<VariantType> {
  const { type } = json
  if (type === undefined) return ["any", "null"]
  const names: ReadonlyArray<unknown> = Array.isArray(type) ? type : [type]
  const known = TYPES.filter((one) => names.includes(one))
  if (known.length < names.length) place.refuse(`JSON has no type ${JSON.stringify(type)}`)
  return known
}

/** What a schema says itself, apart from the schemas that it refers to or combines. */
function ownNode(json: JsonRecord, scope: Scope, place: Place): Node {
  const checks = {
    ...scalarChecks(json, place),
    ...listChecks(json, scope, place),
    ...objectChecks(json, scope, place),
  }
  if (json["items"] === false) {
    const most = Math.min(arrayAt(json, "prefixItems").length, checks.bounds?.maxItems ?? Infinity)
    checks.bounds = { ...checks.bounds, maxItems: most }
  }
  const description = [
    stringAt(json, "description"),
    json["deprecated"] === true ? "Deprecated." : undefined,
  ].filter(Boolean)
  return {
    variants: typesOf(json, place).map((type) => variantOf(type, type === "null" ? {} : checks)),
    default: json["default"],
    extensions: extensionsOf(json, place),
    notes: {
      title: stringAt(json, "title"),
      description: description.join(" ") || undefined,
      example: json["example"] ?? arrayAt(json, "examples")[0],
    },
  }
}

function parse(json: unknown, scope: Scope, place: Place): Node {
  if (json === false) return nodeOf()
  if (!isRecord(json)) return ANYTHING
  const refusal = stringAt(json, REFUSED)
  if (refusal) {
    place.refuse(refusal)
    return ANYTHING
  }
  refuseKeywords(json, place)
  const below = (keyword: string): ReadonlyArray<Node> =>
    arrayAt(json, keyword).map((one) => parse(one, scope, place))
  const reference = stringAt(json, "$ref")
  const parts = [
    reference !== undefined && follow(reference, scope, place),
    ...below("allOf"),
    Array.isArray(json["anyOf"]) && unite(below("anyOf"), place),
    Array.isArray(json["oneOf"]) && uniteExclusively(below("oneOf"), place),
    Array.isArray(json["enum"]) && listedValues(json["enum"], place),
    json["const"] !== undefined && listedValues([json["const"]], place),
    json[INT_OR_STRING] === true &&
      nodeOf(variantOf("integer"), variantOf("string"), variantOf("null")),
  ].filter((part) => part !== false)
  const node = parts.reduce((all, one) => intersect(all, one, place), ownNode(json, scope, place))
  return json["not"] === undefined
    ? node
    : subtract(node, parse(json["not"], scope, place).variants)
}

export const parseDocument = (source: Source, place: Place): Node =>
  parse(source.document, { ...source, open: ["#"] }, place)
