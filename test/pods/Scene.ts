// What one Namespace holds on one cluster, in a form that can be compared with the other's.
import { canonicalJson } from "#core"

export const PLURALS = {
  Deployment: "/apis/apps/v1/deployments",
  ReplicaSet: "/apis/apps/v1/replicasets",
  StatefulSet: "/apis/apps/v1/statefulsets",
  DaemonSet: "/apis/apps/v1/daemonsets",
  ControllerRevision: "/apis/apps/v1/controllerrevisions",
  ReplicationController: "/api/v1/replicationcontrollers",
  Job: "/apis/batch/v1/jobs",
  Pod: "/api/v1/pods",
  PersistentVolumeClaim: "/api/v1/persistentvolumeclaims",
  Service: "/api/v1/services",
  ServiceAccount: "/api/v1/serviceaccounts",
  EndpointSlice: "/apis/discovery.k8s.io/v1/endpointslices",
  PodDisruptionBudget: "/apis/policy/v1/poddisruptionbudgets",
}

const DROPPED = new Set([
  "managedFields",
  "resourceVersion",
  "creationTimestamp",
  "lastTransitionTime",
  "lastUpdateTime",
  "lastProbeTime",
  "endpoints.kubernetes.io/last-change-trigger-time",
])
const MASKED = new Set(["deletionTimestamp", "startTime", "completionTime"])
const UID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g

export const isReady = (pod) =>
  pod.status.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false
const imageOf = (template) => template.spec.containers[0].image
const stateOf = (pod) =>
  [imageOf(pod), pod.status.phase, isReady(pod), Boolean(pod.metadata.deletionTimestamp)].join("/")
const byJson = (left, right) => (canonicalJson(left) < canonicalJson(right) ? -1 : 1)

function tidy(value, key = "") {
  if (DROPPED.has(key) || value === null) return undefined
  if (MASKED.has(key)) return "set"
  if (Array.isArray(value)) {
    const items = value.map((item) => tidy(item))
    if (key === "conditions" || key === "endpoints") items.sort(byJson)
    return items.length > 0 ? items : undefined
  }
  if (typeof value !== "object") return value
  const entries = Object.entries(value).map(([name, field]) => [name, tidy(field, name)])
  const kept = entries.filter(([, field]) => field !== undefined)
  return kept.length > 0 ? Object.fromEntries(kept) : undefined
}

export class Scene {
  readonly objects = new Map()
  changedAt = 0
  /** Each cluster's own hashes and generated names, with what they stand for. */
  readonly #aliases = new Map<string, string>()
  #deletions = []
  #isSetEnding = false

  note({ type, object }) {
    const { kind, metadata } = object
    if (!(kind in PLURALS) || kind === "Service") return
    this.changedAt = performance.now()
    if (kind === "StatefulSet" && metadata.deletionTimestamp) this.#isSetEnding = true
    const before = this.objects.get(metadata.uid)
    const isGoing = type === "DELETED" || metadata.deletionTimestamp
    if (isGoing && before && !before.metadata.deletionTimestamp && kind !== "EndpointSlice")
      this.#deletions.push(before)
    if (type === "DELETED") this.objects.delete(metadata.uid)
    else this.objects.set(metadata.uid, object)

    const template = kind === "ReplicaSet" ? object.spec.template : object.data?.spec.template
    if (template) this.#aliases.set(metadata.name.split("-").at(-1), `<${imageOf(template)}>`)
    const suffix = metadata.name.slice(metadata.generateName?.length ?? Infinity)
    if (suffix.length === 5) this.#aliases.set(suffix, "*")
  }

  list(kind) {
    return [...this.objects.values()].filter((object) => object.kind === kind)
  }

  /** The whole object, without times, UIDs, addresses and what is generated. */
  describe(object) {
    const copy = JSON.parse(this.#withAliases(JSON.stringify(object)))
    // How many writes it took to get here is a matter of timing.
    if (["ReplicaSet", "EndpointSlice"].includes(copy.kind)) {
      if (copy.status) copy.status.observedGeneration -= copy.metadata.generation
      delete copy.metadata.generation
    }
    if (copy.kind === "StatefulSet" && copy.metadata.deletionTimestamp)
      Object.assign(copy.status, { currentRevision: null, currentReplicas: null })
    // The real controller does not keep this count up to date once the Job is being deleted.
    if (copy.kind === "Job" && copy.metadata.deletionTimestamp) copy.status.terminating = null
    return canonicalJson(tidy(copy))
  }

  /** The objects at rest, and the deletions that began in this step. */
  view() {
    const deleted = (object) =>
      this.#withAliases(`${object.kind} ${object.metadata.name}`) +
      (object.kind === "Pod" ? ` ${stateOf(object)}` : "")
    // While a StatefulSet ends, the real controller makes its revision again each time it is collected.
    const counts = ({ kind }) => !this.#isSetEnding || kind !== "ControllerRevision"
    return {
      objects: [...this.objects.values()]
        .filter(counts)
        .map((object) => this.describe(object))
        .sort((left, right) => (left < right ? -1 : 1)),
      deletions: this.#deletions.filter(counts).map(deleted).sort(),
    }
  }

  nextStep() {
    this.#deletions = []
    this.#isSetEnding = this.list("StatefulSet").some((set) => set.metadata.deletionTimestamp)
  }

  #withAliases(text) {
    // A DaemonSet takes its Nodes in any order, so a Node is known by the Pods on it.
    const podsOn = (node) => this.list("Pod").filter((pod) => pod.spec.nodeName === node)
    return text
      .replace(UID, "<uid>")
      .replace(/192\.0\.2\.\d+/g, "<address>")
      .replace(/(?<=[-"])[a-z0-9]{5,10}\b/g, (word) => this.#aliases.get(word) ?? word)
      .replace(/node-[abc]\b/g, (node) => `<node ${podsOn(node).map(stateOf).sort().join()}>`)
  }
}
