import { beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { fakeCluster } from "kubeplan/fake"
import { Conflict, createEngine, EngineClosed, Plan, Task, UnknownKind } from "kubeplan/promise"
import { describeOnRealServer } from "../support/suites.ts"
import { cdk8sObjects, clientNodeObjects, modelObjects } from "./types/models.ts"
import { configMap, deployment, monitor } from "./support.ts"

function clientCases(options) {
  function open() {
    const engine = createEngine(options())
    onTestFinished(() => engine.close())
    return engine
  }

  it("creates, reads, changes and deletes", async () => {
    const { cluster } = open()
    const metadata = { generateName: "made-", labels: { made: "yes" } }
    const made = await cluster.create({ apiVersion: "v1", kind: "ConfigMap", metadata })
    const ref = { apiVersion: "v1", kind: "ConfigMap", name: made.metadata.name }
    expect(await cluster.get(ref)).toEqual(made)
    await cluster.update({ ...made, data: { a: "1" } })
    await cluster.patch(made, { type: "merge", body: { data: { b: "2" } } })
    await expect(cluster.patch(made, { data: { b: "3" } })).rejects.toThrow(
      "must be { type, body }",
    )
    const { items } = await cluster.list({ ...ref, labelSelector: "made=yes" })
    expect(items).toMatchObject([{ data: { a: "1", b: "2" } }])
    await expect(cluster.update(made)).rejects.toBeInstanceOf(Conflict)
    expect([await cluster.delete(made), await cluster.delete(ref)]).toEqual(["accepted", "absent"])
    expect(await cluster.get(ref)).toBeUndefined()
  })

  it("tells a missing kind from a missing object, and refuses what is no object", async () => {
    const { cluster } = open()
    expect(await cluster.resolve(monitor)).toEqual({ _tag: "NotInstalled" })
    await expect(cluster.get(monitor)).rejects.toBeInstanceOf(UnknownKind)
    await expect(cluster.apply({ kind: "ConfigMap" })).rejects.toThrow("apiVersion must be")
    expect((await cluster.serverVersion()).major).toBe(1)
  })

  it("writes the status of the very object that was read", async () => {
    const { cluster } = open()
    const { object } = await cluster.apply(deployment("web"))
    const written = await cluster.applyStatus(object, { collisionCount: 1 }, { ifUnchanged: true })
    expect(written.status.collisionCount).toBe(1)
    await expect(
      cluster.applyStatus(object, { collisionCount: 2 }, { ifUnchanged: true }),
    ).rejects.toBeInstanceOf(Conflict)
    await cluster.applyStatus(object, { collisionCount: 2 })
    await cluster.delete(object)
    await cluster.apply(deployment("web"))
    await expect(cluster.applyStatus(object, { collisionCount: 3 })).rejects.toHaveProperty("_tag")
    expect((await cluster.get(object)).status?.collisionCount).toBeUndefined()
  })

  it("watches until the loop ends, the signal comes or the engine closes", async () => {
    const engine = open()
    const query = { apiVersion: "v1", kind: "ConfigMap", fieldSelector: "metadata.name=watched" }
    const seen = []
    for await (const event of engine.cluster.watch(query)) {
      seen.push(event.type)
      if (event.type === "Synced") await engine.cluster.apply(configMap("watched"))
      else break
    }
    expect(seen).toEqual(["Synced", "Added"])

    const controller = new AbortController()
    const [aborted, closed] = [{ signal: controller.signal }, {}].map((it) =>
      engine.cluster.watch(query, it)[Symbol.asyncIterator](),
    )
    await Promise.all([aborted.next(), closed.next()])
    const ends = Promise.allSettled([aborted.next(), closed.next()])
    controller.abort("enough")
    await engine.close()
    expect((await ends).map(({ reason }) => reason)).toEqual(["enough", expect.any(EngineClosed)])
  })

  it.each([
    ["client-node", clientNodeObjects],
    ["kubernetes-models", modelObjects],
    ["cdk8s", cdk8sObjects],
  ])("sends objects of %s under their wire names", async (library, objectsOf) => {
    const engine = open()
    const plan = Plan.make("p", [Task.apply("t", objectsOf(library))])
    await engine.run(plan)
    const get = (apiVersion, kind, name = library) => engine.cluster.get({ apiVersion, kind, name })
    expect((await get("networking.k8s.io/v1", "NetworkPolicy")).spec.ingress).toEqual([
      { from: [{ podSelector: { matchLabels: { app: "web" } } }] },
    ])
    expect((await get("v1", "LimitRange")).spec.limits[0].default).toEqual({ cpu: "1" })
    const crd = await get(
      "apiextensions.k8s.io/v1",
      "CustomResourceDefinition",
      `sizes.${library}.example.com`,
    )
    expect(crd.spec.versions[0].schema.openAPIV3Schema.properties).toEqual({
      _default: { type: "string", default: "small", enum: ["small", "large"] },
      free: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
    })
  })
}

describe("the cluster client, on the fake", () => {
  let cluster
  beforeAll(() => void (cluster = fakeCluster({ workloads: "manual" })))
  clientCases(() => ({ cluster }))

  it("runs a command in a pod", async () => {
    const pod = {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "p" },
      spec: deployment("p").spec.template.spec,
    }
    const exec = ({ command }) => ({ stdout: command.join(" "), exitCode: 3 })
    const engine = createEngine({ cluster: fakeCluster({ objects: [pod], exec }) })
    onTestFinished(() => engine.close())
    const request = { namespace: "default", pod: "p", container: "main", command: ["ls", "-l"] }
    const { exitCode, stdout } = await engine.cluster.exec(request)
    expect([exitCode, new TextDecoder().decode(stdout)]).toEqual([3, "ls -l"])
  })
})

describeOnRealServer("the cluster client, on a real server", {}, (plane) => {
  clientCases(() => ({ kubeconfigPath: plane().kubeconfig }))
})
