import { base64, base64nopad } from "@scure/base"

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
