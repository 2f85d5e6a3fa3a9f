import type { KubeObject } from "kubeplan"
import { cloneJson, describeRef, groupKindOf, identityOf, isRecord, refOf, stringAt } from "#core"
import { API_SERVICE, isKind } from "../../client/Kinds.ts"
import { type DurationInput, formatTime, toMilliseconds } from "../../time/duration.ts"
import type { Cancel } from "../../time/Timeline.ts"
import type { FakeController } from "../FakeController.ts"
import { MultiMap } from "../MultiMap.ts"
import { isTerminating, type Observer, uidOf, type World } from "../World.ts"
import { job, pod } from "./batch.ts"
import {
  apiService,
  backendOf,
  claim,
  ingress,
  service,
  unavailable,
  volume,
} from "./infrastructure.ts"
import { ListedKinds } from "./ListedKinds.ts"
import { daemonSet, deployment, disruptionBudget, replicaSet, statefulSet } from "./replicated.ts"
import type { Moment, WorkloadKind } from "./WorkloadKind.ts"

/**
 * - `ready`: at once.
 * - `{ readyAfter }`: it starts at once, and is ready that much later.
 * - `never`: it starts, and stays so until a deadline in its own spec fails it.
 * - `failed`: at once.
 * - `manual`: no status is written until the test calls `markReady` or `markFailed`.
 */
export type WorkloadBehaviour =
  | "ready"
  | "never"
  | "failed"
  | "manual"
  | { readonly readyAfter: DurationInput }

export type WorkloadPolicy = WorkloadBehaviour | ((object: KubeObject) => WorkloadBehaviour)

const KINDS = new Map<string, WorkloadKind>([
  ["Deployment.apps", deployment],
  ["StatefulSet.apps", statefulSet],
  ["DaemonSet.apps", daemonSet],
  ["ReplicaSet.apps", replicaSet],
  ["ReplicationController", replicaSet],
  ["Job.batch", job],
  ["Pod", pod],
  ["PersistentVolumeClaim", claim],
  ["PersistentVolume", volume],
  ["Service", service],
  ["Ingress.networking.k8s.io", ingress],
  ["PodDisruptionBudget.policy", disruptionBudget],
  ["APIService.apiregistration.k8s.io", apiService],
])

function checked(behaviour: WorkloadBehaviour): WorkloadBehaviour {
  if (isRecord(behaviour)) return { readyAfter: toMilliseconds(behaviour.readyAfter, "readyAfter") }
  if (["ready", "never", "failed", "manual"].includes(behaviour)) return behaviour
  throw new TypeError(
    `workloads must be ready, never, failed, manual or { readyAfter }, not ${JSON.stringify(behaviour)}`,
  )
}

/** Writes the status that controllers and kubelets would, once for each revision of a workload. */
export class Workloads {
  readonly #world: World
  readonly #revisions = new Map<string, string | undefined>()
  /**
   * The workloads that are neither ready nor failed, by UID, each with the function that cancels
   * its wait.
   */
  readonly #pending = new Map<string, Cancel>()
  readonly #apiServicesByBackend = new MultiMap()
  readonly #listed: ListedKinds
  #policy: WorkloadPolicy = "ready"

  constructor(world: World, policy: WorkloadPolicy) {
    this.#world = world
    this.#listed = new ListedKinds(world)
    this.setPolicy(policy)
  }

