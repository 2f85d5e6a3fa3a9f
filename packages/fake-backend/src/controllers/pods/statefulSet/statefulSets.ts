import { isTerminating } from "../../World.ts"
import { claim, watchOrphans } from "../adoption.ts"
import { type Manager, Refused, refusalOf } from "../Manager.ts"
import { labelsOf, type Pod } from "../objects.ts"
import { availability, createPod, expectPods, hasEnded, phaseOf } from "../pod.ts"
import {
  beyondLimit,
  CONTROLLER_REVISION,
  type History,
  recordRevision,
  type Revision,
  REVISION_LABEL,
} from "../revisions.ts"
import { applyRetention, createClaims, hasStaleClaim, volumesOf } from "./claims.ts"
import { firstOrdinal, isWanted, ordinalOf, podName, type StatefulSet } from "./StatefulSet.ts"
import { revisionOf, statusOf } from "./status.ts"

const STATEFUL_SET = "StatefulSet.apps"
const NAME_LABEL = "statefulset.kubernetes.io/pod-name"

/** One sync of a StatefulSet. */
class Sync {
  readonly #manager: Manager
  readonly #set: StatefulSet
  readonly #history: History
  /** The revision that the set had before the update that is under way. */
  readonly #current: Revision
  readonly #isOrdered: boolean
  readonly #isAvailable: (pod: Pod) => boolean
  readonly #pods = new Map<number, Pod>()

  constructor(manager: Manager, set: StatefulSet) {
    this.#manager = manager
    this.#set = set
    this.#history = recordRevision(manager, set, "controller.kubernetes.io/hash")
    const { earlier, latest } = this.#history
    this.#current =
      earlier.find(({ metadata }) => metadata.name === set.status?.currentRevision) ?? latest
    this.#isOrdered = set.spec.podManagementPolicy !== "Parallel"
    const isAvailable = availability(manager, set, set.spec.minReadySeconds)
    this.#isAvailable = (pod) => phaseOf(pod) === "Running" && isAvailable(pod)
    const fits = (pod: Pod): boolean => !Number.isNaN(ordinalOf(set, pod))
    for (const pod of claim(manager, set, "Pod", { fits })) this.#pods.set(ordinalOf(set, pod), pod)
  }

