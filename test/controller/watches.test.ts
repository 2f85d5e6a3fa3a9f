import { describe, expect, it } from "vitest"
import { Task } from "kubeplan/promise"
import {
  app,
  clusterRole,
  conditionOf,
  configMap,
  deployment,
  job,
  object,
  planOf,
  scene,
  WIDGET,
  widgetCrd,
} from "./support.ts"

const shop = { objects: [app()] }
const widget = { ...WIDGET, metadata: { name: "shop" } }
const secret = (password) => object("Secret", "login", { stringData: { password } })
const watched = (cluster) =>
  cluster
    .requests({ verb: "watch" })
    .map(({ kind }) => kind)
    .sort()

const copying = () =>
  planOf(
    Task.custom("copy", async ({ cluster, apply }) => {
      const source = await cluster.get(configMap("source"))
      return source ? apply([configMap("copy", source.data)]) : Task.waiting("there is no source")
    }),
  )

describe.each([1, 2, 3])("the first member of its kind, created in pass %i, comes back", (turn) => {
  it.each(["during that pass", "later"])("if it is deleted %s", async (when) => {
    let passes = 0
    const plan = () => (
      passes++,
      planOf(
        Task.apply("first", [secret("a")]),
        Task.custom("gate", () => (passes < turn ? Task.waiting("not yet") : undefined)),
        Task.apply("last", [configMap("last")], { wait: false }),
        Task.custom("meddle", () => {
          if (passes === turn && when !== "later") cluster.delete(configMap("last"))
        }),
      )
    )
    const { cluster, start, ready, names } = scene({ plan }, shop)
    await start()
    await ready()
    await cluster.advance("1 second")
    if (when === "later") cluster.delete(configMap("last"))
    await cluster.advance("1 second")
    expect(names("ConfigMap")).toContain("last")
  })
})

describe("an idle owner causes no request", () => {
  const plans = {
    "members of several kinds": () =>
      planOf(
        Task.apply("migrate", [job("migrate")], { once: "1" }),
        Task.apply("all", [configMap("a"), deployment("web"), secret("a"), clusterRole("shop")]),
        Task.toggle("optional", false, [widget]),
        Task.prune("rest"),
      ),
    "more members than are read singly": () =>
      planOf(
        Task.apply(
          "all",
          Array.from({ length: 20 }, (_, index) => configMap(`c${index}`)),
        ),
      ),
    "no members": () => planOf(Task.toggle("optional", false, [widget])),
    "an object that it waits for": () => planOf(Task.waitFor("source", [configMap("source")])),
    "a custom task that reads": copying,
    "a custom task that lists": () =>
      planOf(
        Task.custom("count", async ({ cluster }) => {
          await cluster.list({ apiVersion: "v1", kind: "Pod" })
        }),
      ),
    "an object that is only created": () =>
      planOf(Task.apply("a", [configMap("source")], { createOnly: true, onExisting: "join" })),
  }

  it.each(Object.entries(plans))(
    "with %s, through resyncs and after a restart",
    async (_, plan) => {
      let passes = 0
      const counted = () => (passes++, plan())
      const { cluster, start, ready, requestsDuring, problems } = scene(
        { plan: counted },
        { objects: [app(), configMap("source")] },
      )
      const first = await start()
      await ready()
      await cluster.advance("1 second")
      passes = 0
      expect(await requestsDuring("1 hour")).toEqual([])
      expect(passes).toBe(6)
      await first.close()
      await start()
      await cluster.advance("1 second")
      expect(
        cluster
          .requests({ verb: "write" })
          .filter(({ kind }) => kind !== "SelfSubjectAccessReview"),
      ).toEqual([])
      expect(await requestsDuring("1 hour")).toEqual([])
      expect(problems()).toEqual([])
    },
  )

  it("while it waits for a run-once Job or a missing object", async () => {
    const plan = ({ spec }) =>
      planOf(
        spec.job
          ? Task.apply("migrate", [job("migrate")], { once: "1" })
          : Task.waitFor("a", [configMap("a")]),
      )
    const { start, requestsDuring } = scene(
      { plan },
      { objects: [app("a", { job: true }), app("b")], workloads: "never" },
    )
    await start()
    expect(await requestsDuring("2 minutes")).toEqual([])
  })

  it("after a prune has spared what is kept", async () => {
    const kept = configMap("kept", {}, { annotations: { "kubeplan.dev/keep": "true" } })
    const plan = ({ spec }) =>
      planOf(Task.apply("all", [configMap("a"), ...(spec.less ? [] : [kept])]), Task.prune("rest"))
    const { cluster, start, ready, requestsDuring } = scene({ plan }, shop)
    await start()
    await ready()
    cluster.patch(app(), { spec: { less: true } })
    await ready()
    expect(await requestsDuring("1 hour")).toEqual([])
  })
})

