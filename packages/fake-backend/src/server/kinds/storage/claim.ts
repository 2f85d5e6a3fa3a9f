import { jsonEquals } from "#core"
import { forbidden } from "../../rest/ApiError.ts"
import type { Call, KindRules } from "../../rest/Call.ts"
import { emptiesOf } from "../../shape/empties.ts"
import { nanosOf } from "../../shape/quantity.ts"
import { child, ensure, metaOf, optional, specOf, text, type Tree } from "../../tree.ts"
import type { Field } from "../../validation/Field.ts"
import { checkSelector } from "../../validation/metadata.ts"
import { dnsLabel, dnsSubdomain, qualifiedName } from "../../validation/names.ts"
import {
  isNative,
  validateNonNegativeQuantity,
  validatePositiveQuantity,
} from "../../validation/resources.ts"
import { addFinalizer, checking, fill, newestDefault } from "../common.ts"
import { defaultClaimSpec, roundResources } from "../pod/defaults.ts"

const STORAGE_CLASS = "StorageClass.storage.k8s.io"
const CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class"
const SHARED_MODES = ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce"]

export const VOLUME_MODES = ["Block", "Filesystem"]

const requestOf = (spec: Tree): unknown => child(child(spec, "resources"), "requests")["storage"]

export function validateAccessModes(spec: Field): void {
  const field = spec.at("accessModes")
  const modes = field.items().map((mode) => mode.text)
  if (modes.length === 0) field.required("at least 1 access mode is required")
  for (const mode of modes) field.holding(mode).oneOf([...SHARED_MODES, "ReadWriteOncePod"])
  if (modes.includes("ReadWriteOncePod") && modes.some((mode) => SHARED_MODES.includes(mode)))
    field.forbidden("may not use ReadWriteOncePod with other access modes")
}

function validateDataSources(spec: Field, old: Tree | undefined): void {
  const keys = ["dataSource", "dataSourceRef"]
  const hadGroup = keys.some((key) => typeof child(old, key)["apiGroup"] === "string")
  for (const source of spec.givenOf(keys)) {
    source.require("name", "kind")
    source.filled("namespace")?.check(dnsLabel)
    if (!hadGroup) source.filled("apiGroup")?.check(dnsSubdomain)
    if (!source.get("apiGroup") && source.get("kind") !== "PersistentVolumeClaim")
      source.invalid("must be 'PersistentVolumeClaim' when referencing the default apiGroup")
  }
  const [plain, reference] = [spec.given("dataSource"), spec.given("dataSourceRef")]
  if (!plain || !reference) return
  if (reference.get("namespace"))
    spec
      .holding("dataSource")
      .invalid("may not be specified when dataSourceRef.namespace is specified")
  else if (["apiGroup", "kind", "name"].some((key) => plain.get(key) !== reference.get(key)))
    spec.holding("dataSource").invalid("must match dataSourceRef")
}

export function validateClaimSpec(spec: Field, old?: Tree): void {
  validateAccessModes(spec)
  checkSelector(spec.at("selector"))
  const request = spec.at("resources").entry("storage").holding(requestOf(spec.tree))
  if (request.isSet) validatePositiveQuantity(request)
  else request.required()
  spec.filled("storageClassName")?.check(dnsSubdomain)
  spec.filled("volumeAttributesClassName")?.check(dnsSubdomain)
  spec.given("volumeMode")?.oneOf(VOLUME_MODES)
  validateDataSources(spec, old)
}

/**
 * Returns whether the update may set `storageClassName`. It can be set once, and must match the
 * class annotation if there is one.
 */
function validateClassUpdate(claim: Field, old: Tree): boolean {
  const [annotation, oldAnnotation] = [claim.tree, old].map(
    (one) => child(metaOf(one), "annotations")[CLASS_ANNOTATION],
  )
  const name = specOf(claim.tree)["storageClassName"]
  const isFirst = specOf(old)["storageClassName"] === undefined && name !== undefined
  const isMove = isFirst && name === oldAnnotation && annotation === undefined
  if (!isMove) {
    const field = claim.at("metadata").at("annotations").at(CLASS_ANNOTATION)
    field.holding(annotation ?? "").immutable(oldAnnotation ?? "")
  }
  return isFirst && name === (oldAnnotation ?? name)
}

