import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { allPages, FENCED } from "./blocks.ts"

const root = join(import.meta.dirname, "../..")
const proseOf = (page: string) => readFileSync(join(root, page), "utf8").replace(FENCED, "")

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  )

function linksOf(page: string) {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, "")
  return Array.from(prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g), ([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }))
}

it.each(allPages(root))("%s links only to files and headings that exist", (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) =>
      !existsSync(join(root, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  )
  expect(broken).toEqual([])
})

it("lists every page in the README", () => {
  const linked = ["README.md", ...linksOf("README.md").map(({ file }) => file)]
  expect(allPages(root).filter((page) => !linked.includes(page))).toEqual([])
})
