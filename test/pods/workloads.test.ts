import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { describe, expect, it } from "vitest"
import { deployment, job, namespace, pods, service, statefulSet } from "../support/objects.ts"
import {
  barePod,
  claimSpec,
  conditionsOf,
  database,
  history,
  names,
  object,
  onWrite,
  podNamed,
  podsWith,
  withPods,
} from "./support.ts"

const daemonSet = (spec = pods()) => object("apps/v1", "DaemonSet", "agent", { spec })
const node = (name, spec = {}) => object("v1", "Node", name, { spec })
const imagesOf = (cluster) => cluster.list("Pod").map(({ spec }) => spec.containers[0].image)
const kindsIn = (cluster) => new Set(cluster.objects().map(({ kind }) => kind))

describe("without pods", () => {
  it("nothing is made", () => {
    const given = [deployment("d"), database(), daemonSet(), job("j"), service("s"), namespace("n")]
    const cluster = fakeCluster({ objects: given })
    expect(cluster.objects()).toHaveLength(fakeCluster().objects().length + given.length)
    expect(() => cluster.crashPod("a-0")).toThrow("{ pods: true }")
    expect(() => fakeCluster({ pods: "yes" })).toThrow("pods must be true or false")
  })
})

describe.each([false, true])("with pods: %s", (on) => {
  it("a Job starts anew when it is resumed", async () => {
    const cluster = fakeCluster({ pods: on, workloads: "never", objects: [job("j")] })
    cluster.patch(job("j"), { spec: { suspend: true } })
    await cluster.advance("1 minute")
    cluster.patch(job("j"), { spec: { suspend: false } })
    const resumed = cluster.get(job("j"))
    expect(resumed.status).toMatchObject({ active: 1, startTime: "2026-01-01T00:01:00Z" })
    expect(conditionsOf(resumed).Suspended).not.toBe("True")
  })

  it("a Job that something else manages is left alone", () => {
    const managed = job("j", undefined, { managedBy: "example.com/mine" })
    const cluster = fakeCluster({ pods: on, objects: [managed] })
    expect([cluster.get(managed).status, cluster.list("Pod")]).toEqual([{}, []])
  })

  it("a Pod is pending for as long as it has a scheduling gate", () => {
    const gated = barePod("p", { schedulingGates: [{ name: "example.com/wait" }] })
    const cluster = fakeCluster({ pods: on, objects: [gated] })
    expect(cluster.get(gated).status.phase).toBe("Pending")
    cluster.patch(gated, { spec: { schedulingGates: null } })
    expect(cluster.get(gated).status.phase).toBe("Running")
  })
})

