// Builds dist/: the library with its types, its CommonJS form, and the CLI.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { rmSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { bundleCli } from "./bundleCli.js"
import { bundleCommonJs } from "./bundleCommonJs.js"
import { writeNode10Types } from "./node10Types.js"
import { root } from "./root.js"

const require = createRequire(import.meta.url)
const typescript = dirname(require.resolve("typescript/package.json"))
const tsc = join(typescript, require("typescript/package.json").bin.tsc)
const dist = join(root, "dist")

// Types are checked by the `typecheck` script, and need not slow every install.
const TSC_FLAGS = ["-p", "tsconfig.build.json", "--noCheck"]

async function compile() {
  const compiler = spawn(process.execPath, [tsc, ...TSC_FLAGS], {
    cwd: root,
    // `pnpm kubeplan` may install first, and standard output is the command's.
    stdio: ["ignore", process.stderr, process.stderr],
  })
  const [status] = await once(compiler, "exit")
  if (status === 0) writeNode10Types(dist, join(dist, "node10"))
  else process.exitCode = status ?? 1
}

// tsc leaves the output of deleted sources behind.
rmSync(dist, { recursive: true, force: true })
await Promise.all([compile(), bundleCli(join(dist, "bin")), bundleCommonJs(join(dist, "cjs"))])
