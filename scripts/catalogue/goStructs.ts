import { readFileSync } from "node:fs"

/** A field of a Go struct, with what its tags tell `encoding/json` and protobuf. */
export interface GoField {
  /** The name in JSON. It is empty for a struct whose fields are written inline. */
  readonly name: string
  readonly kind: "struct" | "nullable" | "scalar"
  /** As Go writes it, without pointers. A struct goes by its OpenAPI name. */
  readonly type: string
  readonly omitEmpty: boolean
  readonly omitZero: boolean
  readonly protobufNumber: number | undefined
}

export type GoStructs = ReadonlyMap<string, ReadonlyArray<GoField>>

interface Section {
  readonly address: number
  readonly offset: number
  readonly size: number
}

// Offsets and kinds of Go's internal/abi package, on 64-bit targets.
const TYPE = { flags: 20, kind: 23, name: 40, fields: 56, fieldCount: 64, packagePath: 80 }
const ELEMENT = 48
const MAP_VALUE = 56
const FIELD_SIZE = 24
const [INTERFACE, MAP, POINTER, SLICE, STRUCT] = [20, 21, 22, 23, 25]
const NULLABLE = new Set([INTERFACE, MAP, POINTER, SLICE])
const SCALARS: Readonly<Record<number, string>> = {
  1: "bool",
  5: "int32",
  6: "int64",
  8: "byte",
  14: "float64",
  24: "string",
}
const NAMED = 0b101
const NONE: Section = { address: 0, offset: 0, size: 0 }

/**
 * The structs of the Kubernetes API packages, by OpenAPI name, from the reflection data in a Linux
 * build of kube-apiserver. OpenAPI does not say which zero values the server drops; these tags do.
 */
export function readGoStructs(executable: string): GoStructs {
  const file = readFileSync(executable)
  const { address, offset, size } =
    section(file, ".data.rel.ro") ?? section(file, ".rodata") ?? NONE
  const data = file.subarray(offset, offset + size)
  const pointer = (at: number): number => Number(data.readBigUInt64LE(at)) - address
  const kindAt = (type: number): number => (data[type + TYPE.kind] ?? 0) & 31

  function textAt(start: number): { text: string; end: number } {
    let length = 0
    let at = start
    for (let shift = 0; shift < 21; shift += 7) {
      const byte = data[at++] ?? 0
      length |= (byte & 127) << shift
      if (byte < 128) break
    }
    return { text: data.toString("latin1", at, at + Math.min(length, 999)), end: at + length }
  }

  /** `undefined` for a struct from outside Kubernetes. */
  function structName(type: number): string | undefined {
    if (((data[type + TYPE.flags] ?? 0) & NAMED) !== NAMED) return undefined
    const path = textAt(data.readUInt32LE(type + TYPE.packagePath) + 1).text
    if (!/^k8s\.io\/[\w./-]+$/.test(path)) return undefined
    const name = /^\*?\w+\.(\w+)$/.exec(textAt(data.readUInt32LE(type + TYPE.name) + 1).text)?.[1]
    return name && `io.k8s.${path.slice(7).replaceAll("/", ".")}.${name}`
  }

  function typeName(type: number): string {
    const kind = kindAt(type)
    if (kind === POINTER) return typeName(pointer(type + ELEMENT))
    if (kind === SLICE) return `[]${typeName(pointer(type + ELEMENT))}`
    if (kind === MAP) return `map[string]${typeName(pointer(type + MAP_VALUE))}`
    return (kind === STRUCT ? structName(type) : SCALARS[kind]) ?? "unknown"
  }

  function fieldsOf(type: number): Array<GoField> {
    const count = data.readUInt32LE(type + TYPE.fieldCount)
    return Array.from({ length: count }, (_, index): Array<GoField> => {
      const field = pointer(type + TYPE.fields) + index * FIELD_SIZE
      const [label, fieldType] = [pointer(field), pointer(field + 8)]
      const tag = (data[label] ?? 0) & 2 ? textAt(textAt(label + 1).end).text : ""
      const [name, ...options] = /json:"([^"]*)"/.exec(tag)?.[1]?.split(",") ?? []
      const kind = kindAt(fieldType)
      if (name === undefined) return []
      if (name === "" && kind !== STRUCT) return []
      const number = /protobuf:"\w+,(\d+)/.exec(tag)?.[1]
      return [
        {
          name,
          kind: kind === STRUCT ? "struct" : NULLABLE.has(kind) ? "nullable" : "scalar",
          type: typeName(fieldType),
          protobufNumber: number === undefined ? undefined : Number(number),
          omitEmpty: options.includes("omitempty"),
          omitZero: options.includes("omitzero"),
        },
      ]
    }).flat()
  }

  const structs = new Map<string, ReadonlyArray<GoField>>()
  for (let type = 0; type + 96 < size; type += 8) {
    const name = kindAt(type) === STRUCT ? structName(type) : undefined
    if (name && /\.v\d\w*\.\w+$/.test(name)) structs.set(name, fieldsOf(type))
  }
  if (!structs.has("io.k8s.api.core.v1.Pod")) {
    throw new Error(`${executable} has no Go reflection data where this script expects it`)
  }
  return structs
}

/** The fields of a struct as JSON has them, with those of inline structs in their place. */
export function jsonFields(structs: GoStructs, type: string): ReadonlyArray<GoField> {
  const fields = structs.get(type)
  if (!fields) throw new Error(`No Go struct was found for ${type}`)
  return fields.flatMap((field) => (field.name ? field : jsonFields(structs, field.type)))
}

function section(elf: Buffer, wanted: string): Section | undefined {
  const word = (at: number): number => Number(elf.readBigUInt64LE(at))
  const header = (index: number): number => word(40) + index * elf.readUInt16LE(58)
  const names = word(header(elf.readUInt16LE(62)) + 24)
  for (let index = 0; index < elf.readUInt16LE(60); index++) {
    const at = header(index)
    const name = names + elf.readUInt32LE(at)
    if (elf.toString("latin1", name, name + wanted.length + 1) === `${wanted}\0`) {
      return { address: word(at + 16), offset: word(at + 24), size: word(at + 32) }
    }
  }
  return undefined
}
