// A CRD's structural schema, and what it does to an object before validation.
import { cloneJson, isRecord, setOwn } from "#core"
import { decode, DecodeError } from "../shape/decode.ts"
import { type Field, FREE, type Scalar, type Shape } from "../shape/Shape.ts"
import { child, optional, own, texts, type Tree } from "../tree.ts"

export const PRESERVES = "x-kubernetes-preserve-unknown-fields"
export const EMBEDDED = "x-kubernetes-embedded-resource"
export const INT_OR_STRING = "x-kubernetes-int-or-string"
export const LIST_TYPE = "x-kubernetes-list-type"
export const LIST_KEYS = "x-kubernetes-list-map-keys"
export const MAP_TYPE = "x-kubernetes-map-type"
export const RULES = "x-kubernetes-validations"

const SCALARS: Readonly<Record<string, Scalar>> = {
  string: "string",
  integer: "int64",
  number: "number",
  boolean: "boolean",
}
const STRING: Shape = { kind: "scalar", scalar: "string" }

export function schemaOfKey(schema: Tree, key: string): Tree | undefined {
  const found = own(child(schema, "properties"), key) ?? schema["additionalProperties"]
  return isRecord(found) ? found : undefined
}

export function shapeOfSchema(schema: Tree, metadata: Shape, isResource = false): Shape {
  // For field ownership, unlike for pruning, what preserves unknown fields does so at every depth.
  const shapeBelow = (below: Tree): Shape =>
    shapeOfSchema(schema[PRESERVES] ? { ...below, [PRESERVES]: true } : below, metadata)
  const { type, format, additionalProperties: additional } = schema
  if (type === "array") {
    const merges = schema[LIST_TYPE] === "set" || schema[LIST_TYPE] === "map"
    const item = shapeBelow(child(schema, "items"))
    return { kind: "list", item, keys: merges ? texts(schema, LIST_KEYS) : undefined }
  }
  const scalar = typeof type === "string" ? SCALARS[type] : undefined
  if (scalar) {
    const untyped = scalar === "string" && format !== undefined && format !== "byte"
    return { kind: "scalar", scalar: untyped ? "formatted" : scalar }
  }
  const properties = optional(schema, "properties")
  const atomic = schema[MAP_TYPE] === "atomic"
  if (type !== "object" && !properties) return { kind: "free", atomic }
  const fields = new Map<string, Field>()
  for (const [name, property] of Object.entries(properties ?? {}) as Array<[string, Tree]>) {
    fields.set(name, { shape: shapeBelow(property), default: property["default"] })
  }
  if (isResource || schema[EMBEDDED]) {
    fields.set("apiVersion", { shape: STRING }).set("kind", { shape: STRING })
    fields.set("metadata", { shape: metadata })
  }
  const isOpen = schema[PRESERVES] || additional === true || (fields.size === 0 && !additional)
  const rest = isRecord(additional) ? shapeBelow(additional) : isOpen ? FREE : undefined
  return { kind: "map", fields, rest, atomic }
}

/**
 * A copy without the fields that the schema does not know, and without the nulls that it neither
 * allows nor replaces. The metadata of each resource in it takes the form of a built-in's.
 */
export function prune(root: Tree, object: Tree, metadata: Shape, unknown?: Array<string>): Tree {
  function visit(schema: Tree, value: unknown, path: string, preserves: boolean): unknown {
    preserves ||= schema[PRESERVES] === true
    if (Array.isArray(value)) {
      const items = child(schema, "items")
      return value.map((item, index) =>
        visit(items, item, unknown ? `${path}[${index}]` : "", preserves),
      )
    }
    if (!isRecord(value)) return value
    const isResource = schema === root || schema[EMBEDDED] === true
    const result: Tree = {}
    for (const key in value) {
      const given = value[key]
      if (given === undefined) continue
      const at = unknown ? (path ? `${path}.${key}` : key) : ""
      const below = schemaOfKey(schema, key)
      if (isResource && key === "metadata") {
        const strays: Array<string> = []
        result[key] = decode(metadata, given, strays)
        unknown?.push(...strays.map((stray) => `${at}.${stray}`))
      } else if (isResource && (key === "kind" || key === "apiVersion")) {
        if (unknown && typeof given !== "string") throw new DecodeError(`${at} must be a string`)
        result[key] = given
      } else if (below) {
        if (given === null && !below["nullable"] && below["default"] === undefined) continue
        setOwn(result, key, visit(below, given, at, false))
      } else if (preserves) setOwn(result, key, cloneJson(given))
      else if (schema["additionalProperties"] !== undefined) {
        setOwn(result, key, visit({}, given, at, false))
      } else unknown?.push(at)
    }
    return result
  }
  return visit(root, object, "", false) as Tree
}

export function applyDefaults(schema: Tree, value: unknown): void {
  const lacks = (below: Tree, given: unknown): boolean =>
    below["default"] !== undefined &&
    (given === undefined || (given === null && !below["nullable"]))
  if (Array.isArray(value)) {
    const items = child(schema, "items")
    value.forEach((item, index) => {
      if (lacks(items, item)) value[index] = cloneJson(items["default"])
      applyDefaults(items, value[index])
    })
  } else if (isRecord(value)) {
    const declared = optional(schema, "properties")
    for (const key in declared ?? (schema["additionalProperties"] ? value : {})) {
      const below = schemaOfKey(schema, key)
      if (!below) continue
      if (lacks(below, own(value, key))) setOwn(value, key, cloneJson(below["default"]))
      applyDefaults(below, own(value, key))
    }
  }
}

export const join = (path: string, key: string): string => (path ? `${path}.${key}` : key)

/** The old item that a new one continues. Only lists with keys have such a thing. */
export function oldItemOf(schema: Tree, item: unknown, oldList: unknown): unknown {
  if (schema[LIST_TYPE] !== "map" || !Array.isArray(oldList) || !isRecord(item)) return undefined
  const keys = texts(schema, LIST_KEYS)
  return oldList.find((old) => isRecord(old) && keys.every((key) => old[key] === item[key]))
}

/** The server's own checks write the key of a map in brackets, and OpenAPI's do not. */
export const childPath = (schema: Tree, path: string, key: string): string =>
  schema["properties"] ? join(path, key) : `${path}[${key}]`
