import { spawn } from "node:child_process"
import { stringAt, toBase64, valueAt } from "#core"
import type { Entry } from "../config/Entry.ts"
import {
  bearer,
  type CredentialSource,
  credentialsFailure,
  type Headers,
  LOGIN_LIMIT_MS,
  type TlsSettings,
} from "./Credentials.ts"

const API_VERSIONS = ["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"]
const CLUSTER_EXTENSION = "client.authentication.k8s.io/exec"
const MAX_OUTPUT_LENGTH = 1 << 20

interface Plugin {
  readonly command: string
  readonly args: ReadonlyArray<string>
  readonly env: Readonly<Record<string, string>>
  readonly apiVersion: string
  readonly interactiveMode: string
  readonly installHint: string | undefined
}

interface Issued {
  readonly headers: Headers
  readonly certificate: Pick<TlsSettings, "cert" | "key">
  readonly expiresAt: number
}

function pluginOf(exec: Entry): Plugin {
  const name = exec.text("command")
  const command = name && /[\\/]/.test(name) ? exec.path("command") : name
  const apiVersion = exec.text("apiVersion") ?? ""
  if (!command) throw exec.error("has no command")
  if (!API_VERSIONS.includes(apiVersion)) {
    throw exec.error(`apiVersion must be ${API_VERSIONS.join(" or ")}`)
  }
  const env = exec.children("env").map((item) => [item.text("name"), item.text("value") ?? ""])
  return {
    command,
    args: exec.texts("args"),
    env: Object.fromEntries(env),
    apiVersion,
    interactiveMode: exec.text("interactiveMode") ?? "IfAvailable",
    installHint: exec.text("installHint"),
  }
}

const failure = ({ command }: Plugin, what: string) =>
  credentialsFailure(`the credential plugin ${command} ${what}`)

function clusterInfo(cluster: Entry, tls: TlsSettings): object {
  const extension = cluster.children("extensions").find((e) => e.text("name") === CLUSTER_EXTENSION)
  return {
    server: cluster.text("server"),
    "tls-server-name": tls.serverName,
    "insecure-skip-tls-verify": tls.insecure || undefined,
    "certificate-authority-data": tls.ca && toBase64(tls.ca),
    "proxy-url": cluster.text("proxy-url"),
    config: valueAt(extension?.fields, "extension") ?? null,
  }
}

/** Its standard error is ours, as with kubectl: that is where a login prompt goes. */
function run(plugin: Plugin, cluster: object | undefined, signal: AbortSignal): Promise<string> {
  const { apiVersion, interactiveMode } = plugin
  const interactive = interactiveMode !== "Never" && process.stdin.isTTY === true
  if (interactiveMode === "Always" && !interactive) throw failure(plugin, "needs a terminal")
  const info = { apiVersion, kind: "ExecCredential", spec: { interactive, cluster } }
  return new Promise((resolve, reject) => {
    const child = spawn(plugin.command, plugin.args, {
      env: { ...process.env, ...plugin.env, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
      stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"],
      signal,
      killSignal: "SIGKILL",
    })
    function fail(what: string): void {
      clearTimeout(timer)
      child.kill("SIGKILL")
      child.stdout.destroy()
      reject(failure(plugin, what))
    }
    const timer = setTimeout(fail, LOGIN_LIMIT_MS, `did not end within ${LOGIN_LIMIT_MS / 1000} s`)
    let output = ""
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output += text
      if (output.length > MAX_OUTPUT_LENGTH) fail("printed more than 1 MiB")
    })
    child.on("error", ({ code }: NodeJS.ErrnoException) => {
      const hint = plugin.installHint ? `. ${plugin.installHint}` : ""
      fail(code === "ENOENT" ? `was not found${hint}` : `could not be run (${code})`)
    })
    child.on("close", (code, killedBy) => {
      if (code !== 0) return fail(killedBy ? `was ended by ${killedBy}` : `exited with ${code}`)
      clearTimeout(timer)
      resolve(output)
    })
  })
}

/** No error quotes the output, which may hold a token. */
function parse(plugin: Plugin, output: string): Issued {
  let reply: unknown
  try {
    reply = JSON.parse(output)
  } catch {
    throw failure(plugin, "did not print JSON")
  }
  if (stringAt(reply, "apiVersion") !== plugin.apiVersion) {
    throw failure(plugin, `did not print an ExecCredential of ${plugin.apiVersion}`)
  }
  const token = stringAt(reply, "status", "token")
  const cert = stringAt(reply, "status", "clientCertificateData")
  const key = stringAt(reply, "status", "clientKeyData")
  if (!token && !(cert && key))
    throw failure(plugin, "gave neither a token nor a certificate and key")
  return {
    headers: token ? bearer(token.trim()) : {},
    certificate: cert && key ? { cert, key } : {},
    expiresAt: Date.parse(stringAt(reply, "status", "expirationTimestamp") ?? "") || Infinity,
  }
}

/** Adds what a plugin issues. It runs again when that expires, or after a 401. */
export function execPlugin(exec: Entry, cluster: Entry, base: CredentialSource): CredentialSource {
  const plugin = pluginOf(exec)
  const wantsCluster = exec.flag("provideClusterInfo")
  let issued: Issued | undefined
  return async (request) => {
    const { headers, tls, expiresAt } = await base(request)
    if (!issued || request.wasRejected || Date.now() >= issued.expiresAt) {
      const info = wantsCluster ? clusterInfo(cluster, tls) : undefined
      issued = parse(plugin, await run(plugin, info, request.signal))
    }
    return {
      headers: { ...headers, ...issued.headers },
      tls: { ...tls, ...issued.certificate },
      expiresAt: Math.min(expiresAt, issued.expiresAt),
    }
  }
}
