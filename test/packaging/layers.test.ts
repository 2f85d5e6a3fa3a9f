import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { sourceImports } from "./repository.ts"

/**
 * The folders under each package's `src`, lowest first. A folder may import only from earlier
 * rows, types included. The files directly in `src` are the entries, and lie above every folder.
 */
const LAYERS: Record<string, string[][]> = {
  core: [
    ["model"],
    ["cluster"],
    ["live"],
    ["inventory"],
    ["writer"],
    ["tasks"],
    ["plan"],
    ["engine"],
    ["describe"],
    ["install"],
    ["api"],
  ],
  controller: [
    ["schema"],
    ["model"],
    ["queue", "watch", "owner", "election"],
    ["forms", "rights"],
    ["runtime"],
    ["api"],
  ],
  "fake-backend": [
    ["request", "time"],
    ["server"],
    ["client"],
    ["access", "controllers", "faults"],
    ["gateway", "snapshot"],
    ["cluster"],
    ["http"],
  ],
}

const ENTRIES = "."
const imports = sourceImports()

describe.each(Object.entries(LAYERS))("the folders of %s", (name, layers) => {
  const source = `packages/${name}/src/`
  const folderOf = (file: string) => dirname(file.slice(source.length)).split("/")[0]
  const rankOf = (folder: string) => [...layers, [ENTRIES]].findIndex((row) => row.includes(folder))
  const crossing = imports
    .filter(({ file, specifier }) => file.startsWith(source) && specifier.startsWith("."))
    .map(({ file, specifier }) => ({ file, target: join(dirname(file), specifier) }))
    .filter(({ file, target }) => target.startsWith(source) && folderOf(file) !== folderOf(target))

  it("are exactly those in the table", () => {
    const found = new Set(crossing.flatMap(({ file, target }) => [file, target].map(folderOf)))
    found.delete(ENTRIES)
    expect(found).toEqual(new Set(layers.flat()))
  })

  it("import only from lower folders", () => {
    const upward = crossing.filter(
      ({ file, target }) => rankOf(folderOf(target)) >= rankOf(folderOf(file)),
    )
    expect(upward).toEqual([])
  })
})
