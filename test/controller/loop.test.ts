import { describe, expect, it } from "vitest"
import { Controller } from "kubeplan/controller"
import { Task } from "kubeplan/promise"
import {
  APP,
  app,
  appCrd,
  configMap,
  gate,
  job,
  object,
  planOf,
  scene,
  simple,
  WIDGET,
  widgetCrd,
} from "./support.ts"

const shop = { objects: [app()] }
const many = (length, metadata = {}, prefix = "a") =>
  Array.from({ length }, (_, index) => app(`${prefix}${index}`, {}, metadata))
const CONFIG_MAPS = { apiVersion: "v1", kind: "ConfigMap" }
const ownedBy = ({ metadata: { name, uid } }) => ({ ownerReferences: [{ ...APP, name, uid }] })

describe("the queue", () => {
  it("bounds the workers, and merges the events that come during a pass", async () => {
    const { open, opened } = gate()
    const calls = []
    const reconcile = async ({ metadata, spec }) => {
      calls.push(`${metadata.name}${spec.value ?? ""}`)
      await opened
    }
    const { cluster, start } = scene({ reconcile, workers: 2 }, { objects: many(4) })
    const running = await start()
    await cluster.advance("1 second")
    for (const value of ["x", "y", "z"]) {
      cluster.patch(app("a0"), { spec: { value } })
      await cluster.advance(10)
    }
    expect(calls).toEqual(["a0", "a1"])
    expect(running.health().controllers).toMatchObject([{ queued: 2, active: 2 }])
    open()
    await cluster.advance("1 second")
    expect(calls.slice(2).sort((a, b) => a.localeCompare(b))).toEqual(["a0z", "a2", "a3"])
  })

  it("lets no namespace crowd out another", async () => {
    const calls = []
    const reconcile = ({ metadata }) => void calls.push(metadata.namespace)
    const objects = [...many(30, { namespace: "big" }), app("shop", {}, { namespace: "small" })]
    const { cluster, start } = scene({ reconcile, workers: 1 }, { objects })
    await start()
    await cluster.advance("1 second")
    expect([calls.length, calls.indexOf("small")]).toEqual([31, 1])
  })

  it("backs off for each object by itself, and a new spec ends that", async () => {
    const times = { a0: [], a1: [] }
    const reconcile = ({ metadata: { name } }) => {
      times[name].push(cluster.now())
      if (name === "a0") throw new Error("no")
    }
    const { cluster, start, problems } = scene({ reconcile }, { objects: many(2) })
    await start()
    await cluster.advance("5 minutes")
    const pauses = times.a0.slice(1).map((time, index) => time - times.a0[index])
    for (const [index, pause] of pauses.entries()) {
      expect(pause).toBeLessThanOrEqual(Math.min(200 * 2 ** index, 60_000))
      expect(pause).toBeGreaterThanOrEqual(0.8 * Math.min(200 * 2 ** index, 60_000))
    }
    expect([pauses.length > 10, times.a1.length]).toEqual([true, 1])
    expect(problems()[0]).toEqual({
      level: "error",
      message: "no",
      controller: "apps",
      object: { ...APP, namespace: "default", name: "a0" },
    })
    times.a0.length = 0
    cluster.patch(app("a0"), { spec: { value: 1 } })
    await cluster.advance(201)
    expect(times.a0).toHaveLength(2)
  })

  it("goes on beside more hanging passes than it has workers", async () => {
    const hang = Task.custom("hang", () => new Promise(() => {}))
    const plan = (owner) => (owner.metadata.name === "shop" ? simple(owner) : planOf(hang))
    const { cluster, start, names } = scene({ plan, workers: 2 }, { objects: many(3) })
    const running = await start()
    await cluster.advance("6 seconds")
    cluster.create(app())
    await cluster.advance(1)
    expect(names("ConfigMap")).toEqual(["shop"])
    await running.close()
  })

  it("stops a pass that runs out of its time, and tries it again", async () => {
    const signals = []
    const reconcile = (_, { signal }) =>
      signals.push(signal) === 1 ? new Promise(() => {}) : undefined
    const { cluster, start } = scene({ reconcile, timeout: "1 minute" }, shop)
    await start()
    await cluster.advance("59 seconds")
    expect(signals.map(({ aborted }) => aborted)).toEqual([false])
    await cluster.advance("2 seconds")
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, false])
  })

  it("slows down a pass that wakes itself", async () => {
    let count = 0
    const reconcile = async (owner, { cluster }) => {
      await cluster.applyStatus(owner, { count: count++ })
    }
    const { cluster, start, problems } = scene({ reconcile }, shop)
    await start()
    await cluster.advance("1 minute")
    expect(count).toBeLessThan(95)
    expect(problems().map(({ message }) => message)).toEqual([expect.stringContaining("slowed")])
  })

  it("slows down a fight over a member's field", async () => {
    const rival = {
      kind: "ConfigMap",
      reconcile: (it, cluster) => {
        if (it.data.value !== "mine") cluster.patch(it, { data: { value: "mine" } })
      },
    }
    const { cluster, start } = scene({}, { ...shop, controllers: [rival] })
    await start()
    await cluster.advance("1 minute")
    const writes = cluster.requests({ verb: "apply", kind: "ConfigMap" }).length
    expect([writes > 50, writes < 200]).toEqual([true, true])
  })

  it("does not chase a plan that differs every time", async () => {
    let count = 0
    const { start, requestsDuring } = scene(
      { plan: () => planOf(Task.apply("a", [configMap("a", { count: `${count++}` })])) },
      shop,
    )
    await start()
    expect(await requestsDuring("5 minutes")).toEqual([])
  })
})

