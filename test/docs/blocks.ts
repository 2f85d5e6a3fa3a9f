import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"

export interface Block {
  readonly page: string
  /** Of the opening fence. */
  readonly line: number
  readonly code: string
  readonly runs: boolean
  /** A first line such as `// operator.ts` names a file, which other blocks can import. */
  readonly name?: string | undefined
}

export const FENCED = /^( *)(`{3,})(.*)\n([^]*?)^ *\2 *$/gm

export const fileNamedBy = (code: string) => /^\/\/ ([\w.]+\.ts)\n/.exec(code)?.[1]

export function blocksIn(page: string, text: string): Block[] {
  return [...text.matchAll(FENCED)].flatMap(({ 3: info, 4: code, index }) => {
    const line = text.slice(0, index).split("\n").length
    if (!/^\s*(ts|typescript)\b/.test(info)) return []
    if (info !== "ts" && info !== "ts no-run") {
      throw new Error(`${page}:${line}: mark the block "ts" or "ts no-run", not "${info}"`)
    }
    return [{ page, line, code, runs: info === "ts", name: fileNamedBy(code) }]
  })
}

export const allPages = (root: string): string[] => [
  "README.md",
  ...readdirSync(join(root, "docs")).flatMap((name) =>
    name.endsWith(".md") ? `docs/${name}` : [],
  ),
]

/** The blocks of the README and the manual, or of the pages that DOCS lists. */
export function allBlocks(root: string): Block[] {
  const pages = process.env.DOCS?.split(/[ ,]+/) ?? allPages(root)
  return pages.flatMap((page) => blocksIn(page, readFileSync(join(root, page), "utf8")))
}
