import { fileText } from "#fileText"
import { MAX_INPUT_BYTES, tooLarge } from "../limits.ts"
import { ManifestError } from "../ManifestError.ts"

export const countLineBreaks = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0

const LINE_FEED = 0x0a

/**
 * The number of the first line that cannot be decoded. In UTF-8, no character spans a line feed.
 */
function invalidLine(bytes: Uint8Array): number {
  let line = 1
  try {
    for (let start = 0, end = 0; (end = bytes.indexOf(LINE_FEED, start) + 1) > 0; start = end) {
      line += countLineBreaks(fileText(bytes.subarray(start, end)))
    }
  } catch {
    // The count stops at the line that is refused.
  }
  return line
}

function decodeBytes(bytes: Uint8Array, file: string): string {
  try {
    return fileText(bytes)
  } catch {
    const detail = "the text is not valid UTF-8 or UTF-16; save the file as UTF-8"
    // A file with NUL bytes is probably UTF-16, whose lines cannot be found byte by byte.
    throw new ManifestError({
      file,
      detail,
      ...(!bytes.includes(0) && { line: invalidLine(bytes) }),
    })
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
