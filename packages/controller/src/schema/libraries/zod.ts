import { arrayAt, type JsonRecord, jsonEquals, stringAt, valueAt } from "#core"
import { distinct, RULES } from "../Node.ts"
import { withFlags } from "../pattern.ts"
import { changesValue, CODE, isNotJson, REFUSED, UNSTABLE_DEFAULT } from "./marks.ts"

type Json = Record<string, unknown>

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "))

const JSON_TYPES = words(
  "string number boolean null never any unknown enum literal template_literal array object union intersection tuple record nullable nonoptional default prefault readonly optional lazy",
)
const CHANGING_TYPES = words("pipe transform catch success")
/** zod writes the checks of these types only. */
const CHECKED_TYPES = words("string number array tuple")
const WRITTEN_CHECKS = words(
  "greater_than less_than multiple_of number_format min_length max_length length_equals string_format",
)
const WITH_CHECKSUM = words("credit_card iban")
const INNER_RULES = "~innerRules"
const NOTES = words("describe meta")

// zod keeps its internals on prototypes and behind getters, where `valueAt` does not look.
const definitionOf = (part: unknown): JsonRecord =>
  (part as { readonly _zod?: { readonly def?: JsonRecord } })._zod?.def ?? {}

function restoreFlags(json: Json, { source, flags }: RegExp): void {
  const restore = (part: unknown): unknown =>
    stringAt(part, "pattern") === source ? { pattern: withFlags(source, flags) } : part
  if (json["pattern"] === source) json["pattern"] = withFlags(source, flags)
  if (json["allOf"]) json["allOf"] = arrayAt(json, "allOf").map(restore)
}

function markFormat(json: Json, check: JsonRecord): void {
  const { pattern } = check
  const format = stringAt(check, "format") ?? ""
  if (format === "url") {
    // A later check, such as `startsWith`, takes the place of the format.
    if (json["format"] !== "uri") json["allOf"] = [...arrayAt(json, "allOf"), { format: "uri" }]
    if (check["protocol"] || check["hostname"]) json[CODE] = "the check of a URL's protocol or host"
  } else if (pattern instanceof RegExp && !WITH_CHECKSUM.has(format)) restoreFlags(json, pattern)
  else json[CODE] = `the format ${format}`
}

function markCheck(json: Json, type: string, check: JsonRecord): void {
  const name = stringAt(check, "check") ?? "custom"
  if (NOTES.has(name)) return
  if (name === "overwrite" || check["normalize"])
    json[REFUSED] = changesValue("trim, toLowerCase, normalize or overwrite")
  else if (!WRITTEN_CHECKS.has(name) || !CHECKED_TYPES.has(type))
    json[CODE] = name === "custom" ? "a refinement" : `the check ${name}`
  else if (name === "string_format") markFormat(json, check)
}

function mark({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: Json }): void {
  const definition = definitionOf(zodSchema)
  const type = stringAt(definition, "type") ?? ""
  const checks = arrayAt(definition, "checks").map(definitionOf)
  for (const check of definition["check"] ? [definition, ...checks] : checks) {
    markCheck(jsonSchema, type, check)
  }
  // The metadata of a wrapper such as `optional` would replace the rules of what it wraps.
  const rules = distinct([...arrayAt(jsonSchema, INNER_RULES), ...arrayAt(jsonSchema, RULES)])
  if (Array.isArray(jsonSchema[RULES])) jsonSchema[RULES] = jsonSchema[INNER_RULES] = rules
  // zod means ISO 8601, which its pattern says, and the server would expect Go's "1h30m".
  if (definition["format"] === "duration") delete jsonSchema["format"]
  if (definition["coerce"]) jsonSchema[REFUSED] = changesValue("coerce")
  else if (CHANGING_TYPES.has(type)) jsonSchema[REFUSED] = changesValue(`a ${type}`)
  else if (!JSON_TYPES.has(type)) jsonSchema[REFUSED] = isNotJson(`the type ${type}`)
  // `defaultValue` is a getter, which calls a default function again on each read.
  else if (!jsonEquals(valueAt(definition, "defaultValue"), valueAt(definition, "defaultValue")))
    jsonSchema[REFUSED] = UNSTABLE_DEFAULT
}

export const zodOptions: Json = {
  unrepresentable: (problem: unknown) => ({
    [REFUSED]: `${stringAt(problem, "message")}; use a value that JSON has`,
  }),
  override: mark,
}
