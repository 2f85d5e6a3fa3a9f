import { arrayAt, stringAt, valueAt } from "./json.ts"
import type { KubeObject } from "./KubeObject.ts"
import { groupKindOf, groupOf, type KindRef } from "./ref.ts"

export const CRD = "CustomResourceDefinition.apiextensions.k8s.io"
export const API_SERVICE = "APIService.apiregistration.k8s.io"

export const isCrd = (ref: KindRef): boolean => groupKindOf(ref) === CRD
export const isNamespace = (ref: KindRef): boolean => groupKindOf(ref) === "Namespace"

export const isClaim = (ref: KindRef): boolean => groupKindOf(ref) === "PersistentVolumeClaim"
export const isVolume = (ref: KindRef): boolean => groupKindOf(ref) === "PersistentVolume"
export const isStatefulSet = (ref: KindRef): boolean => groupKindOf(ref) === "StatefulSet.apps"
export const isJob = (ref: KindRef): boolean => groupKindOf(ref) === "Job.batch"
export const isBinding = (ref: KindRef): boolean =>
  /^(Cluster)?RoleBinding\.rbac\.authorization\.k8s\.io$/.test(groupKindOf(ref))

/** Deleting one of these destroys data that no manifest can bring back. */
export const holdsData = (ref: KindRef): boolean =>
  isCrd(ref) || isNamespace(ref) || isClaim(ref) || isVolume(ref)

export interface DefinedKind {
  readonly groupKind: string
  readonly namespaced: boolean
  /** The `apiVersion`s that it serves. */
  readonly served: ReadonlyArray<string>
}

export function kindDefinedBy(crd: KubeObject): DefinedKind {
  const group = stringAt(crd, "spec", "group")
  return {
    groupKind: `${stringAt(crd, "spec", "names", "kind")}.${group}`,
    namespaced: stringAt(crd, "spec", "scope") !== "Cluster",
    served: arrayAt(crd, "spec", "versions")
      .filter((version) => valueAt(version, "served") === true)
      .map((version) => `${group}/${stringAt(version, "name")}`),
  }
}

/** The CRDs among these objects, by the `Kind.group` that each defines. */
export const crdsByKind = (objects: ReadonlyArray<KubeObject>): ReadonlyMap<string, KubeObject> =>
  new Map(objects.filter(isCrd).map((crd) => [kindDefinedBy(crd).groupKind, crd]))

/** Groups with no dot are reserved for Kubernetes. Of its dotted groups, these are not CRDs. */
const BUILT_IN_GROUP =
  /^([^.]*|(admissionregistration|apiextensions|apiregistration|(rbac\.)?authorization|authentication|certificates|coordination|discovery|events|(flowcontrol|internal)\.apiserver|networking|node|resource|scheduling|storage|storagemigration)\.k8s\.io)$/

export const isBuiltIn = (ref: KindRef): boolean => BUILT_IN_GROUP.test(groupOf(ref.apiVersion))

/** A Job that the cluster deletes once it has ended. */
export const removesItself = (object: KubeObject): boolean =>
  isJob(object) && typeof valueAt(object, "spec", "ttlSecondsAfterFinished") === "number"
