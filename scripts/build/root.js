import { readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

export const root = fileURLToPath(new URL("../..", import.meta.url))

const readJson = (file) => JSON.parse(readFileSync(join(root, file), "utf8"))

export const manifest = readJson("package.json")

/** Every public and private entry. `module` is its path under `packages/` and `dist/`, with no ending. */
export const entries = Object.entries(readJson("tsconfig.base.json").compilerOptions.paths).map(
  ([name, [source]]) => ({ name, module: source.replace(/^\.\/packages\/|\.ts$/g, "") }),
)

export const publicEntries = entries.filter(({ name }) => !name.startsWith("#"))
