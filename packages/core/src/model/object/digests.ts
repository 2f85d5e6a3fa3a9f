// The CLI's bundle has `cli/src/nativeDigests.ts` in place of this file.
import { hmac } from "@noble/hashes/hmac.js"
import { sha256 } from "@noble/hashes/sha2.js"
import { base64urlnopad } from "@scure/base"
import { utf8Bytes } from "./encoding.ts"
import { canonicalJson } from "./json.ts"
import { remembering } from "./remembering.ts"

/** SHA-256, as 43 characters of base64url. */
export const digest = (text: string): string => base64urlnopad.encode(sha256(utf8Bytes(text)))

const byContent = remembering()

/** A digest of plain JSON, whatever the order of its keys. */
export const plainDigest = (value: object): string =>
  byContent(JSON.stringify(value), () => digest(canonicalJson(value)))

/** HMAC-SHA-256 under `key`: unlike a plain digest, it gives no way to test guesses at the text. */
export function keyedDigest(key: Uint8Array): (text: string) => string {
  const primed = hmac.create(sha256, key)
  const byText = remembering()
  return (text) =>
    byText(text, () => base64urlnopad.encode(primed.clone().update(utf8Bytes(text)).digest()))
}
