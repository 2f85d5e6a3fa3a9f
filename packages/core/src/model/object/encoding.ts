import { hmac } from "@noble/hashes/hmac.js"
import { sha256 } from "@noble/hashes/sha2.js"
import { base64, base64nopad, base64urlnopad } from "@scure/base"
import { remembering } from "./remembering.ts"

const encoder = new TextEncoder()
const decoder = new TextDecoder()

export const utf8Bytes = (text: string): Uint8Array => encoder.encode(text)
export const utf8Text = (bytes: Uint8Array): string => decoder.decode(bytes)

export const toBase64 = (data: Uint8Array | string): string =>
  base64.encode(typeof data === "string" ? utf8Bytes(data) : data)

/** `undefined` when the text is not base64. Line breaks and missing padding are allowed. */
export function fromBase64(text: string): Uint8Array | undefined {
  try {
    return base64nopad.decode(text.replaceAll(/\s/g, "").replace(/==?$/, ""))
  } catch {
    return undefined
  }
}

/** SHA-256, as 43 characters of base64url. */
export const digest = (text: string): string => base64urlnopad.encode(sha256(utf8Bytes(text)))

const byKeyAndText = remembering()

/** HMAC-SHA-256 under `key`: unlike a plain digest, it gives no way to test guesses at the text. */
export function keyedDigest(key: Uint8Array): (text: string) => string {
  const primed = hmac.create(sha256, key)
  const prefix = `${toBase64(key)} `
  return (text) =>
    byKeyAndText(prefix + text, () =>
      base64urlnopad.encode(primed.clone().update(utf8Bytes(text)).digest()),
    )
}