describe("a lagging watch", () => {
  it("never shows a pass its owner as it was before the last write", async () => {
    const seen = []
    const plan = (owner) => {
      seen.push(owner.status?.plan.state)
      return planOf(
        Task.apply("migrate", [job("migrate")], { once: true }),
        Task.apply("config", [configMap("a")]),
      )
    }
    const { cluster, start } = scene({ plan }, { ...shop, workloads: { readyAfter: "12 seconds" } })
    cluster.fail({ verb: "watch", kind: "App", as: { lag: "1 minute" } })
    await start()
    await cluster.advance("5 minutes")
    expect(seen.filter((state, index) => state !== seen[index - 1] || index === 0)).toEqual([
      undefined,
      "Running",
      "Complete",
    ])
    expect(seen.filter((state) => !state)).toHaveLength(1)
    expect(cluster.requests().filter(({ status }) => status === 409)).toEqual([])
  })

  it("nor after a write whose answer was lost", async () => {
    const seen = []
    const reconcile = async (owner, { cluster }) => {
      seen.push(owner.status?.step)
      if (!owner.status) await cluster.applyStatus(owner, { step: 1 })
    }
    const { cluster, start } = scene({ reconcile }, shop)
    cluster.fail({ verb: "watch", kind: "App", as: { lag: "1 minute" } })
    cluster.fail({ verb: "apply", kind: "App", times: 1, as: "response-lost" })
    await start()
    await cluster.advance("10 seconds")
    expect(seen).toEqual([undefined, 1])
  })
})

