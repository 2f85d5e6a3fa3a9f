import protobuf from "protobufjs/light.js"
import { toBase64 } from "#core"
import { own, text, type Tree } from "../../server/tree.ts"
import { descriptorsJson } from "./descriptors.generated.ts"
import { type Descriptors, type FieldDescriptor, JSON_FORMS } from "./Descriptors.ts"

const MAGIC = "k8s\0"
const { kinds, messages } = JSON.parse(descriptorsJson) as Descriptors

/** Messages by name, with the envelope that Kubernetes puts around each object. */
const FIELDS = new Map<string, ReadonlyArray<FieldDescriptor>>([
  ...Object.entries(messages),
  ...Object.entries(JSON_FORMS).map(([name, { fields }]) => [name, fields] as const),
  [
    "Envelope",
    [
      [1, "typeMeta", "TypeMeta"],
      [2, "object", "bytes"],
    ],
  ],
  [
    "TypeMeta",
    [
      [1, "apiVersion", "string"],
      [2, "kind", "string"],
    ],
  ],
])

// protobufjs treats dots and some field names specially, so it gets plain substitutes for all
// names.
const messageName = (type: string): string => type.replace(/\W/g, "_")
const fieldName = (id: number): string => `field${id}`

function fieldOf([id, , type]: FieldDescriptor): protobuf.IField | protobuf.IMapField {
  if (type.startsWith("[]")) return { id, type: messageName(type.slice(2)), rule: "repeated" }
  if (type.startsWith("{}")) return { id, type: messageName(type.slice(2)), keyType: "string" }
  return { id, type: messageName(type) }
}

const root = protobuf.Root.fromJSON({
  nested: Object.fromEntries(
    Array.from(FIELDS, ([type, fields]) => [
      messageName(type),
      {
        // Unlike proto3, proto2 distinguishes a zero from an absent value, as in `replicas: 0`.
        edition: "proto2",
        fields: Object.fromEntries(fields.map((field) => [fieldName(field[0]), fieldOf(field)])),
      },
    ]),
  ),
})

const read = (type: string, bytes: Uint8Array): Tree =>
  root.lookupType(messageName(type)).decode(bytes) as unknown as Tree

function toJson(type: string, value: unknown): unknown {
  if (type.startsWith("[]")) {
    return (value as ReadonlyArray<unknown>).map((item) => toJson(type.slice(2), item) ?? null)
  }
  if (type.startsWith("{}")) {
    return Object.fromEntries(
      Object.entries(value as Tree).map(([key, item]) => [key, toJson(type.slice(2), item)]),
    )
  }
  if (type === "bytes") return toBase64(Uint8Array.from(value as Uint8Array))
  if (type === "int64") return Number(value)
  const fields = FIELDS.get(type)
  if (!fields) return value
  const object = objectOf(fields, value as Tree)
  const form = JSON_FORMS[type]
  return form ? form.toJson(object) : object
}

/** The library makes up an empty list or map for one that was not sent. */
const wasSent = (type: string, value: unknown): boolean =>
  value !== undefined && !(/^(\[\]|\{\})/.test(type) && Object.keys(value as Tree).length === 0)

function objectOf(fields: ReadonlyArray<FieldDescriptor>, message: Tree): Tree {
  const object: Tree = {}
  for (const [id, name, type, omitEmpty] of fields) {
    const sent = own(message, fieldName(id))
    const value = wasSent(type, sent) ? toJson(type, sent) : undefined
    if (name === "") Object.assign(object, value)
    else if (omitEmpty ? value : value !== undefined) object[name] = value
  }
  return object
}

/**
 * Returns the object as JSON, or `undefined` for a kind that has no protobuf form, such as a custom
 * one. It throws on malformed bytes. Like a real server, it skips the fields of later releases.
 */
export function decodeProtobuf(bytes: Buffer): Tree | undefined {
  if (bytes.toString("latin1", 0, MAGIC.length) !== MAGIC) throw new SyntaxError("No prefix")
  const envelope = read("Envelope", bytes.subarray(MAGIC.length))
  const typeMeta = toJson("TypeMeta", envelope[fieldName(1)] ?? {}) as Tree
  const kind = text(typeMeta, "kind")
  // DeleteOptions are the same under every group and version.
  const type = text(
    kinds,
    kind === "DeleteOptions" ? kind : `${text(typeMeta, "apiVersion")}/${kind}`,
  )
  if (!type) return undefined
  const message = read(type, envelope[fieldName(2)] as Uint8Array)
  return { ...typeMeta, ...(toJson(type, message) as Tree) }
}
