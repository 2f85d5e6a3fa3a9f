import { request } from "node:http"
import { CoreV1Api, KubeConfig, makeInformer } from "@kubernetes/client-node"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { describe, expect, it, onTestFinished } from "vitest"
import { eventually } from "../support/eventually.ts"
import { configMap, crd, deployment, pods, widget } from "../support/objects.ts"
import { describeWithBinaries } from "../support/suites.ts"
import { servedTo } from "./clients/served.ts"

const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"

async function served(options = {}) {
  const cluster = fakeCluster(options)
  const server = await serveFake(cluster)
  onTestFinished(() => server.close())
  const send = (path, { chunks = [], ...init } = {}) =>
    new Promise((resolve, reject) => {
      const outgoing = request(`${server.url}${path}`, { agent: false, ...init }, (incoming) => {
        let text = ""
        incoming.on("data", (chunk) => (text += chunk))
        incoming.on("end", () =>
          resolve({ status: incoming.statusCode, headers: incoming.headers, text }),
        )
        incoming.on("error", reject)
      })
      outgoing.on("error", reject)
      for (const chunk of chunks) outgoing.write(chunk)
      outgoing.end()
    })
  return { cluster, server, send }
}

describe("the HTTP face", () => {
  const post = (headers, ...chunks) => ({
    method: "POST",
    headers: { "content-type": "application/json", connection: "keep-alive", ...headers },
    chunks,
  })
  const body = JSON.stringify(configMap("a"))

  it("answers on loopback, and not to a foreign Host or Origin", async () => {
    const { cluster, server, send } = await served()
    const { hostname, port } = new URL(server.url)
    expect(hostname).toBe("127.0.0.1")
    for (const headers of [
      { host: `example.invalid:${port}` },
      { host: "localhost" },
      { origin: "https://example.invalid" },
      { origin: "null" },
    ]) {
      expect([headers, (await send(CONFIG_MAPS, post(headers, body))).status]).toEqual([
        headers,
        403,
      ])
    }
    expect(cluster.requests()).toEqual([])
    expect(
      (await send(CONFIG_MAPS, post({ host: `localhost:${port}`, origin: server.url }, body)))
        .status,
    ).toBe(201)
  })

  it("refuses an oversized body, declared or not", async () => {
    const { cluster, send } = await served()
    const padded = body.padEnd(3 * 2 ** 20 + 1)
    for (const headers of [{}, { "content-length": padded.length }]) {
      expect((await send(CONFIG_MAPS, post(headers, padded))).status).toBe(413)
    }
    expect(cluster.list("ConfigMap")).toEqual([])
    expect((await send(CONFIG_MAPS, post({}, padded.slice(0, -1)))).status).toBe(201)
  })

  it("reads YAML, and refuses what it cannot read without quoting it", async () => {
    const { cluster, send } = await served()
    const apply = (text) =>
      send(`${CONFIG_MAPS}/a?fieldManager=m`, {
        ...post({ "content-type": "application/apply-patch+yaml" }, text),
        method: "PATCH",
      })
    await apply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  day: 2026-01-01\n")
    expect(cluster.get(configMap("a"))?.data).toEqual({ day: "2026-01-01" })
    const refusals = [
      await apply("a: &a [CANARY, *a]"),
      await send(CONFIG_MAPS, post({}, '{"CANARY')),
    ]
    expect(refusals.map(({ status }) => status)).toEqual([400, 400])
    expect(JSON.stringify(refusals)).not.toContain("CANARY")
    expect(
      (
        await send(
          CONFIG_MAPS,
          post({ "content-type": "application/vnd.kubernetes.protobuf" }, "k8s\0\n\xff"),
        )
      ).status,
    ).toBe(400)
    expect((await send("/api/v1/namespaces/%zz/configmaps/%")).status).toBeGreaterThanOrEqual(400)
  })

  it("carries faults to the client", async () => {
    const { cluster, send } = await served()
    cluster.fail({ times: 1, as: { status: 429, retryAfterSeconds: 3 } })
    expect(await send(CONFIG_MAPS)).toMatchObject({ status: 429, headers: { "retry-after": "3" } })
    cluster.fail({ times: 1, as: "response-lost" })
    await expect(send(CONFIG_MAPS, post({}, body))).rejects.toMatchObject({ code: "ECONNRESET" })
    expect(cluster.get(configMap("a"))).toBeDefined()
    cluster.fail({ times: 1, as: "watch-broken" })
    await expect(send(`${CONFIG_MAPS}?watch=true`)).rejects.toMatchObject({ code: "ECONNRESET" })
  })

  it("shows the misleading answers of a starting server", async () => {
    const { cluster, send } = await served({ crds: [crd()] })
    const answers = async () => [
      (await send("/readyz")).status,
      (await send("/apis")).text.includes("example.com"),
      (await send("/apis/example.com/v1")).status,
    ]
    cluster.restart({ startingFor: "2 seconds" })
    for (const expected of [
      [500, false, 503],
      [500, false, 404],
      [200, true, 200],
    ]) {
      expect(await answers()).toEqual(expected)
      await cluster.advance("1 second")
    }
  })

  it("feeds client-node's informer, also across an expired watch", async () => {
    const { cluster, server } = await served({ objects: [configMap("old")] })
    const kubeConfig = new KubeConfig()
    kubeConfig.loadFromString(server.kubeconfig)
    const api = kubeConfig.makeApiClient(CoreV1Api)
    const informer = makeInformer(kubeConfig, CONFIG_MAPS, () =>
      api.listNamespacedConfigMap({ namespace: "default" }),
    )
    const seen = []
    for (const verb of ["add", "update", "delete"])
      informer.on(verb, ({ metadata }) => seen.push(`${verb} ${metadata.name}`))
    await informer.start()
    await api.createNamespacedConfigMap({ namespace: "default", body: configMap("new") })
    cluster.apply(configMap("old", { k: "changed" }))
    cluster.delete(configMap("new"))
    await eventually(() => expect(seen).toEqual(["add old", "add new", "update old", "delete new"]))
    cluster.fail({ as: "watch-expired", times: 1 })
    cluster.apply(configMap("later"))
    await eventually(() => seen.includes("add later"))
    await informer.stop()
  })
})