describe("watches", () => {
  it("are one for each kind, however many owners come, change and go", async () => {
    const plan = ({ metadata: { name }, spec }) =>
      planOf(
        Task.apply("all", [configMap(`${name}-${spec.value}`), deployment(name)]),
        Task.prune("rest"),
      )
    const owners = Array.from({ length: 20 }, (_, index) =>
      app(`a${index}`, { value: 1 }, { namespace: `n${index % 4}` }),
    )
    const { cluster, start } = scene(
      { plan },
      { objects: owners, workloads: { readyAfter: "3 seconds" } },
    )
    await start()
    for (const change of [
      (it) => cluster.patch(it, { spec: { value: 2 } }),
      (it) => cluster.delete(it),
      () => {},
    ]) {
      await cluster.advance("10 seconds")
      owners.forEach(change)
    }
    expect(cluster.list("App")).toEqual([])
    expect(watched(cluster)).toEqual(["App", "ConfigMap", "Deployment", "Secret"])
  })

  it("wake only the owner that has read an object", async () => {
    const passes = []
    const plan = (owner) => (passes.push(owner.metadata.namespace), copying())
    const owners = ["a", "b"].map((namespace) => app("shop", {}, { namespace }))
    const { cluster, start, ready } = scene({ plan }, { objects: owners })
    cluster.apply(configMap("source", { value: "0" }, { namespace: "a" }))
    await start()
    await cluster.advance("1 second")
    const began = cluster.now()
    passes.length = 0
    for (const value of ["1", "2"]) {
      cluster.apply(configMap("unrelated", { value }, { namespace: "b" }))
      cluster.apply(configMap("source", { value }, { namespace: "a" }))
      await cluster.until(
        () => cluster.get(configMap("copy", {}, { namespace: "a" }))?.data.value === value,
      )
    }
    await ready(owners[0])
    expect([cluster.now(), new Set(passes)]).toEqual([began, new Set(["a"])])
  })

  it("wake an owner when an object enters or leaves a list that it has read", async () => {
    const status = async (_, { cluster }) => {
      const { items } = await cluster.list({
        apiVersion: "v1",
        kind: "ConfigMap",
        namespace: "default",
        labelSelector: "tier=web",
      })
      return { count: items.length }
    }
    const { cluster, start, ready } = scene({ status }, shop)
    await start()
    await ready()
    await cluster.advance("1 second")
    const began = cluster.now()
    for (const [tier, count] of [
      ["web", 1],
      ["db", 0],
    ]) {
      cluster.apply(configMap("other", {}, { labels: { tier } }))
      await cluster.until(() => cluster.get(app()).status.count === count)
    }
    expect(cluster.now()).toBe(began)
  })

  it("find what changed while they were broken", async () => {
    const { cluster, start, ready } = scene(
      { plan: copying },
      { objects: [app(), app("late", {}, { namespace: "b" }), configMap("source", { a: "1" })] },
    )
    await start()
    await ready()
    for (const change of [
      () => cluster.delete(configMap("copy")),
      () => cluster.patch(configMap("source"), { data: { a: "2" } }),
    ]) {
      await cluster.advance("1 second")
      const outage = cluster.fail({ verb: ["watch", "list"], as: 503 })
      cluster.fail({ verb: "watch", as: "watch-expired", for: "1 second" })
      await cluster.advance("2 seconds")
      change()
      outage.clear()
      await cluster.advance("20 seconds")
      expect(cluster.get(configMap("copy")).data).toEqual(cluster.get(configMap("source")).data)
    }
  })

  it("that are refused are named once, and their objects are polled", async () => {
    const { cluster, start, ready, problems } = scene(
      { plan: copying },
      { objects: [app(), configMap("source", { a: "1" })] },
    )
    cluster.deny({ verb: "watch", kind: "ConfigMap" })
    await start()
    await ready()
    await cluster.advance("1 second")
    cluster.patch(configMap("source"), { data: { a: "2" } })
    cluster.clearRequests()
    await cluster.advance("31 seconds")
    expect(cluster.get(configMap("copy")).data).toEqual({ a: "2" })
    expect(cluster.requests().length).toBeLessThan(30)
    expect(problems().map(({ message }) => message)).toEqual([
      expect.stringContaining("cannot be watched"),
    ])
  })

  it.each([
    ["8 seconds", "1 minute"],
    ["20 minutes", "6 minutes"],
  ])("that were refused for %s are back within %s", async (refusal, within) => {
    const plan = () => planOf(Task.apply("widget", [widget], { wait: false }))
    const { cluster, start, ready, names } = scene({ plan }, { ...shop, crds: [widgetCrd] })
    await start()
    await ready()
    await cluster.advance("5 seconds")
    cluster.fail({ verb: ["list", "watch"], kind: "Widget", as: 403, for: refusal })
    cluster.fail({ verb: "watch", kind: "Widget", as: "watch-closed", times: 1 })
    await cluster.advance(refusal)
    await cluster.advance(within)
    for (let round = 0; round < 2; round++) {
      cluster.delete(widget)
      await cluster.advance("1 second")
      expect(names("Widget")).toEqual(["shop"])
    }
  })

  it("that have gone silent cannot make a resync write what is out of date", async () => {
    let suffix = ""
    const plan = () =>
      planOf(
        Task.custom("copy", async ({ cluster, apply }) => {
          const { data } = await cluster.get(configMap("source"))
          return apply([configMap("copy", { a: data.a + suffix })])
        }),
      )
    const { cluster, start, ready } = scene(
      { plan, resync: "10 seconds" },
      { objects: [app(), configMap("source", { a: "old" })] },
    )
    await start()
    await ready()
    await cluster.advance("1 second")
    cluster.fail({ verb: "watch", kind: "ConfigMap", as: "watch-silent" })
    cluster.patch(configMap("source"), { data: { a: "new" } })
    suffix = "!"
    await cluster.until(
      () => (void cluster.advance("1 second"), cluster.get(configMap("copy")).data.a !== "old"),
    )
    expect(cluster.get(configMap("copy")).data.a).toBe("new!")
  })
})

