import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import { judge } from "../../packages/core/src/model/readiness/judge.ts"
import {
  brokenApiService,
  configMap,
  deployment,
  job,
  pods,
  service,
  statefulSet,
} from "../support/objects.ts"
import { connect } from "./connect.ts"

const object = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: "x" }, spec })
const WORKLOADS = [
  deployment("x", { replicas: 3 }),
  statefulSet("x", { replicas: 2 }),
  object("apps/v1", "DaemonSet", pods()),
  object("apps/v1", "ReplicaSet", pods()),
  object("v1", "ReplicationController", { template: pods().template }),
  job("x"),
  object("v1", "Pod", pods().template.spec),
  object("v1", "PersistentVolumeClaim", {
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "1Gi" } },
  }),
  service("x", { type: "LoadBalancer" }),
  brokenApiService(),
]

describe.each(WORKLOADS)("a $kind", (workload) => {
  const start = (workloads) => {
    const cluster = fakeCluster({ workloads, objects: [service("absent"), workload] })
    return { cluster, state: () => judge(cluster.get(workload), [], []).state }
  }

  it("is ready at once by default", () => expect(start(undefined).state()).toBe("Ready"))

  it("is ready after a delay, also one that spans a snapshot", async () => {
    const { cluster, state } = start({ readyAfter: "20 minutes" })
    await cluster.advance("19 minutes")
    expect(state()).toBe("InProgress")
    expect(judge(fakeCluster({ snapshot: cluster.snapshot() }).get(workload), [], []).state).toBe(
      "Ready",
    )
    await cluster.advance("1 minute")
    expect(state()).toBe("Ready")
  })

  it.each(["manual", "never"])("under %s is ready only when the test says", async (behaviour) => {
    const { cluster, state } = start(behaviour)
    await cluster.advance("9 minutes")
    expect(state()).toBe("InProgress")
    cluster.markReady()
    expect(state()).toBe("Ready")
  })

  it("can fail", () => {
    const canEnd = ["Deployment", "Job", "Pod", "PersistentVolumeClaim"].includes(workload.kind)
    expect(start("failed").state()).toBe(canEnd ? "Failed" : "InProgress")
  })
})

describe("workloads", () => {
  it("start anew with each generation, and only then", async () => {
    const cluster = fakeCluster({ objects: [deployment("d")] })
    cluster.setWorkloads({ readyAfter: "1 minute" })
    const state = () => judge(cluster.get(deployment("d")), [], []).state
    cluster.patch(deployment("d"), { metadata: { labels: { a: "b" } } })
    expect(state()).toBe("Ready")
    cluster.apply(deployment("d", pods("second")))
    await cluster.advance("40 seconds")
    cluster.apply(deployment("d", pods("third")))
    await cluster.advance("40 seconds")
    expect(state()).toBe("InProgress")
    cluster.setWorkloads("ready")
    expect(state()).toBe("Ready")
  })

  it("get no status at all under manual", () => {
    expect(
      fakeCluster({ workloads: "manual", objects: [deployment("d")] }).get(deployment("d"))?.status,
    ).toEqual({})
  })

  it.each([
    [{ type: "OnDelete" }, 0],
    [{ rollingUpdate: { partition: 2 } }, 1],
  ])("update a StatefulSet only as far as %j allows", (updateStrategy, updated) => {
    const cluster = fakeCluster({ objects: [statefulSet("s", { replicas: 3, updateStrategy })] })
    cluster.apply(statefulSet("s", { replicas: 3, updateStrategy, ...pods("second") }))
    const { status } = cluster.get(statefulSet("s"))
    expect([status.updatedReplicas ?? 0, status.readyReplicas]).toEqual([updated, 3])
    expect(status.currentRevision).not.toBe(status.updateRevision)
  })

  it("include budgets, ingresses and volumes", () => {
    const budget = object("policy/v1", "PodDisruptionBudget", {
      minAvailable: 2,
      selector: pods().selector,
    })
    const ingress = object("networking.k8s.io/v1", "Ingress", {
      defaultBackend: { service: { name: "s", port: { number: 80 } } },
    })
    const volume = object("v1", "PersistentVolume", {
      accessModes: ["ReadWriteOnce"],
      capacity: { storage: "1Gi" },
      hostPath: { path: "/data" },
    })
    const cluster = fakeCluster({ objects: [budget, ingress, volume] })
    expect(cluster.get(budget)?.status).toMatchObject({
      observedGeneration: 1,
      desiredHealthy: 2,
      disruptionsAllowed: 1,
    })
    expect(cluster.get(ingress)?.status.loadBalancer.ingress[0].ip).toMatch(/^192\.0\.2\.\d+$/)
    expect(cluster.get(volume)?.status.phase).toBe("Available")
  })

  it("make an aggregated API available for just as long as its Service exists", async () => {
    const cluster = fakeCluster({ objects: [brokenApiService()] })
    const client = connect(cluster)
    const resolved = () =>
      client.resolve({ apiVersion: "broken.example.com/v1", kind: "Thing" }).catch((error) => error)
    expect((await resolved())._tag).toBe("DiscoveryUnavailable")
    await client.apply(configMap("a"))
    cluster.apply(service("absent"))
    expect((await resolved())._tag).toBe("NotInstalled")
    cluster.delete(service("absent"))
    expect((await resolved())._tag).toBe("DiscoveryUnavailable")
  })

  it("keep a claim while a pod uses it", () => {
    const claim = WORKLOADS.find(({ kind }) => kind === "PersistentVolumeClaim")
    const pod = object("v1", "Pod", {
      ...pods().template.spec,
      nodeName: "n",
      volumes: [{ name: "v", persistentVolumeClaim: { claimName: "x" } }],
    })
    const cluster = fakeCluster({ objects: [claim, pod] })
    cluster.delete(claim)
    expect(cluster.get(claim)?.metadata.deletionTimestamp).toBeDefined()
    cluster.delete(pod)
    expect([cluster.get(pod), cluster.get(claim)]).toEqual([undefined, undefined])
  })
})
