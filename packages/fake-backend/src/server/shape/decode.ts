import { base64 } from "@scure/base"
import { cloneJson, isRecord, setOwn, toBase64 } from "#core"
import { formatTime } from "../../time/duration.ts"
import { isEmpty, type Tree } from "../tree.ts"
import { noteEmpty } from "./empties.ts"
import { canonicalQuantity } from "./quantity.ts"
import type { MapShape, Scalar, Shape } from "./Shape.ts"

/** A value that does not fit its Go type. The message never holds the value. */
export class DecodeError extends Error {}

const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/
const CANONICAL_TIME = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3])(:[0-5]\d){2}Z$/
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.(\d+))?(?:Z|[+-]\d\d:\d\d)$/

/**
 * A copy of the value as it is after a trip through its Go type: zero values dropped or filled in,
 * quantities and times in canonical form. The paths of dropped unknown fields go to `unknown`.
 */
export function decode(shape: Shape, value: unknown, unknown?: Array<string>): unknown {
  const path: Array<string | number> = []

  function where(): string {
    const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
    return steps.join("").slice(1)
  }

  function mismatch(found: unknown, wanted: string): never {
    const type = Array.isArray(found) ? "array" : typeof found
    throw new DecodeError(`cannot unmarshal ${type} into field ${where()} of type ${wanted}`)
  }

  function at(step: string | number, shape: Shape, value: unknown): unknown {
    path.push(step)
    const decoded = visit(shape, value)
    path.pop()
    return decoded
  }

  function visit(shape: Shape, value: unknown): unknown {
    if (value === null || value === undefined) return zeroOf(shape)
    switch (shape.kind) {
      case "free":
        return shape.whenObject && isRecord(value)
          ? visit(shape.whenObject, value)
          : cloneJson(value)
      case "scalar":
        return decodeScalar(shape.scalar, value) ?? mismatch(value, shape.scalar)
      case "list":
        if (!Array.isArray(value)) return mismatch(value, "array")
        return value.map((item, index) => at(index, shape.item, item))
      case "map":
        if (!isRecord(value)) return mismatch(value, "object")
        return shape.rest ? visitMap(shape.rest, value) : visitStruct(shape, value)
    }
  }

  function visitMap(shape: Shape, value: Tree): Tree {
    const result: Tree = {}
    for (const key in value) {
      if (value[key] !== undefined) setOwn(result, key, at(key, shape, value[key]))
    }
    return result
  }

  function visitStruct(shape: MapShape, value: Tree): Tree {
    const result: Tree = {}
    for (const key in value) {
      const given = value[key]
      const field = shape.fields.get(key)
      if (!field && given !== undefined) unknown?.push(path.length ? `${where()}.${key}` : key)
      if (!field || given === null || given === undefined) continue
      const decoded = at(key, field.shape, given)
      if (isEmptyCollection(field.shape, decoded)) noteEmpty(result, key)
      else if (decoded || field.written !== "nonZero") result[key] = decoded
    }
    return fillIn(shape, result)
  }

  return visit(shape, value)
}

function isEmptyCollection(shape: Shape, value: unknown): boolean {
  if (shape.kind === "scalar") return shape.scalar === "bytes" && value === ""
  if (shape.kind === "list") return (value as Array<unknown>).length === 0
  return shape.kind === "map" && shape.rest !== undefined && isEmpty(value as Tree)
}

const fillers = new WeakMap<MapShape, ReadonlyArray<readonly [string, Shape | undefined]>>()

function fillIn(shape: MapShape, struct: Tree): Tree {
  let fields = fillers.get(shape)
  if (!fields) {
    fields = [...shape.fields]
      .filter(([, { written }]) => written === "always" || written === "orNull")
      .map(([name, field]) => [name, field.written === "always" ? field.shape : undefined])
    fillers.set(shape, fields)
  }
  for (const [name, zero] of fields) struct[name] ??= zero ? zeroOf(zero) : null
  return struct
}

const ZERO: Readonly<Record<Scalar, unknown>> = {
  string: "",
  bytes: "",
  time: null,
  microTime: null,
  quantity: "0",
  intOrString: 0,
  formatted: "",
  int32: 0,
  int64: 0,
  number: 0,
  boolean: false,
}

function zeroOf(shape: Shape): unknown {
  if (shape.kind === "scalar") return ZERO[shape.scalar]
  return shape.kind === "map" && !shape.rest ? fillIn(shape, {}) : null
}

const isInt32 = (value: unknown): boolean => typeof value === "number" && (value | 0) === value

function decodeScalar(scalar: Scalar, value: unknown): unknown {
  switch (scalar) {
    case "string":
    case "number":
    case "boolean":
      return typeof value === scalar ? value : undefined
    case "int32":
      return isInt32(value) ? value : undefined
    case "int64":
      return Number.isInteger(value) && Math.abs(value as number) <= 2 ** 63 ? value : undefined
    case "formatted":
    case "intOrString":
      return typeof value === "string" || isInt32(value) ? value : undefined
    case "quantity":
      if (typeof value !== "string" && typeof value !== "number") return undefined
      return canonicalQuantity(String(value))
    case "bytes":
      if (Array.isArray(value) && value.every((byte) => byte === (byte & 255)))
        return toBase64(Uint8Array.from(value))
      return typeof value === "string" ? canonicalBase64(value) : undefined
    case "time":
    case "microTime":
      return typeof value === "string" ? canonicalTime(scalar, value) : undefined
  }
}

function canonicalBase64(text: string): string | undefined {
  const joined = text.replace(/[\r\n]/g, "")
  if (joined.length % 4 !== 0 || !BASE64.test(joined)) return undefined
  if (!joined.endsWith("=")) return joined
  // Go ignores spare bits in the last group, which the library refuses, so it reads a full group.
  const last = joined.slice(-4)
  const bytes = base64.decode(last.replaceAll("=", "A")).subarray(0, last.indexOf("=") - 1)
  return joined.slice(0, -4) + base64.encode(bytes)
}

function canonicalTime(scalar: "time" | "microTime", text: string): string | undefined {
  if (scalar === "time" && CANONICAL_TIME.test(text)) return text
  const match = TIME.exec(text)
  const millis = Date.parse(text)
  if (!match || Number.isNaN(millis)) return undefined
  if (scalar === "time") return formatTime(millis)
  return match[1]?.length === 6 ? `${formatTime(millis).slice(0, -1)}.${match[1]}Z` : undefined
}
