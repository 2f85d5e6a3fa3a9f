import { spawnSync } from "node:child_process"
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { delimiter, join } from "node:path"

export const DEFAULT_VERSION = "1.34.3"
/** Has only legacy discovery, and still serves many API versions that were later removed. */
export const LEGACY_VERSION = "1.24.3"

export interface Binaries {
  readonly version: string
  readonly etcd: string
  readonly apiServer: string
  readonly controllerManager: string
  readonly kubectl: string
  readonly helm: string
}

const toolsFolder = join(tmpdir(), "kubeplan-tools")
const pathFolders = (process.env.PATH ?? "").split(delimiter).filter(Boolean)

const locate = (name: string, folders: ReadonlyArray<string>): string | undefined =>
  folders.map((folder) => join(folder, name)).find((file) => existsSync(file))

/** kubectl must lie beside the API server, so that the two are of one release. */
function binariesIn(folder: string): Omit<Binaries, "version"> | undefined {
  const apiServer = locate("kube-apiserver", [folder])
  const controllerManager = locate("kube-controller-manager", [folder])
  const kubectl = locate("kubectl", [folder])
  const etcd = locate("etcd", [folder, ...pathFolders])
  const helm = locate("helm", [folder, ...pathFolders])
  if (!apiServer || !controllerManager || !kubectl || !etcd || !helm) return undefined
  return { etcd, apiServer, controllerManager, kubectl, helm }
}

function versionOf(apiServer: string): string | undefined {
  const { stdout } = spawnSync(apiServer, ["--version"], { encoding: "utf8" })
  return /v(\d+\.\d+\.\d+)/.exec(stdout ?? "")?.[1]
}

/** Installs beside the target and renames, so that nobody sees half an installation. */
function install(micromamba: string, version: string, prefix: string): void {
  mkdirSync(toolsFolder, { recursive: true })
  const staging = mkdtempSync(join(toolsFolder, "installing-"))
  const staged = join(staging, "prefix")
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`]
  const command = ["create", "-y", "-q", "-p", staged, "--override-channels", "-c", "conda-forge"]
  const isInstalled = (): boolean => binariesIn(join(prefix, "bin")) !== undefined
  try {
    let output = ""
    // A second try covers losing a race for micromamba's package cache.
    for (let attempt = 0; attempt < 2 && !isInstalled(); attempt++) {
      rmSync(staged, { recursive: true, force: true })
      const result = spawnSync(micromamba, [...command, ...packages, "etcd", "kubernetes-helm"], {
        encoding: "utf8",
      })
      output = result.error?.message ?? result.stderr
      if (result.status !== 0) continue
      try {
        renameSync(staged, prefix)
      } catch (error) {
        output = `${String(error)}. If ${prefix} is incomplete, remove it.`
      }
    }
    if (!isInstalled()) throw new Error(`Could not install Kubernetes ${version}: ${output}`)
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}

/**
 * Looks in KUBEBUILDER_ASSETS, on PATH and among earlier downloads, and then installs with
 * micromamba. With no version asked for, here or in K8S_VERSION, any release at hand will do.
 */
export function findBinaries(wanted = process.env.K8S_VERSION || undefined): Binaries | undefined {
  const assets = process.env.KUBEBUILDER_ASSETS
  for (const folder of assets ? [assets, ...pathFolders] : pathFolders) {
    const found = binariesIn(folder)
    const version = found && versionOf(found.apiServer)
    if (found && version && (wanted ?? version) === version) return { version, ...found }
  }
  const version = wanted ?? DEFAULT_VERSION
  const prefix = join(toolsFolder, `k8s-${version}`)
  const micromamba = locate("micromamba", pathFolders)
  if (micromamba && !binariesIn(join(prefix, "bin"))) install(micromamba, version, prefix)
  const found = binariesIn(join(prefix, "bin"))
  return found && { version, ...found }
}

export const howToGetBinaries = (version = process.env.K8S_VERSION || DEFAULT_VERSION): string =>
  `It needs Kubernetes ${version}. Put micromamba on PATH to have it installed from conda-forge, ` +
  "or set KUBEBUILDER_ASSETS to a folder that holds etcd, kube-apiserver, " +
  "kube-controller-manager, kubectl and helm."