describe("the reconcile form", () => {
  it("gets nothing from us, and a pass for every change and every delay that it asks for", async () => {
    const times = []
    const reconcile = ({ spec }) => (times.push(cluster.now() - began), spec.after)
    const { cluster, start } = scene({ reconcile }, shop)
    const began = cluster.now()
    await start()
    for (const change of [
      () => cluster.setStatus(app(), { a: 1 }),
      () => cluster.patch(app(), { spec: { after: 400 } }),
      () => cluster.delete(app()),
      () => {},
    ]) {
      await cluster.advance("1 second")
      change()
    }
    expect(times).toEqual([0, 1000, 2000, 2400, 2800])
    expect(cluster.requests().filter(({ changed }) => changed)).toEqual([])
  })

  it("works in the object's namespace, and is woken by what it owns", async () => {
    const owner = app("shop", {}, { namespace: "team" })
    const reconcile = async (object, { cluster, cache }) => {
      if (!cache.get({ ...CONFIG_MAPS, name: "child" }))
        await cluster.create(configMap("child", {}, ownedBy(object)))
    }
    const { cluster, start, names, problems } = scene(
      { reconcile, owns: [CONFIG_MAPS] },
      { objects: [owner] },
    )
    await start()
    await cluster.advance("1 second")
    const child = cluster.get(configMap("child", {}, { namespace: "team" }))
    expect(child.metadata.managedFields[0].manager).toBe("apps")
    cluster.delete(child)
    await cluster.advance(1)
    expect([names("ConfigMap", "team"), problems()]).toEqual([["child"], []])
  })

  it("wakes the former owner of an object that has lost its reference", async () => {
    let calls = 0
    const { cluster, start } = scene(
      {
        reconcile: () => {
          calls++
        },
        owns: [CONFIG_MAPS],
      },
      shop,
    )
    cluster.create(configMap("child", {}, ownedBy(cluster.get(app()))))
    await start()
    await cluster.advance(1)
    cluster.patch(configMap("child"), { metadata: { ownerReferences: null } })
    await cluster.advance(1)
    cluster.patch(configMap("child"), { data: { a: "1" } })
    await cluster.advance(1)
    expect(calls).toBe(2)
  })

  it("has a cache that selects, gives copies, shows its writes, and refuses other kinds", async () => {
    const labelled = (name, namespace, tier) => configMap(name, {}, { namespace, labels: { tier } })
    let found
    const reconcile = async (owner, { cluster, cache }) => {
      if (found) return
      const names = (query) =>
        cache.list({ ...CONFIG_MAPS, ...query }).map((it) => it.metadata.name)
      cache.get(configMap("b")).metadata.labels.tier = "changed"
      await cluster.create(labelled("a", "default", "db"))
      found = [
        names({}),
        names({ namespace: "default" }),
        names({ labelSelector: "tier in (web)" }),
        cache.get(owner).kind,
        cache.get(configMap("c")),
      ]
      cache.list({ apiVersion: "v1", kind: "Pod" })
    }
    const { cluster, start, problems } = scene(
      { reconcile, owns: [CONFIG_MAPS] },
      { objects: [app(), labelled("b", "default", "web"), labelled("c", "other", "web")] },
    )
    cluster.fail({ verb: "watch", as: { lag: "1 minute" } })
    await start()
    await cluster.advance("1 second")
    expect(found).toEqual([["a", "b", "c"], ["a", "b"], ["b", "c"], "App", undefined])
    expect(problems()[0].message).toBe('Pod (v1) is not cached: add it to "owns"')
  })

  it("keeps the values of cached Secrets out of the log", async () => {
    const secret = object("Secret", "login", { stringData: { password: "correct-horse" } })
    const reconcile = (_, { cache }) =>
      Promise.reject(new Error(`bad: ${atob(cache.get(secret).data.password)}`))
    const { cluster, start, problems } = scene(
      { reconcile, owns: [secret] },
      { objects: [app(), secret] },
    )
    await start()
    await cluster.advance(1)
    expect(problems()[0].message).toMatch(/^bad: (?!.*horse)/)
  })
})

