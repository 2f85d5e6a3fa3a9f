import { generateKeyPairSync, randomBytes } from "node:crypto"
import { isIP } from "node:net"
import forge from "node-forge"

export interface Identity {
  readonly cert: string
  readonly key: string
}

export interface Authority {
  readonly cert: string
  readonly name: string
  readonly key: string
  readonly issue: (commonName: string, hosts?: ReadonlyArray<string>) => Identity
}

const DAY_MS = 86_400_000

/** A root authority, or one under `parent`. All that it issues shares one key, since making keys is slow. */
export function createAuthority(name = "test authority", parent?: Authority): Authority {
  const { privateKey: key, publicKey } = generateKeyPairSync("rsa", {
    modulusLength: 2048,
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  })
  function sign(
    commonName: string,
    extensions: ReadonlyArray<object>,
    issuer = { name, key },
  ): string {
    const certificate = forge.pki.createCertificate()
    certificate.publicKey = forge.pki.publicKeyFromPem(publicKey)
    certificate.serialNumber = `01${randomBytes(8).toString("hex")}`
    certificate.validity.notBefore = new Date(Date.now() - DAY_MS)
    certificate.validity.notAfter = new Date(Date.now() + DAY_MS)
    certificate.setSubject([{ name: "commonName", value: commonName }])
    certificate.setIssuer([{ name: "commonName", value: issuer.name }])
    certificate.setExtensions(extensions)
    certificate.sign(forge.pki.privateKeyFromPem(issuer.key), forge.md.sha256.create())
    return forge.pki.certificateToPem(certificate)
  }
  return {
    cert: sign(name, [{ name: "basicConstraints", cA: true }], parent),
    name,
    key,
    issue: (commonName, hosts = [`${commonName}.invalid`]) => {
      const altNames = hosts.map((host) =>
        isIP(host) ? { type: 7, ip: host } : { type: 2, value: host },
      )
      return { cert: sign(commonName, [{ name: "subjectAltName", altNames }]), key }
    },
  }
}
