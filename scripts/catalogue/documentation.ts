// What a server says of its kinds for people to read. Only the HTTP server loads it.
import { isRecord, recordAt, valueAt } from "#core"
import { groupVersionPath } from "../../packages/fake-backend/src/client/Kinds.ts"
import type { CatalogueDocuments } from "../../packages/fake-backend/src/server/catalogue/buildCatalogue.ts"
import {
  type Catalogue,
  shortTypeName,
} from "../../packages/fake-backend/src/server/catalogue/Catalogue.ts"
import type { RealServer } from "../../test/differential/realServer.ts"

const prose = (schema: unknown): object => ({
  description: valueAt(schema, "description"),
  enum: valueAt(schema, "enum"),
  required: valueAt(schema, "required"),
})

/** The catalogue calls a field `any` where OpenAPI refers to a named schema without properties. */
const UNTYPED = /\.(FieldsV1|JSON|JSONSchemaPropsOr\w+)"/

function fieldProse(field: unknown): object {
  if (!UNTYPED.test(JSON.stringify(field))) return prose(field)
  const parts = ["allOf", "items", "additionalProperties"].map((key) => [key, valueAt(field, key)])
  return { ...prose(field), ...Object.fromEntries(parts) }
}

/** The descriptions, enums and required fields of the catalogue's types, by OpenAPI name. */
export function documentationOf(documents: CatalogueDocuments, catalogue: Catalogue): object {
  const entries = Object.values(documents)
    .flatMap((document) => Object.entries(recordAt(document, "components", "schemas")))
    .filter(
      ([name, schema]) =>
        shortTypeName(name) in catalogue.types || !isRecord(valueAt(schema, "properties")),
    )
    .map(([name, schema]) => {
      const fields = Object.entries(recordAt(schema, "properties"))
      const properties = Object.fromEntries(fields.map(([key, field]) => [key, fieldProse(field)]))
      return [name, { ...prose(schema), properties }]
    })
  return Object.fromEntries(entries)
}

/** The column definitions of each resource that can be listed, by its plural. */
export async function tableColumnsOf(
  server: Pick<RealServer, "send">,
  catalogue: Catalogue,
): Promise<object> {
  const headers = { accept: "application/json;as=Table;v=v1;g=meta.k8s.io" }
  const columns: Record<string, unknown> = {}
  for (const { apiVersion, resources } of catalogue.groupVersions) {
    // Listing the one kind that cannot be watched, ComponentStatus, dials other servers.
    for (const { name } of resources.filter(({ verbs }) => verbs.includes("watch"))) {
      const path = `${groupVersionPath(apiVersion)}/${name}`
      const { body } = await server.send({ method: "GET", path, headers })
      columns[name] ??= valueAt(body, "columnDefinitions")
    }
  }
  return columns
}
