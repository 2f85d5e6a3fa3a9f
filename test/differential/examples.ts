// Somebody else's CRDs, with objects that their authors call valid or invalid.
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { readManifests } from "kubeplan/manifests"
import { compareInstaller, pathOf } from "./installers.ts"
import type { Json } from "./operations.ts"
import type { Exchange, Pair } from "./Pair.ts"
import { post } from "./scenarios/scenario.ts"

/** File by file, since examples repeat each other's names. A file that cannot be read is named. */
export async function objectsIn(folder: string): Promise<Array<Json>> {
  const objects = []
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    if (!/\.(ya?ml|json)$/.test(file)) continue
    const read = await readManifests(join(folder, file)).catch(({ message }) =>
      console.error(`Left out: ${message}`),
    )
    objects.push(...(read?.objects ?? []))
  }
  return objects
}

/** Installs the definitions on both servers, and then creates each example as a dry run. */
export async function compareExamples(pair: Pair, definitions: string, folders: Array<string>) {
  const groups: Record<string, Array<Exchange>> = {
    [definitions]: await compareInstaller(pair, definitions),
  }
  const query = { dryRun: "All", fieldValidation: "Strict" }
  for (const folder of folders) {
    groups[folder] = []
    for (const object of await objectsIn(folder)) {
      if (object.metadata.namespace) await pair.createNamespace(object.metadata.namespace)
      const collection = pathOf(pair, object).replace(/\/[^/]*$/, "")
      groups[folder].push(await pair.send(post(collection, object, query)))
    }
  }
  return groups
}
