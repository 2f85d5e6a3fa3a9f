import { appliedFields } from "../object/fieldSet.ts"
import { arrayAt, canonicalJson, jsonEquals, recordAt, stringAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupKindOf, type KindRef } from "../object/ref.ts"
import { entriesOf, type FieldPath, nodeAt, otherManagersOf } from "./managedFields.ts"

// The server derives some defaults from other fields, and stores them without an owner. No apply
// removes them, so they outlive the field that they came from.

const TEMPLATE = ["spec", "template", "spec"]
const POD_SPECS = new Map<string, ReadonlyArray<string>>([
  ["Pod", ["spec"]],
  ["PodTemplate", ["template", "spec"]],
  ["ReplicationController", TEMPLATE],
  ["Deployment.apps", TEMPLATE],
  ["StatefulSet.apps", TEMPLATE],
  ["DaemonSet.apps", TEMPLATE],
  ["ReplicaSet.apps", TEMPLATE],
  ["Job.batch", TEMPLATE],
  ["CronJob.batch", ["spec", "jobTemplate", ...TEMPLATE]],
])
const ACCOUNT = ["f:serviceAccountName", "f:serviceAccount"]
const NETWORK_POLICY = "NetworkPolicy.networking.k8s.io"

export const hasDerivedDefaults = (kind: KindRef): boolean =>
  POD_SPECS.has(groupKindOf(kind)) || ["Service", NETWORK_POLICY].includes(groupKindOf(kind))

const pathOf = (...names: ReadonlyArray<string>): FieldPath => names.map((name) => `f:${name}`)

/** The live object's defaults that the server would not give to this manifest. */
export function staleDefaults(
  body: KubeObject,
  live: KubeObject,
  fieldManager: string,
): ReadonlyArray<FieldPath> {
  const ours = appliedFields(live, fieldManager)
  if (!ours) return []
  const podSpec = POD_SPECS.get(groupKindOf(body))
  const derived = [...(podSpec ? pullPolicies(body, live, podSpec) : []), ...others(body, live)]
  return [
    ...derived.filter(
      (path) => !nodeAt(ours, path) && otherManagersOf(live, path, fieldManager).length === 0,
    ),
    ...(podSpec ? accountAliases(body, live, podSpec, fieldManager) : []),
  ]
}

/** `serviceAccount` and `serviceAccountName` are one field, and the server refills each from the other. */
function accountAliases(
  body: KubeObject,
  live: KubeObject,
  podSpec: ReadonlyArray<string>,
  fieldManager: string,
): ReadonlyArray<FieldPath> {
  const [name, alias] = ["serviceAccountName", "serviceAccount"]
  const written = (field: string): string => stringAt(body, ...podSpec, field) ?? ""
  const isOurs = (field: string): boolean =>
    nodeAt(appliedFields(live, fieldManager), pathOf(...podSpec, field)) !== undefined
  // Admission gives a new Pod the account `default`.
  const wanted = written(alias) || (body.kind === "Pod" ? "default" : "")
  const current = stringAt(live, ...podSpec, name) ?? wanted
  if (written(name) || current === wanted) return []
  if (written(alias)) return [pathOf(...podSpec, name)]
  const hasLeft = isOurs(name) || isOurs(alias)
  const both = [pathOf(...podSpec, name), pathOf(...podSpec, alias)]
  // Only an applier means to hold the field. Any other writer gets both names from the server.
  const isShared = entriesOf(live).some(
    ({ manager, operation, fieldsV1 }) =>
      manager !== fieldManager && operation === "Apply" && both.some((it) => nodeAt(fieldsV1, it)),
  )
  return hasLeft && !isShared ? both : []
}

/** The names under which a manager can hold this field. */
export const spellingsOf = (path: FieldPath): ReadonlyArray<FieldPath> =>
  path.at(-2) === "f:spec" && ACCOUNT.includes(path.at(-1) ?? "")
    ? ACCOUNT.map((key) => [...path.slice(0, -1), key])
    : [path]

function defaultPullPolicy(container: unknown): string {
  const [name = "", digest] = (stringAt(container, "image") ?? "").split("@")
  const tag = /:([^:/]+)$/.exec(name)?.[1]
  return tag === "latest" || (tag === undefined && !digest) ? "Always" : "IfNotPresent"
}

