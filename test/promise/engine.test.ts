import { describe, expect, it, onTestFinished, vi } from "vitest"
import * as core from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import * as api from "kubeplan/promise"
import { createEngine, EngineClosed, isRunFailure, Plan, Status, Task } from "kubeplan/promise"
import { configMap, deployment, monitor, onFake } from "./support.ts"

const actions = ({ changes }) => changes.map(({ action, name }) => `${action} ${name}`)
const rejection = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  )

describe("an engine", () => {
  it("skips a kind that is not installed when its toggle is off", async () => {
    const { engine } = onFake()
    const { changes } = await engine.run(Plan.make("deploy", [Task.toggle("m", false, [monitor])]))
    expect(changes).toMatchObject([{ action: "skipped", kind: "ServiceMonitor", name: "web" }])
  })

  it("rejects with the error's own class, and with what was done so far", async () => {
    const { engine, cluster } = onFake()
    const plan = Plan.make("deploy", [
      Task.apply("config", [configMap("a")]),
      Task.toggle("metrics", true, [monitor]),
    ])
    const error = await rejection(engine.run(plan))
    expect(error).toBeInstanceOf(api.UnknownKind)
    expect(error._tag).toBe("UnknownKind")
    expect(isRunFailure(error)).toBe(true)
    expect(actions(error)).toEqual(["created a"])
    expect(error.planStatus.tasks.map(({ state }) => state)).toEqual(["Done", "Retrying"])
    expect(isRunFailure(new Error("other"))).toBe(false)
    expect(cluster.list("ConfigMap", { namespace: "default" })).toHaveLength(1)
  })

  it("exports every error class of the core that a call can reject with", () => {
    // The REST client turns a transport's failure into one of the others.
    const classes = Object.entries(core).filter(
      ([name, value]) => value?.prototype instanceof Error && name !== "TransportFailure",
    )
    expect(classes.length).toBeGreaterThan(20)
    for (const [name, value] of classes) expect(Reflect.get(api, name), name).toBe(value)
  })

  it("reconciles one pass at a time from a stored status", async () => {
    const { engine, cluster } = onFake({ workloads: "manual" })
    const plan = Plan.make("deploy", [Task.apply("server", [deployment("web")])])
    const first = await engine.reconcile(plan)
    expect(first).toMatchObject({ status: { state: "Running" }, watch: [{ name: "web" }] })
    expect(first.requeueAfter).toBeGreaterThan(0)
    cluster.markReady()
    const status = Status.decode(JSON.parse(JSON.stringify(first.status)))
    const second = await engine.reconcile(plan, { status })
    expect(second).toMatchObject({ status: { state: "Complete" }, requeueAfter: undefined })
    expect(() => Status.decode({ format: 99 })).toThrow(api.InvalidStatus)
  })

  it("previews, inspects and tears down a set", async () => {
    const { engine, cluster } = onFake()
    const space = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } }
    const plan = Plan.make("deploy", [Task.apply("all", [configMap("a"), space])])
    const set = { set: "shop" }
    expect((await engine.diff(plan, set)).hasChanges).toBe(true)
    expect(await engine.inspect(set)).toBeUndefined()
    await engine.run(plan, set)
    expect((await engine.diff(plan, set)).hasChanges).toBe(false)
    expect((await engine.inspect(set)).members.map(({ state }) => state)).toEqual([
      "Ready",
      "Ready",
    ])
    const result = await engine.teardown({ ...set, pruneData: true })
    expect(actions(result).sort()).toEqual(["deleted a", "deleted shop"])
    expect(cluster.get(space)).toBeUndefined()
    expect(await engine.inspect(set)).toBeUndefined()
  })

  it("tears down in passes that never wait, as a finalizer needs", async () => {
    const { engine, cluster } = onFake()
    await engine.run(Plan.make("deploy", [Task.apply("all", [configMap("a")])]), { set: "s" })
    cluster.patch(configMap("a"), { metadata: { finalizers: ["example.com/hold"] } })
    const held = await engine.reconcile(Plan.teardown(), { set: "s" })
    expect(held.status.tasks[0].message).toContain("example.com/hold")
    cluster.patch(configMap("a"), { metadata: { finalizers: null } })
    const done = await engine.reconcile(Plan.teardown(), { set: "s", status: held.status })
    expect(done.status.state).toBe("Complete")
  })

  it("writes under the engine's field manager, unless the call names another", async () => {
    const { engine, cluster } = onFake({}, { fieldManager: "operator" })
    const apply = (name) => Plan.make("p", [Task.apply("t", [configMap(name)])])
    await engine.run(apply("a"))
    await engine.reconcile(apply("b"), { fieldManager: "other" })
    await engine.cluster.apply(configMap("c"))
    const managers = ["a", "b", "c"].map(
      (name) => cluster.get(configMap(name)).metadata.managedFields[0].manager,
    )
    expect(managers).toEqual(["operator", "other", "operator"])
  })

  it("makes no request for an idle pass with the watch cache, and still repairs", async () => {
    const { engine, cluster } = onFake({}, { watchCache: true })
    const plan = Plan.make("p", [Task.apply("t", [configMap("a")]), Task.prune("rest")])
    const { status } = await engine.run(plan, { set: "s" })
    const pass = () => engine.reconcile(plan, { set: "s", status, repair: true })
    await pass()
    cluster.clearRequests()
    expect((await pass()).status).toEqual(status)
    expect(cluster.requests()).toEqual([])
    cluster.delete(configMap("a"))
    await cluster.advance(1)
    expect(actions(await pass())).toEqual(["created a"])
  })

  it("reports events, and waits for onStatus", async () => {
    const { engine } = onFake()
    const seen = []
    await engine.run(Plan.make("p", [Task.apply("t", [configMap("a")])]), {
      onEvent: ({ type }) => seen.push(type),
      onStatus: async ({ state }) => {
        await new Promise((resolve) => setTimeout(resolve, 10))
        seen.push(state)
      },
    })
    expect(seen).toEqual(["Change", "Task", "Complete"])
  })

  it("fails a run whose status cannot be saved", async () => {
    const { engine } = onFake()
    const full = new Error("disk full")
    const run = engine.run(Plan.make("p", []), { onStatus: () => Promise.reject(full) })
    await expect(run).rejects.toBe(full)
  })

  it("gives warnings to onEvent, or else to onWarning", async () => {
    const onWarning = vi.fn()
    const { engine } = onFake({ crds: [deprecatedCrd] }, { onWarning })
    const old = (name) => ({ apiVersion: "example.com/v1", kind: "Old", metadata: { name } })
    const plan = (name) => Plan.make("p", [Task.apply("t", [old(name)])])
    const events = []
    await engine.run(plan("a"), { onEvent: (event) => events.push(event) })
    expect(events).toContainEqual({ type: "Warning", message: expect.stringContaining("use v2") })
    expect(onWarning).not.toHaveBeenCalled()
    await engine.run(plan("b"))
    expect(onWarning).toHaveBeenCalledWith(expect.stringMatching(/Old default\/b.*use v2/))
    await engine.cluster.apply(old("c"))
    expect(onWarning).toHaveBeenCalledWith(expect.stringMatching(/Old default\/c.*use v2/))
  })
})

