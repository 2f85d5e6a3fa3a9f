import { describe, expect, it } from "vitest"
import { Task } from "kubeplan/promise"
import {
  APP,
  app,
  conditionOf,
  configMap,
  crdOf,
  deployment,
  FINALIZER,
  job,
  object,
  planOf,
  scene,
  simple,
  statusWith,
} from "./support.ts"

const shop = { objects: [app()] }
const RETRY = "kubeplan.dev/retry"
const PAUSED = "kubeplan.dev/paused"

describe("an owner", () => {
  it("gets a finalizer, its objects and a status, in four writes beyond its objects", async () => {
    const { cluster, start, ready, problems } = scene()
    await start()
    cluster.clearRequests()
    cluster.create(app("shop", { value: "a" }))
    await ready()
    await cluster.advance("1 minute")
    const { metadata, status } = cluster.get(app())
    expect(metadata.finalizers).toEqual([FINALIZER])
    expect(status).toMatchObject({ observedGeneration: 1, plan: { state: "Complete" } })
    expect(status.conditions.map((it) => `${it.type} ${it.status}`)).toEqual([
      "Ready True",
      "Reconciling False",
      "Stalled False",
    ])
    expect(cluster.get(configMap("shop")).data).toEqual({ value: "a" })
    expect(cluster.requests({ verb: "write" }).map(({ kind }) => kind)).toEqual([
      "App",
      "Secret",
      "ConfigMap",
      "Secret",
      "App",
    ])
    expect(problems()).toEqual([])
  })

  it("is ready only once its workloads are, and keeps the time of a transition", async () => {
    const plan = ({ spec }) => planOf(Task.apply("server", [deployment("web", spec.image)]))
    const { cluster, start, ready, reaches } = scene(
      { plan },
      { ...shop, workloads: { readyAfter: "61 seconds" } },
    )
    await start()
    const began = cluster.now()
    expect((await reaches("Reconciling", "True")).message).toContain("Deployment default/web")
    await ready()
    expect(cluster.now() - began).toBe(61_000)
    const stalledSince = conditionOf(cluster.get(app()), "Stalled").lastTransitionTime
    cluster.patch(app(), { spec: { image: "shop:2" } })
    await reaches("Ready", "False")
    await ready()
    expect(conditionOf(cluster.get(app()), "Stalled").lastTransitionTime).toBe(stalledSince)
  })

  it("has drift undone at once, and an Event says so", async () => {
    const { cluster, start, ready, events, logs } = scene(
      {},
      { objects: [app("shop", { value: "a" })] },
    )
    await start()
    await ready()
    await cluster.advance("1 second")
    const began = cluster.now()
    for (const drift of [
      () => cluster.delete(configMap("shop")),
      () => cluster.patch(configMap("shop"), { data: { value: "b" } }),
      () => cluster.patch(configMap("shop"), { data: { value: "b" }, metadata: { labels: null } }),
    ]) {
      drift()
      await cluster.until(() => cluster.get(configMap("shop"))?.data.value === "a")
    }
    expect(cluster.now()).toBe(began)
    await cluster.advance("1 second")
    expect(events()).toContain("Updated: created ConfigMap default/shop")
    // The log has each change once: the first creation, and the repair.
    expect(logs.filter(({ message }) => message.includes("created ConfigMap"))).toHaveLength(2)
  })

  it("is refused an object that is not ours, until that has gone", async () => {
    const { cluster, start, ready, reaches, events, requestsDuring } = scene(
      {},
      { objects: [app(), configMap("shop", { mine: "yes" })] },
    )
    await start()
    expect((await reaches("Stalled", "True")).reason).toBe("OwnedByOther")
    expect(events("Warning")).toEqual([expect.stringContaining("config: ConfigMap default/shop")])
    expect(cluster.get(configMap("shop")).data).toEqual({ mine: "yes" })
    expect(await requestsDuring("1 hour")).toEqual([])
    const began = cluster.now()
    cluster.delete(configMap("shop"))
    await ready()
    expect(cluster.now()).toBe(began)
  })

  it("takes over what a hand-written controller made for it", async () => {
    const { cluster, start, ready, gone, names } = scene(
      {},
      { objects: [app("shop", { value: "new" })] },
    )
    const reference = {
      ...APP,
      name: "shop",
      uid: cluster.get(app()).metadata.uid,
      controller: true,
    }
    const old = cluster.create(
      configMap("shop", { value: "old" }, { ownerReferences: [reference] }),
    )
    await start()
    await ready()
    expect(cluster.get(old)).toMatchObject({
      metadata: { uid: old.metadata.uid },
      data: { value: "new" },
    })
    cluster.delete(app())
    await gone()
    expect(names("ConfigMap")).toEqual([])
  })

  it("may be cluster-scoped", async () => {
    const plan = (owner) => (owner.spec.bad ? undefined : simple(owner))
    const { cluster, start, ready, reaches, gone, names } = scene(
      { crd: crdOf(APP, { scope: "Cluster" }), plan },
      shop,
    )
    await start()
    await ready()
    cluster.delete(configMap("shop"))
    await cluster.until(() => cluster.get(configMap("shop")))
    cluster.patch(app(), { spec: { bad: true } })
    await reaches("Stalled", "True")
    expect(cluster.list("Event").filter(({ type }) => type === "Warning")).toHaveLength(1)
    cluster.delete(app())
    await gone()
    expect([...names("ConfigMap"), ...names("Secret")]).toEqual([])
  })
})

