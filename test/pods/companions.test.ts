// What surrounds Pods: claims, endpoints, budgets and accounts.
import { X509Certificate } from "node:crypto"
import { describe, expect, it } from "vitest"
import { partsOf } from "../../packages/fake-backend/src/cluster/makeFakeCluster.ts"
import {
  deployment,
  namespace,
  pods,
  service,
  statefulSet,
  withMetadata,
} from "../support/objects.ts"
import {
  barePod,
  claimSpec,
  database,
  history,
  names,
  object,
  podNamed,
  withPods,
} from "./support.ts"

const CLAIM = "PersistentVolumeClaim"
const claim = (spec, storage?) => object("v1", CLAIM, "c", { spec: claimSpec(spec, storage) })
const storageClass = (name, fields = {}) =>
  object("storage.k8s.io/v1", "StorageClass", name, { provisioner: "example.com/disk", ...fields })

describe("a claim", () => {
  it("is pending, and no replica is ready, until its class exists", () => {
    const cluster = withPods([database({ replicas: 2 }, { storageClassName: "missing" })])
    const phases = () =>
      [CLAIM, "Pod"].flatMap((kind) => cluster.list(kind).map(({ status }) => status.phase))
    expect(phases()).toEqual(["Pending", "Pending"])
    cluster.apply(storageClass("missing"))
    expect(phases()).toEqual(["Bound", "Bound", "Running", "Running"])
  })

  it("waits for its first consumer if its class says so", () => {
    const late = storageClass("late", { volumeBindingMode: "WaitForFirstConsumer" })
    const cluster = withPods([late, claim({ storageClassName: "late" })])
    expect(cluster.get(claim()).status.phase).toBe("Pending")
    cluster.apply(
      barePod("p", { volumes: [{ name: "v", persistentVolumeClaim: { claimName: "c" } }] }),
    )
    expect(podNamed(cluster, "p").status.phase).toBe("Running")
  })

  it("takes the smallest volume that suits it, and releases it", () => {
    const volume = (name, storage) =>
      object("v1", "PersistentVolume", name, {
        spec: {
          storageClassName: "manual",
          accessModes: ["ReadWriteOnce"],
          capacity: { storage },
          hostPath: { path: "/a" },
        },
      })
    const cluster = withPods([
      volume("a", "9Gi"),
      volume("b", "2Gi"),
      volume("c", "1Mi"),
      claim({ storageClassName: "manual" }),
    ])
    const phases = () => cluster.list("PersistentVolume").map(({ status }) => status.phase)
    expect(cluster.get(claim())).toMatchObject({
      spec: { volumeName: "b" },
      status: { capacity: { storage: "2Gi" } },
    })
    expect(phases()).toEqual(["Available", "Bound", "Available"])
    cluster.delete(claim())
    expect(phases()).toEqual(["Available", "Released", "Available"])
  })

  it("grows in a second", async () => {
    const spec = { storageClassName: "big" }
    const cluster = withPods([storageClass("big", { allowVolumeExpansion: true }), claim(spec)])
    cluster.apply(claim(spec, "2Gi"))
    expect(cluster.get(claim()).status).toMatchObject({
      capacity: { storage: "1Gi" },
      conditions: [{ type: "Resizing" }],
    })
    await cluster.advance("1 second")
    expect(cluster.get(claim()).status).toEqual({
      phase: "Bound",
      accessModes: ["ReadWriteOnce"],
      capacity: { storage: "2Gi" },
    })
  })

  it.each([
    ["Retain", "Retain", ["d-a-0", "d-a-1"], ["d-a-0", "d-a-1"]],
    ["Delete", "Retain", ["d-a-0"], ["d-a-0"]],
    ["Retain", "Delete", ["d-a-0", "d-a-1"], []],
    ["Delete", "Delete", ["d-a-0"], []],
  ])(
    "follows whenScaled: %s and whenDeleted: %s",
    async (whenScaled, whenDeleted, scaled, deleted) => {
      const policy = { persistentVolumeClaimRetentionPolicy: { whenScaled, whenDeleted } }
      const cluster = withPods([database({ replicas: 2, ...policy })])
      cluster.apply(database({ replicas: 1, ...policy }))
      expect(names(cluster, CLAIM)).toHaveLength(2)
      await cluster.advance("1 second")
      expect(names(cluster, CLAIM)).toEqual(scaled)
      cluster.delete(database())
      await cluster.advance("1 second")
      expect(names(cluster, CLAIM)).toEqual(deleted)
    },
  )

  it("that was deleted under its Pod is made anew for the next one", async () => {
    const cluster = withPods([database()])
    const seen = history(cluster, CLAIM)
    cluster.delete({ kind: CLAIM, name: "d-a-0" })
    await cluster.advance("1 hour")
    expect(seen).toEqual([])
    cluster.delete({ kind: "Pod", name: "a-0" })
    await cluster.advance("1 second")
    expect([seen, podNamed(cluster, "a-0").status.phase]).toEqual([["-d-a-0", "+d-a-0"], "Running"])
  })
})

