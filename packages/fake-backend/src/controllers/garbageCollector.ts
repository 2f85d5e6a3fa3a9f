import type { KubeObject, ObjectMeta } from "kubeplan"
import { type ApiResponse, groupOf, jsonEquals, stringAt } from "#core"
import { CRD, isKind } from "../client/Kinds.ts"
import { MultiMap } from "./MultiMap.ts"
import {
  hasFinalizer,
  isRefusal,
  isTerminating,
  type Observer,
  type OwnerReference,
  type Propagation,
  uidOf,
  type World,
} from "./World.ts"

type OwnerState = "present" | "absent" | "awaiting dependents" | "unknowable"

const FOREGROUND = "foregroundDeletion"
const ORPHAN = "orphan"

const ownersOf = (object: KubeObject | undefined): ReadonlyArray<OwnerReference> =>
  object?.metadata.ownerReferences ?? []

const awaitsDependents = (object: KubeObject): boolean =>
  isTerminating(object) && hasFinalizer(object, FOREGROUND)

const propagationOf = (object: KubeObject): Propagation =>
  hasFinalizer(object, ORPHAN)
    ? "Orphan"
    : hasFinalizer(object, FOREGROUND)
      ? "Foreground"
      : "Background"

function ownerState(world: World, reference: OwnerReference, namespace?: string): OwnerState {
  const kind = world.kinds.exactly(reference)
  if (!kind || (kind.namespaced && !namespace)) return "unknowable"
  const owner = world.byRef({ ...reference, namespace: kind.namespaced ? namespace : undefined })
  if (owner?.metadata.uid !== reference.uid) return "absent"
  return awaitsDependents(owner) ? "awaiting dependents" : "present"
}

/** Whether the garbage collector would delete an object with this metadata as soon as it existed. */
export function wouldBeCollected(world: World, metadata: ObjectMeta): boolean {
  const { ownerReferences = [], namespace } = metadata
  const states = ownerReferences.map((reference) => ownerState(world, reference, namespace))
  return states.length > 0 && !states.includes("present") && !states.includes("unknowable")
}

/** Deletes objects whose owners are gone, and carries out foreground and orphaning deletes. */
export function garbageCollector(world: World): Observer {
  const dependents = new MultiMap()
  const blockers = new MultiMap()
  /** Dependents by the API group of an owner whose kind is not served. */
  const undecided = new MultiMap()
  /** The UIDs of deleted owners. They count as absent even when their CRD has been deleted too. */
  const departed = new Set<string>()

  const examine = (uid: string): void => world.visit("Garbage collection of", uid, collect)
  const dependentsOf = (owner: KubeObject): KubeObject[] =>
    [...dependents.get(uidOf(owner))].flatMap((uid) => world.byUid(uid) ?? [])

  function stateOf(reference: OwnerReference, dependent: KubeObject): OwnerState {
    if (world.kinds.exactly(reference))
      return ownerState(world, reference, dependent.metadata.namespace)
    if (departed.has(reference.uid)) return "absent"
    undecided.add(groupOf(reference.apiVersion), uidOf(dependent))
    return "unknowable"
  }

  const setOwners = (
    object: KubeObject,
    owners: ReadonlyArray<OwnerReference>,
  ): ApiResponse | undefined =>
    world.patch(object, { metadata: { ownerReferences: owners.length > 0 ? owners : null } })

  function finishDeleting(object: KubeObject): void {
    const uid = uidOf(object)
    if (hasFinalizer(object, ORPHAN)) {
      const answers = dependentsOf(object).map((dependent) =>
        setOwners(
          dependent,
          ownersOf(dependent).filter((owner) => owner.uid !== uid),
        ),
      )
      // A dependent that still names its owner would be collected as soon as that has gone.
      if (!answers.some(isRefusal)) world.removeFinalizer(world.byUid(uid) ?? object, ORPHAN)
    } else if (hasFinalizer(object, FOREGROUND) && blockers.get(uid).size === 0) {
      world.removeFinalizer(object, FOREGROUND)
    }
  }

  function collect(object: KubeObject): void {
    if (isTerminating(object)) return finishDeleting(object)
    const owners = ownersOf(object)
    const states = owners.map((owner) => stateOf(owner, object))
    if (states.includes("unknowable") || states.every((state) => state === "present")) return
    if (states.includes("present")) {
      return void setOwners(
        object,
        owners.filter((_, index) => states[index] === "present"),
      )
    }
    if (!states.includes("awaiting dependents") || dependents.get(uidOf(object)).size === 0) {
      return void world.delete(object, propagationOf(object))
    }
    // Objects that own each other would wait for each other forever, so this one stops blocking its
    // owners.
    if (dependentsOf(object).some(awaitsDependents)) {
      setOwners(
        object,
        owners.map((owner) =>
          owner.blockOwnerDeletion ? { ...owner, blockOwnerDeletion: false } : owner,
        ),
      )
    }
    world.delete(object, "Foreground")
  }

  function relink(
    uid: string,
    before: ReadonlyArray<OwnerReference>,
    after: ReadonlyArray<OwnerReference>,
  ): void {
    for (const owner of before) {
      dependents.delete(owner.uid, uid)
      blockers.delete(owner.uid, uid)
      undecided.delete(groupOf(owner.apiVersion), uid)
    }
    for (const owner of after) {
      dependents.add(owner.uid, uid)
      if (owner.blockOwnerDeletion) blockers.add(owner.uid, uid)
    }
    for (const owner of before) {
      if (dependents.get(owner.uid).size === 0) departed.delete(owner.uid)
      const waiting = world.byUid(owner.uid)
      if (waiting && awaitsDependents(waiting) && blockers.get(owner.uid).size === 0)
        examine(owner.uid)
    }
  }

  return ({ type, object, previous }) => {
    const uid = uidOf(object)
    if (type === "DELETED") {
      relink(uid, [...ownersOf(previous), ...ownersOf(object)], [])
      if (dependents.get(uid).size > 0) departed.add(uid)
      return dependents.get(uid).forEach(examine)
    }
    const relinked = !jsonEquals(ownersOf(previous), ownersOf(object))
    if (relinked) relink(uid, ownersOf(previous), ownersOf(object))
    if (awaitsDependents(object) && !(previous && awaitsDependents(previous)))
      dependents.get(uid).forEach(examine)
    if (relinked || isTerminating(object)) examine(uid)
    if (isKind(object, CRD)) undecided.get(stringAt(object, "spec", "group") ?? "").forEach(examine)
  }
}
