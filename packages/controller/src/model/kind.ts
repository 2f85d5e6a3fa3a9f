import * as Result from "effect/Result"
import type { KindRef, KubeObject, Manifest, ServedKind } from "kubeplan"
import { arrayAt, isCrd, kindDefinedBy, snapshot, stringAt, valueAt, versionOf } from "#core"

export interface GivenKind {
  readonly kind: KindRef
  readonly crd: KubeObject | undefined
}

/** The kind that a CRD object or a reference names. Of a CRD's versions, the stored one comes first. */
export function kindFrom(given: unknown): GivenKind | undefined {
  const [apiVersion, kind] = [stringAt(given, "apiVersion"), stringAt(given, "kind")]
  if (!apiVersion || !kind) return undefined
  if (!isCrd({ apiVersion, kind }) || valueAt(given, "spec") === undefined)
    return { kind: { apiVersion, kind }, crd: undefined }
  const crd = Result.getOrUndefined(snapshot(given as Manifest))
  const served = arrayAt(crd, "spec", "versions").filter((it) => valueAt(it, "served") === true)
  const version = stringAt(served.find((it) => valueAt(it, "storage")) ?? served[0], "name")
  const [group, defined] = [stringAt(crd, "spec", "group"), stringAt(crd, "spec", "names", "kind")]
  if (!version || !group || !defined) return undefined
  return { kind: { apiVersion: `${group}/${version}`, kind: defined }, crd }
}

/** What discovery will say once the CRD is installed. */
export function servedBy({ kind, crd }: GivenKind): ServedKind | undefined {
  const plural = stringAt(crd, "spec", "names", "plural")
  return crd && plural ? { ...kind, plural, namespaced: kindDefinedBy(crd).namespaced } : undefined
}

/** The entry of the CRD's `spec.versions` for the version that the controller uses. */
export const crdVersionOf = ({ kind, crd }: GivenKind): unknown =>
  arrayAt(crd, "spec", "versions").find((it) => stringAt(it, "name") === versionOf(kind.apiVersion))

export const STATUS_FIELDS = ["plan", "conditions", "observedGeneration"]

/** Why the objects of this CRD cannot hold the status of a plan. */
export function statusProblem({ kind, crd }: GivenKind): string | undefined {
  if (!crd) return undefined
  const version = crdVersionOf({ kind, crd })
  const about = `the CRD ${crd.metadata.name}`
  if (!valueAt(version, "subresources", "status"))
    return `${about} needs the status subresource: add "subresources: { status: {} }" to its version`
  const root = valueAt(version, "schema", "openAPIV3Schema")
  const status = valueAt(root, "properties", "status") ?? root
  if (valueAt(status, "x-kubernetes-preserve-unknown-fields") === true) return undefined
  const missing = STATUS_FIELDS.filter(
    (field) => !valueAt(root, "properties", "status", "properties", field),
  )
  if (missing.length === 0) return undefined
  const fields = missing.map((field) => `status.${field}`).join(", ")
  return `the schema of ${about} lacks ${fields}: make it with Crd.fromSchema, or add Status.schema, Status.conditionsSchema and an integer`
}
