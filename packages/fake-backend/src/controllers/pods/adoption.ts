import type { KubeObject } from "kubeplan"
import { jsonEquals, recordAt } from "#core"
import { selects } from "../../server/store/selectors.ts"
import { isTerminating, type OwnerReference, uidOf } from "../World.ts"
import type { Manager } from "./Manager.ts"
import {
  controllerOf,
  controllerReference,
  labelsOf,
  namespaceOf,
  type Selector,
} from "./objects.ts"

/** A ReplicationController is older than label selectors, and has a plain map. */
function selectorOf(owner: KubeObject): Selector {
  const selector = recordAt(owner, "spec", "selector")
  return owner.kind === "ReplicationController" ? ({ matchLabels: selector } as Selector) : selector
}

export const setOwners = <A extends KubeObject>(
  manager: Manager,
  object: A,
  owners: ReadonlyArray<OwnerReference>,
): A => manager.patch(object, { metadata: { ownerReferences: owners.length > 0 ? owners : null } })

/**
 * Releases the objects that the owner no longer selects, adopts the orphans that it selects, and
 * returns all that it then controls.
 */
export function claim<A extends KubeObject>(
  manager: Manager,
  owner: KubeObject,
  groupKind: string,
  { fits = () => true, finalizer }: { fits?: (object: A) => boolean; finalizer?: string } = {},
): A[] {
  const selector = selectorOf(owner)
  const matches = (object: A): boolean => selects(selector, labelsOf(object)) && fits(object)
  const otherOwners = (object: A): OwnerReference[] =>
    (object.metadata.ownerReferences ?? []).filter(({ uid }) => uid !== uidOf(owner))
  const kept: A[] = []
  for (const object of manager.index.controlledBy<A>(owner, groupKind)) {
    if (matches(object)) kept.push(object)
    else if (!isTerminating(owner)) setOwners(manager, object, otherOwners(object))
  }
  if (isTerminating(owner)) return kept
  for (const object of manager.index.orphans<A>(groupKind, namespaceOf(owner))) {
    if (isTerminating(object) || !matches(object)) continue
    const ownerReferences = [controllerReference(owner), ...otherOwners(object)]
    const finalizers = finalizer && [...new Set([...(object.metadata.finalizers ?? []), finalizer])]
    kept.push(manager.patch(object, { metadata: { ownerReferences, finalizers } }))
  }
  return kept
}

/** Syncs the owners that could adopt an object when it appears, loses its controller or is relabelled. */
export function watchOrphans(manager: Manager, ownerKind: string, groupKind: string): void {
  manager.watch(groupKind, ({ type, object, previous }) => {
    if (type === "DELETED" || controllerOf(object)) return
    if (previous && !controllerOf(previous) && jsonEquals(labelsOf(previous), labelsOf(object)))
      return
    for (const owner of manager.index.list(ownerKind, namespaceOf(object))) {
      if (selects(selectorOf(owner), labelsOf(object))) manager.sync(owner)
    }
  })
}
