// CEL's values at run time. An int is a bigint, and a double is a number.
import { utf8Bytes } from "#core"
import { DURATION, OPTIONAL, TIMESTAMP } from "./types.ts"

export type Value = null | boolean | bigint | number | string | Uint8Array | List | CelMap | Boxed
export type List = ReadonlyArray<Value>

/**
 * An error while evaluating. `||`, `&&`, `all` and `exists` absorb it if another operand decides
 * the result.
 */
export class EvaluationError extends Error {}

export function fail(why: string): never {
  throw new EvaluationError(why)
}

/** A value of a type that JavaScript has no match for. */
export class Boxed<A = unknown> {
  readonly type: string
  readonly value: A
  /** Two values of one type are equal if their identities are. */
  readonly identity: unknown

  constructor(type: string, value: A, identity: unknown = value) {
    this.type = type
    this.value = value
    this.identity = identity
  }
}

export type Optional = Boxed<Value | undefined>

export const optional = (value: Value | undefined): Optional => new Boxed(OPTIONAL, value)

const isBoxed = (value: Value, type: string): boolean =>
  value instanceof Boxed && value.type === type

export const isOptional = (value: Value): value is Optional => isBoxed(value, OPTIONAL)
export const isList = (value: Value): value is List => Array.isArray(value)

export const int = (value: bigint): bigint =>
  BigInt.asIntN(64, value) === value ? value : fail("integer overflow")

export const uint = (value: bigint): Boxed<bigint> =>
  BigInt.asUintN(64, value) === value ? new Boxed("uint", value) : fail("unsigned integer overflow")

export abstract class CelMap {
  abstract get size(): number
  abstract keys(): List
  abstract get(key: Value): Value | undefined

  equals(other: CelMap): boolean {
    return (
      this.size === other.size &&
      this.keys().every((key) => {
        const theirs = other.get(key)
        return theirs !== undefined && equals(this.get(key) ?? null, theirs)
      })
    )
  }
}

/** A map that an expression builds. */
export class BuiltMap extends CelMap {
  readonly #entries = new Map<string, readonly [Value, Value]>()

  constructor(entries: Iterable<readonly [Value, Value]> = []) {
    super()
    for (const [key, value] of entries) this.set(key, value)
  }

  get size(): number {
    return this.#entries.size
  }

  keys(): List {
    return Array.from(this.#entries.values(), ([key]) => key)
  }

  get(key: Value): Value | undefined {
    return this.#entries.get(hashOf(key))?.[1]
  }

  set(key: Value, value: Value): this {
    this.#entries.set(hashOf(key), [key, value])
    return this
  }
}

/** The lists of a schema that are sets or have keys, each with what identifies one of its items. */
export const unorderedLists = new WeakMap<List, (item: Value) => string>()

const SCALAR_TYPES: Readonly<Record<string, string>> = {
  boolean: "bool",
  bigint: "int",
  number: "double",
  string: "string",
}

export function typeNameOf(value: Value): string {
  if (value === null) return "null_type"
  if (typeof value !== "object") return SCALAR_TYPES[typeof value] ?? ""
  if (value instanceof Boxed) return value.type
  return value instanceof CelMap ? "map" : isList(value) ? "list" : "bytes"
}

export function numericOf(value: Value): bigint | number | undefined {
  if (typeof value === "bigint" || typeof value === "number") return value
  return isBoxed(value, "uint") ? (value as Boxed<bigint>).value : undefined
}

/** Returns a string that is the same for equal values. */
export function hashOf(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value)
  if (value === null || typeof value !== "object") return String(value)
  if (isOptional(value)) return value.value === undefined ? "?" : `?${hashOf(value.value)}`
  if (value instanceof Boxed)
    return `${numericOf(value) ?? `${value.type} ${String(value.identity)}`}`
  if (value instanceof Uint8Array) return `b${value.join()}`
  if (isList(value)) return `[${value.map(hashOf).join()}]`
  const entries = value.keys().map((key) => `${hashOf(key)}:${hashOf(value.get(key) ?? null)}`)
  return `{${entries.sort().join()}}`
}

/** Only the left list says whether order matters, as on the real server. */
function listsEqual(left: List, right: List): boolean {
  if (left.length !== right.length) return false
  const identify = unorderedLists.get(left)
  if (!identify) return left.every((item, index) => equals(item, right[index] ?? null))
  const byIdentity = new Map(left.map((item) => [identify(item), item]))
  return right.every((item) => {
    const match = byIdentity.get(identify(item))
    return match !== undefined && equals(match, item)
  })
}

export function equals(left: Value, right: Value): boolean {
  if (numericOf(left) !== undefined) {
    return numericOf(right) !== undefined && orderOf(left, right) === 0
  }
  if (typeof left !== "object" || left === null) return left === right
  if (typeNameOf(left) !== typeNameOf(right)) return false
  if (isList(left)) return listsEqual(left, right as List)
  if (left instanceof CelMap) return left.equals(right as CelMap)
  if (left instanceof Uint8Array) return orderOf(left, right) === 0
  const [mine, theirs] = [left.identity, (right as Boxed).identity]
  if (left.type !== OPTIONAL || mine === undefined || theirs === undefined) return mine === theirs
  return equals(mine as Value, theirs as Value)
}

function orderOfSequences(left: ArrayLike<number>, right: ArrayLike<number>): number {
  for (let at = 0; at < left.length && at < right.length; at++) {
    if (left[at] !== right[at]) return (left[at] ?? 0) - (right[at] ?? 0)
  }
  return left.length - right.length
}

function rankOf(value: Value): bigint | number {
  if (typeof value === "boolean") return Number(value)
  const isTime = isBoxed(value, DURATION) || isBoxed(value, TIMESTAMP)
  return isTime
    ? ((value as Boxed).identity as bigint)
    : (numericOf(value) ?? fail("no such overload"))
}

function orderOf(left: Value, right: Value): number {
  // Go orders texts by their bytes, and JavaScript by UTF-16 units.
  if (typeof left === "string") return orderOfSequences(utf8Bytes(left), utf8Bytes(right as string))
  if (left instanceof Uint8Array) return orderOfSequences(left, right as Uint8Array)
  const [a, b] = [rankOf(left), rankOf(right)]
  return a < b ? -1 : a > b ? 1 : a >= b ? 0 : Number.NaN
}

/**
 * Returns a negative number when the left value sorts first, and fails for values that have no
 * order.
 */
export function compare(left: Value, right: Value): number {
  const areNumbers = numericOf(left) !== undefined && numericOf(right) !== undefined
  if (!areNumbers && typeNameOf(left) !== typeNameOf(right)) fail("no such overload")
  const order = orderOf(left, right)
  return Number.isNaN(order) ? fail("NaN values cannot be ordered") : order
}
