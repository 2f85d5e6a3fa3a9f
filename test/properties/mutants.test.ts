// `pnpm mutants` is too slow for CI. This keeps its list in step with the source meanwhile.
import { readFileSync } from "node:fs"
import { transformSync } from "esbuild"
import { expect, it } from "vitest"
import { mutate, pathOf } from "../../scripts/mutants/mutate.ts"
import { MUTATIONS } from "../../scripts/mutants/mutations.ts"

const compiled = (source: string) => transformSync(source, { loader: "ts" }).code

it.each(MUTATIONS)("the mutation $name still applies, and names its properties", (mutation) => {
  const source = readFileSync(pathOf(mutation), "utf8")
  expect(compiled(mutate(source, mutation))).not.toBe(compiled(source))
  expect(mutation.caughtBy).not.toEqual([])
  for (const [file, name] of mutation.caughtBy)
    expect(readFileSync(new URL(`${file}.test.ts`, import.meta.url), "utf8")).toContain(name)
})
