import type { KubeObject, ObjectRef } from "kubeplan"
import { identityOf, jsonEquals, numberAt, refOf } from "#core"
import type { Cancel } from "../../../time/Timeline.ts"
import { MultiMap } from "../../MultiMap.ts"
import type { WorkloadBehaviour } from "../../workloads/Workloads.ts"
import { isTerminating, uidOf } from "../../World.ts"
import type { Manager } from "../Manager.ts"
import type { ContainerStatus, Pod } from "../objects.ts"
import { hasEnded, phaseOf } from "../pod.ts"
import { Nodes } from "./Nodes.ts"
import { BACKING_OFF, runsToCompletion, type Stage, statusAt, withReadiness } from "./podStatus.ts"

/** How long containers take to exit after their `preStop` sleep. */
const SECONDS_TO_STOP = 1
const FIRST_BACK_OFF_SECONDS = 10
const LONGEST_BACK_OFF_SECONDS = 300
const EXIT_ON_SIGTERM = 143

/** A start that is in progress. At `due` the Pod gets ready, or succeeds if it belongs to a Job. */
interface Start {
  readonly due: number
  readonly cancel?: Cancel
}

const containersOf = (pod: Pod): ReadonlyArray<ContainerStatus> =>
  pod.status?.containerStatuses ?? []

const imagesOf = (pod: KubeObject): unknown =>
  (pod as Pod).spec.containers.map(({ image }) => image)

const isUnderWay = (pod: Pod): boolean =>
  phaseOf(pod) === "Pending" ||
  runsToCompletion(pod) ||
  containersOf(pod).some(({ state }) => state?.waiting)

/** Starts, restarts and stops the Pods of all Nodes. It runs no containers. */
export class Kubelet {
  readonly #manager: Manager
  readonly #nodes: Nodes
  readonly #behaviourOf: (pod: Pod) => WorkloadBehaviour
  readonly #starts = new Map<string, Start>()
  /**
   * The UIDs of the Pods that have to be started. Any other Pod keeps the status that was written
   * to it.
   */
  readonly #toStart = new Set<string>()
  readonly #holds = new MultiMap()
  #holdCount = 0

