import { cloneJson, setOwn, toBase64, utf8Text } from "#core"

/** By field number: the JSON name, and how to read the value. */
type Message = Readonly<
  Record<number, readonly [string, Message | "text" | "flag" | "textMap" | "byteMap"]>
>

const MAGIC = "k8s\0"

const METADATA: Message = {
  1: ["name", "text"],
  2: ["generateName", "text"],
  3: ["namespace", "text"],
  11: ["labels", "textMap"],
  12: ["annotations", "textMap"],
}
const OBJECT: Message = { 1: ["metadata", METADATA] }
const texts = (...names: ReadonlyArray<string>): Message =>
  Object.fromEntries(names.map((name, index) => [index + 1, [name, "text"]]))

/** The kinds that `kubectl create` and `kubectl auth` most often send. */
const KINDS: Readonly<Record<string, Message>> = {
  Namespace: OBJECT,
  ServiceAccount: OBJECT,
  ConfigMap: {
    ...OBJECT,
    2: ["data", "textMap"],
    3: ["binaryData", "byteMap"],
    4: ["immutable", "flag"],
  },
  Secret: {
    ...OBJECT,
    2: ["data", "byteMap"],
    3: ["type", "text"],
    4: ["stringData", "textMap"],
    5: ["immutable", "flag"],
  },
  SelfSubjectReview: OBJECT,
  SelfSubjectAccessReview: {
    ...OBJECT,
    2: [
      "spec",
      {
        1: [
          "resourceAttributes",
          texts("namespace", "verb", "group", "version", "resource", "subresource", "name"),
        ],
        2: ["nonResourceAttributes", texts("path", "verb")],
      },
    ],
  },
}

export const PROTOBUF_KINDS = Object.keys(KINDS)

class NotModelled extends Error {}

function* fieldsOf(bytes: Uint8Array): Generator<readonly [number, Uint8Array | number]> {
  let offset = 0
  function varint(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = bytes[offset++]
      if (byte === undefined) throw new NotModelled()
      value += (byte & 127) * scale
      if (byte < 128) return value
    }
  }
  while (offset < bytes.length) {
    const tag = varint()
    const value = varint()
    if (tag % 8 === 0) yield [tag >> 3, value]
    else if (tag % 8 === 2 && offset + value <= bytes.length)
      yield [tag >> 3, bytes.subarray(offset, (offset += value))]
    else throw new NotModelled()
  }
}

function bytesAt(bytes: Uint8Array, number: number): Uint8Array {
  const value = new Map(fieldsOf(bytes)).get(number)
  return typeof value === "object" ? value : new Uint8Array()
}

/** Go also sends the fields that are not set. */
const isZero = (value: Uint8Array | number, depth = 0): boolean =>
  typeof value === "number"
    ? value === 0
    : depth < 8 && [...fieldsOf(value)].every(([, inner]) => isZero(inner, depth + 1))

function decode(bytes: Uint8Array, message: Message): Record<string, unknown> {
  const object: Record<string, unknown> = {}
  for (const [number, value] of fieldsOf(bytes)) {
    const [name, type] = message[number] ?? []
    if (name === undefined || type === undefined) {
      if (!isZero(value)) throw new NotModelled()
    } else if (typeof value === "number") object[name] = value !== 0
    else if (typeof type === "object") object[name] = decode(value, type)
    else if (type === "text") object[name] = utf8Text(value) || undefined
    else {
      const entry = (type === "byteMap" ? toBase64 : utf8Text)(bytesAt(value, 2))
      setOwn((object[name] ??= {}) as Record<string, unknown>, utf8Text(bytesAt(value, 1)), entry)
    }
  }
  return object
}

/** `undefined` for any other kind or field: nothing that was sent is dropped. */
export function decodeProtobuf(bytes: Uint8Array): object | undefined {
  if (utf8Text(bytes.subarray(0, MAGIC.length)) !== MAGIC) return undefined
  try {
    const envelope = bytes.subarray(MAGIC.length)
    const type = decode(bytesAt(envelope, 1), texts("apiVersion", "kind"))
    const kind = String(type["kind"])
    const message = Object.hasOwn(KINDS, kind) ? KINDS[kind] : undefined
    return message && cloneJson({ ...type, ...decode(bytesAt(envelope, 2), message) })
  } catch (error) {
    if (error instanceof NotModelled) return undefined
    throw error
  }
}