describe("a Service", () => {
  const endpoints = (cluster) => cluster.list("EndpointSlice").map((slice) => slice.endpoints ?? [])

  it("lists its Pods as they crash and end", async () => {
    const cluster = withPods([service("s"), statefulSet("s", { replicas: 3 })])
    cluster.crashPod("s-1")
    cluster.delete({ kind: "Pod", name: "s-2" })
    expect(endpoints(cluster)).toMatchObject([
      [
        { hostname: "s-0", conditions: { ready: true, serving: true, terminating: false } },
        { hostname: "s-1", conditions: { ready: false, serving: false, terminating: false } },
        { hostname: "s-2", conditions: { ready: false, serving: true, terminating: true } },
      ],
    ])
    cluster.delete(service("s"))
    expect(endpoints(cluster)).toEqual([])
  })

  it("has a slice for each hundred Pods", () => {
    const cluster = withPods([service("s"), deployment("d", { replicas: 101 })])
    expect(new Set(endpoints(cluster).map(({ length }) => length))).toEqual(new Set([100, 1]))
  })
})

describe("a budget", () => {
  it("allows an eviction, and the next only when the Pod is back", async () => {
    const spec = { maxUnavailable: 1, selector: pods().selector }
    const budget = object("policy/v1", "PodDisruptionBudget", "b", { spec })
    const cluster = withPods([budget, statefulSet("s", { replicas: 3 })])
    cluster.setWorkloads({ readyAfter: "1 minute" })
    const { server, world } = partsOf(cluster)
    function evict(name) {
      const body = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name } }
      const path = `/api/v1/namespaces/default/pods/${name}/eviction`
      const { status } = server.handle({ method: "POST", path, body })
      world.settle()
      return status
    }
    expect([evict("s-0"), evict("s-1")]).toEqual([201, 429])
    await cluster.advance("60 seconds")
    expect(evict("s-1")).toBe(429)
    await cluster.advance("1 second")
    expect(cluster.get(budget).status).toMatchObject({ currentHealthy: 3, disruptionsAllowed: 1 })
    expect(evict("s-1")).toBe(201)
  })
})

describe("a Namespace", () => {
  const text = (base64) => Buffer.from(base64, "base64").toString()
  const token = (account) =>
    withMetadata(object("v1", "Secret", account, { type: "kubernetes.io/service-account-token" }), {
      annotations: { "kubernetes.io/service-account.name": account },
    })

  it("has its account and root certificate, also after they are deleted", () => {
    const cluster = withPods([namespace("n")])
    const account = { kind: "ServiceAccount", namespace: "n", name: "default" }
    const root = { kind: "ConfigMap", namespace: "n", name: "kube-root-ca.crt" }
    expect([account, root, account, root].map((one) => cluster.delete(one))).toEqual(
      Array(4).fill(true),
    )
    expect(new X509Certificate(cluster.get(root).data["ca.crt"]).ca).toBe(true)
  })

  it("has its token Secrets filled in, for as long as their accounts exist", async () => {
    const account = object("v1", "ServiceAccount", "robot", {})
    const cluster = withPods([token("robot"), token("nobody"), account])
    const { data } = cluster.get(token("robot"))
    expect(Object.keys(data).sort()).toEqual(["ca.crt", "namespace", "token"])
    expect(JSON.parse(text(text(data.token).split(".")[1])).sub).toBe(
      "system:serviceaccount:default:robot",
    )
    await cluster.advance("1 second")
    expect(names(cluster, "Secret")).toEqual(["robot"])
    cluster.delete(account)
    expect(names(cluster, "Secret")).toEqual([])
  })
})
