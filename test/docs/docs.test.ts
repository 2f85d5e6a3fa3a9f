// To check some pages only: DOCS="README.md docs/sets.md" vitest run test/docs/docs.test.ts
import { beforeAll, describe, expect, it } from "vitest"
import { allBlocks } from "./blocks.ts"
import { checkBlocks, root, type Verdicts } from "./checkBlocks.ts"

describe("the code in the manual", () => {
  const blocks = allBlocks(root)
  let verdicts: Verdicts
  beforeAll(async () => {
    expect(blocks).not.toEqual([])
    verdicts = await checkBlocks(blocks)
  })

  for (const [index, { page, line, runs }] of blocks.entries()) {
    it(`${page}:${line} compiles${runs ? " and runs" : ""}`, () => {
      expect(verdicts.byBlock[index].join("\n")).toBe("")
    })
  }

  it("meets no other error, and leaves nothing running", () => {
    expect(verdicts.general.join("\n")).toBe("")
  })
})
