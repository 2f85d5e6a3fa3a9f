import { hmac } from "@noble/hashes/hmac.js"
import { sha256 } from "@noble/hashes/sha2.js"

const encoder = new TextEncoder()
const decoder = new TextDecoder()
const CHUNK = 8192

export const utf8Bytes = (text: string): Uint8Array => encoder.encode(text)
export const utf8Text = (bytes: Uint8Array): string => decoder.decode(bytes)

export function toBase64(data: Uint8Array | string): string {
  const bytes = typeof data === "string" ? utf8Bytes(data) : data
  let binary = ""
  for (let start = 0; start < bytes.length; start += CHUNK) {
    binary += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + CHUNK))
  }
  return btoa(binary)
}

/** `undefined` when the text is not base64. */
export function fromBase64(text: string): Uint8Array | undefined {
  try {
    const binary = atob(text)
    const bytes = new Uint8Array(binary.length)
    for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index)
    return bytes
  } catch {
    return undefined
  }
}

const toBase64Url = (bytes: Uint8Array): string =>
  toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")

/** SHA-256, as 43 characters of base64url. */
export const digest = (text: string): string => toBase64Url(sha256(utf8Bytes(text)))

/** HMAC-SHA-256 under `key`: unlike a plain digest, it gives no way to test guesses at the text. */
export function keyedDigest(key: Uint8Array): (text: string) => string {
  const primed = hmac.create(sha256, key)
  return (text) => toBase64Url(primed.clone().update(utf8Bytes(text)).digest())
}
