// The form between JSON Schema and a structural schema: every value is one of a flat list of variants.
import { canonicalJson, type JsonRecord } from "#core"

/** `any` is every value but null. */
export type VariantType =
  | "any"
  | "null"
  | "boolean"
  | "integer"
  | "number"
  | "string"
  | "array"
  | "object"

export const LOWER_BOUNDS = [
  "minimum",
  "exclusiveMinimum",
  "minLength",
  "minItems",
  "minProperties",
] as const

export const UPPER_BOUNDS = [
  "maximum",
  "exclusiveMaximum",
  "maxLength",
  "maxItems",
  "maxProperties",
] as const

export type Bounds = Partial<Record<(typeof LOWER_BOUNDS | typeof UPPER_BOUNDS)[number], number>>

/** The values of one type that pass some checks. A check for another type has no effect. */
export interface Variant {
  readonly type: VariantType
  readonly values?: ReadonlyArray<unknown> | undefined
  readonly bounds: Bounds
  readonly multiples: ReadonlyArray<number>
  /** In the server's syntax. */
  readonly patterns: ReadonlyArray<string>
  readonly formats: ReadonlyArray<string>
  readonly excluded: ReadonlyArray<Variant>
  readonly items?: Node | undefined
  readonly isUnique?: true | undefined
  readonly properties?: ReadonlyMap<string, Node> | undefined
  readonly required: ReadonlyArray<string>
  /** The fields that are not among `properties`. Without it, they are pruned. */
  readonly rest?: Node | "forbidden" | undefined
  readonly keys?: Node | undefined
}

/** What is said about a value for people to read. */
export interface Notes {
  readonly title?: string | undefined
  readonly description?: string | undefined
  readonly example?: unknown
}

export interface Node {
  /** With none, no value is valid. */
  readonly variants: ReadonlyArray<Variant>
  readonly default?: unknown
  /** The `x-kubernetes-` keywords. */
  readonly extensions: JsonRecord
  readonly notes: Notes
}

export const RULES = "x-kubernetes-validations"
export const PRESERVES = "x-kubernetes-preserve-unknown-fields"
export const INT_OR_STRING = "x-kubernetes-int-or-string"

export const variantOf = (type: VariantType, checks: Partial<Variant> = {}): Variant => ({
  bounds: {},
  multiples: [],
  patterns: [],
  formats: [],
  excluded: [],
  required: [],
  ...checks,
  type,
})

export const nodeOf = (...variants: ReadonlyArray<Variant>): Node => ({
  variants,
  extensions: {},
  notes: {},
})

export const ANYTHING = nodeOf(variantOf("any"), variantOf("null"))

export const isJsonScalar = (value: unknown): boolean =>
  value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value)

export function typeOf(value: unknown): VariantType {
  if (value === null) return "null"
  if (Array.isArray(value)) return "array"
  return Number.isInteger(value) ? "integer" : (typeof value as VariantType)
}

/** Whether every value of the type `narrow` is one of `wide`. */
export const covers = (wide: VariantType, narrow: VariantType): boolean =>
  wide === narrow ||
  (wide === "any" && narrow !== "null") ||
  (wide === "number" && narrow === "integer")

export const isNullable = (node: Node): boolean => node.variants.some(({ type }) => type === "null")

export const nonNull = (node: Node): ReadonlyArray<Variant> =>
  node.variants.filter(({ type }) => type !== "null")

function withoutNotes(key: string, value: unknown): unknown {
  if (key === "notes") return undefined
  return value instanceof Map ? [...value] : value
}

const meaningOf = (part: Node | Variant | undefined): string =>
  canonicalJson(JSON.parse(JSON.stringify(part ?? null, withoutNotes)))

/** Whether they say the same to the server, whatever their descriptions are. */
export const areAlike = (parts: ReadonlyArray<Node | Variant | undefined>): boolean =>
  parts.length < 2 || new Set(parts.map(meaningOf)).size === 1

export function isUnchecked(variant: Variant): boolean {
  const { type: _, bounds, multiples, patterns, formats, excluded, required, ...optional } = variant
  const lists = [Object.keys(bounds), multiples, patterns, formats, excluded, required]
  return (
    lists.every((list) => list.length === 0) &&
    Object.values(optional).every((check) => check === undefined)
  )
}

export const isAnything = (node: Node): boolean =>
  node.variants.some((variant) => variant.type === "any" && isUnchecked(variant))

/** The schema of the values of a map. An object that keeps any other field is not a map. */
export function mapValuesOf({ rest, properties, keys }: Variant): Node | undefined {
  if (typeof rest !== "object") return undefined
  return isAnything(rest) && (properties?.size || !keys) ? undefined : rest
}

export function keepsUnknownFields(variant: Variant): boolean {
  const { rest, properties } = variant
  return rest === undefined ? !properties : rest !== "forbidden" && !mapValuesOf(variant)
}

export const distinct = <A>(values: Iterable<A>): Array<A> => [
  ...new Map(Array.from(values, (value) => [canonicalJson(value), value])).values(),
]
