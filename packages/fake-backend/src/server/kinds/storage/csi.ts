// The kinds through which CSI drivers describe themselves and their work.
import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, items, optional, specOf, type Tree } from "../../tree.ts"
import { type Field, repeats, uniqueBy } from "../../validation/Field.ts"
import { checkSelector } from "../../validation/metadata.ts"
import { dnsSubdomain, qualifiedName } from "../../validation/names.ts"
import { validateNonNegativeQuantity } from "../../validation/resources.ts"
import {
  checking,
  dropsDisabled,
  fill,
  keepsMetadata,
  raiseGeneration,
  specChanged,
} from "../common.ts"
import { defaultVolumeSources } from "../pod/defaults.ts"
import { validateDriverName } from "./sources.ts"
import { validateVolumeSpec } from "./volume.ts"

const dropDriverFields = dropsDisabled("spec.nodeAllocatableUpdatePeriodSeconds")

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
  prepare: (driver, old) => {
    dropDriverFields(driver, old)
    // Its generation starts at zero, unlike that of any other kind.
    if (old && specChanged(driver, old)) raiseGeneration(driver, old)
  },
  validate: checking((driver, old) => {
    const spec = driver.at("spec")
    spec.at("fsGroupPolicy").oneOf(["File", "None", "ReadWriteOnceWithFSType"])
    for (const { value } of spec.items("volumeLifecycleModes"))
      spec.at("volumeLifecycleModes").holding(value).oneOf(["Persistent", "Ephemeral"])
    const requests = spec.items("tokenRequests")
    const repeated = new Set(repeats(requests, (request) => request.get("audience")))
    for (const request of requests) {
      if (repeated.has(request)) request.at("audience").duplicate()
      else request.given("expirationSeconds")?.between(600, 2 ** 32)
    }
    if (!old) return
    spec
      .at("attachedRequired")
      .holding(spec.get("attachRequired"))
      .immutable(specOf(old)["attachRequired"])
    spec.at("volumeLifecycleModes").immutable(specOf(old)["volumeLifecycleModes"])
  }),
  needsVersionOnUpdate: true,
  returnsDeleted: true,
}

function validateNodeDriver(driver: Field): void {
  validateDriverName(driver.at("name"))
  driver
    .at("nodeID")
    .requiredAs((id) => (id.length > 256 ? ["must be 256 characters or less"] : []))
  driver.at("allocatable").nonNegative("count")
  const keys = driver.items("topologyKeys")
  for (const { text } of keys) {
    if (!text) driver.required()
    driver.holding(text).check(qualifiedName)
  }
  for (const { text } of repeats(keys)) driver.holding(text).duplicate()
}

export const csiNodeRules: KindRules = {
  validate: checking((node, old) => {
    const drivers = node.at("spec").items("drivers")
    drivers.forEach(validateNodeDriver)
    uniqueBy(drivers, "name")
    const before = new Map(items(old && specOf(old), "drivers").map((one) => [one["name"], one]))
    for (const driver of drivers) {
      const stored = before.get(driver.get("name"))
      if (stored) node.at("spec").at("drivers").holding(driver.value).immutable(stored)
    }
  }),
  needsVersionOnUpdate: true,
  returnsDeleted: true,
}

export const storageCapacityRules: KindRules = {
  validate: checking((capacity, old) => {
    checkSelector(capacity.at("nodeTopology"))
    capacity.at("storageClassName").check(dnsSubdomain)
    validateNonNegativeQuantity(capacity.at("capacity"))
    for (const key of old ? ["nodeTopology", "storageClassName"] : [])
      capacity.at(key).immutable(old?.[key])
  }),
  needsVersionOnUpdate: true,
}

function validateInlineVolume(spec: Field): void {
  validateVolumeSpec(spec)
  const detail = "may not be specified in the context of inline volumes"
  spec.forbid(["claimRef", "capacity", "nodeAffinity", "storageClassName"], detail)
  if (!spec.has("csi"))
    spec.at("csi").required("has to be specified in the context of inline volumes")
  for (const [key, only] of [
    ["persistentVolumeReclaimPolicy", "Retain"],
    ["volumeMode", "Filesystem"],
  ] as const) {
    if ((spec.get(key) ?? only) !== only)
      spec.at(key).forbidden(`may only be ${only} in the context of inline volumes`)
  }
}

function validateAttachment(attachment: Field, old: Tree | undefined): void {
  const spec = attachment.at("spec")
  const source = spec.at("source")
  const [name, inline] = [source.given("persistentVolumeName"), source.given("inlineVolumeSpec")]
  spec.require("attacher")
  spec.at("nodeName").check(dnsSubdomain)
  if (!name && !inline)
    source.required("must specify exactly one of inlineVolumeSpec and persistentVolumeName")
  else if (name && inline)
    source.forbidden("must specify exactly one of inlineVolumeSpec and persistentVolumeName")
  else if (inline) validateInlineVolume(inline)
  else source.require("persistentVolumeName")
  for (const key of ["attachError", "detachError"])
    attachment.at("status").at(key).at("message").maxLength(1024)
  if (old) return spec.immutable(old["spec"])
  validateDriverName(spec.at("attacher"))
  name?.check(dnsSubdomain)
}

const dropErrorCodes = dropsDisabled("status.attachError.errorCode", "status.detachError.errorCode")

export const attachmentRules: KindRules = {
  defaults: (attachment) =>
    defaultVolumeSources(optional(child(specOf(attachment), "source"), "inlineVolumeSpec") ?? {}),
  validate: checking(validateAttachment),
  prepareStatus: (attachment, old) => {
    keepsMetadata("labels", "annotations", "finalizers", "ownerReferences")(attachment, old)
    dropErrorCodes(attachment, old)
  },
  validateStatus: checking(validateAttachment),
  ignored: { status: ["spec", "metadata"] },
  needsVersionOnUpdate: true,
  returnsDeleted: true,
}
