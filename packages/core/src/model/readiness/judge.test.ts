import { describe, expect, it } from "vitest"
import { judge, readyOnceStored, relatedRefs } from "./judge.ts"

const of =
  (apiVersion, kind) =>
  (spec = {}, status = {}, metadata = {}) => ({
    apiVersion,
    kind,
    metadata: { name: "demo", generation: 2, ...metadata },
    spec,
    status,
  })
const deployment = of("apps/v1", "Deployment")
const statefulSet = of("apps/v1", "StatefulSet")
const daemonSet = of("apps/v1", "DaemonSet")
const replicaSet = of("apps/v1", "ReplicaSet")
const job = of("batch/v1", "Job")
const pod = of("v1", "Pod")
const claim = of("v1", "PersistentVolumeClaim")
const service = of("v1", "Service")
const budget = of("policy/v1", "PodDisruptionBudget")
const crd = of("apiextensions.k8s.io/v1", "CustomResourceDefinition")
const apiService = of("apiregistration.k8s.io/v1", "APIService")
const widget = of("example.com/v1", "Widget")

const condition = (type, status, more = {}) => ({ conditions: [{ type, status, ...more }] })
const pods = (replicas, updatedReplicas, availableReplicas, more = {}) => ({
  observedGeneration: 2,
  replicas,
  updatedReplicas,
  readyReplicas: availableReplicas,
  availableReplicas,
  ...more,
})
const midRollout = (updated) => pods(3, updated, 3, { currentRevision: "a", updateRevision: "b" })
const partitioned = (partition) => ({
  replicas: 3,
  updateStrategy: { rollingUpdate: { partition } },
})
const onDelete = { replicas: 3, updateStrategy: { type: "OnDelete" } }
const nodes = (updatedNumberScheduled, numberAvailable) => ({
  observedGeneration: 2,
  desiredNumberScheduled: 2,
  updatedNumberScheduled,
  numberAvailable,
})
const deadline = condition("Progressing", "False", { reason: "ProgressDeadlineExceeded" })
const quota = condition("ReplicaFailure", "True", { reason: "FailedCreate", message: "quota" })
const stale = { observedGeneration: 1 }

