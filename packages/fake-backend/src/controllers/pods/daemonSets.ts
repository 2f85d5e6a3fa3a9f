import type { KubeObject } from "kubeplan"
import { recordAt } from "#core"
import { isTerminating } from "../World.ts"
import { claim, watchOrphans } from "./adoption.ts"
import { type Manager, refusalOf } from "./Manager.ts"
import { daemonTolerations, nodeOf, pinnedTo, suitability } from "./node/placement.ts"
import {
  annotationsOf,
  byName,
  type IntOrPercent,
  labelsOf,
  type Pod,
  scaled,
  type WorkloadSpec,
} from "./objects.ts"
import { addPod, availability, expectPods, hasEnded, isReady, removePod } from "./pod.ts"
import { beyondLimit, CONTROLLER_REVISION, recordRevision, REVISION_LABEL } from "./revisions.ts"

const DAEMON_SET = "DaemonSet.apps"
const GENERATION_LABEL = "pod-template-generation"

interface DaemonSet extends KubeObject {
  readonly spec: WorkloadSpec & {
    readonly updateStrategy: {
      readonly type: string
      readonly rollingUpdate?: {
        readonly maxSurge?: IntOrPercent
        readonly maxUnavailable?: IntOrPercent
      }
    }
  }
}

/** A Node, and the DaemonSet's Pods on it, oldest first. */
interface Slot {
  readonly node: string
  readonly pods: ReadonlyArray<Pod>
  /** Whether a new Pod belongs here. */
  readonly wanted: boolean
  /** Whether a Pod that is here may stay. */
  readonly tolerated: boolean
}

interface Changes {
  readonly create: string[]
  readonly remove: Pod[]
}

interface PodChecks {
  readonly isNew: (pod: Pod) => boolean
  readonly isAvailable: (pod: Pod) => boolean
}

function slotsOf(manager: Manager, set: DaemonSet): Slot[] {
  const byNode = new Map<string, Pod[]>()
  for (const pod of claim<Pod>(manager, set, "Pod")) {
    const node = nodeOf(pod)
    if (node) byNode.set(node, [...(byNode.get(node) ?? []), pod])
  }
  const { spec } = set.spec.template
  const tolerant = { ...spec, tolerations: daemonTolerations(spec) }
  const nodes = manager.index.list("Node", "").sort(byName)
  const slots = nodes.map((node): Slot => {
    const { name } = node.metadata
    const pods = byNode.get(name) ?? []
    byNode.delete(name)
    return { node: name, pods, ...suitability(tolerant, node) }
  })
  const lost = [...byNode].map(([node, pods]) => ({ node, pods, wanted: false, tolerated: false }))
  return [...slots, ...lost]
}

const staying = (slot: Slot): Pod[] => slot.pods.filter((pod) => !isTerminating(pod))

/**
 * Keeps one Pod on each Node that should have one. With surge, a new Pod may run beside an old one.
 */
function placePods(slots: ReadonlyArray<Slot>, surges: boolean, { isNew }: PodChecks): Changes {
  const changes: Changes = { create: [], remove: [] }
  for (const slot of slots) {
    const running = slot.tolerated ? staying(slot).filter((pod) => !hasEnded(pod)) : []
    const kept = surges ? [running.find(isNew), running.find((pod) => !isNew(pod))] : [running[0]]
    changes.remove.push(...staying(slot).filter((pod) => !kept.includes(pod)))
    if (slot.wanted && (surges ? running : slot.pods).length === 0) changes.create.push(slot.node)
  }
  return changes
}

/** Deletes old Pods, as far as the number of Nodes without an available Pod allows. */
function replaceInPlace(slots: ReadonlyArray<Slot>, limit: number, checks: PodChecks): Changes {
  const { isNew, isAvailable } = checks
  const pods = slots.flatMap(staying)
  const room = limit - (slots.length - pods.filter(isAvailable).length)
  const old = pods.filter((pod) => !isNew(pod))
  const broken = old.filter((pod) => !isAvailable(pod))
  return { create: [], remove: [...broken, ...old.filter(isAvailable).slice(0, Math.max(room, 0))] }
}

