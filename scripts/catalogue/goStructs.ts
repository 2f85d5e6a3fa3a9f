import { readFileSync } from "node:fs"

/** A field of a Go struct, as `encoding/json` sees it. */
export interface GoField {
  readonly name: string
  readonly kind: "struct" | "nullable" | "scalar"
  readonly omitEmpty: boolean
  readonly omitZero: boolean
}

interface Section {
  readonly address: number
  readonly offset: number
  readonly size: number
}

// Offsets and kinds of Go's internal/abi package, on 64-bit targets.
const TYPE = { flags: 20, kind: 23, name: 40, fields: 56, fieldCount: 64, packagePath: 80 }
const FIELD_SIZE = 24
const STRUCT = 25
const NULLABLE = new Set([20, 21, 22, 23])
const NAMED = 0b101
const NONE: Section = { address: 0, offset: 0, size: 0 }

/**
 * The structs of the Kubernetes API packages, by OpenAPI name, from the reflection data in a Linux
 * build of kube-apiserver. OpenAPI does not say which zero values the server drops; these tags do.
 */
export function readGoStructs(executable: string): Map<string, ReadonlyArray<GoField>> {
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

  function fieldsOf(type: number): Array<GoField> {
    const count = data.readUInt32LE(type + TYPE.fieldCount)
    return Array.from({ length: count }, (_, index): Array<GoField> => {
      const field = pointer(type + TYPE.fields) + index * FIELD_SIZE
      const [label, fieldType] = [pointer(field), pointer(field + 8)]
      const tag = (data[label] ?? 0) & 2 ? textAt(textAt(label + 1).end).text : ""
      const [name, ...options] = /json:"([^"]*)"/.exec(tag)?.[1]?.split(",") ?? []
      const kind = kindAt(fieldType)
      if (name === undefined) return []
      if (name === "") return kind === STRUCT ? fieldsOf(fieldType) : []
      return [
        {
          name,
          kind: kind === STRUCT ? "struct" : NULLABLE.has(kind) ? "nullable" : "scalar",
          omitEmpty: options.includes("omitempty"),
          omitZero: options.includes("omitzero"),
        },
      ]
    }).flat()
  }

  const structs = new Map<string, ReadonlyArray<GoField>>()
  for (let type = 0; type + 96 < size; type += 8) {
    if (kindAt(type) !== STRUCT || ((data[type + TYPE.flags] ?? 0) & NAMED) !== NAMED) continue
    const path = textAt(data.readUInt32LE(type + TYPE.packagePath) + 1).text
    if (!/^k8s\.io\/[\w./-]+\/v\d\w*$/.test(path)) continue
    const name = /^\*?\w+\.(\w+)$/.exec(textAt(data.readUInt32LE(type + TYPE.name) + 1).text)?.[1]
    if (name) structs.set(`io.k8s.${path.slice(7).replaceAll("/", ".")}.${name}`, fieldsOf(type))
  }
  if (!structs.has("io.k8s.api.core.v1.Pod")) {
    throw new Error(`${executable} has no Go reflection data where this script expects it`)
  }
  return structs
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
