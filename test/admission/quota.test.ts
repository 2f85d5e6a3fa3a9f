// One script, on the fake and under a real controller manager, which keeps the quotas' status.
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { expect, it } from "vitest"
import type { ApiRequest } from "#core"
import type { Json } from "../differential/operations.ts"
import { until } from "../differential/Pair.ts"
import { connect } from "../differential/realServer.ts"
import { get, mergePatch, post, remove } from "../differential/scenarios/scenario.ts"
import { describeOnRealServer } from "../support/suites.ts"

type Send = (request: ApiRequest) => Promise<Json>

const pod = (name: string, resources?: object, more: object = {}) => ({
  metadata: { name },
  spec: { containers: [{ name: "main", image: "app:1", resources }], ...more },
})
const claim = (name: string, storage: string) => ({
  metadata: { name },
  spec: {
    accessModes: ["ReadWriteOnce"],
    storageClassName: "fast",
    resources: { requests: { storage } },
  },
})
const service = (name: string, type: string) => ({
  metadata: { name },
  spec: { type, ports: [{ port: 80 }] },
})

async function inNamespace(send: Send, namespace: string, spec: object) {
  const path = `/api/v1/namespaces/${namespace}`
  const used = (wanted: object) =>
    until(`the quota shows ${JSON.stringify(wanted)}`, async () => {
      const { status } = (await send(get(`${path}/resourcequotas/q`))).body
      return Object.entries(wanted).every(([key, value]) => status.used?.[key] === value)
    })
  await send(post("/api/v1/namespaces", { metadata: { name: namespace } }))
  await send(post(`${path}/resourcequotas`, { metadata: { name: "q" }, spec }))
  const answer = async (request: ApiRequest) => {
    const { status, body } = await send({ ...request, path: `${path}/${request.path}` })
    return status < 300 ? "ok" : `${status} ${body.message.replace(/.*is forbidden: /, "")}`
  }
  /** The real server's admission learns of a status a little later than a client does. */
  const refused = async (request: ApiRequest, why: string) => {
    const rehearsal = { ...request, query: { ...request.query, dryRun: "All" } }
    await expect.poll(() => answer(rehearsal), { timeout: 30_000 }).toBe(`403 ${why}`)
    expect(await answer(request)).toBe(`403 ${why}`)
  }
  const taken = (request: ApiRequest) =>
    expect.poll(() => answer(request), { timeout: 30_000 }).toBe("ok")
  return { used, refused, taken }
}

