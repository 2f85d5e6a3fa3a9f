import { MAX_INPUT_BYTES, tooLarge } from "../limits.ts"
import { ManifestError } from "../ManifestError.ts"

export const countLineBreaks = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "UTF-16LE"
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "UTF-16BE"
  return "UTF-8"
}

function decodeBytes(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes)
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    const lossy = new TextDecoder(encoding).decode(bytes)
    const line = 1 + countLineBreaks(lossy.slice(0, lossy.indexOf("\uFFFD")))
    const detail = `the text is not valid ${encoding}; save the file as UTF-8`
    throw new ManifestError({ file, line, detail })
  }
}

/** UTF-8, or UTF-16 by its byte order mark. The mark is removed. */
export function decodeText(input: string | Uint8Array, file: string): string {
  if (input.length > MAX_INPUT_BYTES) throw tooLarge(file)
  const text = typeof input === "string" ? input.replace(/^\uFEFF/, "") : decodeBytes(input, file)
  const nul = text.indexOf("\0")
  if (nul === -1) return text
  throw new ManifestError({
    file,
    line: 1 + countLineBreaks(text.slice(0, nul)),
    detail: "it holds a NUL byte, so it is binary, or UTF-16 without a byte order mark",
  })
}
