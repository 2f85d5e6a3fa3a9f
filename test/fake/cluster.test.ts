import { V1ConfigMap } from "@kubernetes/client-node"
import { Effect } from "effect"
import { PodExec } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import {
  configMap,
  crd,
  deployment,
  pods,
  secret,
  widget,
  withMetadata,
} from "../support/objects.ts"
import { connect, WIDGETS } from "./connect.ts"

describe("direct access", () => {
  it("takes fixtures in any order, with their namespaces and status", () => {
    const stuck = { ...deployment("d"), status: { observedGeneration: 1, replicas: 1 } }
    const cluster = fakeCluster({
      objects: [withMetadata(widget("w"), { namespace: "shop" }), stuck, crd()],
    })
    expect(cluster.get({ kind: "Widget", namespace: "shop", name: "w" })?.spec).toEqual({ size: 1 })
    expect(cluster.get(stuck)?.status).toEqual(stuck.status)
    expect(cluster.requests()).toEqual([])
  })

  it("takes client-node models and anything with toJSON", () => {
    const cluster = fakeCluster({ defaultNamespace: "shop" })
    cluster.apply(Object.assign(new V1ConfigMap(), configMap("model")))
    cluster.apply({ toJSON: () => configMap("json") })
    const made = cluster.create({ ...configMap(""), metadata: { generateName: "made-" } })
    expect(made.metadata.name).toMatch(/^made-\w{5}$/)
    expect(
      cluster.list("ConfigMap", { namespace: "shop" }).map(({ metadata }) => metadata.name),
    ).toEqual(["json", made.metadata.name, "model"])
  })

  it("writes as another manager, and hands out copies", async () => {
    const cluster = fakeCluster()
    const stored = cluster.apply(configMap("a"), { fieldManager: "helm" })
    stored.data.k = "changed"
    cluster.objects().find(({ kind }) => kind === "ConfigMap").data.k = "changed"
    expect(cluster.get(configMap("a"))?.data).toEqual({ k: "v" })
    await expect(connect(cluster).apply(configMap("a", { k: "mine" }))).rejects.toMatchObject({
      _tag: "FieldConflict",
      conflicts: [{ manager: "helm" }],
    })
  })

  it("patches, updates, sets status and deletes", () => {
    const cluster = fakeCluster({
      crds: [crd(), crd("Gadget", { statusSubresource: true })],
      objects: [deployment("d"), widget("w")],
    })
    const gadget = cluster.apply({ ...widget("g"), kind: "Gadget" })
    for (const target of [widget("w"), gadget])
      expect(cluster.setStatus(target, { ok: true }).status).toEqual({ ok: true })
    cluster.patch(deployment("d"), { spec: { replicas: 5 } }, { subresource: "scale" })
    cluster.patch(
      deployment("d"),
      { spec: { template: { spec: { containers: [{ name: "side", image: "s" }] } } } },
      { strategic: true },
    )
    expect(cluster.get(deployment("d"))).toMatchObject({
      spec: { template: { spec: { containers: [{ name: "side" }, { name: "main" }] } } },
      status: { readyReplicas: 5 },
    })
    expect(() => cluster.update(gadget)).toThrow(expect.objectContaining({ _tag: "Conflict" }))
    expect([cluster.delete(gadget), cluster.delete(gadget)]).toEqual([true, false])
  })

  it("has kinds that come and go with their CRDs", async () => {
    const cluster = fakeCluster()
    const client = connect(cluster)
    expect(() => cluster.apply(widget("w"))).toThrow(
      expect.objectContaining({ _tag: "UnknownKind" }),
    )
    cluster.installCrd(crd())
    await client.apply(widget("w"))
    expect(cluster.uninstallCrd("widgets.example.com")).toBe(true)
    expect(await client.resolve(WIDGETS)).toEqual({ _tag: "NotInstalled" })
    cluster.installCrd(crd())
    expect(cluster.list("Widget")).toEqual([])
  })

  it("keeps its state across processes, and shares none with another fake", async () => {
    const cluster = fakeCluster()
    const first = connect(cluster)
    await first.apply(configMap("a"))
    await first.close()
    expect(await connect(cluster).get(configMap("a"))).toBeDefined()
    expect(fakeCluster().get(configMap("a"))).toBeUndefined()
  })

  it.each([
    [() => fakeCluster({ workload: "never" }), /no option "workload"/],
    [() => fakeCluster({ workloads: "soon" }), /workloads must be/],
    [() => fakeCluster({ workloads: { readyAfter: "10m" } }), /readyAfter must be/],
    [
      () => fakeCluster({ crds: [configMap("a")] }),
      /ConfigMap a is not a CustomResourceDefinition/,
    ],
    [() => fakeCluster({ objects: [{ kind: "ConfigMap" }] }), /apiVersion must be/],
    [() => fakeCluster().delete({ kind: "ConfigMap", name: "" }), /has no name/],
    [() => fakeCluster().markReady(deployment("d")), /Deployment d does not exist/],
    [() => fakeCluster({ objects: [configMap("a")] }).markReady(configMap("a")), /use setStatus/],
  ])("refuses bad input: %#", (attempt, message) => expect(attempt).toThrow(message))
})