// oxfmt-ignore
const cases = [
  ["Deployment with the last rollout's status", deployment({ replicas: 1 }, pods(1, 1, 1, stale)), "InProgress", "generation 2"],
  ["Deployment with no status", deployment({ replicas: 0 }), "InProgress", "generation 2"],
  ["Deployment before its new pod", deployment({ replicas: 1 }, pods(1, 0, 1)), "InProgress", "0 of 1 pods are updated"],
  ["Deployment whose old pod remains", deployment({ replicas: 1 }, pods(2, 1, 1)), "InProgress", "1 old pod"],
  ["Deployment that tolerates having no pod", deployment({ strategy: { rollingUpdate: { maxUnavailable: 1 } } }, pods(1, 1, 0, condition("Available", "True"))), "InProgress", "0 of 1 pods are available"],
  ["Deployment rolled out", deployment({ replicas: 1 }, pods(1, 1, 1)), "Ready"],
  ["Deployment whose pods were refused until its deadline", deployment({}, pods(0, 0, 0, { conditions: [...deadline.conditions, ...quota.conditions] })), "Failed", "quota"],
  ["Deployment past its deadline", deployment({}, pods(1, 1, 0, deadline)), "Failed", "progress deadline"],
  ["Deployment whose last rollout passed its deadline", deployment({}, pods(1, 1, 0, { ...deadline, ...stale })), "InProgress", "generation 2"],
  ["Deployment over quota", deployment({}, pods(0, 0, 0, quota)), "InProgress", "FailedCreate: quota"],
  ["Deployment paused", deployment({ paused: true }, pods(1, 0, 1, stale)), "Ready", "paused"],
  ["Deployment of no replicas", deployment({ replicas: 0 }, { observedGeneration: 2 }), "Ready"],
  ["StatefulSet under OnDelete", statefulSet(onDelete, midRollout(0)), "Ready"],
  ["StatefulSet under OnDelete, a pod down", statefulSet(onDelete, pods(3, 0, 2)), "InProgress", "2 of 3 pods are ready"],
  ["StatefulSet updated down to its partition", statefulSet(partitioned(2), midRollout(1)), "Ready"],
  ["StatefulSet partitioned above its size", statefulSet(partitioned(5), midRollout(0)), "Ready"],
  ["StatefulSet not updated down to its partition", statefulSet(partitioned(2), midRollout(0)), "InProgress", "0 of 1 pods are updated"],
  ["StatefulSet between revisions", statefulSet(partitioned(0), midRollout(3)), "InProgress", "revision b"],
  ["StatefulSet within minReadySeconds", statefulSet({ minReadySeconds: 5 }, pods(1, 1, 0, { readyReplicas: 1 })), "InProgress", "available"],
  ["StatefulSet scaling down", statefulSet({ replicas: 1 }, pods(3, 3, 3)), "InProgress", "2 old pods"],
  ["StatefulSet with old status", statefulSet({}, pods(1, 1, 1, stale)), "InProgress", "generation 2"],
  ["StatefulSet rolled out", statefulSet({}, pods(1, 1, 1)), "Ready"],
  ["DaemonSet unseen", daemonSet({}, { desiredNumberScheduled: 0 }), "InProgress", "generation 2"],
  ["DaemonSet that matches no node", daemonSet({}, { observedGeneration: 2 }), "Ready"],
  ["DaemonSet updating", daemonSet({}, nodes(1, 2)), "InProgress", "1 of 2 pods are updated"],
  ["DaemonSet starting", daemonSet({}, nodes(2, 1)), "InProgress", "1 of 2 pods are available"],
  ["DaemonSet under OnDelete", daemonSet(onDelete, nodes(0, 2)), "Ready"],
  ["ReplicaSet over quota", replicaSet({}, pods(0, 0, 0, quota)), "InProgress", "quota"],
  ["ReplicaSet up", replicaSet({ replicas: 2 }, pods(2, 0, 2)), "Ready"],
  ["Job running", job({}, { active: 1, failed: 2 }), "InProgress", "1 active, 0 succeeded, 2 failed"],
  ["Job suspended", job({ suspend: true }), "Ready", "suspended"],
  ["Job suspended by its queue", job({ suspend: true }, {}, { labels: { "kueue.x-k8s.io/queue-name": "q" } }), "InProgress", "queue"],
  ["Job that failed and was then suspended", job({ suspend: true }, condition("Failed", "True")), "Failed"],
  ["Job complete", job({}, condition("Complete", "True")), "Ready"],
  ["Job failed", job({}, condition("Failed", "True", { reason: "BackoffLimitExceeded" })), "Failed", "BackoffLimitExceeded"],
  ["Job bound to fail", job({}, condition("FailureTarget", "True")), "Failed"],
  ["CronJob", of("batch/v1", "CronJob")(), "Ready"],
  ["Pod pending", pod(), "InProgress", "Pending"],
  ["Pod unschedulable", pod({}, condition("PodScheduled", "False", { reason: "Unschedulable" })), "InProgress", "Unschedulable"],
  ["Pod ready", pod({}, { phase: "Running", ...condition("Ready", "True") }), "Ready"],
  ["Pod ready with its old spec", pod({}, { phase: "Running", ...condition("Ready", "True"), ...stale }), "InProgress"],
  ["Pod succeeded", pod({}, { phase: "Succeeded" }), "Ready"],
  ["Pod evicted", pod({}, { phase: "Failed", reason: "Evicted" }), "Failed", "Evicted"],
  ["claim bound", claim({}, { phase: "Bound" }), "Ready"],
  ["claim lost", claim({}, { phase: "Lost" }), "Failed"],
  ["claim of no class", claim({ storageClassName: "" }), "InProgress", "no StorageClass"],
  ["Service", service({ type: "ClusterIP" }), "Ready"],
  ["load balancer without an address", service({ type: "LoadBalancer" }), "InProgress", "address"],
  ["load balancer with one", service({ type: "LoadBalancer" }, { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } }), "Ready"],
  ["budget with old status", budget({}, stale), "InProgress"],
  ["budget observed", budget({}, { observedGeneration: 2 }), "Ready"],
  ["Namespace active", of("v1", "Namespace")({}, { phase: "Active" }), "Ready"],
  ["Namespace terminating", of("v1", "Namespace")({}, { phase: "Terminating" }), "InProgress"],
  ["CRD new", crd({}, { conditions: null }), "InProgress", "not established"],
  ["CRD established", crd({}, condition("Established", "True")), "Ready"],
  ["CRD with taken names", crd({}, condition("NamesAccepted", "False", { reason: "KindConflict" })), "Failed", "KindConflict"],
  ["APIService down", apiService({}, condition("Available", "False", { reason: "MissingEndpoints" })), "InProgress", "MissingEndpoints"],
  ["APIService up", apiService({}, condition("Available", "True")), "Ready"],
  ["custom object with no status", widget(), "Ready"],
  ["custom object with old status", widget({}, { ...stale, ...condition("Ready", "True") }), "InProgress"],
  ["custom object whose generation is text", widget({}, { observedGeneration: "1" }), "InProgress"],
  ["custom object with an old Ready", widget({}, condition("Ready", "True", stale)), "InProgress", "generation 2"],
  ["custom object not ready", widget({}, condition("Ready", "False", { message: "no\n  disk" })), "InProgress", "no disk"],
  ["custom object reconciling", widget({}, condition("Reconciling", "True")), "InProgress"],
  ["custom object stalled", widget({}, condition("Stalled", "True")), "Failed"],
  ["custom object with an old Stalled", widget({}, condition("Stalled", "True", stale)), "InProgress"],
  ["custom object with a malformed status", widget({}, { conditions: [null, 1, "Ready"] }), "Ready"],
  ["custom kind named like a built-in", of("example.com/v1", "Job")(), "Ready"],
]

