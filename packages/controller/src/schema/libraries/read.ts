import type * as AST from "effect/SchemaAST"
import { isRecord, type JsonRecord, jsonEquals, messageOf, recordAt } from "#core"
import type { StandardJsonSchema } from "../model.ts"
import { ANYTHING, type Node } from "../Node.ts"
import { parseDocument } from "../parse.ts"
import type { Place } from "../Place.ts"
import { arktypeOptions, refuseMorphs } from "./arktype.ts"
import { effectDocument } from "./effect.ts"
import { changesValue } from "./marks.ts"
import { valibotOptions } from "./valibot.ts"
import { zodOptions } from "./zod.ts"

const target = "draft-2020-12"

const LIBRARY_OPTIONS = new Map([
  ["zod", zodOptions],
  ["valibot", valibotOptions],
  ["arktype", arktypeOptions],
])

/** With no knowledge of a library, a transformation shows only as another type in its output. */
function refuseOtherOutput(input: unknown, output: unknown, place: Place): void {
  if (!isRecord(input) || !isRecord(output)) return
  if (!jsonEquals(input["type"], output["type"]))
    return place.refuse(changesValue("a transformation"))
  for (const [name, field] of Object.entries(recordAt(input, "properties"))) {
    refuseOtherOutput(field, recordAt(output, "properties")[name], place.field(name))
  }
  for (const key of ["items", "additionalProperties"]) {
    refuseOtherOutput(input[key], output[key], place.each())
  }
}

function documentOf(schema: StandardJsonSchema, place: Place): JsonRecord {
  const { vendor, jsonSchema } = schema["~standard"]
  if (vendor === "effect" && "ast" in schema) return effectDocument(schema.ast as AST.AST)
  if (vendor === "arktype" && "json" in schema) refuseMorphs(schema.json, place)
  const libraryOptions = LIBRARY_OPTIONS.get(vendor)
  const document = jsonSchema.input({ target, libraryOptions })
  if (!libraryOptions) refuseOtherOutput(document, jsonSchema.output({ target }), place)
  return document
}

const isStandard = (schema: unknown): schema is StandardJsonSchema =>
  typeof (schema as Partial<StandardJsonSchema> | undefined)?.["~standard"]?.jsonSchema?.input ===
  "function"

/** What a library's schema accepts. Whatever the library's JSON Schema would omit is refused. */
export function readSchema(schema: unknown, place: Place): Node {
  if (!isStandard(schema)) {
    place.refuse(
      "this is not a Standard JSON Schema; pass a zod or ArkType schema as it is, a Valibot one through toStandardJsonSchema, and an Effect one through Schema.toStandardJSONSchemaV1",
    )
    return ANYTHING
  }
  const { vendor } = schema["~standard"]
  let document: JsonRecord
  try {
    document = documentOf(schema, place)
  } catch (error) {
    place.refuse(`${vendor} gives no JSON Schema for it: ${messageOf(error)}`)
    return ANYTHING
  }
  // ArkType writes its type `object` as an object with no fields.
  return parseDocument({ document, keepsEmptyObjects: vendor === "arktype" }, place)
}
