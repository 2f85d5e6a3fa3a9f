// Compiles the library and bundles the CLI into dist/.
import { spawnSync } from "node:child_process"
import { rmSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { bundleCli, root } from "./bundleCli.js"

const require = createRequire(import.meta.url)
const typescript = dirname(require.resolve("typescript/package.json"))
const tsc = join(typescript, require("typescript/package.json").bin.tsc)

// Types are checked by the `typecheck` script, and need not slow every install.
const TSC_FLAGS = ["-p", "tsconfig.build.json", "--noCheck"]

// tsc leaves the output of deleted sources behind.
rmSync(join(root, "dist"), { recursive: true, force: true })
const { status } = spawnSync(process.execPath, [tsc, ...TSC_FLAGS], {
  cwd: root,
  // `pnpm kubeplan` may install first, and standard output is the command's.
  stdio: ["ignore", process.stderr, process.stderr],
})
await bundleCli(join(root, "dist", "bin"))
process.exitCode = status ?? 1