const deprecatedCrd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "olds.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Old", plural: "olds" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        deprecated: true,
        deprecationWarning: "use v2",
        schema: { openAPIV3Schema: { type: "object" } },
      },
    ],
  },
}

describe("stopping", () => {
  const waitingPlan = Plan.make("p", [Task.apply("t", [deployment("web")])])

  it("sends nothing under a signal that is already aborted", async () => {
    const { engine, cluster } = onFake()
    const signal = AbortSignal.abort("no")
    for (const call of ["run", "reconcile", "diff"]) {
      await expect(engine[call](waitingPlan, { signal })).rejects.toBe("no")
    }
    await expect(engine.cluster.get(configMap("a"), { signal })).rejects.toBe("no")
    expect(cluster.requests()).toEqual([])
  })

  it("rejects with the signal's reason, and leaves other calls running", async () => {
    const { engine, cluster } = onFake({ workloads: "manual", time: "real" })
    const controller = new AbortController()
    const stopped = rejection(engine.run(waitingPlan, { signal: controller.signal }))
    const other = engine.run(waitingPlan)
    await cluster.until(() => cluster.get(deployment("web")))
    controller.abort(new Error("enough"))
    expect(await stopped).toBe(controller.signal.reason)
    cluster.markReady()
    expect((await other).status.state).toBe("Complete")
  })

  it("ends calls under way and later ones with EngineClosed", async () => {
    const { engine, cluster } = onFake({ workloads: "manual", time: "real" })
    const running = rejection(engine.run(waitingPlan))
    await cluster.until(() => cluster.requests({ verb: "watch" }).length > 0)
    await Promise.all([engine.close(), engine.close()])
    expect(await running).toBeInstanceOf(EngineClosed)
    expect(actions(await running)).toEqual(["created web"])
    await expect(engine.reconcile(waitingPlan)).rejects.toBeInstanceOf(EngineClosed)
    await expect(engine.cluster.get(configMap("a"))).rejects.toBeInstanceOf(EngineClosed)
  })

  it("can be closed at once, and from inside a task", async () => {
    await createEngine({ cluster: fakeCluster(), watchCache: true })[Symbol.asyncDispose]()
    const { engine } = onFake()
    const plan = Plan.make("p", [Task.custom("quit", () => engine.close())])
    await expect(engine.run(plan)).rejects.toBeInstanceOf(EngineClosed)
  })
})

describe("options", () => {
  it.each([
    [{ kubeconfig: "file" }, 'there is no option "kubeconfig"'],
    [fakeCluster(), 'there is no option "layer"'],
    [{ cluster: fakeCluster }, "cluster must be"],
    [{ cluster: null }, "cluster must be"],
    [{ cluster: fakeCluster(), kubeconfigPath: "file" }, "cannot be combined"],
    ["file", "an object of options"],
  ])("refuses what might reach the wrong cluster (%#)", (options, message) => {
    expect(() => createEngine(options)).toThrow(message)
  })

  it("rejects each call when the kubeconfig cannot be read", async () => {
    const engine = createEngine({ kubeconfigPath: import.meta.filename + ".missing" })
    onTestFinished(() => engine.close())
    await expect(engine.run(Plan.make("p", []))).rejects.toMatchObject({ _tag: "KubeconfigError" })
    await expect(engine.cluster.serverVersion()).rejects.toMatchObject({ _tag: "KubeconfigError" })
  })

  it("does not follow a KubeConfig that moves to another cluster as soon as it is made", async () => {
    const [first, second] = [await serveFake(fakeCluster()), await serveFake(fakeCluster())]
    onTestFinished(() => first.close())
    onTestFinished(() => second.close())
    let server = first.url
    const kubeConfig = {
      getCurrentCluster: () => ({ server }),
      applyToHTTPSOptions: async () => {},
    }
    const early = createEngine({ kubeConfig })
    server = second.url
    const late = createEngine({ kubeConfig })
    onTestFinished(() => early.close())
    onTestFinished(() => late.close())

    await expect(early.cluster.serverVersion()).rejects.toMatchObject({
      _tag: "KubeconfigError",
      message: expect.stringContaining("give each engine its own"),
    })
    await expect(late.cluster.serverVersion()).resolves.toMatchObject({ major: 1 })
  })
})