  constructor(manager: Manager, behaviourOf: (pod: Pod) => WorkloadBehaviour) {
    this.#manager = manager
    this.#nodes = new Nodes(manager)
    this.#behaviourOf = behaviourOf
    manager.control<Pod>("Pod", (pod) => this.#sync(pod))
    manager.watch("Pod", ({ type, object, previous }) => {
      const [pod, uid] = [object as Pod, uidOf(object)]
      const isNewImage = previous !== undefined && !jsonEquals(imagesOf(previous), imagesOf(pod))
      if (type === "DELETED" || hasEnded(pod) || isTerminating(pod)) return this.#forgetStart(uid)
      if (isNewImage) this.#forgetStart(uid)
      if (isNewImage || (type === "ADDED" && isUnderWay(pod))) this.#toStart.add(uid)
      else if (previous && isUnderWay(previous as Pod) && !isUnderWay(pod)) this.#forgetStart(uid)
    })
  }

  /** The Pods that wait to be started, or to be started again, and that nothing else holds up. */
  waiting(): Pod[] {
    return [...this.#toStart]
      .flatMap((uid) => (this.#manager.world.byUid(uid) as Pod | undefined) ?? [])
      .filter((pod) => pod.spec.nodeName && !this.#isHeld(pod) && !this.#lacksClaim(pod))
  }

  /** Asks again how each Pod that is on its way should behave. */
  restartAll(): void {
    for (const [uid, { cancel }] of this.#starts) {
      cancel?.()
      this.#manager.sync(this.#manager.world.byUid(uid))
    }
    this.#starts.clear()
  }

  /** Makes the Pod ready. The Pod of a Job succeeds. */
  finish(pod: Pod): void {
    const done: Stage = { is: "exited", exitCode: 0, restarts: false }
    this.#report(pod, runsToCompletion(pod) ? done : { is: "running" })
    this.#forgetStart(uidOf(pod))
  }

  /** The Pod's containers exit. Its `restartPolicy` says whether they are started again. */
  exit(pod: Pod, exitCode: number, message?: string): void {
    const { restartPolicy = "Always" } = pod.spec
    const again = restartPolicy === "Always" || (restartPolicy === "OnFailure" && exitCode !== 0)
    const restarts = again && !isTerminating(pod)
    this.#report(pod, { is: "exited", exitCode, restarts, message })
    this.#forgetStart(uidOf(pod))
    if (restarts) this.#toStart.add(uidOf(pod))
  }

  /** Until it is cancelled, no Pod of this name starts, restarts, finishes or stops. */
  hold(ref: ObjectRef): Cancel {
    const hold = String(++this.#holdCount)
    this.#holds.add(identityOf(ref), hold)
    return () => {
      this.#holds.delete(identityOf(ref), hold)
      this.#manager.sync(this.#manager.world.byRef(ref))
    }
  }

  #isHeld(pod: Pod): boolean {
    return this.#holds.get(identityOf(refOf(pod))).size > 0
  }

  #lacksClaim(pod: Pod): boolean {
    return phaseOf(pod) === "Pending" && this.#nodes.missingClaim(pod) !== undefined
  }

  #sync(pod: Pod): void {
    if (!pod.spec.nodeName && !isTerminating(pod) && phaseOf(pod) === "Pending")
      return this.#nodes.place(pod)
    if (this.#isHeld(pod)) return
    if (isTerminating(pod)) return this.#stop(pod)
    if (this.#toStart.has(uidOf(pod))) return this.#start(pod)
    if (!pod.spec.readinessGates || phaseOf(pod) !== "Running") return
    const conditions = withReadiness(pod, pod.status?.conditions ?? [], this.#manager.timestamp())
    this.#manager.setStatus(pod, { ...pod.status, conditions })
  }

  #start(pod: Pod): void {
    const manager = this.#manager
    const { timeline } = manager.world
    let start = this.#starts.get(uidOf(pod))
    if (!start) {
      if (this.#lacksClaim(pod) || !this.#hasBackedOff(pod)) return
      const behaviour = this.#behaviourOf(pod)
      if (behaviour === "ready") return this.finish(pod)
      if (behaviour === "failed") return this.exit(pod, 1)
      // The test is about to act, and time must not run out before it does.
      if (behaviour === "manual")
        return void this.#starts.set(uidOf(pod), { due: Infinity, cancel: timeline.pace() })
      this.#report(pod, { is: runsToCompletion(pod) ? "running" : "starting" })
      const delay = behaviour === "never" ? Infinity : Number(behaviour.readyAfter)
      start = { due: timeline.now() + delay }
      this.#starts.set(uidOf(pod), start)
    }
    if (manager.hasReached(pod, start.due)) this.finish(manager.current(pod))
  }

  #hasBackedOff(pod: Pod): boolean {
    const crashed = containersOf(pod).find(({ state }) => state?.waiting?.reason === BACKING_OFF)
    if (!crashed) return true
    const seconds = FIRST_BACK_OFF_SECONDS * 2 ** crashed.restartCount
    const since = crashed.lastState?.terminated?.finishedAt
    return this.#manager.hasPassed(pod, since, Math.min(seconds, LONGEST_BACK_OFF_SECONDS))
  }

  #stop(pod: Pod): void {
    const grace = numberAt(pod, "metadata", "deletionGracePeriodSeconds") ?? 0
    if (!hasEnded(pod)) {
      const sleeps = pod.spec.containers.map(
        (container) => numberAt(container, "lifecycle", "preStop", "sleep", "seconds") ?? 0,
      )
      const needed = Math.min(Math.max(...sleeps) + SECONDS_TO_STOP, grace)
      // The deletion timestamp is the end of the grace period.
      if (!this.#manager.hasPassed(pod, pod.metadata.deletionTimestamp, needed - grace)) return
      const isCutShort = runsToCompletion(pod) || phaseOf(pod) === "Pending"
      this.exit(pod, isCutShort ? EXIT_ON_SIGTERM : 0)
    }
    if (grace > 0) this.#manager.delete(pod, { gracePeriodSeconds: 0 })
  }

  #report(pod: Pod, stage: Stage): void {
    const status = statusAt(pod, stage, this.#manager.timestamp())
    const needsAddress = stage.is !== "starting" && !isTerminating(pod)
    const podIP = status.podIP ?? (needsAddress ? this.#nodes.addressFor(pod) : undefined)
    this.#manager.setStatus(pod, { ...status, podIP })
  }

  #forgetStart(uid: string): void {
    this.#starts.get(uid)?.cancel?.()
    this.#starts.delete(uid)
    this.#toStart.delete(uid)
  }
}
