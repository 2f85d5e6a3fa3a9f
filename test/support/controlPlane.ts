import type { ChildProcess } from "node:child_process"
import { generateKeyPairSync } from "node:crypto"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { get } from "node:https"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { type Binaries, findBinaries, howToGetBinaries } from "./binaries.ts"
import { type CommandOptions, type CommandResult, runCommand } from "./command.ts"
import { freePort } from "./loopback.ts"
import { ProcessGroup } from "./processGroup.ts"

/** `audited` may do anything, and `limited` (in the group `limited`) nothing. Both are audited. */
export type User = "admin" | "audited" | "limited"

export interface ControlPlaneOptions {
  /** Default: K8S_VERSION, or 1.34.3. */
  readonly version?: string | undefined
  /** Garbage collection, namespace deletion and workload controllers, or those named. Default: false. */
  readonly controllers?: boolean | ReadonlyArray<string>
  /** More flags for kube-apiserver. */
  readonly flags?: ReadonlyArray<string>
}

export interface AuditEvent {
  readonly verb: string
  readonly requestURI: string
  readonly userAgent: string
  readonly user: { readonly username: string }
  readonly objectRef?: { readonly resource: string; readonly name?: string }
  readonly responseStatus?: { readonly code: number }
}

export interface KubectlOptions extends CommandOptions {
  readonly user?: User
}

export interface ControlPlane {
  readonly binaries: Binaries
  /** Scratch space, removed by `stop`. */
  readonly dir: string
  readonly url: string
  readonly caFile: string
  /** The admin's kubeconfig file. */
  readonly kubeconfig: string
  readonly kubeconfigs: Readonly<Record<User, string>>
  readonly tokens: Readonly<Record<User, string>>
  /** Gives standard output, and rejects on a non-zero exit. */
  readonly kubectl: (args: ReadonlyArray<string>, options?: KubectlOptions) => Promise<string>
  readonly tryKubectl: (
    args: ReadonlyArray<string>,
    options?: KubectlOptions,
  ) => Promise<CommandResult>
  /** The finished requests of the users `audited` and `limited`, oldest first. */
  readonly auditLog: () => ReadonlyArray<AuditEvent>
  /** Kills the API server, starts it on the same port, and waits until it is ready. */
  readonly restartApiServer: () => Promise<void>
  readonly stop: () => Promise<void>
}

const START_LIMIT_MS = 240_000
const tokens = { admin: "admin-token", audited: "audited-token", limited: "limited-token" }

function writeServerFiles(dir: string): void {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" })
  writeFileSync(join(dir, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }))
  const users = Object.entries(tokens).map(
    ([user, token]) => `${token},${user},${user},${user === "limited" ? user : "system:masters"}\n`,
  )
  writeFileSync(join(dir, "tokens.csv"), users.join(""))
  const policy = {
    apiVersion: "audit.k8s.io/v1",
    kind: "Policy",
    omitStages: ["RequestReceived", "ResponseStarted"],
    rules: [{ level: "Metadata", users: ["audited", "limited"] }, { level: "None" }],
  }
  writeFileSync(join(dir, "audit-policy.json"), JSON.stringify(policy))
}

function writeKubeconfig(dir: string, user: User, server: string, caFile: string): string {
  const file = join(dir, `kubeconfig.${user}`)
  const text = `apiVersion: v1
kind: Config
current-context: local
clusters:
  - name: local
    cluster:
      server: "${server}"
      certificate-authority: "${caFile}"
users:
  - name: ${user}
    user:
      token: ${tokens[user]}
contexts:
  - name: local
    context: { cluster: local, user: ${user} }
`
  writeFileSync(file, text, { mode: 0o600 })
  return file
}

const etcdFlags = (clientUrl: string, peerUrl: string): ReadonlyArray<string> => [
  "--data-dir=etcd",
  "--unsafe-no-fsync",
  "--logger=zap",
  "--log-level=error",
  `--listen-client-urls=${clientUrl}`,
  `--advertise-client-urls=${clientUrl}`,
  `--listen-peer-urls=${peerUrl}`,
  `--initial-advertise-peer-urls=${peerUrl}`,
  `--initial-cluster=default=${peerUrl}`,
]

