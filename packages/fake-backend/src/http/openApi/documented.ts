import { isRecord, recordAt, valueAt } from "#core"
import { child, own, type Tree } from "../../server/tree.ts"
import { documentationJson } from "./documentation.generated.ts"

const DOCUMENTATION = JSON.parse(documentationJson) as Tree

const { apiVersion, kind, metadata } = recordAt(
  DOCUMENTATION,
  "io.k8s.api.core.v1.Pod",
  "properties",
)
/** A custom kind brings its own descriptions, except of the fields that every kind has. */
const OF_ANY_KIND = { properties: { apiVersion, kind, metadata } }

const REFERENCE = /"#\/components\/schemas\/([^"]+)"/g

/** Adds descriptions, enums and required fields to an OpenAPI document, for `kubectl explain`. */
export function documented(document: unknown): unknown {
  const isV2 = valueAt(document, "swagger") !== undefined
  const schemas: Tree = isV2
    ? recordAt(document, "definitions")
    : recordAt(document, "components", "schemas")
  for (const [name, schema] of Object.entries(schemas)) {
    const known = own(DOCUMENTATION, name) ?? OF_ANY_KIND
    if (!isRecord(schema) || !isRecord(known)) continue
    const { properties: _properties, ...ofType } = known
    Object.assign(schema, ofType)
    for (const [key, property] of Object.entries(child(schema, "properties"))) {
      const ofField = child(child(known, "properties"), key)
      const { allOf: _allOf, items: _items, additionalProperties: _values, ...prose } = ofField
      Object.assign(property as Tree, isV2 ? prose : ofField)
      // A field that takes any JSON refers to a schema which is nothing but its description.
      for (const [, target = ""] of isV2 ? [] : JSON.stringify(ofField).matchAll(REFERENCE)) {
        schemas[target] ??= { description: child(DOCUMENTATION, target)["description"] }
      }
    }
  }
  return document
}
