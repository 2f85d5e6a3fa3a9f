// Effect's own JSON Schema describes its JSON codec and is loose on purpose: it omits defaults,
// extensions and many checks, halves a least length, and spells `undefined` as null. It has no hook
// to mend that, so the document is written here from the schema's public syntax tree.
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type * as AST from "effect/SchemaAST"
import { isRecord, type JsonRecord, jsonEquals, numberAt, stringAt } from "#core"
import { withFlags } from "../pattern.ts"
import { changesValue, CODE, isNotJson, REFUSED, UNSTABLE_DEFAULT } from "./marks.ts"

const NOTHING = { not: {} }

const KEYWORDS =
  /^(?:title|description|default|examples|format|m(?:in|ax)Properties|x-kubernetes-.*)$/

const keywordsOf = (annotations: object | undefined): JsonRecord =>
  Object.fromEntries(Object.entries(annotations ?? {}).filter(([key]) => KEYWORDS.test(key)))

/** The checks that Effect writes loosely for the sake of characters that take two code units. */
function exactCheck(representation: unknown): JsonRecord | undefined {
  const at = (key: string): number | undefined => numberAt(representation, "payload", key)
  const text = (key: string): string => stringAt(representation, "payload", key) ?? ""
  const between = (least: number | undefined, most: number | undefined): JsonRecord => ({
    minLength: least,
    minItems: least,
    maxLength: most,
    maxItems: most,
  })
  switch (stringAt(representation, "id")) {
    case "effect/schema/isMinLength":
    case "effect/schema/isMaxLength":
      return between(at("minLength"), at("maxLength"))
    case "effect/schema/isBetweenLength":
      return between(at("minimum"), at("maximum"))
    case "effect/schema/isPattern":
      return { pattern: withFlags(text("source"), text("flags")) }
    default:
      return undefined
  }
}

function ofCheck(check: AST.Check<unknown>, type: unknown, above: Ancestors): JsonRecord {
  const { annotations } = check
  const notes = keywordsOf(annotations)
  if (check._tag === "FilterGroup")
    return { ...notes, allOf: check.checks.map((one) => ofCheck(one, type, above)) }
  const write: unknown = annotations?.["toJsonSchema"]
  const schemas = (annotations?.representation?.schemas ?? []).map((one) => ofTree(one, above))
  const written: unknown =
    exactCheck(annotations?.representation) ??
    (typeof write === "function" ? write({ type, schemas }) : undefined)
  // Effect wraps an inexact translation in a list, and that counts as no translation.
  if (isRecord(written)) return { ...written, ...notes }
  return { ...notes, [CODE]: `the filter for ${stringAt(annotations, "expected") ?? "this value"}` }
}

type Ancestors = ReadonlyArray<AST.AST>

const isOptional = (tree: AST.AST): boolean =>
  (tree.encoding?.at(-1)?.to ?? tree).context?.isOptional === true

function ofObjects(tree: AST.Objects, above: Ancestors): JsonRecord {
  const { propertySignatures: fields, indexSignatures } = tree
  const [index, ...others] = indexSignatures
  if (others.length > 0 || fields.some(({ name }) => typeof name === "symbol"))
    return { [REFUSED]: isNotJson("an object with symbols or several kinds of key") }
  if (index && index.parameter._tag !== "String")
    return { [REFUSED]: "the keys of a map must be strings; use Schema.String with a pattern" }
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(({ name, type }) => [name, ofTree(type, above)])),
    required: fields.filter(({ type }) => !isOptional(type)).map(({ name }) => name),
    propertyNames: index && ofTree(index.parameter, above),
    additionalProperties: index && ofTree(index.type, above),
  }
}

function ofArrays({ elements, rest }: AST.Arrays, above: Ancestors): JsonRecord {
  const [repeated, ...last] = rest
  return {
    type: "array",
    // All must be alike in a CRD, so the place of those that follow the rest does not matter.
    prefixItems: [...elements, ...last].map((one) => ofTree(one, above)),
    items: repeated ? ofTree(repeated, above) : false,
    minItems: elements.filter((one) => !isOptional(one)).length + last.length || undefined,
  }
}

function ofType(tree: AST.AST, above: Ancestors): JsonRecord {
  switch (tree._tag) {
    case "Any":
    case "Unknown":
      return {}
    case "Never":
    case "Undefined":
      return NOTHING
    case "Null":
    case "String":
    case "Number":
    case "Boolean":
      return { type: tree._tag.toLowerCase() }
    case "Literal":
      return { const: tree.literal }
    case "Enum":
      return { enum: tree.enums.map(([, value]) => value) }
    case "Objects":
      return ofObjects(tree, above)
    case "Arrays":
      return ofArrays(tree, above)
    case "Union": {
      const keyword = tree.options?.mode === "oneOf" ? "oneOf" : "anyOf"
      return { [keyword]: tree.types.map((one) => ofTree(one, above)) }
    }
    case "Suspend":
      return ofTree(tree.thunk(), above)
    case "TemplateLiteral":
      return { type: "string", [CODE]: "a template literal (Schema.isPattern needs no code)" }
    default:
      if (stringAt(tree.annotations, "representation", "id") === "effect/schema/Json") return {}
      return { [REFUSED]: isNotJson(`this ${tree._tag}, such as a class or a Date,`) }
  }
}

/** A default is a decoding step that fills in a missing key and leaves any given value alone. */
function ofEncoding([link, ...others]: AST.Encoding): JsonRecord {
  const refused = { [REFUSED]: changesValue("a transformation") }
  const { transformation, to } = link
  if (others.length > 0 || transformation._tag !== "Transformation" || !isOptional(to))
    return refused
  const { decode } = transformation
  if (decode._tag !== "TransformOptionalEffect") return refused
  const decoded = (input: Option.Option<unknown>): unknown => {
    const exit = Effect.runSyncExit(
      decode.transform(input, {}) as Effect.Effect<Option.Option<unknown>, unknown>,
    )
    return Exit.isSuccess(exit) ? Option.getOrUndefined(exit.value) : undefined
  }
  const value = decoded(Option.none())
  const leavesAlone = [Symbol("given"), null].every((one) => decoded(Option.some(one)) === one)
  if (value === undefined || !leavesAlone) return refused
  return jsonEquals(value, decoded(Option.none()))
    ? { default: value }
    : { [REFUSED]: UNSTABLE_DEFAULT }
}

/**
 * A recursive schema that is built anew at each level never repeats a node, so depth is limited
 * too.
 */
const DEEPEST = 100

function ofTree(tree: AST.AST, above: Ancestors): JsonRecord {
  if (above.includes(tree) || above.length > DEEPEST) return { $ref: "#" }
  const below = [...above, tree]
  const type = ofType(tree, below)
  const own = [...(tree.encoding?.[0].to.checks ?? []), ...(tree.checks ?? [])]
  const checks = [...new Set(own)].map((check) => ofCheck(check, type["type"], below))
  return {
    ...keywordsOf(tree.context?.annotations),
    ...(tree.encoding && !type[REFUSED] && ofEncoding(tree.encoding)),
    ...("encodingChecks" in tree && tree.encodingChecks && { [CODE]: "a filter of the input" }),
    // The last annotation counts, and Effect puts it on the last check.
    allOf: [...checks.toReversed(), { ...type, ...keywordsOf(tree.annotations) }],
  }
}

export const effectDocument = (tree: AST.AST): JsonRecord => ofTree(tree, [])
