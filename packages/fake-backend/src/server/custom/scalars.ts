import { text, type Tree } from "../tree.ts"
import { dnsLabel, dnsSubdomain, isCidr, isIpv4, isIpv6 } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { goRegExp } from "./goRegExp.ts"
import { INT_OR_STRING } from "./schema.ts"

export function typeOf(value: unknown): string {
  if (value === null) return "null"
  if (Array.isArray(value)) return "array"
  return Number.isInteger(value) ? "integer" : typeof value
}

export function hasType(schema: Tree, value: unknown): boolean {
  const type = typeOf(value)
  if (value === null && schema["nullable"]) return true
  if (schema[INT_OR_STRING]) return type === "integer" || type === "string"
  const wanted = schema["type"]
  return !wanted || wanted === type || (wanted === "number" && type === "integer")
}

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

/** By name without dashes. The server ignores the formats that it does not know. */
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
  ["uri", (value) => value.startsWith("/") || URL.canParse(value)],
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
  ["k8sshortname", (value) => dnsLabel(value).length === 0],
  ["k8slongname", (value) => dnsSubdomain(value).length === 0],
])

function checkString(problems: Problems, schema: Tree, value: string, path: string): void {
  const { minLength, maxLength, pattern } = schema
  const length = (minLength ?? maxLength) === undefined ? 0 : Array.from(value).length
  if (typeof maxLength === "number" && length > maxLength) problems.tooLong(path, maxLength)
  else if (typeof minLength === "number" && length < minLength) {
    problems.invalid(path, value, `${path} in body should be at least ${minLength} chars long`)
  } else if (typeof pattern === "string") {
    if (!goRegExp(pattern)?.(value))
      problems.invalid(path, value, `${path} in body should match '${pattern}'`)
  }
  const format = text(schema, "format")
  if (format && FORMATS.get(format.replaceAll("-", ""))?.(value) === false) {
    problems.wrongType(
      path,
      value,
      `${path} in body must be of type ${format}: ${JSON.stringify(value)}`,
    )
  }
}

function checkNumber(problems: Problems, schema: Tree, value: number, path: string): void {
  const { minimum, maximum, multipleOf, exclusiveMinimum, exclusiveMaximum } = schema
  const refuse = (should: string): void =>
    problems.invalid(path, value, `${path} in body should be ${should}`)
  if (typeof multipleOf === "number") {
    // For an integer, the server cuts the factor to an integer too.
    const times = value / (Number.isInteger(value) ? Math.trunc(multipleOf) : multipleOf)
    if (!(Math.abs(times - Math.round(times)) < 1e-9)) refuse(`a multiple of ${multipleOf}`)
  }
  if (typeof minimum === "number" && (exclusiveMinimum ? value <= minimum : value < minimum)) {
    refuse(`greater than ${exclusiveMinimum ? "" : "or equal to "}${minimum}`)
  }
  if (typeof maximum === "number" && (exclusiveMaximum ? value >= maximum : value > maximum)) {
    refuse(`less than ${exclusiveMaximum ? "" : "or equal to "}${maximum}`)
  }
}

export function checkScalar(problems: Problems, schema: Tree, value: unknown, path: string): void {
  if (typeof value === "string") checkString(problems, schema, value, path)
  else if (typeof value === "number") checkNumber(problems, schema, value, path)
}
