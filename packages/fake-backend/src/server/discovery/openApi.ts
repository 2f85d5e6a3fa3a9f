import {
  type ApiRequest,
  type ApiResponse,
  cloneJson,
  digest,
  groupOf,
  isRecord,
  recordAt,
  versionOf,
} from "#core"
import {
  type Catalogue,
  type CatalogueField,
  type CatalogueResource,
  fullTypeName,
  OBJECT_META,
  SCALAR_SCHEMAS,
} from "../catalogue/Catalogue.ts"
import { pageNotFound } from "../rest/ApiError.ts"
import { patchTypesOf } from "../rest/edits.ts"
import { child, items, text, type Tree } from "../tree.ts"
import type { Registry, ServedVersion } from "./Registry.ts"

const PLAIN: Readonly<Record<string, Tree>> = {
  any: {},
  string: { type: "string" },
  bytes: { type: "string", format: "byte" },
  int32: { type: "integer", format: "int32" },
  int64: { type: "integer", format: "int64" },
  number: { type: "number", format: "double" },
  boolean: { type: "boolean" },
}

const NAMED: Readonly<Record<string, Tree>> = {
  quantity: { oneOf: [{ type: "string" }, { type: "number" }] },
  intOrString: { format: "int-or-string", oneOf: [{ type: "integer" }, { type: "string" }] },
  raw: { type: "object" },
  time: { type: "string", format: "date-time" },
  microTime: { type: "string", format: "date-time" },
}

const V3_SCHEMAS = "#/components/schemas/"

const pathOf = (apiVersion: string): string =>
  apiVersion === "v1" ? "api/v1" : `apis/${apiVersion}`

/** Writes the catalogue's types out as OpenAPI again, into `schemas`. */
function schemaWriter(catalogue: Catalogue, schemas: Record<string, Tree>): (type: string) => Tree {
  function schemaOf(type: string): Tree {
    if (type.startsWith("[]")) return { type: "array", items: schemaOf(type.slice(2)) }
    if (type.startsWith("{}"))
      return { type: "object", additionalProperties: schemaOf(type.slice(2)) }
    const plain = PLAIN[type]
    if (plain) return plain
    const name =
      Object.keys(SCALAR_SCHEMAS).find((key) => SCALAR_SCHEMAS[key] === type) ?? fullTypeName(type)
    const definition = catalogue.types[type]
    if (!definition) schemas[name] = NAMED[type] ?? {}
    else if (!schemas[name]) {
      const properties: Tree = {}
      schemas[name] = {
        type: "object",
        properties,
        "x-kubernetes-map-type": definition.atomic && "atomic",
      }
      for (const [key, field] of Object.entries(definition.fields)) {
        properties[key] = propertyOf(typeof field === "string" ? { type: field } : field)
      }
    }
    return { allOf: [{ $ref: `${V3_SCHEMAS}${name}` }] }
  }

  function propertyOf(field: CatalogueField): Tree {
    const { type, keys } = field
    const listType = !keys ? "atomic" : keys.length > 0 ? "map" : "set"
    return {
      ...schemaOf(type),
      default: field.default,
      "x-kubernetes-list-type": type.startsWith("[]") ? listType : undefined,
      "x-kubernetes-list-map-keys": listType === "map" ? keys : undefined,
      "x-kubernetes-map-type": field.mapType,
      "x-kubernetes-patch-strategy": field.patchStrategy,
      "x-kubernetes-patch-merge-key": field.patchKey,
    }
  }

  return schemaOf
}

function documentOf(catalogue: Catalogue, registry: Registry, served: ServedVersion): Tree {
  const { apiVersion, resources } = served
  const schemas: Record<string, Tree> = {}
  const paths: Tree = {}
  const schemaOf = schemaWriter(catalogue, schemas)

  function define(entry: CatalogueResource): string | undefined {
    if (entry.type) {
      schemaOf(entry.type)
      return fullTypeName(entry.type)
    }
    const schema = registry.find(apiVersion, entry.name)?.schema
    if (!schema) return undefined
    const name = [
      ...groupOf(apiVersion).split(".").reverse(),
      versionOf(apiVersion),
      entry.kind,
    ].join(".")
    const standard = {
      apiVersion: PLAIN["string"],
      kind: PLAIN["string"],
      metadata: schemaOf(OBJECT_META),
    }
    schemas[name] = { ...schema, properties: { ...child(schema, "properties"), ...standard } }
    return name
  }

  for (const entry of resources) {
    const [plural = "", subresource] = entry.name.split("/")
    const name = subresource && !entry.type ? undefined : define(entry)
    if (name === undefined) continue
    const kind = {
      group: entry.version ? (entry.group ?? "") : groupOf(apiVersion),
      version: entry.version ?? versionOf(apiVersion),
      kind: entry.kind,
    }
    schemas[name] = { ...schemas[name], "x-kubernetes-group-version-kind": [kind] }
    if (subresource) continue
    const operation = (action: string): Tree => ({
      "x-kubernetes-action": action,
      "x-kubernetes-group-version-kind": kind,
      responses: { 200: { description: "OK" } },
    })
    const content = patchTypesOf(!entry.type).map((type) => [type, { schema: { type: "object" } }])
    const patch = {
      ...operation("patch"),
      parameters: ["dryRun", "fieldManager", "fieldValidation", "force"].map((parameter) => ({
        name: parameter,
        in: "query",
        schema: { type: parameter === "force" ? "boolean" : "string" },
      })),
      requestBody: { content: Object.fromEntries(content) },
    }
    const scope = entry.namespaced ? "/namespaces/{namespace}" : ""
    paths[`/${pathOf(apiVersion)}${scope}/${plural}/{name}`] = { get: operation("get"), patch }
  }
  const info = { title: "Kubernetes", version: catalogue.version["gitVersion"] }
  return cloneJson({ openapi: "3.0.0", info, paths, components: { schemas } })
}

