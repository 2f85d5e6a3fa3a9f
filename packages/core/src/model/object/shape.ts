import { isRecord } from "./json.ts"

export interface OpenApiSchema {
  readonly type: "object" | "array" | "string" | "integer" | "boolean"
  readonly format?: string
  readonly enum?: ReadonlyArray<string>
  readonly required?: ReadonlyArray<string>
  readonly properties?: Readonly<Record<string, OpenApiSchema>>
  readonly items?: OpenApiSchema
  readonly "x-kubernetes-preserve-unknown-fields"?: boolean
}

export const text: OpenApiSchema = { type: "string" }
export const flag: OpenApiSchema = { type: "boolean" }
export const integer: OpenApiSchema = { type: "integer", format: "int64" }
export const listOf = (items: OpenApiSchema): OpenApiSchema => ({ type: "array", items })

export const struct = (
  required: Readonly<Record<string, OpenApiSchema>>,
  optional: Readonly<Record<string, OpenApiSchema>> = {},
): OpenApiSchema => ({
  type: "object",
  required: Object.keys(required),
  properties: { ...required, ...optional },
  // So that a CRD written today does not prune what a later release adds.
  "x-kubernetes-preserve-unknown-fields": true,
})

/** The first place where a stored value departs from its schema. It quotes no value. */
export function shapeProblem(
  value: unknown,
  schema: OpenApiSchema,
  path: string,
): string | undefined {
  if (!hasType(value, schema.type)) return `${path} is not of type ${schema.type}`
  if (schema.enum && !schema.enum.includes(value as string)) {
    return `${path} is none of ${schema.enum.join(", ")}`
  }
  if (Array.isArray(value) && schema.items) {
    for (const [index, item] of value.entries()) {
      const problem = shapeProblem(item, schema.items, `${path}[${index}]`)
      if (problem) return problem
    }
  }
  if (!isRecord(value)) return undefined
  for (const [key, field] of Object.entries(schema.properties ?? {})) {
    if (value[key] === undefined) {
      if (schema.required?.includes(key)) return `${path}.${key} is missing`
      continue
    }
    const problem = shapeProblem(value[key], field, `${path}.${key}`)
    if (problem) return problem
  }
  return undefined
}

/** Like `shapeProblem`, but a newer format is named as such instead of as damage. */
export function formatProblem(
  value: unknown,
  expected: { readonly format: number; readonly schema: OpenApiSchema; readonly name: string },
): string | undefined {
  const format = isRecord(value) ? value["format"] : undefined
  if (typeof format === "number" && format !== expected.format) {
    const remedy = format > expected.format ? ": upgrade kubeplan" : ""
    return `it has format ${format}, and this release reads format ${expected.format}${remedy}`
  }
  return shapeProblem(value, expected.schema, expected.name)
}

function hasType(value: unknown, type: OpenApiSchema["type"]): boolean {
  if (type === "object") return isRecord(value)
  if (type === "array") return Array.isArray(value)
  return type === "integer" ? Number.isInteger(value) : typeof value === type
}
