import { without } from "../object/edit.ts"
import { toBase64 } from "../object/encoding.ts"
import { isRecord } from "../object/json.ts"
import { API_SERVICE, CRD } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupKindOf, isSecret } from "../object/ref.ts"

const EMPTY_METADATA = ["labels", "annotations", "finalizers", "ownerReferences"]

/** Fields that the control plane or an injector fills in. Owning them while empty would undo that. */
const PLACEHOLDERS = new Map<string, ReadonlyArray<string>>([
  [
    "Service",
    ["spec.clusterIP", "spec.clusterIPs", "spec.ports.*.nodePort", "spec.healthCheckNodePort"],
  ],
  ["ServiceAccount", ["secrets"]],
  ["PersistentVolumeClaim", ["spec.volumeName"]],
  ["Pod", ["spec.nodeName"]],
  [CRD, ["spec.conversion.webhook.clientConfig.caBundle"]],
  [API_SERVICE, ["spec.caBundle"]],
  [
    "MutatingWebhookConfiguration.admissionregistration.k8s.io",
    ["webhooks.*.clientConfig.caBundle"],
  ],
  [
    "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
    ["webhooks.*.clientConfig.caBundle"],
  ],
])

const isEmpty = (value: unknown): boolean =>
  value === null ||
  value === "" ||
  value === 0 ||
  (typeof value === "object" && Object.keys(value).length === 0)

/** The rewrites that keep an object's meaning and stop it from flapping. */
export function rewritten(written: KubeObject): KubeObject {
  let object = isSecret(written) ? withStringDataEncoded(written) : written
  // An exported manifest has these, and the server refuses an apply that does.
  object = without(object, ["metadata", "managedFields"])
  for (const field of EMPTY_METADATA) object = without(object, ["metadata", field], isEmpty)
  for (const path of placeholdersOf(object)) object = without(object, path.split("."), isEmpty)
  return object
}

export function placeholdersOf(object: KubeObject): ReadonlyArray<string> {
  const kind = groupKindOf(object)
  if (kind === "ClusterRole.rbac.authorization.k8s.io" && object["aggregationRule"])
    return ["rules"]
  if (kind === "Secret" && object["type"] === "kubernetes.io/service-account-token") {
    return ["data.token", "data.namespace", "data"]
  }
  return PLACEHOLDERS.get(kind) ?? []
}

/** The server tracks no ownership through `stringData`, so a removed key would stay for ever. */
function withStringDataEncoded(secret: KubeObject): KubeObject {
  const { stringData, ...rest } = secret
  const data = secret["data"] ?? {}
  if (!isRecord(stringData) || !isRecord(data)) return secret
  const encoded: Array<readonly [string, string]> = []
  for (const [key, value] of Object.entries(stringData)) {
    // Left as written, for the server to refuse by the name of the key.
    if (typeof value !== "string" && value !== null) return secret
    encoded.push([key, toBase64(value ?? "")])
  }
  return { ...rest, data: { ...data, ...Object.fromEntries(encoded) } } as unknown as KubeObject
}
