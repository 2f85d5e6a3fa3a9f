// Compiles the library and bundles the CLI into dist/.
import { spawnSync } from "node:child_process"
import { rmSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { bundleCli, root } from "./bundleCli.js"

const require = createRequire(import.meta.url)
const typescript = dirname(require.resolve("typescript/package.json"))
const tsc = join(typescript, require("typescript/package.json").bin.tsc)

// tsc leaves the output of deleted sources behind.
rmSync(join(root, "dist"), { recursive: true, force: true })
const { status } = spawnSync(process.execPath, [tsc, "-p", "tsconfig.build.json"], {
  cwd: root,
  // `pnpm kubeplan` may install first, and standard output is the command's.
  stdio: ["ignore", process.stderr, process.stderr],
})
await bundleCli(join(root, "dist", "bin"))
process.exitCode = status ?? 1
