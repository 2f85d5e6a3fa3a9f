// A custom resource's data as the values that its rules see.
import { fromBase64, jsonEquals } from "#core"
import { LazyMap } from "../cel/json.ts"
import { duration, parseDuration, parseTimestamp } from "../cel/library/time.ts"
import { CelMap, equals, fail, hashOf, unorderedLists, type Value } from "../cel/values.ts"
import { child, optional, own, text, texts, type Tree } from "../tree.ts"
import { hasFormat } from "./formats.ts"
import { propertiesOf, unescapeProperty } from "./ruleTypes.ts"
import { hasType } from "./scalars.ts"
import { EMBEDDED, LIST_KEYS, LIST_TYPE } from "./schema.ts"

/** The nanoseconds in the units that a schema's `duration` has beyond Go's, such as `3 days`. */
const WORDY_UNITS: ReadonlyArray<readonly [RegExp, number]> = [
  [/^(ns$|nano)/, 1],
  [/^([uµ]s$|micro)/, 1e3],
  [/^(ms$|milli)/, 1e6],
  [/^(s$|sec)/, 1e9],
  [/^(m$|min)/, 60e9],
  [/^(hr?$|hour)/, 3600e9],
  [/^(d$|day)/, 86_400e9],
  [/^(wk?$|week)/, 604_800e9],
]

function wordyDuration(value: string): Value {
  const parts = Array.from(
    value.toLowerCase().matchAll(/(\d+)\s*([a-zµ]+)/g),
    ([, count = "", unit = ""]) => {
      const nanos = WORDY_UNITS.find(([names]) => names.test(unit))?.[1] ?? 0
      return BigInt(count) * BigInt(nanos)
    },
  )
  return duration(parts.reduce((sum, part) => sum + part, 0n))
}

function fromText(format: string, value: string): Value {
  const isConverted = /^(date|date-time|duration|byte)$/.test(format)
  if (!isConverted) return value
  const malformed = (): never => fail(`Invalid ${format} formatted string`)
  if (!hasFormat(format, value)) malformed()
  if (format === "byte") return fromBase64(value) ?? malformed()
  if (format === "duration") return parseDuration(value) ?? wordyDuration(value)
  return (
    parseTimestamp(format === "date" ? `${value}T00:00:00Z` : value.toUpperCase()) ?? malformed()
  )
}

/**
 * An object or a map as a rule sees it. An object's fields have escaped names, and count as absent
 * when null.
 */
class Structured extends LazyMap {
  readonly #data: Tree
  readonly #schemaOf: (key: string) => Tree | undefined

  constructor(schema: Tree, data: Tree, isResource: boolean) {
    const values = optional(schema, "additionalProperties")
    const properties = propertiesOf(schema, isResource)
    const schemaOf = (key: string): Tree | undefined =>
      values ?? (own(properties, key) as Tree | undefined)
    let keys: ReadonlyArray<string> | undefined
    super(
      () => (keys ??= Object.keys(data).filter((key) => data[key] !== undefined)),
      (name) => {
        const key = values || !name.includes("__") ? name : unescapeProperty(name)
        const [below, value] = [schemaOf(key), own(data, key)]
        const isAbsent = value === undefined || (value === null && !values)
        return below && !isAbsent ? ruleValueOf(below, value) : undefined
      },
    )
    this.#data = data
    this.#schemaOf = schemaOf
  }

  /** What rules cannot read still counts when two objects are compared. */
  override equals(other: CelMap): boolean {
    if (!(other instanceof Structured)) return super.equals(other)
    const isSame = (key: string): boolean => {
      const [schema, mine, theirs] = [this.#schemaOf(key), this.#data[key], own(other.#data, key)]
      if (!schema) return theirs === undefined || jsonEquals(mine, theirs)
      if (theirs === undefined) return mine === null
      if (mine === null || theirs === null) return mine === theirs
      return equals(ruleValueOf(schema, mine), ruleValueOf(other.#schemaOf(key) ?? schema, theirs))
    }
    return this.size === other.size && (this.keys() as ReadonlyArray<string>).every(isSame)
  }
}

function fromList(schema: Tree, data: ReadonlyArray<unknown>): Value {
  const list = data.map((item) => ruleValueOf(child(schema, "items"), item))
  const keys = texts(schema, LIST_KEYS)
  if (schema[LIST_TYPE] === "set") unorderedLists.set(list, hashOf)
  else if (schema[LIST_TYPE] === "map") {
    const keyOf = (item: Value): Value =>
      keys.map((key) => (item instanceof CelMap && item.get(key)) ?? null)
    unorderedLists.set(list, (item) => hashOf(keyOf(item)))
  }
  return list
}

export function ruleValueOf(schema: Tree, data: unknown, isRoot = false): Value {
  const { type } = schema
  if (!hasType(schema, data))
    fail(`invalid data, expected ${text(schema, "type") || "integer or string"}`)
  if (typeof data === "number")
    return type !== "number" && Number.isInteger(data) ? BigInt(data) : data
  if (typeof data === "string") return type ? fromText(text(schema, "format"), data) : data
  if (typeof data !== "object" || data === null) return data as boolean | null
  if (Array.isArray(data)) return fromList(schema, data)
  return new Structured(schema, data as Tree, isRoot || schema[EMBEDDED] === true)
}
