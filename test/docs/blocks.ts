import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"

export interface Block {
  readonly page: string
  /** Of the opening fence. */
  readonly line: number
  readonly code: string
  readonly runs: boolean
}

const FENCED = /^( *)(`{3,})(.*)\n([^]*?)^ *\2 *$/gm

export function blocksIn(page: string, text: string): Block[] {
  return [...text.matchAll(FENCED)].flatMap(({ 3: info, 4: code, index }) => {
    const line = text.slice(0, index).split("\n").length
    if (!/^\s*(ts|typescript)\b/.test(info)) return []
    if (info !== "ts" && info !== "ts no-run") {
      throw new Error(`${page}:${line}: mark the block "ts" or "ts no-run", not "${info}"`)
    }
    return [{ page, line, code, runs: info === "ts" }]
  })
}

/** The blocks of the README and the manual, or of the pages that DOCS lists. */
export function allBlocks(root: string): Block[] {
  const manual = readdirSync(join(root, "docs")).map((name) => `docs/${name}`)
  const pages =
    process.env.DOCS?.split(/[ ,]+/) ??
    ["README.md", ...manual].filter((page) => page.endsWith(".md") && existsSync(join(root, page)))
  return pages.flatMap((page) => blocksIn(page, readFileSync(join(root, page), "utf8")))
}