describe("a Deployment", () => {
  it("has its ReplicaSet, ready Pods, Events and revision when the write returns", () => {
    const cluster = withPods([deployment("d", { replicas: 2 })])
    const { metadata, status } = cluster.get(deployment("d"))
    expect(metadata).toMatchObject({
      generation: 1,
      annotations: { "deployment.kubernetes.io/revision": "1" },
    })
    expect(status).toMatchObject({ observedGeneration: 1, availableReplicas: 2 })
    const [set] = names(cluster, "ReplicaSet")
    expect(cluster.list("Pod").map((pod) => pod.metadata.ownerReferences[0].name)).toEqual([
      set,
      set,
    ])
    expect(new Set(cluster.list("Pod").map((pod) => pod.status.podIP)).size).toBe(2)
    expect(
      cluster
        .list("Event")
        .map(({ reason }) => String(reason))
        .sort(),
    ).toEqual(["ScalingReplicaSet", "SuccessfulCreate", "SuccessfulCreate"])
  })

  it("rolls on virtual time, within its surge and availability", async () => {
    const strategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
    const spec = { replicas: 3, strategy, minReadySeconds: 10 }
    const cluster = withPods([deployment("d", spec)], { workloads: { readyAfter: "1 minute" } })
    await cluster.advance("70 seconds")
    const [live, counts] = [
      new Map(cluster.list("Pod").map((pod) => [pod.metadata.name, pod])),
      new Set(),
    ]
    onWrite(cluster, ({ object: pod }) => {
      if (pod.kind !== "Pod") return
      if (pod.metadata.deletionTimestamp) live.delete(pod.metadata.name)
      else live.set(pod.metadata.name, pod)
      const ready = [...live.values()].filter((one) => conditionsOf(one).Ready === "True")
      counts.add(live.size).add(ready.length)
    })
    const began = cluster.now()
    cluster.apply(deployment("d", { ...spec, ...pods("second") }))
    await cluster.until(() => imagesOf(cluster).every((image) => image === "second"))
    expect(cluster.now() - began).toBe(3 * 70_000 + 1000)
    expect(counts).toEqual(new Set([3, 4]))
  })

  it("shrinks its oldest ReplicaSet first, also one that was rolled back to", () => {
    const strategy = { rollingUpdate: { maxSurge: "100%", maxUnavailable: 0 } }
    const cluster = withPods([], { workloads: "never" })
    for (const image of ["one", "two", "one", "three"])
      cluster.apply(deployment("d", { replicas: 2, strategy, ...pods(image) }))
    const kept = cluster.list("ReplicaSet").filter(({ spec }) => spec.replicas > 0)
    expect(new Set(kept.map(({ spec }) => spec.template.spec.containers[0].image))).toEqual(
      new Set(["two", "three"]),
    )
  })

  it("keeps its old Pods when the new ones crash, and fails at its deadline", async () => {
    const workloads = (pod) => (pod.spec.containers[0].image === "bad" ? "failed" : "ready")
    const cluster = withPods([deployment("d", { replicas: 2 })], { workloads })
    cluster.apply(deployment("d", { replicas: 2, ...pods("bad") }))
    await cluster.advance("9 minutes")
    expect(conditionsOf(cluster.get(deployment("d")))).toEqual({
      Available: "True",
      Progressing: "True",
    })
    await cluster.advance("1 minute")
    expect(conditionsOf(cluster.get(deployment("d")))).toEqual({
      Available: "True",
      Progressing: "False",
    })
  })

  it.each([
    ["priorityClassName", object("scheduling.k8s.io/v1", "PriorityClass", "missing", { value: 1 })],
    ["serviceAccountName", object("v1", "ServiceAccount", "missing", {})],
  ])("is not ready until its %s exists", (field, needed) => {
    const cluster = withPods([deployment("d", podsWith({ [field]: "missing" }))])
    const conditions = () => conditionsOf(cluster.get(deployment("d")))
    expect(conditions()).toEqual({
      Available: "False",
      ReplicaFailure: "True",
      Progressing: "True",
    })
    expect(cluster.list("Event").find(({ type }) => type === "Warning").message).toContain(
      "missing",
    )
    cluster.apply(needed)
    expect(conditions()).toEqual({ Available: "True", Progressing: "True" })
  })

  it("gets as many Pods as a quota allows, and none that Pod Security forbids", () => {
    const quota = (count) => object("v1", "ResourceQuota", "q", { spec: { hard: { pods: count } } })
    const cluster = withPods([quota("2"), deployment("d", { replicas: 3 })])
    const state = () => [
      cluster.list("Pod").length,
      conditionsOf(cluster.get(deployment("d"))).Available,
    ]
    const enforce = (level) =>
      cluster.patch(namespace("default"), {
        metadata: { labels: { "pod-security.kubernetes.io/enforce": level } },
      })
    expect(state()).toEqual([2, "False"])
    enforce("restricted")
    cluster.apply(quota("3"))
    expect(state()).toEqual([2, "False"])
    enforce("baseline")
    expect(state()).toEqual([3, "True"])
  })

  it("is refused past the limit, and large ones below it come to rest", () => {
    const cluster = withPods([deployment("d", { replicas: 1e9 })])
    expect(JSON.stringify(cluster.get(deployment("d")).status)).toContain("at most 1000 Pods")
    cluster.apply(statefulSet("s", { replicas: 600 }))
    expect(cluster.get(statefulSet("s")).status.readyReplicas).toBe(600)
  })
})