describe("an optional kind", () => {
  it("may come, go and come again", async () => {
    const plan = () => planOf(Task.apply("widget", [widget], { wait: false }))
    const { cluster, start, ready, reaches } = scene({ plan }, shop)
    await start()
    for (const _ of [1, 2]) {
      expect((await reaches("Ready", "False")).reason).toBe("UnknownKind")
      await cluster.advance("7 minutes")
      expect(conditionOf(cluster.get(app()), "Ready").reason).toBe("UnknownKind")
      const began = cluster.now()
      cluster.installCrd(widgetCrd)
      await ready()
      expect(cluster.now() - began).toBeLessThanOrEqual(20_000)
      await cluster.advance("1 second")
      cluster.delete(widget)
      await cluster.until(() => cluster.get(widget))
      await cluster.advance("1 second")
      cluster.uninstallCrd(widgetCrd)
      await cluster.advance("5 seconds")
    }
  })

  it("is looked for by one check every 20 seconds, however many owners want it", async () => {
    const plan = () => planOf(Task.apply("widget", [widget]))
    const counts = []
    for (const length of [1, 15]) {
      const { start, requestsDuring } = scene(
        { plan },
        { objects: Array.from({ length }, (_, index) => app(`a${index}`)) },
      )
      await start()
      const requests = await requestsDuring("200 seconds")
      expect(new Set(requests.map(({ time }) => time)).size).toBe(10)
      counts.push(requests.length)
    }
    expect(counts[1]).toBe(counts[0])
  })
})
