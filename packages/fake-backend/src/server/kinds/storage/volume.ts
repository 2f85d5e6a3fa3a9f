import { cloneJson, jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, items, put, specOf, type Tree } from "../../tree.ts"
import type { Field } from "../../validation/Field.ts"
import { dnsLabel, dnsSubdomain, withoutBacksteps } from "../../validation/names.ts"
import { validatePositiveQuantity } from "../../validation/resources.ts"
import { addFinalizer, checking, fill } from "../common.ts"
import { defaultVolumeSources, roundResources } from "../pod/defaults.ts"
import { validateNodeSelector } from "../pod/scheduling.ts"
import { validateAccessModes, VOLUME_MODES } from "./claim.ts"
import * as sources from "./sources.ts"

const { requiring, withSecret } = sources

const CSI_SECRETS = ["controllerPublish", "controllerExpand", "nodePublish", "nodeExpand"]

/** In the order in which the server looks at them. */
const SOURCES: Readonly<Record<string, sources.SourceCheck>> = {
  hostPath: sources.hostPath,
  gcePersistentDisk: sources.disk("pdName"),
  awsElasticBlockStore: sources.disk("volumeID"),
  glusterfs: (source) => {
    source.require("endpoints", "path")
    source.given("endpointsNamespace")?.check(dnsLabel)
  },
  flocker: sources.flocker,
  nfs: sources.nfs,
  rbd: requiring("monitors", "image"),
  quobyte: sources.quobyte,
  cephfs: requiring("monitors"),
  iscsi: withSecret(sources.iscsi, "name"),
  cinder: withSecret(requiring("volumeID"), "name", "namespace"),
  fc: sources.fc,
  flexVolume: sources.flexVolume,
  azureFile: (source) => {
    source.require("secretName", "shareName")
    if (source.has("secretNamespace")) source.require("secretNamespace")
  },
  vsphereVolume: requiring("volumePath"),
  photonPersistentDisk: requiring("pdID"),
  portworxVolume: requiring("volumeID"),
  azureDisk: sources.azureDisk,
  scaleIO: requiring("gateway", "system", "volumeName"),
  local: (source) => source.at("path").requiredAs(withoutBacksteps),
  storageos: withSecret(sources.storageos, "name", "namespace"),
  csi: (source) => {
    sources.validateDriverName(source.at("driver"))
    source.require("volumeHandle")
    for (const step of CSI_SECRETS) {
      const secret = source.given(`${step}SecretRef`)
      secret?.at("name").requiredAs(dnsSubdomain)
      secret?.at("namespace").requiredAs(dnsLabel)
    }
  },
}

const sourceTypesOf = (spec: Tree): ReadonlyArray<string> =>
  Object.keys(SOURCES).filter((type) => spec[type])

/** What a PersistentVolume shares with a volume that a VolumeAttachment spells out. */
export function validateVolumeSpec(spec: Field): void {
  validateAccessModes(spec)
  const [first] = sourceTypesOf(spec.tree)
  // The real server does not count a `flexVolume` as a second source, though it still validates it.
  const isFlexBeside = spec.has("flexVolume") && first !== "flexVolume"
  if (isFlexBeside) sources.flexVolume(spec.at("flexVolume"))
  sources.validateOneSource(
    isFlexBeside ? spec.holding({ ...spec.tree, flexVolume: undefined }) : spec,
    SOURCES,
  )
  if (first === "local" && !spec.has("nodeAffinity"))
    spec.at("nodeAffinity").required("Local volume requires node affinity")
  const policy = spec.at("persistentVolumeReclaimPolicy")
  if (policy.value === "Recycle" && /^\/[/.]*$/.test(spec.at("hostPath").at("path").text))
    policy.forbidden("may not be 'recycle' for a hostPath mount of '/'")
  if (!spec.has("volumeAttributesClassName")) return
  spec.at("volumeAttributesClassName").requiredAs(dnsSubdomain)
  if (!spec.has("csi"))
    spec.at("csi").required("has to be specified when using volumeAttributesClassName")
}

