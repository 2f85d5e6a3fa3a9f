// Drops the fields of a pod spec whose feature gates are off by default.
import { child, items, put, putList, specOf, type Tree } from "../../tree.ts"
import { dropsDisabled } from "../common.ts"
import { containersOf } from "./defaults.ts"

const dropDisabledFields = dropsDisabled(
  "hostnameOverride",
  "volumes.projected.sources.clusterTrustBundle",
  "volumes.projected.sources.podCertificate",
  ...["containers", "initContainers"].flatMap((list) => [
    `${list}.lifecycle.stopSignal`,
    `${list}.env.valueFrom.fileKeyRef`,
  ]),
)

/** An image volume goes whole, with its mounts. */
function dropImageVolumes(spec: Tree): void {
  const volumes = items(spec, "volumes")
  const names = new Set(volumes.filter(({ image }) => image).map(({ name }) => name))
  if (names.size === 0) return
  putList(
    spec,
    "volumes",
    volumes.filter(({ image }) => !image),
  )
  for (const container of containersOf(spec))
    putList(
      container,
      "volumeMounts",
      items(container, "volumeMounts").filter(({ name }) => !names.has(name)),
    )
}

/** Of a container's own restart settings, only `Always` on an init container is enabled. */
function dropRestartRules(spec: Tree): void {
  for (const container of items(spec, "containers")) put(container, "restartPolicy", undefined)
  for (const container of containersOf(spec)) {
    put(container, "restartPolicyRules", undefined)
    if (container["restartPolicy"] !== "Always") put(container, "restartPolicy", undefined)
  }
}

const usesRestartRules = (spec: Tree): boolean =>
  items(spec, "containers").some(({ restartPolicy }) => restartPolicy) ||
  items(spec, "initContainers").some(
    (one) => one["restartPolicyRules"] || (one["restartPolicy"] ?? "Always") !== "Always",
  )

/** Drops what is behind a feature gate that is off, unless the stored spec uses it. */
export function dropDisabledPodFields(spec: Tree, old: Tree | undefined): void {
  dropDisabledFields(spec, old)
  if (!items(old, "volumes").some(({ image }) => image)) dropImageVolumes(spec)
  if (!old || !usesRestartRules(old)) dropRestartRules(spec)
}

const podSpecOf = (object: Tree): Tree => specOf(child(specOf(object), "template"))

export const dropDisabledTemplateFields = (object: Tree, old: Tree | undefined): void =>
  dropDisabledPodFields(podSpecOf(object), old && podSpecOf(old))