function validateUpdate(claim: Field, stored: Tree): void {
  const [spec, old, status] = [claim.at("spec"), specOf(stored), child(stored, "status")]
  const resources = spec.at("resources").tree
  const takesClass = validateClassUpdate(claim, stored)
  const isBound = status["phase"] === "Bound"
  const isResizable =
    isBound && (resources["requests"] || emptiesOf(resources)?.includes("requests"))
  const withoutSize = (one: Tree): Tree => ({
    ...one,
    requests: { ...child(one, "requests"), storage: 0 },
  })
  const fixedPart = (one: Tree): Tree => ({
    ...one,
    ...(!old["volumeName"] && { volumeName: 0 }),
    ...(takesClass && { storageClassName: 0 }),
    ...(isBound && { volumeAttributesClassName: 0 }),
    ...(isResizable ? { resources: withoutSize(child(one, "resources")) } : {}),
  })
  const isSameSize = nanosOf(requestOf(spec.tree)) === nanosOf(requestOf(old))
  const comparable = (one: Tree): Tree =>
    isSameSize && requestOf(one) ? { ...one, resources: withoutSize(child(one, "resources")) } : one
  if (!jsonEquals(fixedPart(comparable(spec.tree)), fixedPart(comparable(old)))) {
    spec.forbidden(
      "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims",
    )
  }
  const request = nanosOf(requestOf(spec.tree))
  if (request < nanosOf(requestOf(old)) && request <= nanosOf(child(status, "capacity")["storage"]))
    spec.at("resources.requests.storage").forbidden("field can not be less than status.capacity")
  claim.at("volumeMode").holding(spec.get("volumeMode")).immutable(old["volumeMode"])
  const attributes = spec.at("volumeAttributesClassName")
  const isInUse = status["currentVolumeAttributesClassName"] !== undefined
  if (isInUse && !attributes.value && !attributes.equals(old["volumeAttributesClassName"]))
    attributes.forbidden(
      "update to nil is forbidden when status.currentVolumeAttributesClassName is not nil",
    )
}

const RESIZE_STATES = [
  "ControllerResizeInProgress",
  "ControllerResizeInfeasible",
  "NodeResizeInProgress",
  "NodeResizeInfeasible",
  "NodeResizePending",
]

/** Checks a key of one of the status's resource maps, and returns whether it is valid. */
const validateResourceKey = (key: Field): boolean =>
  key.check(qualifiedName) && key.passes(() => isNative(key.text) && key.oneOf(["storage"]))

function validateStatus(claim: Field): void {
  const status = claim.at("status")
  status.entries("capacity").forEach(validateNonNegativeQuantity)
  for (const { name, value } of status.entries("allocatedResourceStatuses")) {
    validateResourceKey(status.at("allocatedResourceStatuses").holding(name))
    status.at("allocatedResourceStatuses").holding(value).oneOf(RESIZE_STATES)
  }
  for (const amount of status.entries("allocatedResources")) {
    if (validateResourceKey(status.at("allocatedResources").holding(amount.name)))
      validateNonNegativeQuantity(amount)
  }
}

function approveResize(claim: Tree, old: Tree | undefined, call: Call): void {
  const { server, resource, name, subresource } = call
  if (!old || subresource || nanosOf(requestOf(specOf(claim))) <= nanosOf(requestOf(specOf(old))))
    return
  const found = server.store.get(STORAGE_CLASS, "", classOf(old))
  if (found?.["allowVolumeExpansion"] && classOf(claim) === classOf(old)) return
  const why =
    "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize"
  throw forbidden(resource, name, why)
}

const classOf = (claim: Tree): string =>
  text(child(metaOf(claim), "annotations"), CLASS_ANNOTATION) ||
  text(specOf(claim), "storageClassName")

const isKnownSource = ({ apiGroup, kind }: Tree): boolean =>
  apiGroup
    ? apiGroup === "snapshot.storage.k8s.io" && kind === "VolumeSnapshot"
    : kind === "PersistentVolumeClaim"

/**
 * Keeps `dataSource` and `dataSourceRef` equal. On its own, `dataSource` may name only a claim or a
 * VolumeSnapshot.
 */
function mirrorDataSource(spec: Tree, old: Tree | undefined): void {
  // Sources in other namespaces are behind a feature gate that is off.
  if (child(spec, "dataSourceRef")["namespace"] && !old?.["dataSourceRef"])
    delete spec["dataSourceRef"]
  const [plain, reference] = [optional(spec, "dataSource"), optional(spec, "dataSourceRef")]
  if (reference) {
    if (!reference["namespace"]) spec["dataSource"] ??= { apiGroup: null, ...reference }
  } else if (plain && (isKnownSource(plain) || old?.["dataSource"])) spec["dataSourceRef"] = plain
  else delete spec["dataSource"]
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
    if (child(metaOf(claim), "annotations")[CLASS_ANNOTATION] !== undefined) return
    const classes = server.store.list(STORAGE_CLASS)
    const name = newestDefault(classes, "storageclass.kubernetes.io/is-default-class")
    if (name) fill(specOf(claim), { storageClassName: name })
  },
  prepare: (claim, old) => mirrorDataSource(specOf(claim), old && specOf(old)),
  validate: checking((claim, old) => {
    validateClaimSpec(claim.at("spec"), old && specOf(old))
    if (old) validateUpdate(claim, old)
  }),
  validateStatus: checking(validateStatus),
  approve: approveResize,
  toStorage: (claim) =>
    child(claim, "status")["phase"] ? claim : { ...claim, status: { phase: "Pending" } },
  returnsDeleted: true,
}
