import { utf8Bytes } from "#core"
import type { Tree } from "../tree.ts"
import { notModelled } from "./ApiError.ts"

/** The largest request body that kube-apiserver accepts. */
export const MAX_BODY_BYTES = 3 * 1024 * 1024

/** The most that one character of a text, or one number with its punctuation, takes in JSON. */
const [CHARACTER_BYTES, NODE_BYTES] = [6, 32]

/** Far beyond any real object, and well within the call stack of each later step. */
const MAX_DEPTH = 400

function upperBound(value: unknown, depth: number): number {
  if (depth > MAX_DEPTH) throw notModelled(`values nested more than ${MAX_DEPTH} deep`)
  if (typeof value === "string") return NODE_BYTES + value.length * CHARACTER_BYTES
  let bytes = NODE_BYTES
  if (Array.isArray(value)) for (const item of value) bytes += upperBound(item, depth + 1)
  else if (typeof value === "object") {
    for (const key in value)
      bytes += key.length * CHARACTER_BYTES + upperBound((value as Tree)[key], depth + 1)
  }
  return bytes
}

/** As JSON. Nearly every value is too small to be worth writing out. */
export const isLargerThan = (value: unknown, bytes: number): boolean =>
  upperBound(value, 0) > bytes && utf8Bytes(JSON.stringify(value)).length > bytes
