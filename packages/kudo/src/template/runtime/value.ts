import { setOwn } from "#core"
import { LIMITS } from "../limits.ts"
import { Refusal } from "../TemplateError.ts"
import { compareText, mendText } from "./bytes.ts"

export class Complex {
  readonly real: number
  readonly imaginary: number

  constructor(real: number, imaginary: number) {
    this.real = real
    this.imaginary = imaginary
  }
}

/** What a lookup in a value template gives when there is nothing to find. */
export class Absent {
  readonly reason: string
  /** Whether a field that evaluates to it is left out, rather than refused. */
  readonly optional: boolean

  constructor(reason: string, options: { readonly optional: boolean }) {
    this.reason = reason
    this.optional = options.optional
  }
}

export type Dict = Map<string, Value>

/**
 * All that a template can hold. A `bigint` is Go's integer and a `number` its float. Maps are
 * `Map`s, so no field name leads to a JavaScript prototype.
 */
export type Value = null | boolean | bigint | number | string | Complex | Absent | Value[] | Dict

export const isNil = (value: Value): value is null | Absent =>
  value === null || value instanceof Absent

/** Go's `reflect.Kind`. */
export function kindOf(value: Value): string {
  if (isNil(value)) return "invalid"
  if (typeof value === "boolean") return "bool"
  if (typeof value === "bigint") return "int"
  if (typeof value === "number") return "float64"
  if (typeof value === "string") return "string"
  if (value instanceof Complex) return "complex128"
  return Array.isArray(value) ? "slice" : "map"
}

/** Go's `%T`. */
export function typeOf(value: Value): string {
  if (isNil(value)) return "<nil>"
  if (Array.isArray(value)) return "[]interface {}"
  return value instanceof Map ? "map[string]interface {}" : kindOf(value)
}

/** A value's type in words, for errors. */
export function describe(value: Value): string {
  if (isNil(value)) return "nil"
  if (typeof value === "boolean") return "a boolean"
  if (typeof value === "bigint") return "an integer"
  if (typeof value === "string") return "a string"
  if (Array.isArray(value)) return "a list"
  return value instanceof Map ? "a map" : "a number"
}

export function isTruthy(value: Value): boolean {
  if (isNil(value)) return false
  if (Array.isArray(value)) return value.length > 0
  if (value instanceof Map) return value.size > 0
  if (value instanceof Complex) return value.real !== 0 || value.imaginary !== 0
  return Boolean(value) || Number.isNaN(value)
}

/** Numbers in data are floats, as in Go, so a whole one serves wherever an integer does. */
export function asInteger(value: Value): bigint | undefined {
  if (typeof value === "bigint") return value
  return typeof value === "number" && Number.isSafeInteger(value) ? BigInt(value) : undefined
}

export const sortedEntries = (dict: Dict): Array<[string, Value]> =>
  [...dict].sort(([left], [right]) => compareText(left, right))

/** Equal for values that are deeply equal. */
export function fingerprint(value: Value): string {
  if (isNil(value)) return "nil"
  if (typeof value === "string") return `${value.length}:${value}`
  if (Array.isArray(value)) return `[${value.map(fingerprint).join()}]`
  if (value instanceof Map) return `{${sortedEntries(value).map(fingerprint).join()}}`
  return value instanceof Complex ? `${value.real}+${value.imaginary}i` : String(value)
}

/** A copy of JSON data. Only own, enumerable keys are read. */
export function fromData(data: unknown, depth = 0): Value {
  if (depth > LIMITS.depth) {
    throw new Refusal(`the data is nested deeper than the limit of ${LIMITS.depth} levels`)
  }
  if (data === null || data === undefined) return null
  if (typeof data === "string" || typeof data === "number" || typeof data === "boolean") return data
  if (typeof data === "bigint") return BigInt.asIntN(64, data)
  if (Array.isArray(data)) return Array.from(data, (item) => fromData(item, depth + 1))
  const tag = Object.prototype.toString.call(data).slice(8, -1)
  if (tag !== "Object") throw new Refusal(`the data must be plain JSON, but holds a ${tag}`)
  const entries = Object.entries(data).filter(([, item]) => item !== undefined)
  return new Map(entries.map(([key, item]) => [key, fromData(item, depth + 1)]))
}

export function toData(value: Value): unknown {
  if (isNil(value)) return null
  if (typeof value === "string") return mendText(value)
  if (Array.isArray(value)) return value.map(toData)
  if (value instanceof Map) {
    const record: Record<string, unknown> = {}
    for (const [key, item] of value) setOwn(record, key, toData(item))
    return record
  }
  if (typeof value === "boolean" || Number.isFinite(value)) return value
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value)
  throw new Refusal("the result holds a number that JSON cannot carry exactly")
}
