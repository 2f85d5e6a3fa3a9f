import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"
import { BaseSequencer, type TestSpecification } from "vitest/node"

const { compilerOptions } = JSON.parse(
  readFileSync(new URL("tsconfig.base.json", import.meta.url), "utf8"),
)

// Tests are outside every tsconfig, so the public names are mapped to the source here.
const alias = Object.entries<[string]>(compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fileURLToPath(new URL(path, import.meta.url)),
}))

// Vitest's reporter needs this to print a failure, and Node 20 lacks it.
Map.groupBy ??= (items, keyOf) => {
  const groups = new Map()
  for (const [index, item] of [...items].entries()) {
    const key = keyOf(item, index)
    groups.set(key, [...(groups.get(key) ?? []), item])
  }
  return groups
}

/** Installing the package takes minutes, so it must not be left for the end. */
class PackagingFirst extends BaseSequencer {
  override async sort(files: Array<TestSpecification>): Promise<Array<TestSpecification>> {
    const rank = ({ moduleId }: TestSpecification) => Number(!moduleId.includes("/packaging/"))
    return (await super.sort(files)).toSorted((left, right) => rank(left) - rank(right))
  }
}

export default defineConfig({
  resolve: { alias },
  test: {
    include: ["{packages,test,examples}/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // One more than CI has cores, since tests on a real server spend much of their time waiting.
    maxWorkers: 3,
    sequence: { sequencer: PackagingFirst },
  },
})