describe("built-in rules", () => {
  it.each(cases.map(([name, object, state, words = ""]) => ({ name, object, state, words })))(
    "$name: $state",
    ({ object, state, words }) => {
      const verdict = judge(object, [], [])
      expect(verdict.state).toBe(state)
      expect(verdict.reason ?? verdict.note ?? "").toContain(words)
    },
  )

  it("lets a pending claim pass only when its class binds on first use", () => {
    const pending = claim({ storageClassName: "late" }, { phase: "Pending" })
    const ref = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass", name: "late" }
    const storageClass = (volumeBindingMode) => ({ ...ref, metadata: ref, volumeBindingMode })
    expect(relatedRefs(pending, [])).toEqual([ref])
    expect(judge(pending, [storageClass("WaitForFirstConsumer")], []).state).toBe("Ready")
    expect(judge(pending, [storageClass("Immediate")], []).state).toBe("InProgress")
    expect(judge(pending, [], []).reason).toContain("missing or unreadable")
    expect(relatedRefs(claim({ storageClassName: "late" }, { phase: "Bound" }), [])).toEqual([])
  })

  it("needs only metadata for kinds without a status to await", () => {
    expect(readyOnceStored({ apiVersion: "v1", kind: "Secret" })).toBe(true)
    expect(readyOnceStored({ apiVersion: "v1", kind: "Service" })).toBe(false)
    expect(readyOnceStored({ apiVersion: "example.com/v1", kind: "Secret" })).toBe(false)
  })
})

describe("a user's checks", () => {
  const always = () => ({ state: "Ready" })

  it("come before the built-in rule, and may pass", () => {
    expect(judge(job(), [], [() => undefined, always]).state).toBe("Ready")
    expect(judge(job(), [], [() => undefined]).state).toBe("InProgress")
  })

  it("cannot make a terminating object ready", () => {
    const metadata = { deletionTimestamp: "2030-01-01T00:00:00Z", finalizers: ["example.com/hold"] }
    expect(judge(widget({}, {}, metadata), [], [always])).toEqual({
      state: "InProgress",
      reason: "it is being deleted, held by the finalizers example.com/hold",
    })
  })

  it("name related objects, which are asked for once", () => {
    const ref = { apiVersion: "v1", kind: "Secret", name: "tls" }
    const check = { related: () => [ref], rule: always }
    expect(relatedRefs(widget(), [check, always, check])).toEqual([ref])
  })
})
