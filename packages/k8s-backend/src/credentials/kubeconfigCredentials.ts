import { createSecureContext } from "node:tls"
import type { Environment } from "../config/ClusterConfig.ts"
import type { Entry } from "../config/Entry.ts"
import { authProvider } from "./clientNode.ts"
import { basic, bearer, type CredentialSource, type Headers } from "./Credentials.ts"
import { execPlugin } from "./execPlugin.ts"
import { oidcProvider } from "./oidc/oidcProvider.ts"
import { fileAt, pemAt } from "./pem.ts"

/** How soon a rotated token, certificate or authority is noticed without a 401. */
const REREAD_MS = 10_000

/** Reads now, so that a fault shows before any request, and later keeps the last good value. */
function rereading<A>(read: () => A, first: A = read()): () => A {
  let last = first
  return () => {
    try {
      last = read()
    } catch {
      // A rotation may be half done.
    }
    return last
  }
}

function clientCertificate(user: Entry): { cert?: string; key?: string } {
  const cert = pemAt(user, "client-certificate")
  if (!cert) return {}
  const key = pemAt(user, "client-key")
  if (!key) throw user.error("has a client-certificate, but no client-key")
  try {
    createSecureContext({ cert, key, ca: [] })
  } catch {
    throw user.error("the client-certificate and client-key are not a valid pair")
  }
  return { cert, key }
}

function tokenHeader(user: Entry, token: string): Headers {
  try {
    return bearer(token.trim())
  } catch (error) {
    throw user.error((error as Error).message)
  }
}

/** As in kubectl, a `tokenFile` wins, and a `token` beside it serves until the file can be read. */
function authorizationReader(user: Entry): () => Headers {
  const token = user.text("token")
  const name = user.text("username")
  const written = (): Headers => {
    if (token) return tokenHeader(user, token)
    return name ? { authorization: basic(`${name}:${user.text("password") ?? ""}`) } : {}
  }
  if (!user.text("tokenFile")) return rereading(written)
  const fromFile = (): Headers => tokenHeader(user, fileAt(user, "tokenFile") ?? "")
  return rereading(fromFile, token ? written() : fromFile())
}

const headerName = (text: string): string =>
  encodeURIComponent(text).replaceAll("(", "%28").replaceAll(")", "%29").toLowerCase()

function impersonation(user: Entry): Headers {
  function headerValue(text: string): string {
    // A header that HTTP cannot carry may be dropped, and the request would have the user's rights.
    if (/^\s|\s$|\p{Cc}/u.test(text)) {
      throw user.error("an impersonated name has control characters or surrounding spaces")
    }
    // Node writes header values as Latin-1, and the server reads them as UTF-8.
    return Buffer.from(text).toString("latin1")
  }
  const name = user.text("as")
  const uid = user.text("as-uid")
  const groups = user.texts("as-groups")
  const extra = user.child("as-user-extra")
  const headers: Record<string, Array<string>> = {}
  if (uid) headers["impersonate-uid"] = [headerValue(uid)]
  if (groups.length > 0) headers["impersonate-group"] = groups.map(headerValue)
  for (const key of Object.keys(extra?.fields ?? {})) {
    headers[`impersonate-extra-${headerName(key)}`] = extra?.texts(key).map(headerValue) ?? []
  }
  if (!name && Object.keys(headers).length > 0) {
    throw user.error("as-groups, as-uid and as-user-extra need a user in `as`")
  }
  if (name) headers["impersonate-user"] = [headerValue(name)]
  return headers
}

/** The credentials of a kubeconfig's user, with the trust settings of its cluster. */
export function kubeconfigCredentials(
  cluster: Entry,
  user: Entry,
  server: URL,
  environment: Environment,
): CredentialSource {
  const impersonating = impersonation(user)
  if (server.protocol === "http:") {
    // Like kubectl, send no credentials in the clear.
    const plain = { headers: impersonating, tls: { insecure: false }, expiresAt: Infinity }
    return () => Promise.resolve(plain)
  }
  const insecure = cluster.flag("insecure-skip-tls-verify")
  const serverName = cluster.text("tls-server-name")
  const readAuthority = rereading(() => pemAt(cluster, "certificate-authority"))
  if (insecure && readAuthority() !== undefined) {
    throw cluster.error("has both a certificate-authority and insecure-skip-tls-verify; remove one")
  }
  const readCertificate = rereading(() => clientCertificate(user))
  const readAuthorization = authorizationReader(user)
  const stored: CredentialSource = () =>
    Promise.resolve({
      headers: { ...impersonating, ...readAuthorization() },
      tls: { ca: readAuthority(), ...readCertificate(), serverName, insecure },
      expiresAt: Date.now() + REREAD_MS,
    })

  const exec = user.child("exec")
  const provider = user.child("auth-provider")
  if (!exec && !provider) return stored
  if ("authorization" in readAuthorization()) return stored
  if (provider?.text("name") === "oidc") return oidcProvider(user, environment, stored)
  if (provider) return authProvider(provider, server.href, stored)
  return exec && !readCertificate().cert ? execPlugin(exec, cluster, stored) : stored
}
