import type { KubeObject } from "kubeplan"
import { arrayAt, stringAt, valueAt } from "#core"
import { findCondition, holds } from "../../conditions.ts"
import { MultiMap } from "../../MultiMap.ts"
import { uidOf } from "../../World.ts"
import { accepted, type Manager } from "../Manager.ts"
import { byName, namespaceOf, type Pod, withCondition } from "../objects.ts"
import { claimNamesOf } from "../pod.ts"
import { nodeOf, suitability } from "./placement.ts"

const NAME = "fake-node"
const ADDRESSES = 2 ** 16
/**
 * Pods are not counted against this capacity, but some clients divide by it. The server copies it
 * to `allocatable`.
 */
const CAPACITY = { cpu: "64", memory: "256Gi", "ephemeral-storage": "1Ti", pods: "10k" }

/** The Node of a cluster that was given none. */
export const DEFAULT_NODE: KubeObject = {
  apiVersion: "v1",
  kind: "Node",
  metadata: {
    name: NAME,
    labels: {
      "kubernetes.io/hostname": NAME,
      "kubernetes.io/os": "linux",
      "kubernetes.io/arch": "amd64",
    },
  },
  status: {
    capacity: CAPACITY,
    conditions: [{ type: "Ready", status: "True", reason: "KubeletReady" }],
  },
}

/** The server taints a new Node as not ready. Here it is ready, unless its status says otherwise. */
function liftNotReadyTaint(manager: Manager, node: KubeObject): void {
  const taints = arrayAt(node, "spec", "taints")
  const others = taints.filter((taint) => stringAt(taint, "key") !== "node.kubernetes.io/not-ready")
  const isReady = !findCondition(node, "Ready") || holds(node, "Ready")
  if (isReady && others.length < taints.length)
    manager.patch(node, { spec: { taints: others.length > 0 ? others : null } })
}

/**
 * Gives Pods a Node and an address. Unlike a scheduler, it accepts any Node that is not cordoned.
 */
export class Nodes {
  readonly #manager: Manager
  /** The UIDs of Pods, by Node. Those without one are under `""`. */
  readonly #pods = new MultiMap()
  readonly #addresses = new Set<string>()
  /**
   * The address chosen for each Pod, by UID. A write that is repeated after a webhook has answered
   * must have the same address.
   */
  readonly #offered = new Map<string, string | undefined>()
  #lastAddress = 0

  constructor(manager: Manager) {
    this.#manager = manager
    manager.watch("Pod", ({ type, object, previous }) => {
      const [pod, before] = [object as Pod, previous as Pod | undefined]
      if (before) this.#pods.delete(before.spec.nodeName ?? "", uidOf(pod))
      if (before) this.#addresses.delete(before.status?.podIP ?? "")
      if (type === "DELETED" || pod.status?.podIP) this.#offered.delete(uidOf(pod))
      if (type === "DELETED") return
      this.#pods.add(pod.spec.nodeName ?? "", uidOf(pod))
      this.#addresses.add(pod.status?.podIP ?? "")
    })
    manager.control("Node", (node) => liftNotReadyTaint(manager, node))
    manager.watch("Node", () => {
      for (const uid of this.#pods.get("")) manager.sync(manager.world.byUid(uid))
    })
  }

  /** Returns a message if one of the Pod's claims is missing, terminating or unbound. */
  missingClaim(pod: Pod): string | undefined {
    for (const name of claimNamesOf(pod)) {
      const claim = this.#manager.get("PersistentVolumeClaim", namespaceOf(pod), name)
      if (!claim) return `persistentvolumeclaim "${name}" not found`
      if (claim.metadata.deletionTimestamp)
        return `persistentvolumeclaim "${name}" is being deleted`
      if (stringAt(claim, "status", "phase") !== "Bound")
        return "pod has unbound immediate PersistentVolumeClaims"
    }
    return undefined
  }

  /**
   * Binds the Pod to a Node, or says in its status why it cannot. It skips a Pod that has
   * scheduling gates or names another scheduler.
   */
  place(pod: Pod): void {
    const manager = this.#manager
    const { schedulingGates, schedulerName = "default-scheduler" } = pod.spec
    if (schedulingGates || schedulerName !== "default-scheduler") return
    const missing = this.missingClaim(pod)
    const node = missing ? undefined : this.#choose(pod)
    if (node) {
      const target = { apiVersion: "v1", kind: "Node", name: node.metadata.name }
      const body = {
        apiVersion: "v1",
        kind: "Binding",
        metadata: { name: pod.metadata.name },
        target,
      }
      accepted(manager.world.send(pod, { method: "POST", body }, "binding"), "FailedScheduling")
      return
    }
    const message = missing ?? "no nodes available to schedule pods"
    const conditions = withCondition(
      pod.status?.conditions,
      { type: "PodScheduled", status: "False", reason: "Unschedulable", message },
      manager.timestamp(),
    )
    manager.setStatus(pod, { ...pod.status, conditions })
  }

  addressFor(pod: Pod): string | undefined {
    const address = this.#offered.get(uidOf(pod)) ?? this.#freeAddress()
    this.#offered.set(uidOf(pod), address)
    return address
  }

  /** The next address in 10.244.0.0/16 that no Pod has, so a Pod that is replaced gets a new one. */
  #freeAddress(): string | undefined {
    for (let tried = 0; tried < ADDRESSES; tried++) {
      const at = (this.#lastAddress = (this.#lastAddress % (ADDRESSES - 2)) + 1)
      const address = `10.244.${at >> 8}.${at & 255}`
      if (!this.#addresses.has(address)) return address
    }
    return undefined
  }

  #choose(pod: Pod): KubeObject | undefined {
    const nodes = this.#manager.index.list("Node", "")
    const pinned = nodeOf(pod)
    if (pinned) return nodes.find(({ metadata }) => metadata.name === pinned)
    const misfit = (node: KubeObject): number => Number(!suitability(pod.spec, node).wanted)
    const load = (node: KubeObject): number => this.#pods.get(node.metadata.name).size
    return nodes
      .filter((node) => !valueAt(node, "spec", "unschedulable"))
      .sort((a, b) => misfit(a) - misfit(b) || load(a) - load(b) || byName(a, b))[0]
  }
}
