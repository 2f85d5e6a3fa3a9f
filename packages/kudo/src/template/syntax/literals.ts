import { byteAsText, mendText } from "../runtime/bytes.ts"
import { Complex } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"

const SIMPLE_ESCAPES = new Map(
  Object.entries({ a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11, "\\": 92 }),
)
const ESCAPE = /\\(x[\da-fA-F]{2}|[0-3][0-7]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/g

function unescape(body: string, quote: string, onByte: (byte: number) => string): string {
  return body.replace(ESCAPE, (_, escape: string) => {
    if (escape === quote) return quote
    const simple = SIMPLE_ESCAPES.get(escape)
    if (simple !== undefined) return String.fromCharCode(simple)
    if (escape.length === 1) throw new Refusal(`\\${escape} is not a valid escape`)
    if (escape.length === 3) {
      return onByte(escape[0] === "x" ? parseInt(escape.slice(1), 16) : parseInt(escape, 8))
    }
    const code = parseInt(escape.slice(1), 16)
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
      throw new Refusal(`\\${escape} is not a character`)
    }
    return String.fromCodePoint(code)
  })
}

export function stringLiteral(token: string): string {
  const body = token.slice(1, -1)
  return token[0] === "`" ? body.replaceAll("\r", "") : mendText(unescape(body, '"', byteAsText))
}

export function characterLiteral(token: string): bigint {
  const text = unescape(token.slice(1, -1), "'", (byte) => String.fromCharCode(byte))
  const code = text.codePointAt(0)
  if (code === undefined || String.fromCodePoint(code) !== text) {
    throw new Refusal("single quotes hold exactly one character; use double quotes for text")
  }
  return BigInt(code)
}

const INTEGER = /^(?:0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/
const DECIMAL_FLOAT = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/
const LONGEST_NUMBER = 400

/** Go's floating-point syntax, without underscores. */
export function parseGoFloat(text: string): number | undefined {
  const sign = text[0] === "-" ? -1 : 1
  const digits = text.replace(/^[+-]/, "").toLowerCase()
  if (digits.length > LONGEST_NUMBER) return undefined
  const [hex, whole = "", fraction = "", exponent] = HEX_FLOAT.exec(digits) ?? []
  if (hex === undefined && !DECIMAL_FLOAT.test(digits)) return undefined
  const size =
    hex === undefined
      ? Number(digits)
      : parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length)
  return Number.isFinite(size) ? sign * size : undefined
}

export function numberLiteral(token: string): bigint | number | Complex {
  if (token.length > LONGEST_NUMBER) throw new Refusal("this number is too long")
  const separator = /^[+-]?0x/i.test(token) ? /(?<=[\da-fx])_(?=[\da-f])/g : /(?<=\d|0[ob])_(?=\d)/g
  const text = token.toLowerCase().replace(separator, "")
  const digits = text.replace(/^[+-]/, "")
  if (INTEGER.test(digits)) {
    const size = BigInt(digits.replace(/^0(?=\d)/, "0o"))
    const value = text[0] === "-" ? -size : size
    if (value !== BigInt.asIntN(64, value)) throw new Refusal(`${token} does not fit in 64 bits`)
    return value
  }
  if (text.endsWith("i")) {
    const split = Math.max(text.search(/(?<=[^ep])[+-]/), 0)
    const real = split === 0 ? 0 : parseGoFloat(text.slice(0, split))
    const imaginary = parseGoFloat(text.slice(split, -1))
    if (real !== undefined && imaginary !== undefined) return new Complex(real, imaginary)
  }
  const float = /[.ep]/.test(text) ? parseGoFloat(text) : undefined
  if (float === undefined) throw new Refusal(`${token} is not a number`)
  return float
}
