import { readFileSync } from "node:fs"
import { createSecureContext } from "node:tls"
import type { Entry } from "../config/Entry.ts"
import { authProvider } from "./clientNode.ts"
import { basic, bearer, type CredentialSource, type Headers } from "./Credentials.ts"
import { execPlugin } from "./execPlugin.ts"

/** How soon a rotated token, certificate or authority is noticed without a 401. */
const REREAD_MS = 10_000

/** Reads now, so that a fault shows before any request, and later keeps the last good value. */
function rereading<A>(read: () => A): () => A {
  let last = read()
  return () => {
    try {
      last = read()
    } catch {
      // A rotation may be half done.
    }
    return last
  }
}

function fileAt(entry: Entry, key: string): string | undefined {
  const path = entry.path(key)
  try {
    return path && readFileSync(path, "utf8")
  } catch (error) {
    throw entry.error(`cannot read the ${key} ${path} (${(error as NodeJS.ErrnoException).code})`)
  }
}

function pemAt(entry: Entry, key: string): string | undefined {
  const data = entry.text(`${key}-data`)
  const pem = data ? Buffer.from(data, "base64").toString() : fileAt(entry, key)
  if (pem === undefined || pem.includes("-----END ")) return pem
  throw entry.error(`the ${key} is not in PEM format`)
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

function authorization(user: Entry): Headers {
  const hasFile = user.text("tokenFile") !== undefined
  const token = (hasFile ? fileAt(user, "tokenFile") : user.text("token"))?.trim()
  if (token !== undefined) {
    try {
      return bearer(token)
    } catch (error) {
      throw user.error((error as Error).message)
    }
  }
  const name = user.text("username")
  return name ? { authorization: basic(`${name}:${user.text("password") ?? ""}`) } : {}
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
export function kubeconfigCredentials(cluster: Entry, user: Entry, server: URL): CredentialSource {
  const impersonating = impersonation(user)
  if (server.protocol === "http:") {
    // Like kubectl, send no credentials in the clear.
    const plain = { headers: impersonating, tls: { insecure: false }, expiresAt: Infinity }
    return () => Promise.resolve(plain)
  }
  const insecure = cluster.flag("insecure-skip-tls-verify")
  const serverName = cluster.text("tls-server-name")
  const readAuthority = rereading(() => pemAt(cluster, "certificate-authority"))
  const readCertificate = rereading(() => clientCertificate(user))
  const readAuthorization = rereading(() => authorization(user))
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
  if (provider) return authProvider(provider, server.href, stored)
  return exec && !readCertificate().cert ? execPlugin(exec, cluster, stored) : stored
}
