import { hasRawBytes } from "../runtime/bytes.ts"

const NAMED_ESCAPES = "abtnvfr"

export const isPrintable = (character: string): boolean =>
  /^[\p{L}\p{M}\p{N}\p{P}\p{S} ]$/u.test(character)

export const hex = (code: number, width: number): string => code.toString(16).padStart(width, "0")

/** A Go literal, as `%q` writes it. */
export function goQuote(text: string, options: { mark?: string; ascii?: boolean } = {}): string {
  const { mark = '"', ascii = false } = options
  const body = text.replace(/[^ !#-&(-[\]-~]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0
    if (character === mark || character === "\\") return `\\${character}`
    if (isPrintable(character) && (!ascii || code < 0x80)) return character
    if (code >= 7 && code <= 13) return `\\${NAMED_ESCAPES[code - 7]}`
    if (code < 0x80 || hasRawBytes(character)) return `\\x${hex(code & 0xff, 2)}`
    return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`
  })
  return mark + body + mark
}
