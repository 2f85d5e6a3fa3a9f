import * as Result from "effect/Result"
import { isRecord } from "../../model/object/json.ts"

/**
 * A text that changes whenever the value does. A value that may hold more than JSON can see, such
 * as a function or an instance of a class, has none.
 */
export const textOf = (value: unknown): string | undefined =>
  Result.getOrUndefined(Result.try(() => JSON.stringify(value, withContents)))

/** Two values without a text may differ, so they do not count as the same. */
export const sameText = (left: string | undefined, right: string | undefined): boolean =>
  left !== undefined && left === right

function withContents(_key: string, value: unknown): unknown {
  if (value instanceof Set || value instanceof Map) return [...value]
  if (typeof value === "bigint") return String(value)
  if (typeof value === "function" || typeof value === "symbol" || isInstance(value))
    throw new TypeError("JSON would not show a change of this value")
  return value
}

/** Jest gives tests an `Object` of their own, so the prototype is not compared with ours. */
function isInstance(value: unknown): boolean {
  const prototype: unknown = isRecord(value) ? Object.getPrototypeOf(value) : null
  return prototype !== null && Object.getPrototypeOf(prototype) !== null
}
