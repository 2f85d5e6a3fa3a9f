import { roundUpToMilli } from "../../shape/quantity.ts"
import { child, items, optional, put, specOf, text, type Tree } from "../../tree.ts"
import { fill, fillBlank } from "../common.ts"

export const PROBES = ["livenessProbe", "readinessProbe", "startupProbe"]

const FILE_MODE = { defaultMode: 0o644 }
const VOLUME_DEFAULTS: Readonly<Record<string, Tree>> = {
  secret: FILE_MODE,
  configMap: FILE_MODE,
  downwardAPI: FILE_MODE,
  projected: FILE_MODE,
  hostPath: { type: "" },
  iscsi: { iscsiInterface: "default" },
  rbd: { pool: "rbd", user: "admin", keyring: "/etc/ceph/keyring" },
  scaleIO: { storageMode: "ThinProvisioned", fsType: "xfs" },
  azureDisk: { cachingMode: "ReadWrite", fsType: "ext4", readOnly: false, kind: "Shared" },
}

export const containersOf = (spec: Tree): ReadonlyArray<Tree> => [
  ...items(spec, "containers"),
  ...items(spec, "initContainers"),
]

export function roundResources(holder: Tree, ...lists: ReadonlyArray<string>): void {
  for (const list of lists) {
    const amounts = child(holder, list)
    for (const name in amounts) amounts[name] = roundUpToMilli(text(amounts, name))
  }
}

export function defaultClaimSpec(spec: Tree | undefined): void {
  fill(spec, { volumeMode: "Filesystem" })
  roundResources(child(spec, "resources"), "limits", "requests")
}

export function defaultVolumeSources(holder: Tree): void {
  for (const source in VOLUME_DEFAULTS)
    fill(optional(holder, source), VOLUME_DEFAULTS[source] ?? {})
}

const IMAGE = /^(?:[\w.-]+(?::\d+)?\/)?[a-z0-9][a-z0-9._/-]*(?::(\w[\w.-]*))?(@\w+:[\da-f]{32,})?$/

function pullPolicyOf(image: string): string {
  const [found, tag, digest] = IMAGE.exec(image) ?? []
  return found && (tag === "latest" || (!tag && !digest)) ? "Always" : "IfNotPresent"
}

const defaultFieldRef = (holder: Tree): void =>
  fill(optional(holder, "fieldRef"), { apiVersion: "v1" })

function defaultHandler(handler: Tree | undefined): void {
  fill(optional(handler, "httpGet"), { path: "/", scheme: "HTTP" })
  fill(optional(handler, "grpc"), { service: "" })
}

function defaultContainer(container: Tree): void {
  container["imagePullPolicy"] ??= pullPolicyOf(text(container, "image"))
  fill(container, {
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
  })
  for (const port of items(container, "ports")) fill(port, { protocol: "TCP" })
  for (const variable of items(container, "env")) defaultFieldRef(child(variable, "valueFrom"))
  roundResources(child(container, "resources"), "limits", "requests")
  for (const name of PROBES) {
    const probe = optional(container, name)
    fill(probe, { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 })
    defaultHandler(probe)
  }
  for (const hook of ["postStart", "preStop"])
    defaultHandler(optional(child(container, "lifecycle"), hook))
}

function defaultVolume(volume: Tree): void {
  if (Object.keys(volume).length === 1) volume["emptyDir"] = {}
  defaultVolumeSources(volume)
  const sources = items(child(volume, "projected"), "sources")
  for (const holder of [volume, ...sources])
    items(child(holder, "downwardAPI"), "items").forEach(defaultFieldRef)
  for (const source of sources)
    fill(optional(source, "serviceAccountToken"), { expirationSeconds: 3600 })
  defaultClaimSpec(optional(child(child(volume, "ephemeral"), "volumeClaimTemplate"), "spec"))
}

/** For a Pod, or a template of one. */
export function defaultPodSpec(holder: Tree): void {
  const spec = optional(holder, "spec")
  if (!spec) return
  fillBlank(spec, {
    dnsPolicy: "ClusterFirst",
    restartPolicy: "Always",
    schedulerName: "default-scheduler",
  })
  fill(spec, { securityContext: {}, terminationGracePeriodSeconds: 30 })
  const account = spec["serviceAccountName"] ?? spec["serviceAccount"]
  put(spec, "serviceAccountName", account)
  put(spec, "serviceAccount", account)
  containersOf(spec).forEach(defaultContainer)
  items(spec, "ephemeralContainers").forEach(defaultContainer)
  items(spec, "volumes").forEach(defaultVolume)
  roundResources(spec, "overhead")
  roundResources(child(spec, "resources"), "limits", "requests")
}

export const defaultTemplateOf = (object: Tree): void =>
  defaultPodSpec(child(specOf(object), "template"))
