import type { KubeObject, Manifest } from "kubeplan"
import { describeRef, groupKindOf, isRecord, refOf, stringAt } from "#core"
import type { FakeObjects } from "../client/FakeObjects.ts"
import { CRD, isKind } from "../client/Kinds.ts"
import { plainObjectOf } from "../client/manifest.ts"
import { findCondition, holds } from "../controllers/conditions.ts"

const NAMESPACE = { apiVersion: "v1", kind: "Namespace" }
/** Fixtures of these kinds are stored last, so that they never refuse or change another fixture. */
const ADMISSION_KINDS = [
  "LimitRange",
  "ResourceQuota",
  "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io",
]

export function installCrd(objects: FakeObjects, manifest: Manifest): void {
  const crd = plainObjectOf(manifest)
  const name = describeRef(refOf(crd))
  if (!isKind(crd, CRD)) throw new TypeError(`${name} is not a CustomResourceDefinition`)
  const stored = objects.get(objects.apply(withoutServerFields(crd), { force: true }))
  if (stored && !holds(stored, "Established")) {
    throw new Error(
      `${name} was not established: ${stringAt(findCondition(stored, "NamesAccepted"), "message")}`,
    )
  }
}

export function ensureNamespace(objects: FakeObjects, name: string): void {
  if (!objects.get({ ...NAMESPACE, name })) objects.create({ ...NAMESPACE, metadata: { name } })
}

/** Fixtures are often pasted from `kubectl get`, with fields that an apply must not send. */
function withoutServerFields(fixture: KubeObject): KubeObject {
  const { status: _, ...object } = fixture
  const {
    uid: _uid,
    resourceVersion: _version,
    managedFields: _fields,
    ...metadata
  } = object.metadata
  return { ...object, metadata }
}

/** Stores fixtures, given in any order. */
export function populate(objects: FakeObjects, manifests: ReadonlyArray<Manifest>): void {
  const all = manifests.map(plainObjectOf)
  const rank = (object: KubeObject): number =>
    isKind(object, CRD)
      ? 0
      : isKind(object, NAMESPACE)
        ? 1
        : ADMISSION_KINDS.includes(groupKindOf(object))
          ? 3
          : 2
  for (const object of all.toSorted((left, right) => rank(left) - rank(right))) {
    if (isKind(object, CRD)) {
      installCrd(objects, object)
      continue
    }
    if (object.metadata.namespace) ensureNamespace(objects, object.metadata.namespace)
    const stored = objects.apply(withoutServerFields(object), { force: true })
    const { status } = object
    if (isRecord(status) && Object.keys(status).length > 0) objects.setStatus(stored, status)
  }
}
