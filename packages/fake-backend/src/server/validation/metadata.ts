import { utf8Bytes } from "#core"
import { child, items, text, texts, type Tree } from "../tree.ts"
import type { Field } from "./Field.ts"
import { asPrefix, dnsLabel, labelValue, type NameRule, qualifiedName } from "./names.ts"
import type { Problems } from "./Problems.ts"

const ANNOTATION_BYTES = 262_144

/** Whether the texts take more than `limit` bytes of UTF-8. Most are too short to need encoding. */
export function exceedsBytes(parts: ReadonlyArray<string>, limit: number): boolean {
  if (parts.reduce((sum, part) => sum + part.length, 0) * 3 <= limit) return false
  return parts.reduce((sum, part) => sum + utf8Bytes(part).length, 0) > limit
}

function validateLabels(problems: Problems, path: string, labels: Tree): void {
  for (const key in labels) {
    problems.check(path, key, qualifiedName)
    problems.check(path, text(labels, key), labelValue)
  }
}

function validateAnnotations(problems: Problems, path: string, annotations: Tree): void {
  const parts: Array<string> = []
  for (const key in annotations) {
    for (const detail of qualifiedName(key.toLowerCase())) problems.invalid(path, key, detail)
    parts.push(key, text(annotations, key))
  }
  if (exceedsBytes(parts, ANNOTATION_BYTES)) problems.tooLong(path, ANNOTATION_BYTES)
}

export function validateSelector(problems: Problems, path: string, selector: Tree): void {
  validateLabels(problems, `${path}.matchLabels`, child(selector, "matchLabels"))
  items(selector, "matchExpressions").forEach((expression, index) => {
    const at = `${path}.matchExpressions[${index}]`
    const [operator, values] = [text(expression, "operator"), texts(expression, "values")]
    if (operator === "In" || operator === "NotIn") {
      const detail = "must be specified when `operator` is 'In' or 'NotIn'"
      if (values.length === 0) problems.required(`${at}.values`, detail)
    } else if (operator === "Exists" || operator === "DoesNotExist") {
      const detail = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
      if (values.length > 0) problems.forbidden(`${at}.values`, detail)
    } else problems.invalid(`${at}.operator`, operator, "not a valid selector operator")
    problems.check(`${at}.key`, text(expression, "key"), qualifiedName)
    values.forEach((value, place) => problems.check(`${at}.values[${place}]`, value, labelValue))
  })
}

export function checkLabels(labels: Field): void {
  if (labels.isSet) validateLabels(labels.problems, labels.path, labels.tree)
}

export function checkSelector(selector: Field): void {
  if (selector.isSet) validateSelector(selector.problems, selector.path, selector.tree)
}

/** The metadata of a template, from which only labels and annotations are taken. */
export function checkTemplateMetadata(metadata: Field): void {
  checkLabels(metadata.at("labels"))
  const annotations = metadata.given("annotations")
  if (annotations) validateAnnotations(metadata.problems, annotations.path, annotations.tree)
}

/** The metadata of a claim's template, in which anything else is refused. */
export function checkClaimMetadata(metadata: Field): void {
  checkTemplateMetadata(metadata)
  for (const key in metadata.tree) {
    if (key !== "labels" && key !== "annotations" && metadata.has(key))
      metadata.at(key === "uid" ? "uID" : key).forbidden("cannot be set")
  }
}

function validateOwners(problems: Problems, owners: ReadonlyArray<Tree>): void {
  const path = "metadata.ownerReferences"
  for (const owner of owners) {
    const apiVersion = text(owner, "apiVersion")
    if (!/^([^/]*\/)?[^/]+$/.test(apiVersion)) {
      problems.invalid(`${path}.apiVersion`, apiVersion, "version must not be empty")
    }
    for (const key of ["kind", "name", "uid"]) {
      if (!owner[key]) problems.invalid(`${path}.${key}`, "", "must not be empty")
    }
    if (apiVersion === "v1" && owner["kind"] === "Event") {
      problems.invalid(path, owner, "/v1, Kind=Event is disallowed from being an owner")
    }
  }
  if (owners.filter((owner) => owner["controller"]).length > 1) {
    problems.invalid(path, owners, "Only one reference can have Controller set to true")
  }
}

export function validateName(problems: Problems, metadata: Tree, rule: NameRule): void {
  const prefix = text(metadata, "generateName")
  if (prefix) problems.check("metadata.generateName", prefix, asPrefix(rule))
  if (metadata["name"]) problems.check("metadata.name", text(metadata, "name"), rule)
  else problems.required("metadata.name", "name or generateName is required")
}

export function validateMetadata(problems: Problems, metadata: Tree): void {
  if (metadata["namespace"]) {
    problems.check("metadata.namespace", text(metadata, "namespace"), dnsLabel)
  }
  problems.nonNegative("metadata.generation", metadata["generation"])
  validateLabels(problems, "metadata.labels", child(metadata, "labels"))
  validateAnnotations(problems, "metadata.annotations", child(metadata, "annotations"))
  validateOwners(problems, items(metadata, "ownerReferences"))
  const finalizers = texts(metadata, "finalizers")
  for (const name of finalizers) problems.check("metadata.finalizers", name, qualifiedName)
  if (finalizers.includes("orphan") && finalizers.includes("foregroundDeletion")) {
    const detail = "finalizer orphan and foregroundDeletion cannot be both set"
    problems.invalid("metadata.finalizers", finalizers, detail)
  }
}

export const isUnqualifiedFinalizer = (name: string): boolean =>
  !name.includes("/") && !["kubernetes", "orphan", "foregroundDeletion"].includes(name)

/**
 * Most built-in kinds refuse a finalizer without a domain. A custom resource gets only a warning.
 */
export function validateFinalizerDomains(problems: Problems, metadata: Tree): void {
  texts(metadata, "finalizers").forEach((name, index) => {
    if (!isUnqualifiedFinalizer(name)) return
    const detail = "name is neither a standard finalizer name nor is it fully qualified"
    problems.invalid(`metadata.finalizers[${index}]`, name, detail)
  })
}

const FIXED = ["uid", "deletionTimestamp", "deletionGracePeriodSeconds"]

export function validateMetadataUpdate(problems: Problems, metadata: Tree, old: Tree): void {
  if (old["deletionTimestamp"]) {
    const added = texts(metadata, "finalizers").filter((f) => !texts(old, "finalizers").includes(f))
    const detail = `no new finalizers can be added if the object is being deleted, found new finalizers []string{${added.map((name) => `"${name}"`).join(", ")}}`
    if (added.length > 0) problems.forbidden("metadata.finalizers", detail)
  }
  for (const key of FIXED) problems.immutable(`metadata.${key}`, metadata[key], old[key])
}
