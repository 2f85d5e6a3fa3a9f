import { jsonEquals } from "#core"
import { text, type Tree } from "../tree.ts"
import type { Problems } from "../validation/Problems.ts"
import { hasFormat } from "./formats.ts"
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

function checkString(problems: Problems, schema: Tree, value: string, path: string): void {
  const { minLength, maxLength, pattern } = schema
  const length = (minLength ?? maxLength) === undefined ? 0 : Array.from(value).length
  if (typeof maxLength === "number" && length > maxLength) problems.tooLong(path, maxLength)
  else if (typeof minLength === "number" && length < minLength) {
    problems.invalid(path, value, `${path} in body should be at least ${minLength} chars long`)
  } else if (typeof pattern === "string") {
    if (!goRegExp(pattern)?.matcher(value).find())
      problems.invalid(path, value, `${path} in body should match '${pattern}'`)
  }
  const format = text(schema, "format")
  if (format && !hasFormat(format, value)) {
    problems.wrongType(
      path,
      value,
      `${path} in body must be of type ${format}: ${JSON.stringify(value)}`,
    )
  }
}

function checkNumber(problems: Problems, schema: Tree, value: number, path: string): void {
  // For a whole value the server cuts each bound and the factor to an integer, whatever the type.
  const [minimum, maximum, factor] = ["minimum", "maximum", "multipleOf"].map((key) => {
    const bound = schema[key]
    if (typeof bound !== "number") return undefined
    return Number.isInteger(value) ? Math.trunc(bound) : bound
  })
  const { exclusiveMinimum, exclusiveMaximum } = schema
  const refuse = (should: string): void =>
    problems.invalid(path, value, `${path} in body should be ${should}`)
  if (factor !== undefined && factor <= 0) {
    const detail = `factor MultipleOf declared for ${path} must be positive: ${factor}`
    problems.invalid(path, factor, detail)
  } else if (factor !== undefined) {
    const times = value / factor
    if (!(Math.abs(times - Math.round(times)) < 1e-9)) refuse(`a multiple of ${factor}`)
  }
  if (minimum !== undefined && (exclusiveMinimum ? value <= minimum : value < minimum)) {
    refuse(`greater than ${exclusiveMinimum ? "" : "or equal to "}${minimum}`)
  }
  if (maximum !== undefined && (exclusiveMaximum ? value >= maximum : value > maximum)) {
    refuse(`less than ${exclusiveMaximum ? "" : "or equal to "}${maximum}`)
  }
}

/**
 * The server converts a value to the Go type of each choice before it compares them. So null equals
 * nothing, a fraction is cut to meet an integer, and an integer meets the character with its code.
 */
function isChoice(choice: unknown, value: unknown): boolean {
  if (typeof value !== "number") return value !== null && jsonEquals(choice, value)
  if (typeof choice !== "string")
    return choice === (Number.isInteger(choice) ? Math.trunc(value) : value)
  return Array.from(choice).length === 1 && choice.codePointAt(0) === value
}

export function checkEnum(problems: Problems, schema: Tree, value: unknown, path: string): void {
  const choices: unknown = schema["enum"]
  if (!Array.isArray(choices) || choices.length === 0) return
  if (choices.some((choice) => isChoice(choice, value))) return
  const shown = choices.map((one) => (typeof one === "string" ? one : JSON.stringify(one)))
  problems.unsupported(path, value, shown)
}

export function checkScalar(problems: Problems, schema: Tree, value: unknown, path: string): void {
  if (typeof value === "string") checkString(problems, schema, value, path)
  else if (typeof value === "number") checkNumber(problems, schema, value, path)
}
