import type { ClusterService, KindRef, KubeObject, ServedKind } from "kubeplan"
import { groupKindOf } from "#core"
import type { Definition } from "../model/Definition.ts"
import { type Key, keyOf } from "../model/key.ts"
import type { Loop } from "../queue/Loop.ts"
import type { Owners } from "../watch/Owners.ts"

/** What both forms of controller are made of, once they are started. */
export interface Parts<Form> {
  readonly definition: Definition<Form>
  readonly served: ServedKind
  readonly cluster: ClusterService
  readonly fieldManager: string
  readonly loop: Loop
  readonly owners: Owners
}

/** The keys of the objects of this kind that a dependent names as its owners. */
export function ownerKeys({ metadata }: KubeObject, kind: ServedKind): ReadonlyArray<Key> {
  const namespace = kind.namespaced ? (metadata.namespace ?? "") : ""
  const isOfKind = (it: KindRef): boolean => groupKindOf(it) === groupKindOf(kind)
  return (metadata.ownerReferences ?? []).filter(isOfKind).map((it) => keyOf({ ...it, namespace }))
}

/** Whether this is a new object, or one with a new spec. */
export const isRenewed = (before: KubeObject | undefined, after: KubeObject | undefined): boolean =>
  before?.metadata.uid !== after?.metadata.uid ||
  before?.metadata.generation !== after?.metadata.generation