describe("a StatefulSet", () => {
  it("starts upwards, and updates and shrinks downwards, one Pod at a time", async () => {
    const cluster = withPods()
    const seen = history(cluster, "Pod")
    for (const spec of [
      { replicas: 3 },
      { replicas: 3, ...pods("second") },
      { replicas: 1, ...pods("second") },
    ]) {
      cluster.apply(database(spec))
      await cluster.advance("1 minute")
    }
    expect(seen.join(" ")).toBe("+a-0 +a-1 +a-2 -a-2 +a-2 -a-1 +a-1 -a-0 +a-0 -a-2 -a-1")
    expect(names(cluster, "PersistentVolumeClaim")).toEqual(["d-a-0", "d-a-1", "d-a-2"])
  })

  it("leaves its Pod pending, and says why, when the owner in a claim template is missing", async () => {
    const cluster = withPods()
    const ownedBy = (uid) => {
      const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: "owner", uid }]
      const template = { metadata: { name: "d", ownerReferences }, spec: claimSpec() }
      return database({ replicas: 1, volumeClaimTemplates: [template] })
    }
    cluster.apply(ownedBy("missing"))
    await cluster.advance("1 hour")
    expect(podNamed(cluster, "a-0").status.phase).toBe("Pending")
    expect(names(cluster, "PersistentVolumeClaim")).toEqual([])
    expect(cluster.list("Event").filter(({ type }) => type === "Warning")).toMatchObject([
      { message: expect.stringContaining("Claim d-a-0 would be garbage collected") },
    ])

    cluster.delete(database())
    cluster.apply(ownedBy(cluster.create(object("v1", "ConfigMap", "owner", {})).metadata.uid))
    expect(podNamed(cluster, "a-0").status.phase).toBe("Running")
  })

  it("waits for a held Pod, before it exists and while it ends", async () => {
    const cluster = withPods()
    const starting = cluster.holdPod("a-1")
    cluster.apply(database({ replicas: 3 }))
    await cluster.advance("1 hour")
    expect(names(cluster, "Pod")).toEqual(["a-0", "a-1"])
    starting.release()
    const ending = cluster.holdPod("a-2")
    cluster.apply(database({ replicas: 0 }))
    await cluster.advance("1 hour")
    expect(cluster.list("Pod").map((pod) => "deletionTimestamp" in pod.metadata)).toEqual([
      false,
      false,
      true,
    ])
    ending.release()
    await cluster.until(() => cluster.list("Pod").length === 0)
  })

  it("under manual goes Pod by Pod, or all the way", () => {
    const cluster = withPods([database({ replicas: 4 }), deployment("d")], { workloads: "manual" })
    cluster.markReady({ kind: "Pod", name: "a-0" })
    expect(cluster.get(database()).status).toMatchObject({ replicas: 2, readyReplicas: 1 })
    cluster.markReady(database())
    expect(cluster.get(database()).status.readyReplicas).toBe(4)
    expect(cluster.get(deployment("d")).status.readyReplicas).toBeUndefined()
    cluster.markReady()
    expect(cluster.get(deployment("d")).status.readyReplicas).toBe(1)
    cluster.markFailed(database())
    expect(cluster.get(database()).status.readyReplicas).toBeUndefined()
  })
})

describe("a DaemonSet", () => {
  it("has a Pod on each Node that suits it, as Nodes come and go", async () => {
    const taints = [{ key: "special", effect: "NoSchedule" }]
    const cluster = withPods([daemonSet(), node("a"), node("b", { taints })])
    const nodes = () =>
      cluster
        .list("Pod")
        .map(({ spec }) => String(spec.nodeName))
        .sort()
    expect(nodes()).toEqual(["a"])
    cluster.apply(node("c", { unschedulable: true }))
    cluster.apply(daemonSet(podsWith({ tolerations: [{ key: "special", operator: "Exists" }] })))
    cluster.delete(node("a"))
    await cluster.advance("1 minute")
    expect(nodes()).toEqual(["b", "c"])
    expect(cluster.get(daemonSet()).status).toMatchObject({
      numberReady: 2,
      updatedNumberScheduled: 2,
    })
  })
})

