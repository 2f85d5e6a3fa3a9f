import { createServer } from "node:http"
import { once } from "node:events"
import { Context, Effect, Fiber, Metric } from "effect"
import { describe, expect, it, onTestFinished } from "vitest"
import * as Core from "kubeplan"
import { Controller, InvalidController } from "kubeplan/controller"
import { Controller as EffectController } from "kubeplan/controller/effect"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Task, Value } from "kubeplan/promise"
import { eventually } from "../support/eventually.ts"
import { freePort } from "../support/loopback.ts"
import {
  APP,
  app,
  appCrd,
  conditionOf,
  configMap,
  crdOf,
  deployment,
  gate,
  planOf,
  scene,
  simple,
  WIDGET,
  widgetCrd,
} from "./support.ts"

const shop = { objects: [app()] }
const good = { name: "apps", for: appCrd, plan: simple }
const refusal = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  )

describe("make", () => {
  const withoutStatus = structuredClone(appCrd)
  delete withoutStatus.spec.versions[0].subresources

  it.each([
    [undefined, "the options must be an object"],
    [{ ...good, name: undefined }, '"name" is missing'],
    [{ ...good, name: "My Apps" }, '"name" must be at most 52'],
    [{ ...good, for: undefined }, '"for" is missing'],
    [{ ...good, for: "App" }, '"for" must be a CRD object'],
    [{ ...good, for: { ...appCrd, spec: {} } }, '"for" must be a CRD object'],
    [{ ...good, for: withoutStatus }, "needs the status subresource"],
    [
      { ...good, for: crdOf(APP, { status: { type: "object" } }) },
      "lacks status.plan, status.conditions, status.observedGeneration",
    ],
    [{ ...good, plan: undefined }, 'either "plan" or "reconcile"'],
    [{ ...good, reconcile() {} }, 'either "plan" or "reconcile"'],
    [{ ...good, plan: planOf() }, '"plan" must be a function'],
    [{ ...good, finalise: simple }, 'no option "finalise"'],
    [{ ...good, owns: [] }, '"owns" goes only with "reconcile"'],
    [{ name: "a", for: APP, reconcile() {}, finalize: simple }, '"finalize" goes only with "plan"'],
    [{ name: "a", for: APP, reconcile() {}, owns: ["ConfigMap"] }, '"owns" must be a list'],
    [{ ...good, workers: 0 }, '"workers" must be'],
    [{ ...good, resync: "often" }, '"resync" must be'],
    [{ ...good, finalizer: "mine" }, '"finalizer" must be'],
    [{ ...good, teardown: { prunedata: true } }, 'no option "prunedata"'],
    [{ ...good, rules: [{ verbs: ["get"] }] }, "needs the arrays"],
  ])("refuses bad options: %#", (options, text) => {
    expect(() => Controller.make(options)).toThrow(InvalidController)
    expect(() => Controller.make(options)).toThrow(text)
  })
})

