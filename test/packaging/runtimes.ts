import { spawnSync } from "node:child_process"
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"

export const howToGetNode = (major: number): string =>
  `It needs Node ${major}. Put micromamba on PATH to have it installed from conda-forge, ` +
  `or set NODE_${major}_BIN to a folder that holds its node and npm.`

/** Installs beside the target and renames, so that nobody sees half an installation. */
function install(spec: string, prefix: string): void {
  mkdirSync(dirname(prefix), { recursive: true })
  const staging = mkdtempSync(join(dirname(prefix), "installing-"))
  const staged = join(staging, "prefix")
  const command = ["create", "-y", "-q", "-p", staged, "--override-channels", "-c", "conda-forge"]
  try {
    const { error, status, stderr } = spawnSync("micromamba", [...command, spec], {
      encoding: "utf8",
    })
    if (error?.code === "ENOENT") return
    if (status !== 0) throw new Error(`Could not install ${spec}: ${stderr}`)
    renameSync(staged, prefix)
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}

function installed(name: string, spec: string): string | undefined {
  const prefix = join(tmpdir(), "kubeplan-tools", name)
  if (!existsSync(prefix)) install(spec, prefix)
  return existsSync(prefix) ? join(prefix, "bin") : undefined
}

/** The folder with `node` of this major version. */
export function findNode(major: number): string | undefined {
  const named = process.env[`NODE_${major}_BIN`]
  if (named) return named
  if (process.version.startsWith(`v${major}.`)) return dirname(process.execPath)
  return installed(`node-${major}`, `nodejs=${major}`)
}

export const HOW_TO_GET_BUN =
  "It needs Bun. Put micromamba on PATH to have it installed from conda-forge, " +
  "or set BUN_BIN to a folder that holds bun."

/** The folder with `bun`. */
export const findBun = (): string | undefined =>
  process.env.BUN_BIN || installed("bun-1.3", "bun=1.3")