describe("the reach of a controller", () => {
  it("is its namespaces, in its watches too", async () => {
    const owners = ["a", "b", "c"].map((namespace) => app("shop", {}, { namespace }))
    const { cluster, start, names } = scene({}, { objects: owners })
    await start({ namespaces: ["a", "b"] })
    await cluster.advance("1 second")
    expect(["a", "b", "c"].map((it) => names("ConfigMap", it))).toEqual([["shop"], ["shop"], []])
    const namespaces = cluster
      .requests({ verb: ["list", "watch"] })
      .map(({ namespace }) => namespace)
    expect(new Set(namespaces)).toEqual(new Set(["a", "b"]))
  })

  it("is its selector, and an owner can move to another shard", async () => {
    const { cluster, start, ready, names } = scene(
      {},
      { objects: [app("shop", {}, { labels: { shard: "a" } }), app("other")] },
    )
    const first = await start({ labelSelector: "shard=a" })
    await ready()
    const { uid } = cluster.get(configMap("shop")).metadata
    cluster.patch(app(), { metadata: { labels: { shard: "b" } }, spec: { value: "b" } })
    await cluster.advance("1 hour")
    expect([names("ConfigMap"), cluster.get(configMap("shop")).data.value]).toEqual([["shop"], ""])
    await first.close()
    await start({ labelSelector: "shard=b" })
    await ready()
    expect(cluster.get(configMap("shop"))).toMatchObject({
      metadata: { uid },
      data: { value: "b" },
    })
  })

  it("is shared by controllers that are started together, and one may own the other's kind", async () => {
    const widgets = Controller.make({ name: "widgets", for: widgetCrd, plan: simple })
    const plan = () =>
      planOf(
        Task.apply("all", [{ ...WIDGET, metadata: { name: "part" }, spec: {} }, configMap("own")]),
      )
    const { cluster, controller, start, ready, gone, names } = scene(
      { plan },
      { ...shop, crds: [widgetCrd] },
    )
    await start({}, [controller, widgets])
    await ready()
    await cluster.advance("1 second")
    expect(names("ConfigMap")).toEqual(["own", "part"])
    expect(cluster.requests({ verb: "watch", kind: "ConfigMap" })).toHaveLength(1)
    cluster.delete(app())
    await gone()
    expect(names("ConfigMap")).toEqual([])
  })
})

describe("the cluster may fail", () => {
  it("by losing the owners' CRD for a while", async () => {
    const { cluster, start, ready } = scene({}, shop)
    const running = await start()
    await ready()
    cluster.uninstallCrd(appCrd)
    await cluster.advance("1 minute")
    expect(running.health()).toMatchObject({
      isLive: true,
      isReady: false,
      controllers: [{ problems: [expect.stringContaining("not installed")] }],
    })
    cluster.installCrd(appCrd)
    cluster.create(app())
    await ready()
    expect(running.health().isReady).toBe(true)
  })

  it.each([1, 2, 3, 4, 5, 6])(
    "at random, beside a second active replica: seed %i",
    async (seed) => {
      const plan = ({ metadata: { name }, spec }) =>
        planOf(
          Task.apply("migrate", [job(`${name}-migrate`)], { once: "1" }),
          Task.apply("config", [configMap(`${name}-${spec.value ?? 0}`)]),
          Task.prune("rest"),
        )
      const owners = many(3)
      const { cluster, start, names, requestsDuring } = scene(
        { plan },
        { objects: owners, seed, workloads: { readyAfter: "2 seconds" } },
      )
      await start()
      await start()
      cluster.fail({
        verb: ["write", "get"],
        probability: 0.2,
        as: [503, "response-lost", "connection-refused", { latency: "2 seconds" }],
      })
      cluster.fail({ verb: "watch", probability: 0.5, as: [{ lag: "3 seconds" }, "watch-expired"] })
      for (const value of [1, 2, 3]) {
        for (const owner of owners) cluster.patch(owner, { spec: { value } })
        await cluster.advance(700 * seed)
      }
      cluster.delete(owners[0])
      await cluster.advance("20 seconds")
      cluster.clearFaults()
      await cluster.advance("3 minutes")
      expect([names("App"), names("ConfigMap"), names("Job")]).toEqual([
        ["a1", "a2"],
        ["a1-3", "a2-3"],
        ["a1-migrate", "a2-migrate"],
      ])
      for (const { status } of cluster.list("App"))
        expect(status).toMatchObject({ observedGeneration: 4, plan: { state: "Complete" } })
      expect(await requestsDuring("30 minutes")).toEqual([])
    },
  )
})