/** Version 2 has no `allOf` around a reference, no defaults, and no alternatives of type. */
function asV2(schema: Tree): Tree {
  const {
    allOf: _allOf,
    oneOf,
    anyOf: _anyOf,
    not: _not,
    nullable: _nullable,
    default: _default,
    ...rest
  } = schema
  const reference = text(items(schema, "allOf")[0], "$ref")
  if (reference) rest["$ref"] = reference.replace(V3_SCHEMAS, "#/definitions/")
  if (oneOf && items(schema, "oneOf").some(({ type }) => type === "string")) rest["type"] = "string"
  for (const key of ["items", "additionalProperties"]) {
    if (isRecord(rest[key])) rest[key] = asV2(rest[key])
  }
  if (rest["properties"]) rest["properties"] = eachAsV2(child(schema, "properties"))
  return rest
}

const eachAsV2 = (schemas: Tree): Tree =>
  Object.fromEntries(Object.keys(schemas).map((name) => [name, asV2(child(schemas, name))]))

/** One document for all groups. */
function documentV2(catalogue: Catalogue, documents: ReadonlyArray<Tree>): Tree {
  const definitions: Tree = {}
  const paths: Tree = {}
  for (const document of documents) {
    for (const [name, schema] of Object.entries(
      eachAsV2(recordAt(document, "components", "schemas")),
    )) {
      definitions[name] = { ...child(definitions, name), ...(schema as Tree) }
    }
    for (const path of Object.keys(child(document, "paths"))) {
      const operations = child(child(document, "paths"), path)
      const { requestBody, ...patch } = child(operations, "patch")
      const parameters = items(patch, "parameters").map(({ schema, ...rest }) => ({
        ...rest,
        ...(schema as Tree),
      }))
      const consumes = Object.keys(recordAt(requestBody, "content"))
      paths[path] = { ...operations, patch: { ...patch, parameters, consumes } }
    }
  }
  const info = { title: "Kubernetes", version: catalogue.version["gitVersion"] }
  return { swagger: "2.0", info, paths, definitions }
}

/** Types, merge markers and PATCH parameters. The HTTP server adds the descriptions. */
export function openApi(
  catalogue: Catalogue,
  registry: Registry,
  [version, ...rest]: ReadonlyArray<string>,
  request: ApiRequest,
): ApiResponse {
  const served = registry.groups().flatMap(({ versions }) => versions.filter(({ stale }) => !stale))
  if (version === "v2") {
    // kubectl needs this document before it sends a List. An empty body is a valid, empty protobuf
    // document.
    if (request.headers?.["accept"]?.includes("protobuf")) {
      return { status: 200, headers: { "content-type": "application/octet-stream" }, body: "" }
    }
    const documents = served.map((one) => documentOf(catalogue, registry, one))
    return { status: 200, body: documentV2(catalogue, documents) }
  }
  if (version !== "v3") throw pageNotFound()
  if (rest.length === 0) {
    const paths = served.map(({ apiVersion }) => {
      const hash = digest(`${catalogue.version["gitVersion"]} ${apiVersion}`)
      const path = pathOf(apiVersion)
      return [path, { serverRelativeURL: `/openapi/v3/${path}?hash=${hash}` }]
    })
    return { status: 200, body: { paths: Object.fromEntries(paths) } }
  }
  const found = served.find(({ apiVersion }) => pathOf(apiVersion) === rest.join("/"))
  if (!found) throw pageNotFound()
  return { status: 200, body: documentOf(catalogue, registry, found) }
}
