// Templates paste `toYaml` into configuration files and hash it, so its bytes matter: the quoting,
// folding and key order here are those of Go's YAML library, which no JavaScript one offers.
import { checkTextLength } from "../runtime/Budget.ts"
import { isNil, type Value } from "../runtime/value.ts"
import { formatFloat } from "./float.ts"
import { formatJson } from "./json.ts"
import { hex } from "./quote.ts"

const FOLD_AFTER = 80
const WORDS =
  /^(?:|~|null|Null|NULL|[yYnN]|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|true|True|TRUE|false|False|FALSE|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/
const NUMBER = /^[-+]?(?:0x[\da-f]+|0o[0-7]+|0b[01]+|(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?)$/i
const SEXAGESIMAL = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/
const TIMESTAMP =
  /^\d{4}-\d\d?-\d\d?(?:[Tt]\d\d?:\d\d?:\d\d?(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)| \d\d?:\d\d?:\d\d?(?:\.\d+)?)?$/
const NEEDS_ESCAPE = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u
const NOT_PLAIN = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?: |$)|---|\.\.\.)|:(?: |$)| #| $/
const ESCAPES = new Map(
  Array.from('\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029', (character, index) => [
    character,
    `\\${'0abtnvfre"\\NLP'[index]}`,
  ]),
)

function readsAsOtherType(text: string): boolean {
  if (WORDS.test(text) || SEXAGESIMAL.test(text) || TIMESTAMP.test(text)) return true
  const digits = text.replace(text[0] === "." ? /(?<=\d)_(?=\d)/g : /_/g, "")
  return /^[-+.\d]/.test(text) && NUMBER.test(digits) && Math.abs(Number(digits)) !== Infinity
}

function escape(character: string): string {
  const code = character.codePointAt(0) ?? 0
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8]
  return ESCAPES.get(character) ?? `\\${letter}${hex(code, width).toUpperCase()}`
}

/** Breaks the line at the first lone space past the margin. */
function fold(body: string, start: number, indent: number, doubleQuoted: boolean): string {
  let folded = ""
  let column = start
  for (const { 0: part, index } of body.matchAll(/ +|[^ ]+/g)) {
    const inside = index > 0 && index < body.length - 1
    const breaks = inside && column > FOLD_AFTER && (doubleQuoted ? part[0] === " " : part === " ")
    const text = breaks ? " ".repeat(indent) + (part.length > 1 ? `\\${part.slice(1)}` : "") : part
    checkTextLength(folded.length + text.length)
    folded += breaks ? `\n${text}` : text
    column = (breaks ? 0 : column) + text.length
  }
  return folded
}

function literal(text: string, indent: number): string {
  const lines = text.replace(/\n$/, "").split("\n")
  checkTextLength(text.length + lines.length * indent)
  const chomp = !text.endsWith("\n") ? "-" : text === "\n" || text.endsWith("\n\n") ? "+" : ""
  const body = lines.map((line) => (line === "" ? "" : " ".repeat(indent) + line))
  return `|${/^[ \n]/.test(text) ? "2" : ""}${chomp}\n${body.join("\n")}`
}

/** A key, which never folds, has no `place`. */
function string(value: string, place?: { column: number; indent: number }): string {
  const text = value.replace(/\p{Cs}/gu, "\ufffd")
  const write = (body: string, quote: string): string => {
    const start = (place?.column ?? 0) + quote.length
    return quote + (place ? fold(body, start, place.indent, quote === '"') : body) + quote
  }
  const special = NEEDS_ESCAPE.test(text)
  const multiline = text.includes("\n")
  if (multiline && place && !special && !/ \n| $/.test(text)) return literal(text, place.indent)
  if (multiline || special || readsAsOtherType(text)) {
    return write(text.replace(new RegExp(`${NEEDS_ESCAPE.source}|["\\\\\n]`, "gu"), escape), '"')
  }
  return NOT_PLAIN.test(text) ? write(text.replaceAll("'", "''"), "'") : write(text, "")
}

/** Letters sort after all else, and runs of digits by their value. */
function compareKeys(left: string, right: string): number {
  let at = 0
  while (at < left.length && left[at] === right[at]) at++
  const [a, b] = [left[at], right[at]]
  if (a === undefined || b === undefined) return left.length - right.length
  const letters = Number(/\p{L}/u.test(a)) - Number(/\p{L}/u.test(b))
  if (letters !== 0) return letters
  const [x = "", y = ""] = [left, right].map((key) => /^\d*/.exec(key.slice(at))?.[0])
  const lead = /[1-9]0*$/.test(left.slice(0, at)) ? "1" : "0"
  return Number(lead + x) - Number(lead + y) || x.length - y.length || (a < b ? -1 : 1)
}

function scalar(value: Value, column: number, indent: number): string {
  if (typeof value === "string") return string(value, { column, indent })
  if (typeof value !== "number" || !Number.isFinite(value)) return formatJson(value)
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 63) return String(value)
  return (value < 0 ? "-" : "") + formatFloat(Math.abs(value), "g")
}

/** The lines of a collection, of which the first lacks its margin. `undefined` for all else. */
function block(value: Value, indent: number): string | undefined {
  const margin = `\n${" ".repeat(indent)}`
  let length = 0
  const counted = (line: string): string => {
    checkTextLength((length += line.length))
    return line
  }
  if (Array.isArray(value) && value.length > 0) {
    const inner = indent + 2
    const lines = value.map((item) =>
      counted(`- ${block(item, inner) ?? scalar(item, inner, inner)}`),
    )
    return lines.join(margin)
  }
  if (!(value instanceof Map) || value.size === 0) return undefined
  const entries = [...value].sort(([left], [right]) => compareKeys(left, right))
  const lines = entries.map(([name, item]) => {
    const key = string(name)
    const inner = Array.isArray(item) ? indent : indent + 2
    const nested = block(item, inner)
    if (nested !== undefined) return counted(`${key}:\n${" ".repeat(inner)}${nested}`)
    return counted(`${key}: ${scalar(item, indent + key.length + 2, indent + 2)}`)
  })
  return lines.join(margin)
}

/** Keeps the final newline, as KUDO does and Helm does not. */
export const formatYaml = (value: Value): string =>
  isNil(value) ? "null\n" : `${block(value, 0) ?? scalar(value, 0, 2)}\n`