/** Starts new Pods beside old ones, and deletes an old one when its successor is available. */
function replaceWithSurge(slots: ReadonlyArray<Slot>, limit: number, checks: PodChecks): Changes {
  const changes: Changes = { create: [], remove: [] }
  const waiting: string[] = []
  let room = limit
  for (const slot of slots) {
    const old = staying(slot).find((pod) => !checks.isNew(pod))
    const successor = staying(slot).find(checks.isNew)
    if (!old) continue
    if (!successor) (checks.isAvailable(old) ? waiting : changes.create).push(slot.node)
    else if (checks.isAvailable(successor) || !isReady(old)) changes.remove.push(old)
    else room--
  }
  changes.create.push(...waiting.slice(0, Math.max(room, 0)))
  return changes
}

function nextChanges(set: DaemonSet, slots: ReadonlyArray<Slot>, checks: PodChecks): Changes {
  const { type, rollingUpdate: { maxSurge = 0, maxUnavailable = 0 } = {} } = set.spec.updateStrategy
  const wanted = slots.filter((slot) => slot.wanted)
  const surge = type === "RollingUpdate" ? scaled(maxSurge, wanted.length) : 0
  const placing = placePods(slots, surge > 0, checks)
  if (type !== "RollingUpdate" || placing.create.length + placing.remove.length > 0) return placing
  if (surge > 0) return replaceWithSurge(wanted, surge, checks)
  const occupied = slots.filter((slot) => slot.pods.length > 0)
  return replaceInPlace(occupied, scaled(maxUnavailable, wanted.length) || 1, checks)
}

function statusOf(slots: ReadonlyArray<Slot>, { isNew, isAvailable }: PodChecks) {
  const wanted = slots.filter((slot) => slot.wanted)
  const pods = wanted.flatMap((slot) => slot.pods[0] ?? [])
  const numberAvailable = pods.filter(isAvailable).length
  return {
    desiredNumberScheduled: wanted.length,
    currentNumberScheduled: pods.length,
    numberMisscheduled: slots.filter((slot) => !slot.wanted && slot.pods.length > 0).length,
    numberReady: pods.filter(isReady).length,
    updatedNumberScheduled: pods.filter(isNew).length,
    numberAvailable,
    numberUnavailable: wanted.length - numberAvailable,
  }
}

function sync(manager: Manager, set: DaemonSet): void {
  if (isTerminating(set)) return
  const { latest, earlier, collisionCount } = recordRevision(manager, set, REVISION_LABEL)
  const hashOf = (object: KubeObject): string => labelsOf(object)[REVISION_LABEL] ?? ""
  const { template, minReadySeconds } = set.spec
  const generation = annotationsOf(set)["deprecated.daemonset.template.generation"]
  const checks: PodChecks = {
    // As on a real cluster, an adopted Pod counts as up to date if it has the same template
    // generation.
    isNew: (pod) =>
      hashOf(pod) === hashOf(latest) ||
      (generation !== undefined && labelsOf(pod)[GENERATION_LABEL] === generation),
    isAvailable: availability(manager, set, minReadySeconds),
  }
  const slots = slotsOf(manager, set)
  const { create, remove } = nextChanges(set, slots, checks)
  const labels = {
    [REVISION_LABEL]: hashOf(latest),
    ...(generation && { [GENERATION_LABEL]: generation }),
  }
  const refusal = refusalOf(() => {
    for (const pod of remove) removePod(manager, set, pod)
    expectPods(manager, slots.filter((slot) => slot.wanted).length)
    for (const node of create) {
      const affinity = pinnedTo(node, recordAt(template.spec, "affinity"))
      const spec = { affinity, tolerations: daemonTolerations(template.spec) }
      addPod(manager, set, template, { labels, spec })
    }
  })
  const inUse = new Set(slots.flatMap((slot) => slot.pods.map(hashOf)))
  const unused = earlier.filter((revision) => !inUse.has(hashOf(revision)))
  for (const revision of unused.slice(0, beyondLimit(earlier, set.spec).length))
    manager.delete(revision)
  manager.setStatus(set, {
    observedGeneration: set.metadata.generation,
    ...statusOf(slotsOf(manager, set), checks),
    collisionCount: collisionCount || undefined,
  })
  if (refusal) throw refusal
}

/** Runs a Pod of each DaemonSet on every Node that its template suits. */
export function daemonSets(manager: Manager): void {
  manager.control<DaemonSet>(DAEMON_SET, (set) => sync(manager, set))
  watchOrphans(manager, DAEMON_SET, "Pod")
  watchOrphans(manager, DAEMON_SET, CONTROLLER_REVISION)
  manager.watch("Node", () => {
    for (const set of manager.world.all(DAEMON_SET)) manager.sync(set)
  })
}
