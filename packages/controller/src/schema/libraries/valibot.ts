import { arrayAt, type JsonRecord, jsonEquals, stringAt } from "#core"
import { withFlags } from "../pattern.ts"
import { changesValue, CODE, isNotJson, REFUSED, UNSTABLE_DEFAULT } from "./marks.ts"

type Json = Record<string, unknown>

interface Conversion {
  readonly jsonSchema: Json
  readonly errors?: ReadonlyArray<string> | undefined
}

/** Valibot writes a whole pipe into one object. This key marks that it already holds a schema. */
const HAS_SCHEMA = "~hasSchema"

const ONLY_FOR_THE_COMPILER = ["brand", "flavor", "readonly"]
const WRAPPERS = ["optional", "exact_optional", "undefinedable"]

function markAction(conversion: Conversion & { readonly valibotAction: JsonRecord }): Json {
  const { valibotAction: action, errors } = conversion
  const json = { ...conversion.jsonSchema }
  const { requirement, kind } = action
  const name = stringAt(action, "type") ?? ""
  if (requirement instanceof RegExp) {
    // The expression is the whole check. The server's formats for dates and times mean other things.
    const pattern = withFlags(requirement.source, requirement.flags)
    if (json["pattern"] === requirement.source) delete json["pattern"]
    if (name.startsWith("iso_")) delete json["format"]
    json["allOf"] = [...arrayAt(json, "allOf"), { pattern }]
  } else if (kind === "transformation") {
    if (!ONLY_FOR_THE_COMPILER.includes(name)) json[REFUSED] = changesValue(`the action ${name}`)
  } else if (errors) json[CODE] = `the action ${name}`
  else if (name === "multiple_of")
    json["allOf"] = [...arrayAt(json, "allOf"), { multipleOf: requirement }]
  return json
}

function markSchema(conversion: Conversion & { readonly valibotSchema: JsonRecord }): Json {
  const { valibotSchema: schema, errors = [] } = conversion
  const json = { ...conversion.jsonSchema }
  const type = stringAt(schema, "type") ?? ""
  const makeDefault = schema["default"]
  // The converter complains of a list of keys, but writes it correctly.
  const listsKeys = type === "record" && ["picklist", "enum"].includes(keyTypeOf(schema))
  if (errors.length > 0 && !listsKeys) json[REFUSED] = isNotJson(`this ${type} schema`)
  else if ("fallback" in schema) json[REFUSED] = changesValue("a fallback")
  else if (json[HAS_SCHEMA] && !WRAPPERS.includes(type))
    json[REFUSED] ??= "a pipe has a second schema; keep one, or use an intersection"
  else if (typeof makeDefault === "function" && !jsonEquals(makeDefault(), makeDefault()))
    json[REFUSED] = UNSTABLE_DEFAULT
  // Valibot replaces null with the default. The server does that only where null is not allowed.
  if (["nullable", "nullish"].includes(type) && (json["default"] ?? null) !== null)
    json["not"] = { type: "null" }
  if (type === "loose_object") json["additionalProperties"] = true
  // Valibot cuts off further items, and the server would keep them.
  if (type === "tuple") json["items"] = false
  return { ...json, [HAS_SCHEMA]: true }
}

const keyTypeOf = (schema: JsonRecord): string => stringAt(schema, "key", "type") ?? ""

export const valibotOptions: Json = {
  // Otherwise a pipe is read only up to its first transformation.
  typeMode: "ignore",
  errorMode: "ignore",
  overrideAction: markAction,
  overrideSchema: markSchema,
}