describeWithBinaries("kubectl against the HTTP face", {}, (binaries) => {
  const withKubectl = (options = {}) => servedTo(binaries, options)

  it.each(["apply", "apply --server-side"])(
    "%s creates, changes and removes fields",
    async (apply) => {
      const { cluster, kubectl, attempt } = await withKubectl({ crds: [crd()] })
      const list = (...items) => ({ apiVersion: "v1", kind: "List", items })
      await kubectl(
        `${apply} -f -`,
        list(deployment("d", { minReadySeconds: 5 }), widget("w", { size: 1, old: true })),
      )
      await kubectl(
        `${apply} -f -`,
        list(deployment("d", pods("second")), widget("w", { size: 2 })),
      )
      const { spec } = cluster.get(deployment("d"))
      expect([spec.minReadySeconds, spec.template.spec.containers[0].image]).toEqual([
        undefined,
        "second",
      ])
      expect(cluster.get(widget("w"))?.spec).toEqual({ size: 2 })
      expect((await attempt(`${apply} -f -`, deployment("d", { bogus: 1 }))).stderr).toContain(
        "bogus",
      )
    },
  )

  it("gets, waits and deletes", async () => {
    const { cluster, kubectl } = await withKubectl({
      workloads: "manual",
      objects: [deployment("d"), configMap("a")],
    })
    expect(await kubectl("get deploy,cm")).toMatch(/deployment.apps\/d[^]*configmap\/a/)
    expect(await kubectl("get cm a -o jsonpath={.data.k}")).toBe("v")
    const waiting = kubectl("wait --for=condition=Available deployment/d --timeout=100s")
    await Promise.race([waiting, cluster.until(() => cluster.requests({ verb: "watch" }).length)])
    cluster.markReady()
    expect(await waiting).toBe("deployment.apps/d condition met")
    expect(await kubectl("rollout status deployment/d")).toContain("successfully rolled out")
    await kubectl("delete namespace/kube-node-lease deployment/d --cascade=foreground")
    expect(cluster.list("Deployment")).toEqual([])
  })
})
