import { readdirSync } from "node:fs"
import { delimiter, join } from "node:path"
import tls from "node:tls"
import type { Environment } from "./ClusterConfig.ts"
import { readText } from "./readText.ts"

/** Where Debian, Red Hat, SUSE, Alpine and the BSDs keep their bundle. */
const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
]
const FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"]
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g

/** Most of the places are absent on any one machine. */
function orNone(read: () => ReadonlyArray<string> | null): ReadonlyArray<string> {
  try {
    return read() ?? []
  } catch {
    return []
  }
}

const certificatesIn = (file: string | undefined): ReadonlyArray<string> =>
  file ? orNone(() => readText(file).match(CERTIFICATE)) : []

/** From Node 22.15, this reaches the stores of macOS and Windows, which are not files. */
const { getCACertificates } = tls as { getCACertificates?: (store: string) => Array<string> }

/** What the machine and Node trust, in PEM, for a server whose kubeconfig names no authority. */
export function systemAuthorities({ variables }: Environment): Array<string> {
  const { SSL_CERT_FILE: bundle, SSL_CERT_DIR: folders, NODE_EXTRA_CA_CERTS: extra } = variables
  const loose = (folders ? folders.split(delimiter) : FOLDERS).flatMap((folder) =>
    orNone(() => readdirSync(folder)).map((name) => join(folder, name)),
  )
  const all = [
    ...tls.rootCertificates,
    ...orNone(() => getCACertificates?.("system") ?? []),
    ...[extra, ...(bundle ? [bundle] : BUNDLES), ...loose].flatMap(certificatesIn),
  ]
  // The places overlap, and parsing a certificate is slow.
  return [...new Map(all.map((pem) => [pem.replace(/\s/g, ""), pem])).values()]
}