  /** An ordered set takes one step at a time: lower Pods first, then surplus ones, then the update. */
  step(): void {
    const { replicas, updateStrategy } = this.#set.spec
    expectPods(this.#manager, replicas)
    const ordinals = Array.from({ length: replicas }, (_, at) => firstOrdinal(this.#set) + at)
    for (const ordinal of ordinals) {
      if (!this.#bringUp(ordinal) && this.#isOrdered) return
    }
    if (!this.#removeSurplus() && this.#isOrdered) return
    if (updateStrategy.type === "OnDelete") return
    for (const ordinal of ordinals.slice(updateStrategy.rollingUpdate?.partition).reverse()) {
      const pod = this.#pods.get(ordinal)
      if (!pod || isTerminating(pod)) return
      if (revisionOf(pod) !== this.#history.latest.metadata.name) return this.#delete(pod)
      if (!this.#isAvailable(pod)) return
    }
  }

  writeStatus(): void {
    const [manager, set] = [this.#manager, this.#set]
    const status = statusOf(manager, set, {
      currentRevision: this.#current.metadata.name,
      updateRevision: this.#history.latest.metadata.name,
      collisionCount: this.#history.collisionCount,
    })
    manager.setStatus(set, status)
    const pods = manager.index.controlledBy<Pod>(set, "Pod")
    const inUse = new Set([status.currentRevision, ...pods.map(revisionOf)])
    const unused = this.#history.earlier.filter(({ metadata }) => !inUse.has(metadata.name))
    for (const revision of beyondLimit(unused, set.spec)) manager.delete(revision)
  }

  /** Creates or repairs the Pod of this ordinal, and returns whether it is available. */
  #bringUp(ordinal: number): boolean {
    const [manager, set] = [this.#manager, this.#set]
    const pod = this.#pods.get(ordinal)
    if (!pod) this.#create(ordinal)
    if (!pod) return false
    if (hasEnded(pod) && !isTerminating(pod)) this.#delete(pod)
    if (hasEnded(pod)) return false
    const { name } = pod.metadata
    if (phaseOf(pod) === "Pending") createClaims(manager, set, name)
    const isAvailable = !isTerminating(pod) && this.#isAvailable(pod)
    if (isAvailable || !this.#isOrdered) {
      if (labelsOf(pod)[NAME_LABEL] !== name)
        manager.patch(pod, { metadata: { labels: this.#identityLabels(ordinal) } })
    }
    if (isAvailable || !this.#isOrdered || phaseOf(pod) === "Pending")
      applyRetention(manager, set, pod)
    return isAvailable
  }

  /** Deletes the Pods outside the wanted ordinals. Returns true if there were none. */
  #removeSurplus(): boolean {
    const surplus = [...this.#pods]
      .filter(([ordinal]) => !isWanted(this.#set, ordinal))
      .sort(([left], [right]) => right - left)
      .map(([, pod]) => pod)
    for (const pod of surplus) applyRetention(this.#manager, this.#set, pod)
    const lowestUnavailable = surplus.findLast(
      (pod) => isTerminating(pod) || !this.#isAvailable(pod),
    )
    for (const pod of this.#isOrdered ? surplus.slice(0, 1) : surplus) {
      const mayGo = !this.#isOrdered || this.#isAvailable(pod) || pod === lowestUnavailable
      if (mayGo && !isTerminating(pod)) this.#delete(pod)
    }
    return surplus.length === 0
  }

  #identityLabels(ordinal: number): Record<string, string> {
    return {
      [NAME_LABEL]: podName(this.#set, ordinal),
      "apps.kubernetes.io/pod-index": String(ordinal),
    }
  }

  #create(ordinal: number): void {
    const [manager, set] = [this.#manager, this.#set]
    const name = podName(set, ordinal)
    if (hasStaleClaim(manager, set, name)) return
    const { type, rollingUpdate } = set.spec.updateStrategy
    const unpartitioned = type === "RollingUpdate" ? (set.status?.currentReplicas ?? 0) : 0
    const partition = rollingUpdate ? (rollingUpdate.partition ?? 0) : unpartitioned
    const revision = ordinal < firstOrdinal(set) + partition ? this.#current : this.#history.latest
    const template = revision.data?.spec?.template ?? set.spec.template
    const volumes = volumesOf(set, name, template.spec)
    const what = `create Pod ${name} in StatefulSet ${set.metadata.name}`
    const refusal = refusalOf(() => {
      createClaims(manager, set, name)
      const pod = createPod(manager, set, template, {
        name,
        labels: { ...this.#identityLabels(ordinal), [REVISION_LABEL]: revision.metadata.name },
        spec: { hostname: name, subdomain: set.spec.serviceName, volumes },
      })
      applyRetention(manager, set, pod)
    })
    if (refusal) throw new Refused(`${what} failed error: ${refusal.message}`)
    manager.events.record(set, "SuccessfulCreate", `${what} successful`)
  }

  #delete(pod: Pod): void {
    this.#manager.delete(pod)
    const message = `delete Pod ${pod.metadata.name} in StatefulSet ${this.#set.metadata.name} successful`
    this.#manager.events.record(this.#set, "SuccessfulDelete", message)
  }
}

/** Gives a StatefulSet its numbered Pods and their claims. */
export function statefulSets(manager: Manager): void {
  manager.control<StatefulSet>(STATEFUL_SET, (set) => {
    // A revision that was made now would be one more thing for the deletion to wait for.
    if (isTerminating(set)) return manager.setStatus(set, statusOf(manager, set, set.status ?? {}))
    const sync = new Sync(manager, set)
    const refusal = refusalOf(() => sync.step())
    sync.writeStatus()
    if (refusal) throw refusal
  })
  watchOrphans(manager, STATEFUL_SET, "Pod")
  watchOrphans(manager, STATEFUL_SET, CONTROLLER_REVISION)
  // A Pod may be waiting for the claim of an earlier Pod with the same name to be deleted.
  manager.watch("PersistentVolumeClaim", ({ type, object: { metadata } }) => {
    if (type !== "DELETED") return
    for (const set of manager.index.list(STATEFUL_SET, metadata.namespace ?? "")) {
      if (metadata.name.includes(`-${set.metadata.name}-`)) manager.sync(set)
    }
  })
}
