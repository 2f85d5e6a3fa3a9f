// Regenerates the fake's bundled catalogue from a real kube-apiserver: `npm run catalogue`.
import { writeFileSync } from "node:fs"
import { buildCatalogue } from "../../packages/fake-backend/src/server/catalogue/buildCatalogue.ts"
import { fullTypeName } from "../../packages/fake-backend/src/server/catalogue/Catalogue.ts"
import { catalogueDocuments, connect } from "../../test/differential/realServer.ts"
import { startControlPlane } from "../../test/support/controlPlane.ts"
import { type GoField, readGoStructs } from "./goStructs.ts"

const OUTPUT = "../../packages/fake-backend/src/server/catalogue/bundled.generated.ts"

function encodingOf({ name, kind, omitEmpty, omitZero }: GoField): Array<string> {
  if (omitZero) return []
  if (kind === "nullable" && !omitEmpty) return [`?${name}`]
  if (kind === "struct" || !omitEmpty) return [`!${name}`]
  return kind === "scalar" ? [name] : []
}

/** A template literal with one line per entry, so that a new release gives a readable diff. */
function literal(value: unknown, breakBefore: RegExp): string {
  const text = JSON.stringify(value).replace(breakBefore, "\n$&")
  if (/[`\\]|\$\{/.test(text)) throw new Error("The JSON would need escaping")
  return `\`${text}\``
}

const plane = await startControlPlane()
try {
  const server = connect(plane)
  const catalogue = buildCatalogue(await catalogueDocuments(server))
  server.close()
  const structs = readGoStructs(plane.binaries.apiServer)
  const encodings = Object.keys(catalogue.types).map((type) => {
    const fields = structs.get(fullTypeName(type))
    if (!fields) throw new Error(`No Go struct was found for ${type}`)
    return [type, fields.flatMap(encodingOf).join(" ")]
  })
  writeFileSync(
    new URL(OUTPUT, import.meta.url),
    `// Generated from kube-apiserver ${catalogue.version["gitVersion"]} by scripts/catalogue/generate.ts. Do not edit.

export const catalogueJson: string = ${literal(catalogue, /"[\w.-]+":\{"fields":\{|\{"name":"\w+","singularName/g)}

/** By type: fields whose zero value is dropped, and those written as zero (!) or null (?) if absent. */
export const encodingsJson: string = ${literal(Object.fromEntries(encodings), /"[\w.-]+":/g)}
`,
  )
} finally {
  await plane.stop()
}
