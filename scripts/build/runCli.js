// Runs the CLI from a checkout, after bundling it again if its sources have changed.
import { rmSync } from "node:fs"
import { join } from "node:path"
import { bundleCli, isCurrent } from "./bundleCli.js"
import { root } from "./root.js"

const outdir = join(root, "dist", "bin")
if (!isCurrent(outdir)) {
  rmSync(outdir, { recursive: true, force: true })
  await bundleCli(outdir)
}

// A package manager runs scripts in the root, but paths are meant from where the user stands.
if (process.env.npm_lifecycle_event === "kubeplan") process.chdir(process.env.INIT_CWD ?? ".")
await import("../../bin/kubeplan.js")
