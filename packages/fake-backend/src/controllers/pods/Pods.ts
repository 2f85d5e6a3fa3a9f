import type { KubeObject, ObjectRef } from "kubeplan"
import { describeRef, groupKindOf, refOf } from "#core"
import type { Cancel } from "../../time/Timeline.ts"
import type { WorkloadBehaviour } from "../workloads/Workloads.ts"
import { uidOf, type World } from "../World.ts"
import { accounts } from "./accounts.ts"
import { daemonSets } from "./daemonSets.ts"
import { deployments } from "./deployment/deployments.ts"
import { disruptionBudgets } from "./disruptionBudgets.ts"
import { endpointSlices } from "./endpointSlices.ts"
import { jobs } from "./job/jobs.ts"
import { Manager } from "./Manager.ts"
import { Kubelet } from "./node/Kubelet.ts"
import type { Pod } from "./objects.ts"
import { hasEnded, isActive } from "./pod.ts"
import { REPLICA_SET, replicaSets } from "./replicaSets.ts"
import { statefulSets } from "./statefulSet/statefulSets.ts"
import { storage } from "./storage.ts"

const CONTROLLERS = [
  accounts,
  daemonSets,
  deployments,
  disruptionBudgets,
  endpointSlices,
  jobs,
  replicaSets,
  statefulSets,
  storage,
]

const MOST_ROUNDS = 10_000

const WITH_PODS = new Set([
  "Deployment.apps",
  "StatefulSet.apps",
  "DaemonSet.apps",
  REPLICA_SET,
  "ReplicationController",
  "Job.batch",
  "Pod",
])
const WITHOUT_PODS = new Set([
  "PersistentVolumeClaim",
  "PersistentVolume",
  "PodDisruptionBudget.policy",
])

/** Whether a fake with Pods has a controller that writes this object's status. */
export const hasController = (object: KubeObject): boolean =>
  WITH_PODS.has(groupKindOf(object)) || WITHOUT_PODS.has(groupKindOf(object))

/** The controllers and the kubelet of a fake with Pods, and what a test can tell them. */
export class Pods {
  readonly #manager: Manager
  readonly #kubelet: Kubelet
  /**
   * Workloads make no Pods until this is called, so that admission has every fixture and webhook.
   */
  readonly startWorkloads: () => void

  constructor(world: World, behaviourOf: (pod: KubeObject) => WorkloadBehaviour) {
    this.#manager = new Manager(world)
    this.#kubelet = new Kubelet(this.#manager, behaviourOf)
    for (const controller of CONTROLLERS) controller(this.#manager)
    this.startWorkloads = this.#manager.pause(
      (object) => object.kind !== "Pod" && WITH_PODS.has(groupKindOf(object)),
    )
    world.observe(this.#manager.observer)
  }

  policyChanged(): void {
    this.#kubelet.restartAll()
  }

  /**
   * Starts the waiting Pods of a workload or of the whole cluster, and the Pods that are created as
   * a result.
   */
  markReady(target?: KubeObject): void {
    const { world } = this.#manager
    if (target && groupKindOf(target) === "Pod" && isActive(target as Pod))
      return this.#kubelet.finish(target as Pod)
    // A controller of the test's own could replace every Pod that gets ready, without end.
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const wanted = target && new Set(this.#podsOf(target).map(uidOf))
      const pods = this.#kubelet.waiting().filter((pod) => wanted?.has(uidOf(pod)) ?? true)
      if (pods.length === 0) return
      for (const pod of pods) this.#kubelet.finish(pod)
      world.settle()
    }
    throw new Error(`Pods still wait after ${MOST_ROUNDS} rounds of marking them ready`)
  }

  markFailed(target: KubeObject, message?: string): void {
    for (const pod of this.#podsOf(target)) {
      if (isActive(pod) && pod.spec.nodeName) this.#kubelet.exit(pod, 1, message)
    }
  }

  crash(pod: KubeObject, exitCode: number): void {
    const name = describeRef(refOf(pod))
    if (hasEnded(pod as Pod)) throw new Error(`${name} has already ended`)
    if (!(pod as Pod).spec.nodeName) throw new Error(`${name} is on no Node, so it cannot crash`)
    this.#kubelet.exit(pod as Pod, exitCode)
  }

  hold(ref: ObjectRef): Cancel {
    return this.#kubelet.hold(ref)
  }

  #podsOf(target: KubeObject): Pod[] {
    if (!WITH_PODS.has(groupKindOf(target))) {
      throw new TypeError(
        `${describeRef(refOf(target))} has no Pods to mark, and in a fake with Pods its controller writes its status`,
      )
    }
    if (groupKindOf(target) === "Pod") return [target as Pod]
    const { index } = this.#manager
    const owners = [target, ...index.controlledBy(target, REPLICA_SET)]
    return owners.flatMap((owner) => index.controlledBy<Pod>(owner, "Pod"))
  }
}