describe("start", () => {
  it.each([
    [{ namespaces: [] }, '"namespaces" must be'],
    [{ namespaces: "a" }, '"namespaces" must be'],
    [{ namspaces: ["a"] }, 'no option "namspaces"'],
    [{ labelSelector: "a in b" }, '"labelSelector" must be'],
    [{ leaderElection: "yes" }, '"leaderElection" is wrong'],
    [{ leaderElection: { leaseDuration: "5s" } }, "exceed renewDeadline"],
    [{ logger: console }, '"logger" must be'],
    [{ signal: 1 }, '"signal" must be'],
    [{ kubeconfigPath: "x" }, "cannot be combined"],
  ])("refuses %j before any request", async (options, text) => {
    const { cluster, start } = scene()
    expect((await refusal(start(options))).message).toContain(text)
    expect(cluster.requests()).toEqual([])
  })

  it("refuses what is no controller, and controllers that would collide", async () => {
    const { controller, start } = scene()
    const messageFor = async (controllers) => (await refusal(start({}, controllers))).message
    expect(await messageFor(good)).toContain("what Controller.make returns")
    expect(await messageFor([])).toContain("one or more")
    expect(await messageFor([controller, controller])).toContain('named "apps"')
    expect(await messageFor([controller, Controller.make({ ...good, name: "b" })])).toContain(
      "a plan for App",
    )
  })

  it("names a missing CRD at once", async () => {
    const { cluster, start } = scene()
    const began = cluster.now()
    for (const options of [
      { for: WIDGET, plan: simple },
      { for: APP, owns: [WIDGET], reconcile() {} },
    ]) {
      const error = await refusal(start({}, Controller.make({ name: "a", ...options })))
      expect(error).toMatchObject({
        _tag: "UnknownKind",
        message: expect.stringContaining("Widget"),
      })
    }
    expect(cluster.now() - began).toBeLessThan(2000)
  })

  it("names every missing right at once, and writes nothing", async () => {
    const { cluster, start } = scene({}, shop)
    const error = await refusal(start({ cluster: cluster.as("nobody"), leaderElection: true }))
    expect(error._tag).toBe("Forbidden")
    for (const text of [
      "list, watch, get, patch apps (example.com) cluster-wide",
      "patch apps/status",
      "secrets",
      "events",
      'leases (coordination.k8s.io) "apps" in the namespace default',
    ])
      expect(error.message).toContain(text)
    expect(cluster.requests().filter(({ changed }) => changed)).toEqual([])
  })

  it("only warns of a right that it can do without", async () => {
    const { cluster, start, ready, problems } = scene({}, shop)
    cluster.deny({ kind: "Event" })
    await start()
    await ready()
    expect(problems()[0].message).toContain("forbidden to create, patch events")
  })

  it("names a missing namespace of the Lease, and leaves no watch behind", async () => {
    const { cluster, start, requestsDuring } = scene({}, shop)
    expect((await refusal(start({ leaderElection: { namespace: "nowhere" } }))).message).toContain(
      "nowhere",
    )
    await requestsDuring("10 minutes")
    expect(cluster.requests()).toEqual([])
  })

  it("waits through an outage and says so, unless its signal stops it", async () => {
    const { cluster, start, ready, problems } = scene({}, shop)
    cluster.restart({ downFor: "1 minute" })
    const stop = new AbortController()
    const stopped = refusal(start({ signal: stop.signal }))
    const started = start()
    await cluster.advance("10 seconds")
    stop.abort("enough")
    expect(await stopped).toBe("enough")
    await started
    await ready()
    expect(problems()[0].message).toContain("waiting to start")
  })

  it("waits for a server that refuses everyone while it starts, but not for ever", async () => {
    const { cluster, start, ready, problems } = scene({}, shop)
    const refusing = cluster.fail({ as: 403 })
    expect((await refusal(start()))._tag).toBe("DiscoveryUnavailable")
    expect(problems()).toHaveLength(1)
    refusing.clear()
    cluster.fail({ as: 403, for: "10 seconds" })
    await start()
    await ready()
  })

  it("survives a logger that throws", async () => {
    const { start, ready } = scene({}, shop)
    await start({
      logger: () => {
        throw new Error("full disk")
      },
    })
    await ready()
  })
})

describe("a stop", () => {
  it("lets a pass end, starts no other, and leaves nothing running", async () => {
    const { open, opened } = gate()
    const reconcile = async ({ metadata }, { cluster }) => {
      await opened
      await cluster.create(configMap(metadata.name))
    }
    const { cluster, start, names } = scene(
      { reconcile, workers: 1 },
      { objects: [app("a"), app("b")], time: "real" },
    )
    const running = await start()
    await expect.poll(() => running.health().controllers[0].active).toBe(1)
    const closing = running.close()
    await expect.poll(() => running.health().isLive).toBe(false)
    open()
    await closing
    cluster.clearRequests()
    await cluster.advance("1 hour")
    expect([names("ConfigMap"), cluster.requests()]).toEqual([["a"], []])
  })

  it("comes with the signal, and ends the calls of a pass that goes on", async () => {
    let context
    const { cluster, start } = scene(
      { reconcile: (_, given) => ((context = given), new Promise(() => {})) },
      shop,
    )
    const stop = new AbortController()
    const running = await start({ signal: stop.signal })
    await cluster.advance(1)
    stop.abort()
    await running.closed
    expect(context.signal.aborted).toBe(true)
    await expect(context.cluster.create(configMap("late"))).rejects.toThrow()
  })
})