describe("the request log", () => {
  it("says what each request was about and whether it changed anything", async () => {
    const cluster = fakeCluster()
    const client = connect(cluster)
    await client.apply(configMap("a"))
    await client.apply(configMap("a"))
    await client.apply(configMap("b"), { dryRun: true })
    await client.delete(configMap("b"))
    const about = { kind: "ConfigMap", namespace: "default" }
    expect(cluster.requests({ verb: "write" })).toMatchObject([
      { ...about, verb: "apply", name: "a", status: 201, changed: true },
      { ...about, verb: "apply", name: "a", status: 200, changed: false },
      { ...about, verb: "delete", name: "b", status: 404, changed: false },
    ])
    expect(cluster.requests({ name: "b" })[0]).toMatchObject({ dryRun: true, changed: false })
  })

  it("is bounded", async () => {
    const cluster = fakeCluster({ logSize: 3 })
    const client = connect(cluster)
    for (let index = 0; index < 20; index++) await client.get(configMap(`n${index}`))
    expect(cluster.requests().map(({ name }) => name)).toEqual(["n17", "n18", "n19"])
  })

  it("holds no Secret value, and nor does an error", async () => {
    const cluster = fakeCluster()
    const bad = secret("s", { pin: 90817263, word: "CANARY-1" })
    await connect(cluster).apply(secret("s", { word: "CANARY-1" }))
    const error = await Promise.resolve()
      .then(() => cluster.apply(bad))
      .catch((thrown) => thrown)
    expect(error.message).toContain("stringData.pin")
    expect(JSON.stringify([cluster.requests(), error, error.message])).not.toMatch(
      /CANARY|Q0FOQVJZ|90817263/,
    )
  })
})

describe("commands in pods", () => {
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "p" }, spec: pods().template.spec }
  const exec = (cluster, overrides = {}) =>
    Effect.runPromise(
      PodExec.use((service) =>
        service.exec({
          namespace: "default",
          pod: "p",
          container: "main",
          command: ["cat", "/x"],
          ...overrides,
        }),
      ).pipe(Effect.provide(cluster.layer)),
    )
  const script = ({ command }) => ({ stdout: command.join(" "), exitCode: 3 })

  it("print what the script says", async () => {
    const cluster = fakeCluster({ objects: [pod], exec: script })
    const { exitCode, stdout } = await exec(cluster)
    expect([exitCode, new TextDecoder().decode(stdout)]).toEqual([3, "cat /x"])
    expect(cluster.requests()).toMatchObject([{ verb: "exec", kind: "Pod", name: "p" }])
  })

  it("fail as they would on a cluster", async () => {
    const cluster = fakeCluster({ objects: [pod], exec: script })
    await expect(exec(cluster, { pod: "other" })).rejects.toMatchObject({ _tag: "NotFound" })
    await expect(exec(cluster, { container: "other" })).rejects.toMatchObject({ _tag: "Rejected" })
    await expect(exec(cluster, { maxOutputBytes: 2 })).rejects.toMatchObject({ _tag: "Rejected" })
    await expect(exec(cluster.as("nobody"))).rejects.toMatchObject({ _tag: "Forbidden" })
    cluster.fail({ verb: "exec", as: "response-lost" })
    await expect(exec(cluster)).rejects.toMatchObject({ _tag: "Unavailable" })
    await expect(
      exec(fakeCluster({ objects: [pod], exec: script, workloads: "never" })),
    ).rejects.toMatchObject({ _tag: "Unavailable" })
    await expect(exec(fakeCluster({ objects: [pod] }))).rejects.toThrow(/`exec` option/)
  })
})

describe("a controller of one's own", () => {
  it("reconciles, waits, and finalizes", async () => {
    const gone = []
    const cluster = fakeCluster({
      crds: [crd()],
      controllers: [
        {
          kind: "Widget",
          reconcile(object, api) {
            const finalizers = object.metadata.deletionTimestamp ? null : ["example.com/cleanup"]
            if (finalizers && !object.status)
              api.after("1 minute", () => api.setStatus(object, { ready: true }))
            api.patch(object, { metadata: { finalizers } })
          },
          deleted: (object) => gone.push(object.metadata.name),
        },
      ],
    })
    const start = cluster.now()
    await connect(cluster).apply(widget("w"))
    await cluster.until(() => cluster.get(widget("w"))?.status)
    expect(cluster.now() - start).toBe(60_000)
    cluster.delete(widget("w"))
    expect([cluster.get(widget("w")), gone]).toEqual([undefined, ["w"]])
  })

  it("is named when it never comes to rest", async () => {
    const cluster = fakeCluster()
    cluster.addController({
      kind: "ConfigMap",
      reconcile: (object, api) =>
        api.patch(object, { data: { k: object.metadata.resourceVersion } }),
    })
    await expect(connect(cluster).apply(configMap("a"))).rejects.toThrow(
      /Controller 1, on ConfigMap default\/a, still changes/,
    )
  })
})
