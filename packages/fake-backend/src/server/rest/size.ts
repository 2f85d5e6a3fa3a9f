import { utf8Bytes } from "#core"
import type { Tree } from "../tree.ts"

/** The most that one character of a text, or one number with its punctuation, takes in JSON. */
const [CHARACTER_BYTES, NODE_BYTES] = [6, 32]

function upperBound(value: unknown): number {
  if (typeof value === "string") return NODE_BYTES + value.length * CHARACTER_BYTES
  let bytes = NODE_BYTES
  if (Array.isArray(value)) for (const item of value) bytes += upperBound(item)
  else if (typeof value === "object") {
    for (const key in value)
      bytes += key.length * CHARACTER_BYTES + upperBound((value as Tree)[key])
  }
  return bytes
}

/** As JSON. Nearly every value is too small to be worth writing out. */
export const isLargerThan = (value: unknown, bytes: number): boolean =>
  upperBound(value) > bytes && utf8Bytes(JSON.stringify(value)).length > bytes