const RENAMED_LABELS = new Map<unknown, string>([
  ["beta.kubernetes.io/arch", "kubernetes.io/arch"],
  ["beta.kubernetes.io/os", "kubernetes.io/os"],
  ["beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"],
  ["failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"],
  ["failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"],
])

/** The stored affinity, with each deprecated label that the update replaces by its successor. */
function withRenamedLabels(stored: Tree, wanted: Tree): Tree {
  const copy = cloneJson(stored)
  const [terms = [], wantedTerms = []] = [copy, wanted].map((one) =>
    items(child(one, "required"), "nodeSelectorTerms"),
  )
  for (const [index, term] of terms.entries()) {
    for (const list of ["matchExpressions", "matchFields"]) {
      for (const [place, expression] of items(term, list).entries()) {
        const key = items(wantedTerms[index], list)[place]?.["key"]
        if (key === (RENAMED_LABELS.get(expression["key"]) ?? "")) expression["key"] = key
      }
    }
  }
  return copy
}

function validateUpdate(volume: Field, old: Tree): void {
  const spec = volume.at("spec")
  const mayGainSecret = old["csi"] && !child(old, "csi")["controllerExpandSecretRef"]
  const sourcesOf = (one: Tree): unknown =>
    sourceTypesOf(one).map((type) => [
      type,
      mayGainSecret ? { ...child(one, type), controllerExpandSecretRef: 0 } : one[type],
    ])
  if (!jsonEquals(sourcesOf(spec.tree), sourcesOf(old))) {
    const field = spec.at("persistentvolumesource")
    field.forbidden("spec.persistentvolumesource is immutable after creation")
  }
  volume.at("volumeMode").holding(spec.get("volumeMode")).immutable(old["volumeMode"])
  const affinity = volume.at("nodeAffinity").holding(spec.get("nodeAffinity"))
  if (old["nodeAffinity"])
    affinity.immutable(withRenamedLabels(child(old, "nodeAffinity"), affinity.tree))
  if (old["volumeAttributesClassName"] !== undefined && !spec.has("volumeAttributesClassName"))
    spec.at("volumeAttributesClassName").forbidden("update from non-nil value to nil is forbidden")
}

function validateVolume(volume: Field, old: Tree | undefined): void {
  const spec = volume.at("spec")
  validateVolumeSpec(spec)
  spec.require("capacity")
  const sizes = spec.entries("capacity")
  if (sizes.map(({ name }) => name).join() !== "storage")
    spec.at("capacity").unsupported(["storage"])
  sizes.forEach(validatePositiveQuantity)
  spec.at("persistentVolumeReclaimPolicy").oneOf(["Delete", "Recycle", "Retain"])
  spec.filled("storageClassName")?.check(dnsSubdomain)
  spec.given("volumeMode")?.oneOf(VOLUME_MODES)
  const required = spec.given("nodeAffinity")?.at("required")
  if (required?.isSet) validateNodeSelector(required)
  else required?.required("must specify required node constraints")
  if (old) validateUpdate(volume, specOf(old))
}

const CHANGED_AT = "lastPhaseTransitionTime"

export const volumeRules: KindRules = {
  defaults: (volume) => {
    const spec = ensure(volume, "spec")
    fill(spec, { persistentVolumeReclaimPolicy: "Retain", volumeMode: "Filesystem" })
    fill(ensure(volume, "status"), { phase: "Pending" })
    defaultVolumeSources(spec)
    roundResources(spec, "capacity")
  },
  admit: (volume, old) => {
    if (!old) addFinalizer(volume, "kubernetes.io/pv-protection")
  },
  prepare: (volume, old, { server }) => {
    if (!old) volume["status"] = { phase: "Pending", [CHANGED_AT]: server.timestamp() }
  },
  validate: checking(validateVolume),
  prepareStatus: (volume, old, { server }) => {
    const [status, before] = [ensure(volume, "status"), child(old, "status")]
    const time = status[CHANGED_AT] ?? before[CHANGED_AT]
    const isUndated = status["phase"] !== before["phase"] && time === before[CHANGED_AT]
    put(status, CHANGED_AT, isUndated ? server.timestamp() : time)
  },
  returnsDeleted: true,
}
