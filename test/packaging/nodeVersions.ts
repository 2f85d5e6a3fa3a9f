import { spawnSync } from "node:child_process"
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"

export const howToGetNode = (major: number): string =>
  `It needs Node ${major}. Put micromamba on PATH to have it installed from conda-forge, ` +
  `or set NODE_${major}_BIN to a folder that holds its node and npm.`

/** Installs beside the target and renames, so that nobody sees half an installation. */
function install(major: number, prefix: string): void {
  mkdirSync(dirname(prefix), { recursive: true })
  const staging = mkdtempSync(join(dirname(prefix), "installing-"))
  const staged = join(staging, "prefix")
  const command = ["create", "-y", "-q", "-p", staged, "--override-channels", "-c", "conda-forge"]
  try {
    const { error, status, stderr } = spawnSync("micromamba", [...command, `nodejs=${major}`], {
      encoding: "utf8",
    })
    if (error?.code === "ENOENT") return
    if (status !== 0) throw new Error(`Could not install Node ${major}: ${stderr}`)
    renameSync(staged, prefix)
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}

/** The folder with `node` of this major version. */
export function findNode(major: number): string | undefined {
  const named = process.env[`NODE_${major}_BIN`]
  if (named) return named
  if (process.version.startsWith(`v${major}.`)) return dirname(process.execPath)
  const prefix = join(tmpdir(), "kubeplan-tools", `node-${major}`)
  if (!existsSync(prefix)) install(major, prefix)
  return existsSync(prefix) ? join(prefix, "bin") : undefined
}
