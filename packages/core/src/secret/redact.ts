export const REDACTED = "[redacted]"

/** A shorter value counts only as a whole word, or a value "a" would leave nothing to read. */
const MIN_EMBEDDED_LENGTH = 4

const isWordCharacter = (character: string | undefined): boolean =>
  character !== undefined && /[\p{L}\p{N}]/u.test(character)

/** Replaces every occurrence of the values, overlapping ones too. */
export function redact(text: string, values: Iterable<string>): string {
  let hidden: Uint8Array | undefined
  for (const value of values) {
    if (value === "") continue
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
      const end = start + value.length
      const isEmbedded = isWordCharacter(text[start - 1]) || isWordCharacter(text[end])
      if (isEmbedded && value.length < MIN_EMBEDDED_LENGTH) continue
      hidden ??= new Uint8Array(text.length)
      hidden.fill(1, start, end)
    }
  }
  if (!hidden) return text
  let result = ""
  for (let index = 0; index < text.length; index++) {
    if (!hidden[index]) result += text[index]
    else if (!hidden[index - 1]) result += REDACTED
  }
  return result
}

/** A refused patch is quoted with the whole stored object, whose values the client never saw. */
export const redactObjectDumps = (text: string): string =>
  text.replace(/(Invalid value: )"(?:\{|map\[|&\{)[^"\\]*(?:\\.[^"\\]*)*"/g, `$1${REDACTED}`)
