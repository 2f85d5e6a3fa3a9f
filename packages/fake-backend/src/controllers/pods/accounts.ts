import type { KubeObject } from "kubeplan"
import { jsonEquals, recordAt, toBase64 } from "#core"
import { unsignedToken } from "../../server/subresources/token.ts"
import { isTerminating, uidOf } from "../World.ts"
import type { Manager } from "./Manager.ts"
import { annotationsOf, createdAt, namespaceOf } from "./objects.ts"

const ROOT_CA = "kube-root-ca.crt"
const TOKEN_TYPE = "kubernetes.io/service-account-token"
const ACCOUNT_NAME = "kubernetes.io/service-account.name"
const ACCOUNT_UID = "kubernetes.io/service-account.uid"
/** Fixtures come in any order, so a token waits a moment for its account. */
const SECONDS_FOR_ACCOUNT = 1

/** The fake has no TLS. This is for code that parses the certificate, and its key was never kept. */
const CERTIFICATE = `-----BEGIN CERTIFICATE-----
MIIBhzCCAS2gAwIBAgIUL4x0QVLxNNsR8cHan9Ym0mOXmlwwCgYIKoZIzj0EAwIw
GDEWMBQGA1UEAwwNa3ViZXBsYW4tZmFrZTAgFw0yNjEyMjYwNjQyMThaGA8yMTI2
MTIwMjA2NDIxOFowGDEWMBQGA1UEAwwNa3ViZXBsYW4tZmFrZTBZMBMGByqGSM49
AgEGCCqGSM49AwEHA0IABB+iGDQ749Og9HajkJVRkXJWzBcsPxxoXkMos9qbKRs0
9Z4tv3c36XZtrIQB1s4jk5yHxinL6IyWgL0zuljr40mjUzBRMB0GA1UdDgQWBBRU
bnXdPKUEWHCvEQWD7MjFvyO4vTAfBgNVHSMEGDAWgBRUbnXdPKUEWHCvEQWD7MjF
vyO4vTAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIQDT7Q4UKNLe
alIU9+jAGyUevF89RfwYqMSexYlA4/fJ6AIgOEOBWa/CvDYm+zpPGKmvpk1wwpQn
bGM8a4Tjehc/S6M=
-----END CERTIFICATE-----
`

function syncNamespace(manager: Manager, object: KubeObject): void {
  if (isTerminating(object)) return
  const namespace = object.metadata.name
  const make = (kind: string, name: string, fields: object = {}): void =>
    void manager.create({ apiVersion: "v1", kind, metadata: { namespace, name }, ...fields })
  if (!manager.get("ServiceAccount", namespace, "default")) make("ServiceAccount", "default")
  const data = { "ca.crt": CERTIFICATE }
  if (!manager.get("ConfigMap", namespace, ROOT_CA)) make("ConfigMap", ROOT_CA, { data })
}

/** A token has the form and the claims of a real one, and no signature that anyone could check. */
function tokenFor(account: KubeObject, secret: KubeObject): string {
  const [namespace, { name }] = [namespaceOf(account), account.metadata]
  const claims = {
    iss: "kubernetes/serviceaccount",
    sub: `system:serviceaccount:${namespace}:${name}`,
    "kubernetes.io/serviceaccount/namespace": namespace,
    "kubernetes.io/serviceaccount/secret.name": secret.metadata.name,
    "kubernetes.io/serviceaccount/service-account.name": name,
    "kubernetes.io/serviceaccount/service-account.uid": uidOf(account),
  }
  return unsignedToken(claims)
}

function syncSecret(manager: Manager, secret: KubeObject): void {
  if (secret["type"] !== TOKEN_TYPE || isTerminating(secret)) return
  const namespace = namespaceOf(secret)
  const { [ACCOUNT_NAME]: name = "", [ACCOUNT_UID]: uid } = annotationsOf(secret)
  const account = manager.get("ServiceAccount", namespace, name)
  if (!account || (uid && uid !== uidOf(account))) {
    if (uid || manager.hasPassed(secret, createdAt(secret), SECONDS_FOR_ACCOUNT))
      manager.delete(secret)
    return
  }
  const given = recordAt(secret, "data")
  const data = {
    ...given,
    token: given["token"] || toBase64(tokenFor(account, secret)),
    namespace: given["namespace"] || toBase64(namespace),
    "ca.crt": given["ca.crt"] || toBase64(CERTIFICATE),
  }
  if (jsonEquals(data, given)) return
  manager.patch(secret, { metadata: { annotations: { [ACCOUNT_UID]: uidOf(account) } }, data })
}

/** Gives each Namespace its default account and root certificate, and fills in token Secrets. */
export function accounts(manager: Manager): void {
  manager.control("Namespace", (namespace) => syncNamespace(manager, namespace))
  manager.control("Secret", (secret) => syncSecret(manager, secret))
  for (const kind of ["ServiceAccount", "ConfigMap"]) {
    manager.watch(kind, ({ type, object }) => {
      if (type === "DELETED") manager.sync(manager.get("Namespace", "", namespaceOf(object)))
    })
  }
  manager.watch("ServiceAccount", ({ object }) => {
    for (const secret of manager.index.list("Secret", namespaceOf(object))) {
      if (annotationsOf(secret)[ACCOUNT_NAME] === object.metadata.name) manager.sync(secret)
    }
  })
}