describe("a Job", () => {
  const failureOf = (cluster) =>
    cluster.get(job("j")).status.conditions?.find(({ type }) => type === "Failed")

  it("completes at once, and keeps its Pods", () => {
    const cluster = withPods([job("j", undefined, { completions: 3, completionMode: "Indexed" })])
    expect(cluster.get(job("j")).status).toMatchObject({ succeeded: 3, completedIndexes: "0-2" })
    expect(conditionsOf(cluster.get(job("j"))).Complete).toBe("True")
    expect(
      cluster.list("Pod").map(({ status, metadata }) => [status.phase, metadata.finalizers]),
    ).toEqual(Array(3).fill(["Succeeded", undefined]))
  })

  it.each([
    ["Never", 4, 70_000],
    ["OnFailure", 0, 71_000],
  ])(
    "backs off, and fails at its limit, with restartPolicy %s",
    async (restartPolicy, left, took) => {
      const spec = { backoffLimit: 3, template: podsWith({ restartPolicy }).template }
      const cluster = withPods([job("j", undefined, spec)], { workloads: "failed" })
      const began = cluster.now()
      expect((await cluster.until(() => failureOf(cluster))).reason).toBe("BackoffLimitExceeded")
      expect([cluster.list("Pod").length, cluster.now() - began]).toEqual([left, took])
    },
  )

  it("is stopped at its deadline", async () => {
    const cluster = withPods([job("j", undefined, { activeDeadlineSeconds: 60 })], {
      workloads: "never",
    })
    expect(cluster.get(job("j")).status).toMatchObject({ active: 1, ready: 1 })
    await cluster.advance("61 seconds")
    expect([failureOf(cluster).reason, cluster.list("Pod")]).toEqual(["DeadlineExceeded", []])
  })

  it("does not count a failure that its policy ignores", async () => {
    const rules = [{ action: "Ignore", onExitCodes: { operator: "In", values: [7] } }]
    const spec = { backoffLimit: 0, podFailurePolicy: { rules } }
    const cluster = withPods([job("j", undefined, spec)], { workloads: "never" })
    cluster.crashPod(cluster.list("Pod")[0], { exitCode: 7 })
    cluster.setWorkloads("ready")
    await cluster.advance("10 seconds")
    expect(conditionsOf(cluster.get(job("j"))).Complete).toBe("True")
  })
})

describe("a Pod", () => {
  it("ends after its preStop sleep and a second, within its grace period", async () => {
    const containers = [
      { name: "main", image: "a", lifecycle: { preStop: { sleep: { seconds: 20 } } } },
    ]
    const cluster = withPods([barePod("quick"), barePod("slow", { containers })])
    for (const name of ["quick", "slow"]) cluster.delete({ kind: "Pod", name })
    expect(names(cluster, "Pod")).toEqual(["quick", "slow"])
    await cluster.advance("20 seconds")
    expect(names(cluster, "Pod")).toEqual(["slow"])
    await cluster.advance("1 second")
    expect(names(cluster, "Pod")).toEqual([])
  })

  it("restarts after a crash, later each time", async () => {
    const cluster = withPods([statefulSet("s")])
    for (const [restartCount, delay] of [
      [1, 10_000],
      [2, 20_000],
    ]) {
      const began = cluster.now()
      cluster.crashPod("s-0", { exitCode: 137 })
      await cluster.until(() => cluster.get(statefulSet("s")).status.readyReplicas)
      expect(cluster.now() - began).toBe(delay)
      expect(podNamed(cluster, "s-0").status.containerStatuses).toMatchObject([
        { restartCount, lastState: { terminated: { exitCode: 137 } } },
      ])
    }
  })

  it("keeps a status that the test wrote, and restarts for a new image", async () => {
    const cluster = withPods([barePod("p")])
    cluster.patch(
      barePod("p"),
      { spec: { containers: [{ name: "main", image: "b" }] } },
      { strategic: true },
    )
    expect(podNamed(cluster, "p").status.containerStatuses).toMatchObject([
      { image: "b", restartCount: 1, ready: true },
    ])
    cluster.setStatus(barePod("p"), { phase: "Pending" })
    await cluster.advance("1 hour")
    expect(podNamed(cluster, "p").status.phase).toBe("Pending")
  })

  it("waits for its readiness gates", () => {
    const type = "example.com/open"
    const cluster = withPods([barePod("p", { readinessGates: [{ conditionType: type }] })])
    expect(conditionsOf(podNamed(cluster, "p"))).toMatchObject({
      ContainersReady: "True",
      Ready: "False",
    })
    cluster.patch(
      barePod("p"),
      { status: { conditions: [{ type, status: "True" }] } },
      { strategic: true, subresource: "status" },
    )
    expect(conditionsOf(podNamed(cluster, "p")).Ready).toBe("True")
  })

  it("waits for a Node that is not cordoned", () => {
    const cluster = withPods([node("a", { unschedulable: true }), barePod("p")])
    expect(conditionsOf(podNamed(cluster, "p"))).toEqual({ PodScheduled: "False" })
    expect(() => cluster.crashPod("p")).toThrow("Pod default/p is on no Node")
    cluster.apply(node("b"))
    expect(podNamed(cluster, "p")).toMatchObject({
      spec: { nodeName: "b" },
      status: { phase: "Running" },
    })
  })

  it("is what crashPod and holdPod take", () => {
    const cluster = withPods([deployment("d")])
    expect(() => cluster.holdPod(deployment("d"))).toThrow("Deployment d is not a Pod")
    expect(() => cluster.crashPod("absent")).toThrow("Pod default/absent does not exist")
    expect(() => cluster.crashPod("absent", { exitCode: -1 })).toThrow("from 0 to 255")
  })
})

