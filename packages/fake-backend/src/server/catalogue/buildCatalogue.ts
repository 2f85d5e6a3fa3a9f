import { arrayAt, isRecord, type JsonRecord, recordAt, stringAt, valueAt } from "#core"
import {
  type Catalogue,
  type CatalogueField,
  type CatalogueGroupVersion,
  type CatalogueResource,
  type CatalogueType,
  SCALAR_SCHEMAS,
  shortTypeName,
} from "./Catalogue.ts"

/** Response bodies by path, with no query. */
export type CatalogueDocuments = Readonly<Record<string, unknown>>

const BUILT_IN = /^io\.k8s\.(api|apiextensions-apiserver|kube-aggregator|apimachinery)\./

/**
 * Condenses what a server says of itself: `/version`, legacy discovery (`/apis`, `/api/v1`,
 * `/apis/<group>/<version>`) and OpenAPI (`/openapi/v3/api/v1`, `/openapi/v3/apis/<group>/<version>`
 * and, for any group that lacks one, `/openapi/v2`). Kinds that come from CRDs or aggregated servers are left out.
 */
export function buildCatalogue(documents: CatalogueDocuments): Catalogue {
  for (const path of ["/version", "/apis", "/api/v1"]) {
    if (!isRecord(documents[path])) throw new Error(`A catalogue needs the body of ${path}`)
  }
  const schemas = builtInSchemas(documents)
  const typeOfKind = indexByKind(schemas)
  if (!typeOfKind.has("v1/Namespace")) {
    throw new Error("A catalogue needs the body of /openapi/v3/api/v1 or of /openapi/v2")
  }
  const types: Record<string, CatalogueType> = {}

  function named(name: string): string {
    const schema = schemas.get(name)
    const scalar = SCALAR_SCHEMAS[name]
    if (scalar !== undefined) return scalar
    if (schema === undefined) return "any"
    if (!isRecord(schema["properties"])) return typeOf(schema)
    const short = shortTypeName(name)
    if (short in types) return short
    const fields: Record<string, CatalogueField | string> = {}
    types[short] =
      schema["x-kubernetes-map-type"] === "atomic" ? { fields, atomic: true } : { fields }
    for (const [key, property] of Object.entries(schema["properties"])) {
      if (isRecord(property)) fields[key] = fieldOf(typeOf(property), property)
    }
    return short
  }

  function typeOf(schema: JsonRecord): string {
    const reference = stringAt(schema, "$ref") ?? stringAt(arrayAt(schema, "allOf")[0], "$ref")
    if (reference !== undefined) return named(reference.slice(reference.lastIndexOf("/") + 1))
    switch (schema["type"]) {
      case "array":
        return `[]${typeOf(recordAt(schema, "items"))}`
      case "object":
        if (!isRecord(schema["additionalProperties"])) return "any"
        return `{}${typeOf(recordAt(schema, "additionalProperties"))}`
      case "string":
        return schema["format"] === "byte" ? "bytes" : "string"
      case "integer":
        return schema["format"] === "int32" ? "int32" : "int64"
      case "number":
      case "boolean":
        return schema["type"]
      default:
        return "any"
    }
  }

  const groupVersions: Array<CatalogueGroupVersion> = []
  for (const apiVersion of apiVersionsOf(documents["/apis"])) {
    const list = documents[apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`]
    const entries = arrayAt(list, "resources") as ReadonlyArray<CatalogueResource>
    const resources = entries.map((entry): CatalogueResource => {
      const served = entry.version ? [entry.group, entry.version].filter(Boolean) : [apiVersion]
      const name = typeOfKind.get([...served, entry.kind].join("/"))
      return name === undefined ? entry : { ...entry, type: named(name) }
    })
    if (resources.some(({ name, type }) => type !== undefined && !name.includes("/"))) {
      groupVersions.push({ apiVersion, resources })
    }
  }
  return { format: 1, version: documents["/version"] as Catalogue["version"], groupVersions, types }
}

const apiVersionsOf = (groupList: unknown): ReadonlyArray<string> => [
  "v1",
  ...arrayAt(groupList, "groups").flatMap((group) =>
    arrayAt(group, "versions").flatMap((version) => stringAt(version, "groupVersion") ?? []),
  ),
]

function builtInSchemas(documents: CatalogueDocuments): Map<string, JsonRecord> {
  const schemas = new Map<string, JsonRecord>()
  // Version 3 sorts last and so wins: version 2 has no defaults.
  for (const path of Object.keys(documents)
    .filter((one) => one.startsWith("/openapi/"))
    .sort()) {
    const document = documents[path]
    const all = {
      ...recordAt(document, "definitions"),
      ...recordAt(document, "components", "schemas"),
    }
    for (const [name, schema] of Object.entries(all)) {
      if (BUILT_IN.test(name) && isRecord(schema))
        schemas.set(name, { ...schemas.get(name), ...schema })
    }
  }
  return schemas
}

function indexByKind(schemas: ReadonlyMap<string, JsonRecord>): Map<string, string> {
  const index = new Map<string, string>()
  for (const [name, schema] of schemas) {
    for (const kind of arrayAt(schema, "x-kubernetes-group-version-kind")) {
      const parts = ["group", "version", "kind"].map((part) => stringAt(kind, part))
      index.set(parts.filter(Boolean).join("/"), name)
    }
  }
  return index
}

function fieldOf(type: string, property: JsonRecord): CatalogueField | string {
  const patchStrategy = stringAt(property, "x-kubernetes-patch-strategy")
  const patchKey = stringAt(property, "x-kubernetes-patch-merge-key")
  const mapType = stringAt(property, "x-kubernetes-map-type")
  const fallback = valueAt(property, "default")
  const keys = type.startsWith("[]") ? listKeys(property, patchStrategy, patchKey) : undefined
  const markers = {
    ...(keys && { keys }),
    ...(mapType && { mapType }),
    ...(patchStrategy && { patchStrategy }),
    ...(patchKey && { patchKey }),
    ...(fallback !== undefined && typeof fallback !== "object" && { default: fallback }),
  }
  return Object.keys(markers).length === 0 ? type : ({ type, ...markers } as CatalogueField)
}

function listKeys(
  property: JsonRecord,
  patchStrategy: string | undefined,
  patchKey: string | undefined,
): ReadonlyArray<unknown> | undefined {
  const listType = property["x-kubernetes-list-type"]
  if (listType === "map" || listType === "set") {
    return arrayAt(property, "x-kubernetes-list-map-keys")
  }
  // Older releases publish only the markers of strategic merge patch.
  if (listType === undefined && patchStrategy?.includes("merge")) return patchKey ? [patchKey] : []
  return undefined
}