describe("bad input", () => {
  const cases = {
    "a plan function that throws": [
      () => {
        throw new Error("no such tier")
      },
      "PlanFailed",
      "plan() threw: no such tier",
    ],
    "one that rejects": [() => Promise.reject("no such tier"), "PlanFailed", "no such tier"],
    "one that returns no plan": [() => ({}), "InvalidPlan", "this is not a plan"],
    "a malformed plan": [() => planOf(Task.apply("a", [configMap("")])), "InvalidPlan", 'task "a"'],
    "an object that the server refuses": [
      () => planOf(Task.apply("a", [configMap("Not_Valid")])),
      "InvalidObject",
      "Not_Valid",
    ],
  }

  it.each(Object.entries(cases))(
    "%s stalls that owner alone, until it is corrected",
    async (_, [bad, reason, text]) => {
      const plan = (owner) => (owner.spec.bad ? bad() : simple(owner))
      const { cluster, start, ready, reaches, events } = scene(
        { plan },
        { objects: [app("shop", { bad: true }), app("other")] },
      )
      await start()
      expect(await reaches("Stalled", "True")).toMatchObject({
        reason,
        message: expect.stringContaining(text),
      })
      await ready("other")
      await cluster.advance("1 second")
      cluster.clearRequests()
      await cluster.advance("1 hour")
      expect(cluster.requests().filter(({ changed }) => changed)).toEqual([])
      expect(events("Warning")).toEqual([expect.stringContaining(text)])
      cluster.patch(app(), { spec: { bad: false } })
      await ready()
      await cluster.advance("1 second")
      expect(events("Normal")).toEqual([expect.stringContaining("Recovered")])
    },
  )

  it("a damaged status is kept and reported, until a retry is asked for", async () => {
    let migrations = 0
    const plan = () =>
      planOf(
        Task.custom(
          "migrate",
          () => {
            migrations++
          },
          { once: true },
        ),
      )
    const { cluster, start, ready, reaches, events, annotate } = scene({ plan }, shop)
    await start()
    await ready()
    cluster.setStatus(app(), { plan: { format: 99 }, conditions: [7, { a: 1 }] })
    expect(await reaches("Stalled", "True")).toMatchObject({
      reason: "InvalidStatus",
      message: expect.stringContaining(RETRY),
    })
    expect(events("Warning")).toHaveLength(1)
    expect(cluster.get(app()).status.plan).toEqual({ format: 99 })
    annotate({ [RETRY]: "1" })
    await ready()
    expect(migrations).toBe(1)
  })

  it("a damaged status does not hold a deleted owner", async () => {
    const { cluster, start, ready, reaches, gone, names } = scene({}, shop)
    await start()
    await ready()
    cluster.setStatus(app(), { plan: "what" })
    await reaches("Stalled", "True")
    cluster.delete(app())
    await gone()
    expect(names("ConfigMap")).toEqual([])
  })

  it("a function that changes its owner changes nothing for the controller", async () => {
    const plan = (owner) => {
      const made = simple(owner)
      Object.assign(owner.metadata, { name: "other", finalizers: [] })
      return made
    }
    const { start, ready, requestsDuring } = scene({ plan }, shop)
    await start()
    await ready()
    expect(await requestsDuring("1 hour")).toEqual([])
  })

  it("a custom task that throws is tried again, ever more slowly", async () => {
    const times = []
    const flaky = Task.custom("call", () => {
      if (times.push(cluster.now()) < 6) throw new Error("not now")
    })
    const { cluster, start, ready, events } = scene({ plan: () => planOf(flaky) }, shop)
    await start()
    await ready()
    expect(times[5] - times[4]).toBeGreaterThan(2 * (times[3] - times[2]))
    expect(events("Warning")).toEqual([expect.stringContaining("call: ")])
  })

  it("a right that the plan lacks is named, and causes no more writes of the owner", async () => {
    const { cluster, start, ready, reaches, events } = scene({}, shop)
    const denial = cluster.deny({ verb: "create", kind: "ConfigMap" })
    await start()
    expect((await reaches("Ready", "False")).reason).toBe("Forbidden")
    await cluster.advance("1 second")
    const { resourceVersion } = cluster.get(app()).metadata
    await cluster.advance("5 minutes")
    expect(cluster.get(app()).metadata.resourceVersion).toBe(resourceVersion)
    expect(events("Warning")).toHaveLength(1)
    denial.clear()
    await ready()
  })
})