it("answers probes over HTTP", async () => {
  const { cluster, start } = scene({}, shop)
  const running = await start()
  const server = createServer(running.healthHandler).listen(0, "127.0.0.1")
  onTestFinished(() => server.close().closeAllConnections())
  await once(server, "listening")
  const probes = () =>
    Promise.all(
      ["/healthz", "/readyz?verbose", "/other"].map(
        async (path) => (await fetch(`http://127.0.0.1:${server.address().port}${path}`)).status,
      ),
    )
  expect(await probes()).toEqual([200, 200, 404])
  cluster.deny({ kind: "App" })
  cluster.restart()
  await cluster.advance("3 minutes")
  expect(await probes()).toEqual([200, 503, 404])
  await running.close()
  expect(await probes()).toEqual([503, 503, 404])
})

describe("run", () => {
  it("answers probes while its start waits and once it runs, and frees the port at its end", async () => {
    const { cluster, controller, ready } = scene({}, { ...shop, time: "real" })
    const outage = cluster.fail({ as: "connection-refused" })
    const health = { host: "127.0.0.1", port: await freePort() }
    const stop = new AbortController()
    onTestFinished(() => stop.abort())
    const ran = Controller.run(controller, { cluster, health, signal: stop.signal, logger() {} })
    const probe = async (path) =>
      (await fetch(`http://${health.host}:${health.port}/${path}`)).status
    await eventually(async () => (await probe("livez")) === 200)
    expect(await probe("readyz")).toBe(503)
    await expect(Controller.run(controller, { cluster, health })).rejects.toThrow(
      `the port ${health.port} cannot be opened for probes`,
    )
    outage.clear()
    await ready()
    await eventually(async () => (await probe("readyz")) === 200)
    stop.abort()
    await ran
    await expect(probe("livez")).rejects.toThrow()
  })

  it.each([8081, {}, { port: "8081" }, { port: 0 }, { port: 8081, address: "a" }])(
    "refuses the health address %j",
    async (health) => {
      const { cluster, controller } = scene()
      await expect(Controller.run(controller, { cluster, health })).rejects.toThrow('"health"')
    },
  )
})

it("reports its queue and its passes to OpenTelemetry", async () => {
  const totals = {}
  const instrument = (name) => {
    const add = (value, { controller, result = "" } = {}) => {
      if (controller)
        totals[`${name} ${result}`.trim()] = (totals[`${name} ${result}`.trim()] ?? 0) + value
    }
    return { add, record: (_, attributes) => add(1, attributes) }
  }
  const meter = {
    createCounter: instrument,
    createUpDownCounter: instrument,
    createHistogram: instrument,
  }
  const openTelemetry = {
    ...(await import("@opentelemetry/api")),
    metrics: { getMeter: () => meter },
  }
  const reconcile = ({ metadata: { name } }) =>
    name === "a"
      ? undefined
      : name === "b"
        ? Promise.reject(new Error("no"))
        : new Promise(() => {})
  const { cluster, start } = scene(
    { reconcile, workers: 1 },
    { objects: ["a", "b", "c", "d"].map((name) => app(name)) },
  )
  const running = await start({ openTelemetry })
  await cluster.advance(100)
  const levels = () =>
    ["queue_depth", "active_passes", "leader"].map((name) => totals[`kubeplan_controller_${name}`])
  expect(levels()).toEqual([1, 1, 1])
  expect(totals).toMatchObject({
    "kubeplan_controller_passes_total done": 1,
    "kubeplan_controller_passes_total error": 1,
    kubeplan_controller_pass_duration_seconds: 2,
    kubeplan_controller_queue_wait_seconds: 3,
  })
  await running.close()
  expect(levels()).toEqual([0, 0, 0])
})