describe("a whole application", () => {
  const application = (image) => [
    deployment("d", { replicas: 3, ...pods(image) }),
    database({
      replicas: 2,
      ...pods(image),
      persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" },
    }),
    daemonSet(pods(image)),
    job(`migrate-${image}`, image, { completions: 2 }),
    service("s"),
  ]
  const workloads = { readyAfter: "5 seconds" }

  it("is rolled out by an engine, and goes with its Namespace", async () => {
    const cluster = withPods([], { workloads, defaultNamespace: "shop" })
    const engine = createEngine({ cluster })
    for (const image of ["one", "two"])
      await engine.run(Plan.make("deploy", [Task.apply("all", application(image))]))
    await engine.close()
    await cluster.advance("1 second")
    expect(imagesOf(cluster).filter((image) => image === "two")).toHaveLength(8)
    cluster.delete(namespace("shop"))
    await cluster.until(() => !cluster.get(namespace("shop")))
    expect(kindsIn(cluster)).toEqual(kindsIn(withPods()))
  })

  it("comes to the same end from a snapshot of any moment of its rollout", async () => {
    const summary = (cluster) =>
      cluster
        .objects()
        .filter(({ kind }) => kind !== "Event")
        .map(({ kind, metadata, status, endpoints }) =>
          [
            kind,
            metadata.generateName ?? metadata.name,
            status?.phase,
            status?.readyReplicas,
            status?.succeeded,
            endpoints?.length,
          ].join(),
        )
        .sort()
    const cluster = withPods(application("one"), { workloads })
    await cluster.advance("1 minute")
    for (const one of application("two")) cluster.apply(one)
    cluster.crashPod("a-0")
    const snapshots = []
    for (let second = 0; second < 24; second++) {
      snapshots.push(JSON.stringify(cluster.snapshot()))
      await cluster.advance("1 second")
    }
    await cluster.advance("5 minutes")
    for (const snapshot of snapshots) {
      const restored = fakeCluster({ snapshot, workloads })
      await restored.advance("5 minutes")
      expect(summary(restored)).toEqual(summary(cluster))
    }
    expect(fakeCluster({ snapshot: cluster.snapshot() }).snapshot()).toEqual(cluster.snapshot())
  })

  it("gets its Pods when a snapshot without any is opened with pods", () => {
    const snapshot = fakeCluster({ objects: application("one") }).snapshot()
    expect(fakeCluster({ snapshot }).list("Pod")).toEqual([])
    expect(fakeCluster({ snapshot, pods: true }).list("Pod")).toHaveLength(6)
  })

  it("meets an asynchronous webhook once for each Pod", async () => {
    const rules = [
      { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] },
    ]
    const name = "pods.example.com"
    const webhook = {
      name,
      rules,
      clientConfig: { service: { namespace: "default", name: "hook" } },
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
    }
    const configuration = object(
      "admissionregistration.k8s.io/v1",
      "ValidatingWebhookConfiguration",
      "w",
      { webhooks: [webhook] },
    )
    const asked = []
    const handler = async (request) => (asked.push(request), { allowed: true })
    const cluster = withPods([configuration], { webhooks: { [name]: handler } })
    cluster.apply(deployment("d", { replicas: 3 }))
    await cluster.until(() => cluster.get(deployment("d")).status.readyReplicas === 3)
    expect([cluster.list("Pod").length, asked.length]).toEqual([3, 3])
  })
})
