import { expect, it } from "vitest"
import { blocksIn } from "./blocks.ts"
import { checkBlocks } from "./checkBlocks.ts"

const fenced = (info: string, code: string) => `\`\`\`${info}\n${code}\n\`\`\`\n`
const inTest = (runner: string, body: string) =>
  `import { test } from "${runner}"\ntest("t", () => { ${body} })`

it("finds what is wrong with a block, and nothing else", async () => {
  const page = [
    fenced("sh", "not code"),
    fenced("ts", "const fine: number = 1"),
    fenced("ts", 'const wrong: number = "1"'),
    fenced("ts", 'await Promise.reject(new Error("thrown"))'),
    fenced("ts no-run", 'throw new Error("never run")'),
    fenced("ts", inTest("node:test", 'throw new Error("in node")')),
    fenced("ts", inTest("vitest", 'throw new Error("in vitest")')),
  ].join("")
  const { byBlock, general } = await checkBlocks(blocksIn("docs/page.md", page))
  const including = (text: string) => [expect.stringContaining(text)]
  expect(byBlock).toEqual([
    [],
    including("(8,7): error TS2322"),
    including("thrown"),
    [],
    including("in node"),
    including("in vitest"),
  ])
  expect(general).toEqual([])
})

it("lets no TypeScript block go unchecked", () => {
  expect(() => blocksIn("page.md", fenced("typescript", ""))).toThrow("page.md:1")
})
