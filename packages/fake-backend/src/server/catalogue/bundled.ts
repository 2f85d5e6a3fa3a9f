import { catalogueJson, encodingsJson } from "./bundled.generated.ts"
import type { Catalogue } from "./Catalogue.ts"

let catalogue: Catalogue | undefined
let encodings: Readonly<Record<string, string>> | undefined

export const bundledCatalogue = (): Catalogue =>
  (catalogue ??= JSON.parse(catalogueJson) as Catalogue)

/** How Go writes the fields of a type, which no OpenAPI document tells. */
export function encodingsOf(type: string): ReadonlySet<string> | undefined {
  encodings ??= JSON.parse(encodingsJson) as Record<string, string>
  const fields = encodings[type]
  return fields === undefined ? undefined : new Set(fields.split(" "))
}