function pullPolicies(
  body: KubeObject,
  live: KubeObject,
  podSpec: ReadonlyArray<string>,
): ReadonlyArray<FieldPath> {
  // A Pod's image can change in place, and its policy cannot.
  if (body.kind === "Pod") return []
  return ["containers", "initContainers"].flatMap((list) =>
    arrayAt(body, ...podSpec, list).flatMap((container) => {
      const name = stringAt(container, "name")
      const current = arrayAt(live, ...podSpec, list).find((it) => stringAt(it, "name") === name)
      const policy = stringAt(current, "imagePullPolicy")
      const isStale =
        stringAt(container, "image") &&
        !stringAt(container, "imagePullPolicy") &&
        policy === defaultPullPolicy(current) &&
        policy !== defaultPullPolicy(container)
      const item = `k:${canonicalJson({ name })}`
      return isStale ? [[...pathOf(...podSpec, list), item, "f:imagePullPolicy"]] : []
    }),
  )
}

const defaultPolicyTypes = (policy: KubeObject): ReadonlyArray<string> =>
  arrayAt(policy, "spec", "egress").length > 0 ? ["Ingress", "Egress"] : ["Ingress"]

function others(body: KubeObject, live: KubeObject): ReadonlyArray<FieldPath> {
  const [wanted, current] = [recordAt(body, "spec"), recordAt(live, "spec")]
  const stale = (isStale: boolean, ...names: ReadonlyArray<string>): ReadonlyArray<FieldPath> =>
    isStale && valueAt(wanted, ...names) == null && valueAt(current, ...names) !== undefined
      ? [pathOf("spec", ...names)]
      : []
  const leavesRollingUpdate = (field: string): ReadonlyArray<FieldPath> => {
    const type = stringAt(wanted, field, "type") || "RollingUpdate"
    const wasRolling = stringAt(current, field, "type") === "RollingUpdate"
    return stale(wasRolling && type !== "RollingUpdate", field, "rollingUpdate")
  }
  switch (groupKindOf(body)) {
    case "Deployment.apps":
      return leavesRollingUpdate("strategy")
    case "DaemonSet.apps":
    case "StatefulSet.apps":
      return leavesRollingUpdate("updateStrategy")
    case NETWORK_POLICY: {
      const isDefault = jsonEquals(current["policyTypes"], defaultPolicyTypes(live))
      const changes = !jsonEquals(defaultPolicyTypes(live), defaultPolicyTypes(body))
      return stale(isDefault && changes, "policyTypes")
    }
    default:
      return []
  }
}

/** Whether a field of a Service's spec was in our last apply, and is not in this one. */
const leavesService = (
  body: KubeObject,
  live: KubeObject,
  manager: string,
  name: string,
): boolean =>
  groupKindOf(body) === "Service" &&
  stringAt(body, "spec", "type") !== "ExternalName" &&
  !valueAt(body, "spec", name) &&
  nodeAt(appliedFields(live, manager), pathOf("spec", name)) !== undefined &&
  otherManagersOf(live, pathOf("spec", name), manager).length === 0

/** The server keeps a Service's `clusterIP: None` when it is left out, and cannot change it. */
export const stopsBeingHeadless = (body: KubeObject, live: KubeObject, manager: string): boolean =>
  leavesService(body, live, manager, "clusterIP") &&
  stringAt(live, "spec", "clusterIP") === "None" &&
  arrayAt(body, "spec", "clusterIPs")[0] !== "None"

/** The server keeps a Service's `ipFamilyPolicy` when it is left out, so the default is spelt out. */
export function withIpFamilyPolicy(
  body: KubeObject,
  live: KubeObject,
  manager: string,
): KubeObject {
  const spec = recordAt(body, "spec")
  // These have other defaults.
  const isPlain = spec["clusterIP"] !== "None" || Object.keys(recordAt(spec, "selector")).length > 0
  const namesTwo = arrayAt(spec, "ipFamilies").length > 1 || arrayAt(spec, "clusterIPs").length > 1
  return leavesService(body, live, manager, "ipFamilyPolicy") && isPlain && !namesTwo
    ? { ...body, spec: { ...spec, ipFamilyPolicy: "SingleStack" } }
    : body
}
