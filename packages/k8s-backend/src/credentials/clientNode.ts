import type { RequestOptions } from "node:https"
import type { Entry } from "../config/Entry.ts"
import { loadOnDemand } from "../config/loadOnDemand.ts"
import {
  basic,
  type Credentials,
  type CredentialSource,
  credentialsFailure,
  LOGIN_LIMIT_MS,
} from "./Credentials.ts"

/** What is used of a `KubeConfig` of @kubernetes/client-node. Versions 1.4 and 2 both fit. */
export interface KubeConfigLike {
  getCurrentCluster(): { readonly server: string } | null
  applyToHTTPSOptions(options: object): Promise<void>
  getCurrentUser?(): object | null
  getCurrentContext?(): string
  getContextObject?(name: string): object | null
}

const PROVIDERS = ["azure", "gcp"]

const pemOf = (value: unknown): string | undefined => {
  if (Array.isArray(value)) return value.map(pemOf).join("\n")
  return typeof value === "string" || Buffer.isBuffer(value) ? value.toString() : undefined
}

async function optionsFrom(host: KubeConfigLike): Promise<RequestOptions> {
  const options: RequestOptions = { headers: {} }
  let timer: NodeJS.Timeout | undefined
  // A request's deadline does not run meanwhile, so this wait needs a limit of its own.
  const limit = new Promise((_, reject) => {
    const late = new Error(`it did not answer within ${LOGIN_LIMIT_MS / 1000} s`)
    timer = setTimeout(reject, LOGIN_LIMIT_MS, late).unref()
  })
  try {
    await Promise.race([host.applyToHTTPSOptions(options), limit])
    return options
  } catch (error) {
    // A JSON error quotes its input, which may be a token.
    const isQuotable = error instanceof Error && !(error instanceof SyntaxError)
    const cause = isQuotable ? error.message : "an answer could not be read"
    throw credentialsFailure(`the KubeConfig gave no credentials: ${cause}`)
  } finally {
    clearTimeout(timer)
  }
}

function overlay(base: Credentials, options: RequestOptions): Credentials {
  const headers = { ...base.headers }
  if (options.auth) headers["authorization"] = basic(options.auth)
  for (const [name, value] of Object.entries(options.headers ?? {})) {
    if (value === undefined) continue
    headers[name.toLowerCase()] = Array.isArray(value) ? value : String(value).trim()
  }
  const tls = {
    ca: pemOf(options.ca) ?? base.tls.ca,
    cert: pemOf(options.cert) ?? base.tls.cert,
    key: pemOf(options.key) ?? base.tls.key,
    serverName: options.servername ?? base.tls.serverName,
    insecure: base.tls.insecure || options.rejectUnauthorized === false,
  }
  return { headers, tls, expiresAt: Math.min(base.expiresAt, Date.now() + 10_000) }
}

/** Adds the credentials that a `KubeConfig` would send. Its agent is not used: it pools nothing. */
export const delegateTo =
  (host: KubeConfigLike, server: string, base: CredentialSource): CredentialSource =>
  async (request) => {
    const stored = await base(request)
    if (host.getCurrentCluster()?.server !== server) {
      throw credentialsFailure("the KubeConfig now names another cluster than it did at first")
    }
    return overlay(stored, await optionsFrom(host))
  }

/** Leaves the `azure` and `gcp` providers to client-node, which is slow to load. */
export function authProvider(
  provider: Entry,
  server: string,
  base: CredentialSource,
): CredentialSource {
  if (!PROVIDERS.includes(provider.text("name") ?? "")) {
    throw provider.error(`name must be one of oidc, ${PROVIDERS.join(", ")}`)
  }
  let source: CredentialSource | undefined
  return async (request) => {
    if (!source) {
      const { KubeConfig } = await loadOnDemand(
        "@kubernetes/client-node",
        import("@kubernetes/client-node"),
      )
      const host = new KubeConfig()
      const cluster = { name: "cluster", server, skipTLSVerify: false }
      host.loadFromClusterAndUser(cluster, { name: "user", authProvider: provider.fields })
      source = delegateTo(host, server, base)
    }
    return source(request)
  }
}
