import { isRecord } from "#core"
import { type ListShape, type Scalar, type Shape, shapeOfKey } from "../shape/Shape.ts"
import { elementOf } from "./elements.ts"
import { describe } from "./FieldSet.ts"

const EXPECTED: Readonly<Partial<Record<Scalar, string>>> = {
  string: "string",
  bytes: "string",
  int32: "number",
  int64: "number",
  number: "number",
  boolean: "boolean",
}

/**
 * Returns `.path: reason` if the value does not fit the schema, so that its fields cannot be
 * tracked.
 */
export function checkShape(
  shape: Shape,
  value: unknown,
  duplicates: "allowed" | "refused",
): string | undefined {
  if (value === null || value === undefined || shape.kind === "free") return undefined
  if (shape.kind === "scalar") {
    // Its schema has no type, so a wrong value is found only later, when it is decoded.
    if (shape.scalar === "intOrString") return undefined
    const expected = EXPECTED[shape.scalar]
    if (expected ? typeof value === expected : typeof value !== "object") return undefined
    const wanted = expected === "number" ? "numeric (int or float)" : (expected ?? "any scalar")
    return `: expected ${wanted}, got ${typeName(value)}`
  }
  if (shape.kind === "list") {
    if (Array.isArray(value)) return checkItems(shape, value, duplicates)
    return `: expected list, got ${typeName(value)}`
  }
  if (!isRecord(value)) return `: expected map, got ${typeName(value)}`
  for (const key in value) {
    if (value[key] === undefined) continue
    const below = shapeOfKey(shape, key)
    const problem = below
      ? checkShape(below, value[key], duplicates)
      : ": field not declared in schema"
    if (problem) return `.${key}${problem}`
  }
  return undefined
}

function checkItems(
  shape: ListShape,
  list: ReadonlyArray<unknown>,
  duplicates: "allowed" | "refused",
): string | undefined {
  const seen = shape.keys && duplicates === "refused" ? new Set<string>() : undefined
  for (const [index, item] of list.entries()) {
    const element = shape.keys && elementOf(shape, item)
    if (shape.keys && !element) {
      const fault = isRecord(item) ? "omits all key fields" : `is ${typeName(item)}`
      return `: element ${index}: associative list has an element that ${fault}`
    }
    if (element && seen?.has(element)) return `: duplicate entries for key ${describe(element)}`
    if (element) seen?.add(element)
    const problem = checkShape(shape.item, item, duplicates)
    if (problem) return `${element ? describe(element) : `[${index}]`}${problem}`
  }
  return undefined
}

const typeName = (value: unknown): string =>
  value === null ? "null" : Array.isArray(value) ? "list" : isRecord(value) ? "map" : typeof value
