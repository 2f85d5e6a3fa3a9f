import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"

export const root = join(import.meta.dirname, "../..")

export const readJson = (file: string) => JSON.parse(readFileSync(join(root, file), "utf8"))

export const manifest = readJson("package.json")

/** The source file of each public and private entry, by the name that it is imported under. */
export const entries: Record<string, string> = Object.fromEntries(
  Object.entries<[string]>(readJson("tsconfig.base.json").compilerOptions.paths).map(
    ([name, [file]]) => [name, file],
  ),
)

export const publicNames = Object.keys(entries).filter((name) => !name.startsWith("#"))

export interface Import {
  /** From the root. */
  readonly file: string
  readonly specifier: string
}

const IMPORT =
  /^(?:import|export)\b[^"=]*?\bfrom "([^"]+)"|^import "([^"]+)"|\bimport\("([^"]+)"\)/gm

/** Every import in the shipped source, of types too. */
export function sourceImports(): Import[] {
  return readdirSync(join(root, "packages"))
    .flatMap((name) => {
      const source = `packages/${name}/src`
      return readdirSync(join(root, source), { recursive: true }).map(
        (file) => `${source}/${String(file)}`,
      )
    })
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .flatMap((file) =>
      Array.from(readFileSync(join(root, file), "utf8").matchAll(IMPORT), (match) => ({
        file,
        specifier: match[1] ?? match[2] ?? match[3],
      })),
    )
}