const apiServerFlags = (etcdUrl: string, port: number): ReadonlyArray<string> => [
  `--etcd-servers=${etcdUrl}`,
  `--secure-port=${port}`,
  "--bind-address=127.0.0.1",
  "--advertise-address=127.0.0.1",
  "--endpoint-reconciler-type=none",
  // Services get loopback addresses, so that a webhook under test never dials another host.
  "--service-cluster-ip-range=127.100.0.0/16",
  "--cert-dir=certs",
  "--token-auth-file=tokens.csv",
  "--authorization-mode=RBAC",
  "--service-account-key-file=accounts.key",
  "--service-account-signing-key-file=accounts.key",
  "--service-account-issuer=https://localhost",
  "--disable-admission-plugins=ServiceAccount",
  "--allow-privileged",
  "--audit-policy-file=audit-policy.json",
  "--audit-log-path=audit.log",
]

const controllerFlags = (
  kubeconfig: string,
  names: ReadonlyArray<string>,
): ReadonlyArray<string> => [
  `--kubeconfig=${kubeconfig}`,
  "--secure-port=0",
  "--leader-elect=false",
  "--kube-api-qps=200",
  "--kube-api-burst=400",
  "--service-account-private-key-file=accounts.key",
  `--controllers=${names.join()}`,
]

function answersOk(url: string, caFile: string): Promise<boolean> {
  if (!existsSync(caFile)) return Promise.resolve(false)
  const headers = { authorization: `Bearer ${tokens.admin}` }
  const signal = AbortSignal.timeout(10_000)
  return new Promise((resolve) => {
    get(url, { ca: readFileSync(caFile), headers, agent: false, signal }, (response) => {
      resolve(response.resume().statusCode === 200)
    }).on("error", () => resolve(false))
  })
}

async function launch(
  group: ProcessGroup,
  binaries: Binaries,
  options: ControlPlaneOptions,
): Promise<ControlPlane> {
  const { dir } = group
  const port = await freePort()
  const url = `https://127.0.0.1:${port}`
  const etcdUrl = `http://127.0.0.1:${await freePort()}`
  const caFile = join(dir, "certs", "apiserver.crt")
  const kubeconfigs = {
    admin: writeKubeconfig(dir, "admin", url, caFile),
    audited: writeKubeconfig(dir, "audited", url, caFile),
    limited: writeKubeconfig(dir, "limited", url, caFile),
  }
  writeServerFiles(dir)
  const peerUrl = `http://127.0.0.1:${await freePort()}`
  const etcd = group.start(binaries.etcd, etcdFlags(etcdUrl, peerUrl))

  async function startApiServer(): Promise<ChildProcess> {
    const flags = [...apiServerFlags(etcdUrl, port), ...(options.flags ?? [])]
    const child = group.start(binaries.apiServer, flags)
    const deadline = performance.now() + START_LIMIT_MS
    for (const path of ["/readyz", "/api/v1/namespaces/default"]) {
      while (!(await answersOk(url + path, caFile))) {
        group.assertRunning(etcd)
        group.assertRunning(child)
        if (performance.now() > deadline) throw new Error(`${url}${path} never answered 200`)
        await sleep(150)
      }
    }
    return child
  }

  let apiServer = await startApiServer()
  if (options.controllers) {
    const all = ["*", "-nodelifecycle", "-nodeipam"]
    const names = options.controllers === true ? all : options.controllers
    group.start(binaries.controllerManager, controllerFlags(kubeconfigs.admin, names))
  }

  const tryKubectl: ControlPlane["tryKubectl"] = (args, { user = "admin", ...rest } = {}) => {
    const own = [`--kubeconfig=${kubeconfigs[user]}`, `--cache-dir=${join(dir, "kubectl-cache")}`]
    return runCommand(binaries.kubectl, [...own, ...args], rest)
  }

  return {
    binaries,
    dir,
    url,
    caFile,
    kubeconfig: kubeconfigs.admin,
    kubeconfigs,
    tokens,
    tryKubectl,
    kubectl: async (args, kubectlOptions) => {
      const { exitCode, stdout, stderr } = await tryKubectl(args, kubectlOptions)
      if (exitCode !== 0) throw new Error(`kubectl ${args.join(" ")} failed: ${stderr}`)
      return stdout
    },
    auditLog: () => {
      const lines = readFileSync(join(dir, "audit.log"), "utf8").split("\n")
      return lines.slice(0, -1).map((line) => JSON.parse(line) as AuditEvent)
    },
    restartApiServer: async () => {
      await group.kill(apiServer)
      apiServer = await startApiServer()
    },
    stop: () => group.stop(),
  }
}

/** Starts a throw-away etcd and kube-apiserver on loopback. There is no kubelet or scheduler. */
export async function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  const binaries = findBinaries(options.version)
  if (!binaries) throw new Error(`No control plane. ${howToGetBinaries(options.version)}`)
  const group = new ProcessGroup()
  try {
    return await launch(group, binaries, options)
  } catch (error) {
    await group.stop()
    throw error
  }
}
