import type { KubeObject } from "kubeplan"
import { refOf, stringAt } from "#core"
import { nanosOf } from "../../server/shape/quantity.ts"
import { selects } from "../../server/store/selectors.ts"
import { MultiMap } from "../MultiMap.ts"
import { isTerminating, uidOf } from "../World.ts"
import type { Manager } from "./Manager.ts"
import {
  type DatedCondition,
  type Fields,
  labelsOf,
  namespaceOf,
  type Pod,
  type Selector,
  withCondition,
} from "./objects.ts"
import { claimNamesOf } from "./pod.ts"

const CLAIM = "PersistentVolumeClaim"
const VOLUME = "PersistentVolume"
const STORAGE_CLASS = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass" }
const SECONDS_TO_GROW = 1

interface StorageSpec {
  readonly storageClassName?: string
  readonly accessModes: ReadonlyArray<string>
  readonly volumeMode?: string
}

interface Claim extends KubeObject {
  readonly spec: StorageSpec & {
    readonly resources: { readonly requests: { readonly storage: string } }
    readonly selector?: Selector
    readonly volumeName?: string
  }
  readonly status?: Fields & {
    readonly capacity?: { readonly storage?: string }
    readonly conditions?: ReadonlyArray<DatedCondition>
  }
}

interface Volume extends KubeObject {
  readonly spec: StorageSpec & {
    readonly capacity: { readonly storage: string }
    readonly claimRef?: { readonly namespace: string; readonly name: string; readonly uid?: string }
  }
}

const phaseOf = (object: KubeObject): string => stringAt(object, "status", "phase") ?? "Pending"
const sizeOf = (volume: Volume): bigint => nanosOf(volume.spec.capacity.storage)

function suits(volume: Volume, claim: Claim): boolean {
  const [offered, wanted] = [volume.spec, claim.spec]
  const { claimRef } = offered
  const isReserved =
    claimRef?.name === claim.metadata.name &&
    claimRef.namespace === namespaceOf(claim) &&
    (claimRef.uid ?? uidOf(claim)) === uidOf(claim)
  const isAlike =
    (offered.storageClassName ?? "") === (wanted.storageClassName ?? "") &&
    selects(wanted.selector ?? {}, labelsOf(volume))
  return (
    (claimRef ? isReserved : isAlike) &&
    !isTerminating(volume) &&
    (wanted.volumeName ?? volume.metadata.name) === volume.metadata.name &&
    offered.volumeMode === wanted.volumeMode &&
    wanted.accessModes.every((mode) => offered.accessModes.includes(mode)) &&
    sizeOf(volume) >= nanosOf(wanted.resources.requests.storage)
  )
}

/**
 * Binds a claim to an existing volume. Without one, it marks the claim as bound if its class can
 * provision.
 */
function bind(manager: Manager, claim: Claim, isUsed: boolean): void {
  const { storageClassName: name, volumeName, accessModes, resources } = claim.spec
  const storageClass = name ? manager.world.byRef({ ...STORAGE_CLASS, name }) : undefined
  const waits = stringAt(storageClass, "volumeBindingMode") === "WaitForFirstConsumer"
  if (waits && !isUsed && !volumeName) return
  const isOpen = (one: Volume): number => Number(!one.spec.claimRef)
  const [volume] = manager.index
    .list<Volume>(VOLUME, "")
    .filter((one) => suits(one, claim))
    .sort((a, b) => isOpen(a) - isOpen(b) || Number(sizeOf(a) - sizeOf(b)))
  if (volume) {
    manager.patch(volume, { spec: { claimRef: { ...refOf(claim), uid: uidOf(claim) } } })
    manager.patch(claim, { spec: { volumeName: volume.metadata.name } })
    const { capacity, accessModes: offered } = volume.spec
    return manager.setStatus(claim, { phase: "Bound", accessModes: offered, capacity })
  }
  // Most clusters have a default class, so a claim that names none is served.
  const provisions = storageClass
    ? storageClass["provisioner"] !== "kubernetes.io/no-provisioner"
    : name === undefined
  if (provisions && !volumeName)
    manager.setStatus(claim, { phase: "Bound", accessModes, capacity: resources.requests })
  else if (name && !storageClass) {
    const message = `storageclass.storage.k8s.io "${name}" not found`
    manager.events.record(claim, "ProvisioningFailed", message, "Warning")
  }
}

function grow(manager: Manager, claim: Claim): void {
  const { status = {}, spec } = claim
  const { storage } = spec.resources.requests
  const others = status.conditions?.filter(({ type }) => type !== "Resizing")
  if (nanosOf(storage) <= nanosOf(status.capacity?.storage))
    return manager.setStatus(claim, { ...status, conditions: others })
  const resizing = status.conditions?.find(({ type }) => type === "Resizing")
  if (!resizing) {
    const now = manager.timestamp()
    const conditions = withCondition(others, { type: "Resizing", status: "True" }, now)
    return manager.setStatus(claim, { ...status, conditions })
  }
  if (!manager.hasPassed(claim, resizing.lastTransitionTime, SECONDS_TO_GROW)) return
  const volume = manager.get(VOLUME, "", spec.volumeName ?? "")
  if (volume) manager.patch(volume, { spec: { capacity: { storage } } })
  manager.setStatus(claim, { ...status, capacity: { storage }, conditions: others })
}

function syncVolume(manager: Manager, volume: Volume): void {
  const uid = volume.spec.claimRef?.uid
  const phase = uid === undefined ? "Available" : manager.world.byUid(uid) ? "Bound" : "Released"
  if (phase !== phaseOf(volume) && phaseOf(volume) !== "Failed")
    manager.setStatus(volume, { phase })
  const policy = stringAt(volume, "spec", "persistentVolumeReclaimPolicy")
  if (phase === "Released" && policy === "Delete" && !isTerminating(volume)) manager.delete(volume)
}

/** Binds and grows claims, and releases the volumes of those that have gone. */
export function storage(manager: Manager): void {
  const { world } = manager
  /** The UIDs of Pods, by the namespace and name of a claim that they use. */
  const users = new MultiMap()
  const keyOf = (claim: KubeObject): string => `${namespaceOf(claim)}/${claim.metadata.name}`

  manager.control<Volume>(VOLUME, (volume) => syncVolume(manager, volume))
  manager.control<Claim>(CLAIM, (claim) => {
    if (phaseOf(claim) === "Bound") grow(manager, claim)
    else if (phaseOf(claim) === "Pending" && !isTerminating(claim))
      bind(manager, claim, users.get(keyOf(claim)).size > 0)
  })
  manager.watch("Pod", ({ type, object }) => {
    if (type === "MODIFIED") return
    for (const name of claimNamesOf(object as Pod)) {
      users[type === "ADDED" ? "add" : "delete"](`${namespaceOf(object)}/${name}`, uidOf(object))
      manager.sync(manager.get(CLAIM, namespaceOf(object), name))
    }
  })
  manager.watch(CLAIM, ({ object }) => {
    for (const uid of users.get(keyOf(object))) manager.sync(world.byUid(uid))
    manager.sync(manager.get(VOLUME, "", (object as Claim).spec.volumeName ?? ""))
  })
  for (const groupKind of [VOLUME, "StorageClass.storage.k8s.io"]) {
    manager.watch(groupKind, () => {
      for (const claim of world.all(CLAIM)) if (phaseOf(claim) === "Pending") manager.sync(claim)
    })
  }
}
