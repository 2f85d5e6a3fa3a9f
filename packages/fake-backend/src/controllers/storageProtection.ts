import type { KubeObject } from "kubeplan"
import { arrayAt, groupKindOf, stringAt } from "#core"
import { MultiMap } from "./MultiMap.ts"
import { hasFinalizer, isTerminating, type Observer, uidOf, type World } from "./World.ts"

const FINALIZERS: Readonly<Record<string, string>> = {
  PersistentVolumeClaim: "kubernetes.io/pvc-protection",
  PersistentVolume: "kubernetes.io/pv-protection",
  "VolumeAttributesClass.storage.k8s.io": "kubernetes.io/vac-protection",
}

const claimsOf = (pod: KubeObject): string[] =>
  arrayAt(pod, "spec", "volumes").flatMap(
    (volume) => stringAt(volume, "persistentVolumeClaim", "claimName") ?? [],
  )

/** There is no scheduler here, so a running Pod counts as being on a node. */
const isOnNode = (pod: KubeObject): boolean =>
  Boolean(stringAt(pod, "spec", "nodeName")) || stringAt(pod, "status", "phase") === "Running"

/** Lifts the finalizers that keep a claim while a Pod uses it, and a volume while it is bound. */
export function storageProtection(world: World): Observer {
  const users = new MultiMap()

  function release(object: KubeObject): void {
    const finalizer = FINALIZERS[groupKindOf(object)] ?? ""
    const { namespace, name } = object.metadata
    const inUse = namespace
      ? users.get(`${namespace}/${name}`).size > 0
      : stringAt(object, "status", "phase") === "Bound"
    if (!inUse && hasFinalizer(object, finalizer)) world.removeFinalizer(object, finalizer)
  }

  function examine(object: KubeObject | undefined): void {
    if (object && isTerminating(object)) world.visit("Protection of", uidOf(object), release)
  }

  return ({ type, object }) => {
    const groupKind = groupKindOf(object)
    if (Object.hasOwn(FINALIZERS, groupKind)) return examine(object)
    if (groupKind !== "Pod") return
    const { namespace } = object.metadata
    for (const name of claimsOf(object)) {
      if (type !== "DELETED" && isOnNode(object)) users.add(`${namespace}/${name}`, uidOf(object))
      else users.delete(`${namespace}/${name}`, uidOf(object))
      examine(world.byRef({ apiVersion: "v1", kind: "PersistentVolumeClaim", namespace, name }))
    }
  }
}