const SCRIPTS: Record<string, (send: Send) => Promise<void>> = {
  async "counts Pods and their resources"(send) {
    const hard = { pods: "2", cpu: "1", "limits.memory": "1Gi" }
    const { used, refused, taken } = await inNamespace(send, "compute", { hard })
    const sized = (name: string, cpu: string, more?: object) =>
      post("pods", pod(name, { limits: { cpu, memory: "256Mi" } }, more))
    await refused(
      post("pods", pod("a")),
      "failed quota: q: must specify cpu for: main; limits.memory for: main",
    )
    const initContainers = [
      { name: "first", image: "app:1", resources: { limits: { cpu: "600m", memory: "1Mi" } } },
    ]
    await taken(sized("a", "100m", { initContainers }))
    await used({ pods: "1", cpu: "600m", "limits.memory": "256Mi" })
    await refused(
      sized("b", "500m"),
      "exceeded quota: q, requested: cpu=500m, used: cpu=600m, limited: cpu=1",
    )
    await taken(sized("b", "400m"))
    await refused(
      sized("c", "1m"),
      "exceeded quota: q, requested: cpu=1m,pods=1, used: cpu=1,pods=2, limited: cpu=1,pods=2",
    )
    await taken(mergePatch("pods/a/status", { status: { phase: "Succeeded" } }))
    await used({ pods: "1", cpu: "400m" })
    await taken(remove("pods/b"))
    await used({ pods: "0", cpu: "0", "limits.memory": "0" })
  },
  async "counts Services, claims and any kind"(send) {
    const fast = "fast.storageclass.storage.k8s.io/requests.storage"
    const hard = {
      "services.nodeports": "0",
      [fast]: "3Gi",
      "count/podtemplates": "1",
      secrets: "0",
    }
    const { used, refused, taken } = await inNamespace(send, "objects", { hard })
    const over = (key: string, requested: string, now: string, most: string) =>
      `exceeded quota: q, requested: ${key}=${requested}, used: ${key}=${now}, limited: ${key}=${most}`
    await refused(post("secrets", { metadata: { name: "a" } }), over("secrets", "1", "0", "0"))
    await taken(post("services", service("a", "ClusterIP")))
    await refused(
      mergePatch("services/a", { spec: { type: "NodePort" } }),
      over("services.nodeports", "1", "0", "0"),
    )
    await taken(post("persistentvolumeclaims", claim("a", "2Gi")))
    await refused(
      post("persistentvolumeclaims", claim("b", "2Gi")),
      over(fast, "2Gi", "2Gi", "3Gi"),
    )
    const template = (name: string) =>
      post("podtemplates", { metadata: { name }, template: pod(name) })
    await taken(template("a"))
    await refused(template("b"), over("count/podtemplates", "1", "1", "1"))
    await taken(
      mergePatch("resourcequotas/q", {
        spec: { hard: { "count/podtemplates": "2", services: "5" } },
      }),
    )
    await used({ services: "1" })
    await taken(template("b"))
  },
  async "reports no usage for a name that it cannot count"(send) {
    const tracked = [
      "count/deployments.apps",
      "requests.example.com/gpu",
      "hugepages-2Mi",
      "gold.storageclass.storage.k8s.io/persistentvolumeclaims",
      "gpu.deviceclass.resource.k8s.io/devices",
    ]
    const ignored = [
      "count/widgets.example.com",
      "count/namespaces",
      "count/events",
      "count/bindings",
      "limits.example.com/gpu",
      "requests.kubernetes.io/other",
      "gold.storageclass.storage.k8s.io/other",
    ]
    const zeros = (names: Array<string>) => Object.fromEntries(names.map((name) => [name, "0"]))
    const hard = zeros([...tracked, ...ignored])
    const { used, taken } = await inNamespace(send, "unknown", { hard })
    await used(zeros(tracked))
    const { status } = (await send(get("/api/v1/namespaces/unknown/resourcequotas/q"))).body
    expect(status).toEqual({ hard, used: zeros(tracked) })
    await taken(
      post("events", { metadata: { name: "a" }, involvedObject: { namespace: "unknown" } }),
    )
  },
  async "counts only what is in scope"(send) {
    const { used, refused, taken } = await inNamespace(send, "scoped", {
      hard: { pods: "0" },
      scopes: ["BestEffort", "NotTerminating"],
    })
    await refused(
      post("pods", pod("a")),
      "exceeded quota: q, requested: pods=1, used: pods=0, limited: pods=0",
    )
    await taken(post("pods", pod("a", { requests: { cpu: "1" } })))
    await taken(post("pods", pod("b", undefined, { activeDeadlineSeconds: 60 })))
    await used({ pods: "0" })
  },
}

it.for(Object.keys(SCRIPTS))("a quota on the fake %s", async (name) => {
  const server = await serveFake(fakeCluster({ workloads: "manual" }))
  try {
    await SCRIPTS[name]!(async ({ method, path, query, headers, body }) => {
      const response = await fetch(
        `${server.url}${path}?${new URLSearchParams(query).toString()}`,
        {
          method,
          headers: { "content-type": "application/json", ...headers },
          body: JSON.stringify(body),
        },
      )
      return { status: response.status, body: await response.json() }
    })
  } finally {
    await server.close()
  }
})

it("a quota on the fake counts a kind from the moment that it is installed", () => {
  const name = "count/widgets.example.com"
  const spec = { hard: { [name]: "1" } }
  const quota = { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "q" }, spec }
  const cluster = fakeCluster({ objects: [quota] })
  const widget = (own: string) => ({
    apiVersion: "example.com/v1",
    kind: "Widget",
    metadata: { name: own },
  })
  const schema = { openAPIV3Schema: { type: "object" } }
  cluster.installCrd({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "widgets.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  })
  expect(cluster.get(quota)?.["status"]).toEqual({ ...spec, used: { [name]: "0" } })
  cluster.create(widget("a"))
  expect(() => cluster.create(widget("b"))).toThrow("exceeded quota")
})

describeOnRealServer("a quota on a real cluster", { controllers: true }, (plane) => {
  it.for(Object.keys(SCRIPTS))("%s", async (name) => {
    const server = connect(plane())
    await SCRIPTS[name]!(server.send).finally(server.close)
  })
})