describe("annotations", () => {
  it("pause an owner, which then keeps its drift and its generation", async () => {
    const { cluster, start, ready, reaches, annotate, names, events, requestsDuring } = scene(
      {},
      shop,
    )
    await start()
    await ready()
    annotate({ [PAUSED]: "true" })
    await reaches("Paused", "True")
    cluster.delete(configMap("shop"))
    cluster.patch(app(), { spec: { value: "b" } })
    expect(await requestsDuring("1 hour")).toEqual([])
    expect([names("ConfigMap"), cluster.get(app()).status.observedGeneration]).toEqual([[], 1])
    annotate({ [PAUSED]: null })
    await ready()
    await cluster.advance("1 second")
    expect(conditionOf(cluster.get(app()), "Paused")).toBeUndefined()
    expect(
      events()
        .map((it) => it.split(":")[0])
        .sort(),
    ).toEqual(["Paused", "Resumed"])
  })

  it("do not keep a paused owner from being deleted", async () => {
    const { cluster, start, ready, annotate, gone, names } = scene({}, shop)
    await start()
    await ready()
    annotate({ [PAUSED]: "true" })
    cluster.delete(app())
    await gone()
    expect(names("ConfigMap")).toEqual([])
  })

  it("retry a failed run-once Job, once", async () => {
    const plan = () => planOf(Task.apply("migrate", [job("migrate")], { once: true }))
    const { cluster, start, ready, reaches, annotate } = scene(
      { plan },
      { ...shop, workloads: "failed" },
    )
    await start()
    await reaches("Stalled", "True")
    const { uid } = cluster.get(job("migrate")).metadata
    cluster.setWorkloads("ready")
    await cluster.advance("1 hour")
    expect(cluster.get(job("migrate")).metadata.uid).toBe(uid)
    annotate({ [RETRY]: "now" })
    await ready()
    await cluster.advance("1 second")
    expect(cluster.get(job("migrate")).metadata.uid).not.toBe(uid)
    expect(cluster.get(app()).metadata.annotations).toBeUndefined()
  })
})

