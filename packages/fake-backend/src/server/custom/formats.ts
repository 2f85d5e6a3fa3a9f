// The formats that a schema may give to a string.
import { dnsSubdomain, isCidr, isIpv4, isIpv6 } from "../validation/names.ts"
import { requestUriProblem } from "./goUrl.ts"

const matches = (pattern: RegExp) => (value: string) => pattern.test(value)

const isDate = (value: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value) === true

const isDateTime = (value: string): boolean =>
  isDate(value.slice(0, 10)) &&
  /^t([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/i.test(value.slice(10))

const uuid = (version: string, variant: string) =>
  matches(
    new RegExp(
      `^[\\da-f]{8}-?[\\da-f]{4}-?${version}[\\da-f]{3}-?${variant}[\\da-f]{3}-?[\\da-f]{12}$`,
      "i",
    ),
  )

const COLOUR = String.raw`\s*(1?[1-9]?\d|10\d|2[0-4]\d|25[0-5])\s*`
const CARD =
  /^(4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}|(2131|1800|35\d{3})\d{11})$/

const checksum = (digits: string, weigh: (digit: number, index: number) => number): number =>
  Array.from(digits).reduce((sum, one, at) => sum + weigh(one === "X" ? 10 : Number(one), at), 0)

function isIsbn10(value: string): boolean {
  const digits = value.replace(/[\s-]/g, "")
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (one, at) => one * (at + 1)) % 11 === 0
}

function isIsbn13(value: string): boolean {
  const digits = value.replace(/[\s-]/g, "")
  return /^\d{13}$/.test(digits) && checksum(digits, (one, at) => one * (at % 2 ? 3 : 1)) % 10 === 0
}

function isCardNumber(value: string): boolean {
  const digits = value.replace(/\D/g, "")
  const luhn = (one: number, at: number): number =>
    (digits.length - at) % 2 ? one : one * 2 - (one > 4 ? 9 : 0)
  return CARD.test(digits) && checksum(digits, luhn) % 10 === 0
}

/**
 * The checks, by the format's name without dashes. The server ignores formats that it does not
 * know.
 */
const FORMATS = new Map<string, (value: string) => boolean>([
  [
    "byte",
    matches(/^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})$/),
  ],
  ["date", isDate],
  ["datetime", isDateTime],
  [
    "duration",
    matches(
      /^[+-]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h))+)$|\d\s*(ns|nano|us|µs|micro|ms|milli|[smhdw]\b|sec|min|hr|hour|day|wk|week)/i,
    ),
  ],
  ["uri", (value) => requestUriProblem(value) === undefined],
  ["email", matches(/^([^<>]*<)?[^\s@<>]+@[^\s@<>]+>?$/)],
  ["hostname", (value) => dnsSubdomain(value.toLowerCase()).length === 0],
  ["ipv4", isIpv4],
  ["ipv6", isIpv6],
  ["cidr", isCidr],
  [
    "mac",
    matches(
      /^[\da-f]{2}([:-][\da-f]{2}){5}(([:-][\da-f]{2}){2})?$|^[\da-f]{4}(\.[\da-f]{4}){2,3}$/i,
    ),
  ],
  ["uuid", uuid("[\\da-f]", "[\\da-f]")],
  ["uuid3", uuid("3", "[\\da-f]")],
  ["uuid4", uuid("4", "[89ab]")],
  ["uuid5", uuid("5", "[89ab]")],
  ["hexcolor", matches(/^#?([\da-f]{3}|[\da-f]{6})$/i)],
  ["rgbcolor", matches(new RegExp(String.raw`^rgb\(${COLOUR},${COLOUR},${COLOUR}\)$`))],
  ["bsonobjectid", matches(/^[\da-f]{24}$/i)],
  ["ssn", matches(/^\d{3}[- ]\d{2}[- ]\d{4}$/)],
  ["isbn10", isIsbn10],
  ["isbn13", isIsbn13],
  ["isbn", (value) => isIsbn10(value) || isIsbn13(value)],
  ["creditcard", isCardNumber],
  ["password", () => true],
])

export const isKnownFormat = (format: string): boolean => FORMATS.has(format.replaceAll("-", ""))

export const hasFormat = (format: string, value: string): boolean =>
  FORMATS.get(format.replaceAll("-", ""))?.(value) ?? true
