import { child, items, specOf, text, type Tree } from "../tree.ts"

export const CRD = "CustomResourceDefinition.apiextensions.k8s.io"
export const CLEANUP_FINALIZER = "customresourcecleanup.apiextensions.k8s.io"

export const conditionsOf = (object: Tree): ReadonlyArray<Tree> =>
  items(child(object, "status"), "conditions")

export const conditionIs = (object: Tree, type: string): boolean =>
  conditionsOf(object).some((one) => one["type"] === type && one["status"] === "True")

export type Condition = readonly [type: string, holds: boolean, reason: string, message: string]

/** The conditions with one added or replaced. Its time moves only when its status does. */
export function withCondition(
  conditions: ReadonlyArray<Tree>,
  [type, holds, reason, message]: Condition,
  now: string,
): ReadonlyArray<Tree> {
  const old = conditions.find((one) => one["type"] === type)
  const status = holds ? "True" : "False"
  const lastTransitionTime = old?.["status"] === status ? old["lastTransitionTime"] : now
  const next = { type, status, lastTransitionTime, reason, message }
  return old ? conditions.map((one) => (one === old ? next : one)) : [...conditions, next]
}

export const acceptedNamesOf = (crd: Tree): Tree => child(child(crd, "status"), "acceptedNames")

/** The key under which the objects of a CRD are stored. */
export const groupKindDefinedBy = (crd: Tree): string =>
  `${text(acceptedNamesOf(crd), "kind")}.${text(specOf(crd), "group")}`

export const storageVersionOf = (crd: Tree): Tree | undefined =>
  items(specOf(crd), "versions").find((version) => version["storage"])

export const schemaOfVersion = (version: Tree | undefined): Tree =>
  child(child(version, "schema"), "openAPIV3Schema")