  readonly observer: Observer = ({ type, object, previous }) => {
    const kind = this.#kindOf(object)
    if (!kind) return
    const uid = uidOf(object)
    if (isKind(object, API_SERVICE))
      this.#linkBackend(uid, previous ?? object, type === "DELETED" ? undefined : object)
    if (type !== "MODIFIED")
      this.#apiServicesByBackend
        .get(identityOf(refOf(object)))
        .forEach((other) => this.#examine(other))
    if (type === "DELETED") {
      this.#stopWaiting(uid)
      this.#revisions.delete(uid)
      this.#listed.forget(uid)
    } else if (type === "ADDED" && kind.isSettled(object))
      this.#revisions.set(uid, this.#revisionOf(kind, object))
    else this.#examine(uid)
  }

  /** The policy also applies to the workloads that are in progress. */
  setPolicy(policy: WorkloadPolicy): void {
    this.#policy = typeof policy === "function" ? policy : checked(policy)
    for (const uid of this.#pending.keys()) {
      this.#revisions.delete(uid)
      this.#examine(uid)
    }
  }

  /** A custom kind that has a controller of the test's own gets its status from that alone. */
  leaveTo(controller: FakeController): void {
    for (const uid of this.#listed.leaveTo(controller)) this.#stopWaiting(uid)
  }

  behaviourOf(object: KubeObject): WorkloadBehaviour {
    const policy = this.#policy
    return typeof policy === "function" ? checked(policy(cloneJson(object))) : policy
  }

  pending(): KubeObject[] {
    return [...this.#pending.keys()].flatMap((uid) => this.#world.byUid(uid) ?? [])
  }

  mark(object: KubeObject, stage: Moment["stage"], message = "it was marked as failed"): void {
    const kind = this.#kindOf(object)
    if (!kind) {
      throw new TypeError(
        `${describeRef(refOf(object))} is not a workload that the fake knows; use setStatus`,
      )
    }
    this.#stopWaiting(uidOf(object))
    const now = formatTime(this.#world.timeline.now())
    this.#write(object, kind.status(object, { stage, now, message }))
  }

  #kindOf(object: KubeObject): WorkloadKind | undefined {
    return KINDS.get(groupKindOf(object)) ?? this.#listed.kindOf(object)
  }

  #write(object: KubeObject, status: object | undefined): void {
    const response = status && this.#world.setStatus(object, cloneJson(status))
    if (!response || response.status < 300) return
    throw new Error(
      `${describeRef(refOf(object))}: its status was refused: ${stringAt(response.body, "message")}`,
    )
  }

  #revisionOf(kind: WorkloadKind, object: KubeObject): string | undefined {
    if (this.#lacksBackend(object)) return "no backend"
    return kind.revision ? kind.revision(object) : String(object.metadata.generation)
  }

  #lacksBackend(object: KubeObject): boolean {
    const backend = isKind(object, API_SERVICE) ? backendOf(object) : undefined
    return backend !== undefined && this.#world.byRef(backend) === undefined
  }

  #linkBackend(uid: string, before: KubeObject, after: KubeObject | undefined): void {
    const [old, current] = [backendOf(before), after && backendOf(after)]
    if (old) this.#apiServicesByBackend.delete(identityOf(old), uid)
    if (current) this.#apiServicesByBackend.add(identityOf(current), uid)
  }

  #examine(uid: string): void {
    this.#world.visit("The status of", uid, (object) => {
      const kind = this.#kindOf(object)
      const revision = kind && this.#revisionOf(kind, object)
      if (!kind || isTerminating(object) || revision === this.#revisions.get(uid)) return
      this.#stopWaiting(uid)
      if (this.#lacksBackend(object)) {
        const { namespace, name } = backendOf(object) ?? {}
        const now = formatTime(this.#world.timeline.now())
        this.#write(
          object,
          unavailable(
            object,
            now,
            "ServiceNotFound",
            `service/${name} in "${namespace}" is not present`,
          ),
        )
      } else if (revision !== undefined) this.#start(kind, object)
      // This comes last, since the work starts over if the write has to wait for a webhook.
      this.#revisions.set(uid, revision)
    })
  }

  #start(kind: WorkloadKind, object: KubeObject): void {
    const uid = uidOf(object)
    const behaviour = this.behaviourOf(object)
    if (behaviour === "ready" || behaviour === "failed") return this.mark(object, behaviour)
    // The test is about to act, and time must not run out before it does.
    if (behaviour === "manual") return void this.#pending.set(uid, this.#world.timeline.pace())

    this.mark(object, "starting")
    const stage = behaviour === "never" ? "failed" : "ready"
    const delay =
      behaviour === "never"
        ? (kind.deadline?.(object) ?? Infinity) * 1000
        : Number(behaviour.readyAfter)
    const finish = (): void =>
      this.mark(this.#world.byUid(uid) ?? object, stage, "it did not get ready before its deadline")
    this.#pending.set(uid, this.#world.later(delay, finish))
  }

  #stopWaiting(uid: string): void {
    this.#pending.get(uid)?.()
    this.#pending.delete(uid)
  }
}
