import { jsonEquals } from "#core"
import { forbidden } from "../rest/ApiError.ts"
import type { Call, KindRules } from "../rest/Call.ts"
import { emptiesOf } from "../shape/empties.ts"
import { nanosOf } from "../shape/quantity.ts"
import { child, ensure, optional, specOf, text, texts, type Tree } from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import { dnsSubdomain, qualifiedName } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { addFinalizer, fill, newestDefault } from "./common.ts"
import { defaultClaimSpec, defaultVolumeSources, roundResources } from "./pod/defaults.ts"

const STORAGE_CLASS = "StorageClass.storage.k8s.io"
const ACCESS_MODES = ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"]

const requestOf = (spec: Tree): unknown => child(child(spec, "resources"), "requests")["storage"]

function validateAccess(problems: Problems, path: string, spec: Tree): void {
  const modes = texts(spec, "accessModes")
  if (modes.length === 0)
    problems.required(`${path}.accessModes`, "at least 1 access mode is required")
  for (const mode of modes) problems.oneOf(`${path}.accessModes`, mode, ACCESS_MODES)
  if (
    modes.includes("ReadWriteOncePod") &&
    modes.some((mode) => ACCESS_MODES.slice(0, 3).includes(mode))
  ) {
    problems.forbidden(
      `${path}.accessModes`,
      "may not use ReadWriteOncePod with other access modes",
    )
  }
  if (spec["storageClassName"])
    problems.check(`${path}.storageClassName`, text(spec, "storageClassName"), dnsSubdomain)
  problems.oneOf(`${path}.volumeMode`, spec["volumeMode"], ["Block", "Filesystem"])
}

export function validateClaimSpec(problems: Problems, path: string, spec: Tree): void {
  validateAccess(problems, path, spec)
  validateSelector(problems, `${path}.selector`, child(spec, "selector"))
  const [request, at] = [requestOf(spec), `${path}.resources[storage]`]
  if (request === undefined) problems.required(at)
  else if (nanosOf(request) <= 0n) problems.invalid(at, request, "must be greater than zero")
}

function validateClaimUpdate(problems: Problems, spec: Tree, claim: Tree): void {
  const [old, status] = [specOf(claim), child(claim, "status")]
  const resources = child(spec, "resources")
  const fixedPart = (one: Tree): Tree => ({
    ...one,
    ...(!old["volumeName"] && { volumeName: 0 }),
    ...(old["storageClassName"] === undefined && { storageClassName: 0 }),
    ...(status["phase"] === "Bound" && {
      volumeAttributesClassName: 0,
      ...((resources["requests"] || emptiesOf(resources)?.includes("requests")) && {
        resources: { ...resources, requests: 0 },
      }),
    }),
  })
  if (!jsonEquals(fixedPart(spec), fixedPart(old))) {
    const detail =
      "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims"
    problems.forbidden("spec", detail)
  }
  const request = nanosOf(requestOf(spec))
  if (
    request < nanosOf(requestOf(old)) &&
    request <= nanosOf(child(status, "capacity")["storage"])
  ) {
    problems.forbidden(
      "spec.resources.requests.storage",
      "field can not be less than status.capacity",
    )
  }
  problems.immutable("volumeMode", spec["volumeMode"], old["volumeMode"])
}

function approveResize(
  claim: Tree,
  old: Tree | undefined,
  { server, resource, name, subresource }: Call,
): void {
  if (!old || subresource || nanosOf(requestOf(specOf(claim))) <= nanosOf(requestOf(specOf(old))))
    return
  const found = server.store.get(STORAGE_CLASS, "", text(specOf(old), "storageClassName"))
  if (found?.["allowVolumeExpansion"]) return
  const why =
    "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize"
  throw forbidden(resource, name, why)
}

/** A claim's two ways to name its source are kept in step. */
function mirrorDataSource(spec: Tree): void {
  const reference = optional(spec, "dataSourceRef")
  if (!reference && spec["dataSource"]) spec["dataSourceRef"] = spec["dataSource"]
  else if (reference && !reference["namespace"]) spec["dataSource"] ??= reference
}

