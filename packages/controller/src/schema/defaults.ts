// Most libraries do not check a default against its own schema, and the server does.
import { isRecord, type JsonRecord } from "#core"
import {
  covers,
  distinct,
  isJsonScalar,
  keepsUnknownFields,
  mapValuesOf,
  type Node,
  typeOf,
  type Variant,
} from "./Node.ts"
import { matches } from "./pattern.ts"

const isWithin = (size: number, least = -Infinity, most = Infinity): boolean =>
  size >= least && size <= most

function fitsNumber(value: number, { bounds, multiples }: Variant): boolean {
  const { minimum, maximum, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = bounds
  return (
    isWithin(value, minimum, maximum) &&
    value > exclusiveMinimum &&
    value < exclusiveMaximum &&
    multiples.every((factor) => value % factor === 0)
  )
}

const fitsString = (value: string, { bounds, patterns }: Variant): boolean =>
  isWithin(Array.from(value).length, bounds.minLength, bounds.maxLength) &&
  patterns.every((pattern) => matches(pattern, value))

const fitsList = (list: ReadonlyArray<unknown>, { bounds, items, isUnique }: Variant): boolean =>
  isWithin(list.length, bounds.minItems, bounds.maxItems) &&
  (!isUnique || distinct(list).length === list.length) &&
  (!items || list.every((item) => fits(item, items)))

function fitsObject(object: JsonRecord, variant: Variant): boolean {
  const { bounds, properties, required, keys } = variant
  const entries = Object.entries(object).filter(([, value]) => value !== undefined)
  const isGiven = (name: string): boolean =>
    entries.some(([key]) => key === name) || properties?.get(name)?.default !== undefined
  return (
    isWithin(entries.length, bounds.minProperties, bounds.maxProperties) &&
    required.every(isGiven) &&
    entries.every(([name, value]) => {
      const node = properties?.get(name) ?? mapValuesOf(variant)
      return (!keys || fits(name, keys)) && (node ? fits(value, node) : keepsUnknownFields(variant))
    })
  )
}

function fitsVariant(value: unknown, variant: Variant): boolean {
  if (!covers(variant.type, typeOf(value))) return false
  if (variant.values && !variant.values.includes(value)) return false
  if (variant.excluded.some((other) => fitsVariant(value, other))) return false
  if (typeof value === "number") return fitsNumber(value, variant)
  if (typeof value === "string") return fitsString(value, variant)
  if (Array.isArray(value)) return fitsList(value, variant)
  return !isRecord(value) || fitsObject(value, variant)
}

/** Whether a value passes a schema's checks, apart from formats and CEL rules. */
export const fits = (value: unknown, node: Node): boolean =>
  node.variants.some((variant) => fitsVariant(value, variant))

export function isJson(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isJson)
  if (!isRecord(value)) return isJsonScalar(value)
  return (
    [Object.prototype, null].includes(Object.getPrototypeOf(value)) &&
    Object.values(value).every((field) => field === undefined || isJson(field))
  )
}

/** It never quotes the default, which could be a password. */
export function defaultProblem(node: Node): string | undefined {
  if (node.default === undefined) return undefined
  if (node.default === null)
    return "the server ignores a default of null, so the field could be missing; make it optional instead"
  if (!isJson(node.default)) return "the default is not JSON; use a plain value"
  if (fits(node.default, node)) return undefined
  return "the default does not pass the field's own checks, or has an unknown field, so the server would refuse the CRD; change the default"
}
