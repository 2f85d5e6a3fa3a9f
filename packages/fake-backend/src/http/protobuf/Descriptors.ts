import { fromBase64, utf8Text } from "#core"
import { int, text, type Tree } from "../../server/tree.ts"
import { formatTime } from "../../time/duration.ts"

/**
 * The name is the one in JSON, and is empty for a message whose fields JSON has inline. The type is
 * a protobuf scalar, the name of a message, `[]T` for a list or `{}T` for a map. Go also sends the
 * zero value of an `omitempty` field, which stands for no value.
 */
export type FieldDescriptor = readonly [id: number, name: string, type: string, flag?: "omitempty"]

export interface Descriptors {
  /** The message of each `apiVersion/Kind`, and that of `DeleteOptions`. */
  readonly kinds: Readonly<Record<string, string>>
  readonly messages: Readonly<Record<string, ReadonlyArray<FieldDescriptor>>>
}

interface JsonForm {
  readonly fields: ReadonlyArray<FieldDescriptor>
  readonly toJson: (message: Tree) => unknown
}

const SCHEMA = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps"

const timestamp = (format: (time: string, nanos: number) => string): JsonForm => ({
  fields: [
    [1, "seconds", "int64"],
    [2, "nanos", "int32"],
  ],
  toJson: (time) =>
    time["seconds"] === undefined
      ? undefined
      : format(formatTime(int(time, "seconds") * 1000), int(time, "nanos")),
})

const embeddedJson: JsonForm = {
  fields: [[1, "raw", "bytes"]],
  toJson(message) {
    const bytes = fromBase64(text(message, "raw"))
    return bytes?.length ? JSON.parse(utf8Text(bytes)) : undefined
  },
}

/** The messages that JSON does not write as an object with their fields. */
export const JSON_FORMS: Readonly<Record<string, JsonForm>> = {
  Time: timestamp((time) => time),
  MicroTime: timestamp((time, nanos) =>
    time.replace("Z", `.${String(Math.floor(nanos / 1000)).padStart(6, "0")}Z`),
  ),
  Quantity: { fields: [[1, "text", "string"]], toJson: (quantity) => quantity["text"] ?? "0" },
  IntOrString: {
    fields: [
      [1, "isText", "int64"],
      [2, "number", "int32"],
      [3, "text", "string"],
    ],
    toJson: (value) => (value["isText"] ? text(value, "text") : int(value, "number")),
  },
  ExtraValue: { fields: [[1, "items", "[]string"]], toJson: ({ items }) => items ?? [] },
  RawExtension: embeddedJson,
  FieldsV1: embeddedJson,
  JSON: embeddedJson,
  JSONSchemaPropsOrArray: {
    fields: [
      [1, "schema", SCHEMA],
      [2, "schemas", `[]${SCHEMA}`],
    ],
    toJson: ({ schema, schemas }) => schemas ?? schema,
  },
  JSONSchemaPropsOrBool: {
    fields: [
      [1, "allows", "bool"],
      [2, "schema", SCHEMA],
    ],
    toJson: ({ schema, allows }) => schema ?? allows ?? false,
  },
  JSONSchemaPropsOrStringArray: {
    fields: [
      [1, "schema", SCHEMA],
      [2, "names", "[]string"],
    ],
    toJson: ({ schema, names }) => names ?? schema,
  },
}