describe("the single pass", () => {
  it("takes an owner through its life, however old the host's copy is", async () => {
    let backups = 0
    const plan = () => planOf(Task.apply("server", [deployment("web")]))
    const finalize = () =>
      planOf(
        Task.custom("backup", () => {
          backups++
        }),
      )
    const { cluster, controller, names } = scene(
      { plan, finalize },
      { ...shop, workloads: "manual" },
    )
    const engine = createEngine({ cluster })
    onTestFinished(() => engine.close())
    const old = cluster.get(app())
    const pass = () => Controller.pass(controller, old, { engine })
    expect(await pass()).toMatchObject({
      requeueAfter: 5000,
      watch: [{ kind: "Deployment", name: "web" }],
    })
    cluster.markReady()
    expect(await pass()).toEqual({ requeueAfter: undefined, watch: [] })
    expect(conditionOf(cluster.get(app()), "Ready").status).toBe("True")
    cluster.clearRequests()
    await pass()
    expect(cluster.requests({ verb: "write" })).toEqual([])
    cluster.delete(app())
    await pass()
    await pass()
    expect([backups, names("App"), names("Deployment")]).toEqual([1, [], []])
  })

  it("asks to come back while a value depends on a kind, of which no watch tells", async () => {
    const widget = { ...WIDGET, metadata: { name: "extra" } }
    const plan = () => planOf(Task.toggle("extra", Value.served(widget), [widget]))
    const { cluster, controller, names } = scene({ plan }, shop)
    const engine = createEngine({ cluster })
    onTestFinished(() => engine.close())
    const pass = () => Controller.pass(controller, app(), { engine })
    expect(await pass()).toEqual({ requeueAfter: 20_000, watch: [] })
    cluster.installCrd(widgetCrd)
    await pass()
    expect(names("Widget")).toEqual(["extra"])
  })

  it("reports a failure once, asks to come back, and refuses what it cannot do", async () => {
    const { cluster, controller, events } = scene(
      { plan: () => Promise.reject(new Error("no")) },
      shop,
    )
    const engine = createEngine({ cluster })
    onTestFinished(() => engine.close())
    const options = { engine, logger() {} }
    for (const _ of [1, 2])
      expect((await Controller.pass(controller, app(), options)).requeueAfter).toBe(30_000)
    expect(events()).toHaveLength(1)
    await expect(Controller.pass(controller, configMap("a"), options)).rejects.toThrow(
      "needs a App",
    )
    await expect(Controller.pass(controller, app(), {})).rejects.toThrow("createEngine")
    const byHand = Controller.make({ name: "a", for: APP, reconcile() {} })
    await expect(Controller.pass(byHand, app(), options)).rejects.toThrow('with "plan"')
  })
})

describe("the Effect form", () => {
  class Registry extends Context.Service<Registry, string>()("Registry") {}

  it("gives its functions the program's services, and stops when it is interrupted", async () => {
    const cluster = fakeCluster({
      crds: [appCrd],
      objects: [app("shop", {}, { namespace: "team" })],
    })
    const planned = EffectController.make({
      name: "apps",
      for: appCrd,
      plan: () =>
        Effect.map(Registry, (value) => planOf(Core.Task.apply("a", [configMap("a", { value })]))),
      status: () => Effect.map(Core.Cluster, ({ defaultNamespace }) => ({ defaultNamespace })),
    })
    const byHand = EffectController.make({
      name: "by-hand",
      for: appCrd,
      reconcile: () => Effect.asVoid(Core.Cluster.use((it) => it.apply(configMap("b")))),
    })
    const program = EffectController.run([planned, byHand], { leaderElection: true, logger() {} })
    const fiber = Effect.runFork(
      program.pipe(Effect.provideService(Registry, "here"), Effect.provide(cluster.layer)),
    )
    await cluster.advance("1 second")
    expect(cluster.list("ConfigMap", { namespace: "team" }).map(({ data }) => data?.value)).toEqual(
      ["here", undefined],
    )
    expect(cluster.list("App")[0].status.defaultNamespace).toBe("team")
    const leader = Metric.withAttributes(
      Metric.counter("kubeplan_controller_leader", {
        description: "1 while this replica works, and 0 while it stands by",
      }),
      { controller: "by-hand" },
    )
    expect(Effect.runSync(Metric.value(leader)).count).toBe(1)
    await Effect.runPromise(Fiber.interrupt(fiber))
    expect(cluster.list("Lease").map(({ spec }) => spec.holderIdentity)).toEqual(["", ""])
  })

  it("fails with typed errors", async () => {
    const started = Effect.scoped(EffectController.start(EffectController.make(good)))
    const error = await Effect.runPromise(Effect.provide(Effect.flip(started), fakeCluster().layer))
    expect(error._tag).toBe("UnknownKind")
  })
})
