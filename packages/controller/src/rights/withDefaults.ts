import { cloneJson, isRecord, recordAt, valueAt } from "#core"
import { crdVersionOf, type GivenKind } from "../model/kind.ts"

function defaulted(given: unknown, schema: unknown): unknown {
  const value = given ?? cloneJson(valueAt(schema, "default")) ?? given
  if (Array.isArray(value)) return value.map((item) => defaulted(item, valueAt(schema, "items")))
  if (!isRecord(value)) return value
  const properties = recordAt(schema, "properties")
  const entries = [...new Set([...Object.keys(value), ...Object.keys(properties)])].map((key) => [
    key,
    defaulted(value[key], valueAt(properties, key) ?? valueAt(schema, "additionalProperties")),
  ])
  return Object.fromEntries(entries.filter(([, field]) => field !== undefined))
}

/** A spec as the server would return it, since that is what a plan's function expects. */
export function withDefaults(kind: GivenKind, spec: unknown): unknown {
  const version = crdVersionOf(kind)
  return defaulted(spec, valueAt(version, "schema", "openAPIV3Schema", "properties", "spec"))
}
