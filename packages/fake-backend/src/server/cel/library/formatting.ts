// String formatting, as in `'%s is %d'.format([name, age])`.
import { utf8Bytes } from "#core"
import { DURATION, DYN, OPTIONAL, TIMESTAMP, type Type } from "../types.ts"
import {
  type Boxed,
  CelMap,
  EvaluationError,
  fail,
  isList,
  type List,
  numericOf,
  typeNameOf,
  type Value,
} from "../values.ts"
import { doubleText, textOfBytes } from "./conversions.ts"
import { define, type Overload, readsFirst } from "./Overload.ts"
import { quote } from "./strings.ts"
import { type Duration, durationText, type Timestamp, timestampText } from "./time.ts"

interface Clause {
  readonly takes: RegExp
  readonly otherwise: string
  readonly write: (value: Value, precision: number) => string
}

function plain(value: Value): string {
  if (typeof value === "number") return doubleText(value)
  if (typeof value !== "object" || value === null) return String(value)
  if (value instanceof Uint8Array) return textOfBytes(value)
  if (isList(value)) return `[${value.map(nested).join(", ")}]`
  if (value instanceof CelMap) {
    const entries = value.keys().map((key) => `${nested(key)}:${nested(value.get(key) ?? null)}`)
    return `{${entries.sort().join(", ")}}`
  }
  if (value.type === DURATION) return durationText(value as Duration)
  if (value.type === TIMESTAMP) return timestampText(value as Timestamp)
  if (value.type === OPTIONAL || value.type.includes("."))
    fail(`no formatting function for ${value.type}`)
  return String((value as Boxed<bigint | string>).value)
}

/** Inside a collection, a value is written as a literal. */
function nested(value: Value): string {
  if (typeof value === "number")
    return Number.isFinite(value) ? value.toFixed(6) : quote(plain(value))
  const [type, text] = [typeNameOf(value), plain(value)]
  if (type === DURATION) return `duration(${quote(text)})`
  if (type === TIMESTAMP) return `timestamp(${quote(text)})`
  return type === "string" ? quote(text) : type === "bytes" ? `b${quote(text)}` : text
}

const inRadix = (radix: number) => (value: Value) =>
  (numericOf(value) ?? Number(value)).toString(radix)

function hex(value: Value): string {
  const bytes = typeof value === "string" ? utf8Bytes(value) : value
  if (!(bytes instanceof Uint8Array)) return inRadix(16)(value)
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")
}

function doubleOf(value: Value): number {
  const isSpecial = typeof value === "string" && /^(NaN|-?Infinity)$/.test(value)
  return typeof value === "number" || isSpecial
    ? Number(value)
    : fail("clause can only be used on doubles")
}

/** The real server writes these for the American locale, with separators of thousands. */
function fixed(value: Value, precision: number): string {
  const digits = Math.min(precision, 20)
  const options = {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    roundingMode: "halfEven" as const,
  }
  return doubleOf(value).toLocaleString("en-US", options)
}

function scientific(value: Value, width: number): string {
  const [mantissa, exponent] = doubleOf(value).toExponential(6).split("e")
  if (exponent === undefined) return fixed(value, 0).padStart(width)
  const raised = Array.from(
    exponent.slice(1).padStart(2, "0"),
    (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)],
  )
  return `${mantissa}×10${exponent.startsWith("-") ? "⁻" : ""}${raised.join("")}`.padStart(width)
}

const HEX = {
  takes: /^(u?int|string|bytes)$/,
  otherwise: "only integers, byte buffers, and strings can be formatted as hex",
}
const CLAUSES: Readonly<Record<string, Clause>> = {
  s: {
    takes: /^(?!optional_type|net\.|kubernetes\.|selfType)/,
    otherwise:
      "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps",
    write: plain,
  },
  d: { takes: /^u?int$/, otherwise: "decimal clause can only be used on integers", write: plain },
  o: {
    takes: /^u?int$/,
    otherwise: "octal clause can only be used on integers",
    write: inRadix(8),
  },
  b: {
    takes: /^(u?int|bool)$/,
    otherwise: "only integers and bools can be formatted as binary",
    write: inRadix(2),
  },
  x: { ...HEX, write: hex },
  X: { ...HEX, write: (value) => hex(value).toUpperCase() },
  f: {
    takes: /^(double|string)$/,
    otherwise: "fixed-point clause can only be used on doubles",
    write: fixed,
  },
  e: {
    takes: /^(double|string)$/,
    otherwise: "scientific clause can only be used on doubles",
    write: scientific,
  },
}

/** Checks each clause against the type of its argument, and has `write` fill it in. */
function interpolate(
  template: string,
  types: ReadonlyArray<string>,
  write: (clause: Clause, index: number, precision: number) => string,
): string {
  let index = 0
  return template.replace(/%%|%(?:\.(\d+))?(.?)/gs, (whole, precision = "6", letter: string) => {
    if (whole === "%%") return "%"
    const type = types[index] ?? fail(`index ${index} out of range`)
    if (!letter) fail("unexpected end of string")
    const clause =
      CLAUSES[letter] ??
      fail(`could not parse formatting clause: unrecognized formatting clause "${letter}"`)
    if (type !== DYN.name && !clause.takes.test(type)) {
      fail(`error during formatting: ${clause.otherwise}, was given ${type}`)
    }
    return write(clause, index++, Number(precision))
  })
}

/** What is wrong with a literal template for arguments of these types. */
export function formatProblem(template: string, types: ReadonlyArray<Type>): string | undefined {
  let used = 0
  try {
    interpolate(
      template,
      types.map(({ name }) => name),
      () => String(used++),
    )
  } catch (error) {
    if (error instanceof EvaluationError) return error.message
    throw error
  }
  if (used === types.length) return undefined
  return `too many arguments supplied to string.format (expected ${used}, got ${types.length})`
}

const format = (template: string, args: List): string =>
  interpolate(template, args.map(typeNameOf), ({ write }, at, precision) =>
    write(args[at] ?? null, precision),
  )

export const formattingFunctions = (): ReadonlyArray<Overload> =>
  define({ "(string).format(list<dyn>): string": format }, readsFirst)
