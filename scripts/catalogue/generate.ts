// Regenerates the fake's bundled catalogue from a real kube-apiserver: `npm run catalogue`.
import { writeFileSync } from "node:fs"
import { buildCatalogue } from "../../packages/fake-backend/src/server/catalogue/buildCatalogue.ts"
import { fullTypeName } from "../../packages/fake-backend/src/server/catalogue/Catalogue.ts"
import { catalogueDocuments, connect } from "../../test/differential/realServer.ts"
import { startControlPlane } from "../../test/support/controlPlane.ts"
import { descriptorsOf } from "./descriptors.ts"
import { documentationOf, tableColumnsOf } from "./documentation.ts"
import { type GoField, jsonFields, readGoStructs } from "./goStructs.ts"

const SOURCE = new URL("../../packages/fake-backend/src/", import.meta.url)

const CREDIT =
  "/** The descriptions are by the Kubernetes Authors, under the Apache License 2.0. */"

function encodingOf({ name, kind, omitEmpty, omitZero }: GoField): Array<string> {
  if (omitZero) return []
  if (kind === "nullable" && !omitEmpty) return [`?${name}`]
  if (kind === "struct" || !omitEmpty) return [`!${name}`]
  return kind === "scalar" ? [name] : []
}

/** A template literal with one line per entry, so that a new release gives a readable diff. */
function literal(value: unknown, breakBefore: RegExp): string {
  const text = JSON.stringify(value).replace(breakBefore, "\n$&")
  return `\`${text.replace(/[`\\]|\$\{/g, "\\$&")}\``
}

const plane = await startControlPlane()
try {
  const server = connect(plane)
  const documents = await catalogueDocuments(server)
  const catalogue = buildCatalogue(documents)
  const columns = await tableColumnsOf(server, catalogue)
  server.close()
  const structs = readGoStructs(plane.binaries.apiServer)
  const encodings = Object.keys(catalogue.types).map((type) => [
    type,
    jsonFields(structs, fullTypeName(type)).flatMap(encodingOf).join(" "),
  ])
  const header = `// Generated from kube-apiserver ${catalogue.version["gitVersion"]} by scripts/catalogue/generate.ts. Do not edit.`
  const write = (file: string, text: string): void =>
    writeFileSync(new URL(file, SOURCE), `${header}\n\n${text}\n`)

  write(
    "server/catalogue/bundled.generated.ts",
    `export const catalogueJson: string = ${literal(catalogue, /"[\w.-]+":\{"fields":\{|\{"name":"\w+","singularName/g)}

/** By type: fields whose zero value is dropped, and those written as zero (!) or null (?) if absent. */
export const encodingsJson: string = ${literal(Object.fromEntries(encodings), /"[\w.-]+":/g)}`,
  )
  write(
    "http/protobuf/descriptors.generated.ts",
    `export const descriptorsJson: string = ${literal(descriptorsOf(catalogue, structs), /"[\w-]+[./][\w./-]+":/g)}`,
  )
  write(
    "http/tables/columns.generated.ts",
    `${CREDIT}\nexport const columnsJson: string = ${literal(columns, /"[\w./]+":\[/g)}`,
  )
  write(
    "http/openApi/documentation.generated.ts",
    `${CREDIT}\nexport const documentationJson: string = ${literal(documentationOf(documents, catalogue), /"io\.k8s\.[\w.-]+":/g)}`,
  )
} finally {
  await plane.stop()
}
