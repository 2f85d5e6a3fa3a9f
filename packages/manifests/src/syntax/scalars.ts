import { FAILSAFE_SCHEMA, type Schema, Type, type TypeConstructorOptions } from "js-yaml"
import { fromBase64, utf8Text } from "#core"
import { Refusal } from "./Document.ts"

// kubectl's YAML is neither 1.1 nor 1.2: `yes` and `0644` are as in 1.1, `1e3` and `22:22` as in 1.2.
const NULL = /^(?:~|null|Null|NULL)$/
const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/
const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/
const STARTS_A_NUMBER = /^[-+.\d]/
const INTEGER = /^[-+]?(?:\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/

/** Longer digit strings overflow a float, and kubectl reads them as text. */
const MAX_DIGITS = 400

export const MERGE_TAG = "tag:yaml.org,2002:merge"

export const INEXACT_INTEGER =
  "an integer is too large to be kept exact; put it in quotes if it is meant as text"

/** Whether JSON would carry these digits unchanged. */
export const survivesJson = (integer: bigint): boolean => String(Number(integer)) === `${integer}`

function integerOf(text: string): bigint | undefined {
  if (!STARTS_A_NUMBER.test(text) || text.length > MAX_DIGITS) return undefined
  const plain = text.replaceAll("_", "").replace(/^0b(?<sign>[-+])/, "$<sign>0b")
  if (!INTEGER.test(plain)) return undefined
  const digits = plain.replace(/^[-+]/, "")
  const magnitude = BigInt(/^0[0-7]+$/.test(digits) ? `0o${digits}` : digits)
  // A long hexadecimal string, such as a hash, is text to kubectl.
  if (/^0[xob]/i.test(digits) && magnitude >= 2n ** 64n) return undefined
  return plain.startsWith("-") ? -magnitude : magnitude
}

function constructInteger(text: string): number {
  const integer = integerOf(text)
  if (integer === undefined || !survivesJson(integer)) throw new Refusal(INEXACT_INTEGER)
  return Number(integer)
}

function isFloat(text: string): boolean {
  if (!STARTS_A_NUMBER.test(text)) return false
  // After a leading dot, kubectl takes an underscore only between digits.
  const plain = text.replace(text.startsWith(".") ? /(?<=\d)_(?=\d)/g : /_/g, "")
  return NOT_FINITE.test(text) || (FLOAT.test(plain) && Number.isFinite(Number(plain)))
}

function constructFloat(text: string): number {
  if (NOT_FINITE.test(text)) throw new Refusal("JSON has no infinity and no NaN")
  return Number(text.replaceAll("_", ""))
}

const scalar = (name: string, options: TypeConstructorOptions): Type =>
  new Type(`tag:yaml.org,2002:${name}`, { kind: "scalar", ...options })

/** An explicit tag with nothing after it is resolved with `null`. */
const whenText =
  (test: (text: string) => boolean) =>
  (text: string | null): boolean =>
    text !== null && test(text)

const writtenAs = (predicate: (value: unknown) => boolean): TypeConstructorOptions => ({
  predicate,
  represent: (value) => JSON.stringify(value),
})

export const readingSchema: Schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar("null", {
      resolve: (text: string | null) => text === null || text === "" || NULL.test(text),
      construct: () => null,
      ...writtenAs((value) => value === null),
    }),
    scalar("bool", {
      resolve: whenText((text) => TRUE.test(text) || FALSE.test(text)),
      construct: (text: string) => TRUE.test(text),
      ...writtenAs((value) => typeof value === "boolean"),
    }),
    scalar("int", {
      resolve: whenText((text) => integerOf(text) !== undefined),
      construct: constructInteger,
    }),
    scalar("float", {
      resolve: whenText(isFloat),
      construct: constructFloat,
      ...writtenAs(Number.isFinite),
    }),
    scalar("merge", { resolve: (text) => text === "<<" }),
  ],
  explicit: [
    scalar("binary", {
      resolve: whenText((text) => fromBase64(text) !== undefined),
      construct: (text: string) => utf8Text(fromBase64(text) ?? new Uint8Array()),
    }),
    scalar("timestamp", { resolve: whenText(() => true) }),
  ],
})

/** Also quotes dates, which other readers would not leave as text. */
export const writingSchema: Schema = readingSchema.extend({
  implicit: [scalar("date", { resolve: whenText((text) => /^\d{4}-\d\d?-\d\d?/.test(text)) })],
})