describe("the user's own status", () => {
  const keyed = {
    ...statusWith({}).properties.conditions,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["type"],
  }
  const fields = { address: { type: "string" }, tier: { type: "string", default: "free" } }
  const crd = crdOf(APP, { status: statusWith({ ...fields, conditions: keyed }) })
  const status = async (_, { cluster }) => {
    const address = (await cluster.get(configMap("dns")))?.data.address
    const conditions = address ? [{ type: "Published", status: true, reason: "InDns" }] : []
    return { address, conditions }
  }
  const foreign = {
    type: "Audited",
    status: "True",
    reason: "Done",
    message: "",
    lastTransitionTime: "2026-01-01T00:00:00Z",
  }

  it("follows what it reads, and loses what it no longer returns", async () => {
    const { cluster, start, ready, reaches, requestsDuring } = scene({ crd, status }, shop)
    await start()
    await ready()
    await cluster.advance("1 second")
    cluster.create(configMap("dns", { address: "a.example" }))
    await reaches("Published", "True")
    expect(cluster.get(app()).status.address).toBe("a.example")
    expect(await requestsDuring("1 hour")).toEqual([])
    cluster.delete(configMap("dns"))
    await cluster.until(() => !cluster.get(app()).status.address)
    expect(conditionOf(cluster.get(app()), "Published")).toBeUndefined()
  })

  it.each([
    ["keyed", crd],
    ["plain", crdOf(APP, { status: statusWith(fields) })],
  ])("leaves others' conditions in a %s list", async (_, crd) => {
    const { cluster, start, ready, requestsDuring } = scene({ crd, status }, shop)
    await start()
    await ready()
    cluster.patch(app(), [{ op: "add", path: "/status/conditions/0", value: foreign }], {
      subresource: "status",
    })
    for (const value of ["a", "b"]) {
      cluster.patch(app(), { spec: { value } })
      await ready()
    }
    expect(conditionOf(cluster.get(app()), "Audited")).toEqual(foreign)
    expect(await requestsDuring("1 hour")).toEqual([])
  })

  it("is written once where the server fills in a default", async () => {
    const nested = { type: "object", properties: fields }
    const { start, ready, requestsDuring } = scene(
      { crd: crdOf(APP, { status: statusWith({ nested }) }), status: () => ({ nested: {} }) },
      shop,
    )
    await start()
    await ready()
    expect(await requestsDuring("1 hour")).toEqual([])
  })

  it.each([
    [
      () => ({ conditions: [{ type: "Ready", status: true, reason: "Mine" }] }),
      "is the controller's own",
    ],
    [() => ({ conditions: [{ type: "A", status: "yes", reason: "B" }] }), "needs a status"],
    [() => ({ plan: 1 }), "is the controller's own"],
    [() => "fine", "must return an object"],
    [() => ({ undeclared: 1 }), "undeclared"],
  ])("stalls its owner when it is wrong: %s", async (status, text) => {
    const { cluster, start, reaches, events } = scene({ crd, status }, shop)
    await start()
    expect(await reaches("Stalled", "True")).toMatchObject({
      reason: "StatusFailed",
      message: expect.stringContaining(text),
    })
    await cluster.advance("10 minutes")
    expect(cluster.get(app()).status.plan.state).toBe("Complete")
    expect(cluster.list("Event").map(({ count }) => count)).toEqual([1])
    expect(events("Warning")[0]).toContain(text)
  })

  it("never shows a Secret's value in what it throws", async () => {
    const secret = object("Secret", "login", { stringData: { password: "correct-horse" } })
    const status = async (_, { cluster }) => {
      throw new Error(`cannot log in with ${atob((await cluster.get(secret)).data.password)}`)
    }
    const { cluster, start, reaches, logs } = scene({ crd, status }, { objects: [app(), secret] })
    await start()
    await reaches("Stalled", "True")
    await cluster.advance("1 hour")
    const shown = JSON.stringify([cluster.get(app()), cluster.list("Event"), logs])
    expect(shown).toContain("cannot log in")
    expect(shown).not.toContain("correct-horse")
  })
})

describe("Events", () => {
  function failing() {
    const plan = (owner) => {
      if (owner.spec.fail) throw new Error(owner.spec.fail)
      return simple(owner)
    }
    const made = scene({ plan }, shop)
    const set = (fail) => (
      made.cluster.patch(app(), { spec: { fail } }),
      made.cluster.advance("1 second")
    )
    return { ...made, set }
  }

  it("name their owner, and count a failure that comes back", async () => {
    const { cluster, start, set } = failing()
    await start()
    for (const fail of ["a", null, "a", null, "a"]) await set(fail)
    expect(cluster.list("Event").filter(({ type }) => type === "Warning")).toMatchObject([
      {
        count: 3,
        involvedObject: { ...APP, name: "shop", uid: cluster.get(app()).metadata.uid },
        source: { component: "apps" },
      },
    ])
  })

  it("are combined when they are alike, and limited in rate", async () => {
    const { cluster, start, set, events } = failing()
    await start()
    for (let index = 0; index < 60; index++) await set(`failure ${index}`)
    expect(cluster.requests({ kind: "Event" })).toHaveLength(25)
    expect(events()).toHaveLength(11)
    expect(events().filter((it) => it.includes("combined from similar events"))).toHaveLength(1)
    await cluster.advance("5 minutes")
    await set("a later one")
    expect(events().join()).toContain("a later one")
  })

  it("are not repeated by a restart, and their refusal stops nothing", async () => {
    const { cluster, start, set, ready } = failing()
    const first = await start()
    await set("a")
    await first.close()
    await start()
    await cluster.advance("1 minute")
    expect(cluster.requests({ kind: "Event" })).toHaveLength(1)
    cluster.deny({ kind: "Event" })
    await set("b")
    await set(null)
    await ready()
  })
})
