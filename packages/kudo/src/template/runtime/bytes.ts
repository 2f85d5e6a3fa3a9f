// Go's strings are bytes. Here they are JavaScript strings in which a byte that is not valid UTF-8
// is a lone surrogate from U+DC80 up, so that `b64dec | b64enc` and `substr` lose nothing.
import { Buffer, isUtf8 } from "node:buffer"

const RAW_BYTE = /([\udc80-\udcff])/u

export const byteAsText = (byte: number): string =>
  String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte)

export const hasRawBytes = (text: string): boolean => RAW_BYTE.test(text)

export function bytesOf(text: string): Buffer {
  if (!hasRawBytes(text)) return Buffer.from(text)
  const bytes = Buffer.alloc(Buffer.byteLength(text))
  let length = 0
  text.split(RAW_BYTE).forEach((part, index) => {
    if (index % 2 === 1) bytes[length++] = part.charCodeAt(0) & 0xff
    else if (part !== "") length += bytes.write(part, length)
  })
  return bytes.subarray(0, length)
}

export function textOf(data: Uint8Array): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length)
  if (isUtf8(bytes)) return bytes.toString()
  return bytes
    .toString("latin1")
    .replace(
      /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g,
      (run) => {
        const sequence = run.length > 1 ? Buffer.from(run, "latin1") : undefined
        if (sequence !== undefined && isUtf8(sequence)) return sequence.toString()
        return Array.from(run, (byte) => byteAsText(byte.charCodeAt(0))).join("")
      },
    )
}

/** Joins raw bytes that have come to form characters again. */
export const mendText = (text: string): string => (hasRawBytes(text) ? textOf(bytesOf(text)) : text)

/** Go's order of strings, which differs from JavaScript's above U+D7FF. */
export function compareText(left: string, right: string): number {
  if (/[\ud800-\udfff]/.test(left + right)) return Buffer.compare(bytesOf(left), bytesOf(right))
  return left < right ? -1 : left > right ? 1 : 0
}
