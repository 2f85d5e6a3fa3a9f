import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"

const { compilerOptions } = JSON.parse(
  readFileSync(new URL("tsconfig.base.json", import.meta.url), "utf8"),
)

// Tests are outside every tsconfig, so the public names are mapped to the source here.
const alias = Object.entries<[string]>(compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fileURLToPath(new URL(path, import.meta.url)),
}))

export default defineConfig({
  resolve: { alias },
  test: {
    include: ["{packages,test,examples}/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
})