export const claimRules: KindRules = {
  defaults: (claim) => {
    defaultClaimSpec(ensure(claim, "spec"))
    fill(ensure(claim, "status"), { phase: "Pending" })
    roundResources(child(claim, "status"), "capacity", "allocatedResources")
  },
  admit: (claim, old, { server }) => {
    if (old) return
    addFinalizer(claim, "kubernetes.io/pvc-protection")
    const name = newestDefault(
      server.store.list(STORAGE_CLASS),
      "storageclass.kubernetes.io/is-default-class",
    )
    if (name) fill(specOf(claim), { storageClassName: name })
  },
  prepare: (claim) => mirrorDataSource(specOf(claim)),
  validate: (problems, claim, old) => {
    validateClaimSpec(problems, "spec", specOf(claim))
    if (old) validateClaimUpdate(problems, specOf(claim), old)
  },
  approve: approveResize,
  toStorage: (claim) =>
    child(claim, "status")["phase"] ? claim : { ...claim, status: { phase: "Pending" } },
  returnsDeleted: true,
}

const VOLUME_SETTINGS = [
  "capacity",
  "accessModes",
  "claimRef",
  "persistentVolumeReclaimPolicy",
  "storageClassName",
  "mountOptions",
  "volumeMode",
  "nodeAffinity",
  "volumeAttributesClassName",
]

const sourcesOf = (volume: Tree): Tree =>
  Object.fromEntries(
    Object.entries(specOf(volume)).filter(([key]) => !VOLUME_SETTINGS.includes(key)),
  )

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
    if (!old) volume["status"] = { phase: "Pending", lastPhaseTransitionTime: server.timestamp() }
  },
  validate: (problems, volume, old) => {
    const spec = specOf(volume)
    validateAccess(problems, "spec", spec)
    if (!spec["capacity"]) problems.required("spec.capacity")
    problems.oneOf("spec.capacity", Object.keys(child(spec, "capacity")).join(), ["storage"])
    problems.oneOf("spec.persistentVolumeReclaimPolicy", spec["persistentVolumeReclaimPolicy"], [
      "Delete",
      "Recycle",
      "Retain",
    ])
    if (Object.keys(sourcesOf(volume)).length === 0)
      problems.required("spec", "must specify a volume type")
    const size = child(spec, "capacity")["storage"]
    if (size && nanosOf(size) <= 0n)
      problems.invalid("spec.capacity[storage]", size, "must be greater than zero")
    if (child(spec, "hostPath")["path"] === "") problems.required("spec.hostPath.path")
    if (!old) return
    if (!jsonEquals(sourcesOf(volume), sourcesOf(old))) {
      problems.forbidden(
        "spec.persistentvolumesource",
        "spec.persistentvolumesource is immutable after creation",
      )
    }
    problems.immutable("volumeMode", spec["volumeMode"], specOf(old)["volumeMode"])
  },
  returnsDeleted: true,
}

export const storageClassRules: KindRules = {
  defaults: (object) => fill(object, { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" }),
  validate: (problems, object, old) => {
    problems.requiredAs("provisioner", text(object, "provisioner").toLowerCase(), qualifiedName)
    problems.oneOf("reclaimPolicy", object["reclaimPolicy"] || undefined, ["Delete", "Retain"])
    problems.oneOf("volumeBindingMode", object["volumeBindingMode"], [
      "Immediate",
      "WaitForFirstConsumer",
    ])
    if (!old) return
    for (const key of ["parameters", "provisioner", "reclaimPolicy"]) {
      if (!jsonEquals(object[key], old[key]) || emptiesOf(object)?.includes(key))
        problems.forbidden(key, `updates to ${key} are forbidden.`)
    }
    problems.immutable("volumeBindingMode", object["volumeBindingMode"], old["volumeBindingMode"])
  },
  returnsDeleted: true,
}

export const csiDriverRules: KindRules = {
  defaults: (driver) =>
    fill(ensure(driver, "spec"), {
      attachRequired: true,
      podInfoOnMount: false,
      storageCapacity: false,
      fsGroupPolicy: "ReadWriteOnceWithFSType",
      volumeLifecycleModes: ["Persistent"],
      requiresRepublish: false,
      seLinuxMount: false,
    }),
  validate: (problems, driver, old) => {
    for (const key of old ? ["attachRequired", "volumeLifecycleModes"] : []) {
      problems.immutable(`spec.${key}`, specOf(driver)[key], child(old, "spec")[key])
    }
  },
  returnsDeleted: true,
}
