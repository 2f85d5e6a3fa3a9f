import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import { configMap, crd, secret, widget } from "../support/objects.ts"
import { CONFIG_MAPS, connect, WIDGETS } from "./connect.ts"

const outcome = (promise) =>
  promise.then(
    (value) => value?._tag ?? "ok",
    (error) => error._tag,
  )

describe("faults on requests", () => {
  it.each([
    [401, "Unauthorized", false],
    [403, "Forbidden", false],
    [409, "Conflict", false],
    [422, "InvalidObject", false],
    [500, "Unavailable", false],
    [{ status: 502, body: "<html>" }, "Unavailable", false],
    ["connection-refused", "Unavailable", false],
    ["hang", "Unavailable", false],
    ["response-lost", "Unavailable", true],
    [{ latency: "1 minute" }, "Unavailable", false],
    [{ latency: "1 second" }, "ok", true],
    [{ status: 429, retryAfterSeconds: 2 }, "ok", true],
  ])("%j gives %s", async (as, expected, stored) => {
    const cluster = fakeCluster()
    const fault = cluster.fail({ verb: "apply", times: 1, as })
    const client = connect(cluster)
    expect(await outcome(client.apply(configMap("a")))).toBe(expected)
    await cluster.advance("1 hour")
    expect([fault.hits, cluster.get(configMap("a")) !== undefined]).toEqual([1, stored])
    expect(await outcome(client.apply(configMap("a")))).toBe("ok")
  })

  it("affect only what matches, when and for as long as they are told", async () => {
    const cluster = fakeCluster()
    const client = connect(cluster)
    const attempts = async (...objects) => {
      const outcomes = []
      for (const object of objects) outcomes.push((await outcome(client.apply(object))) === "ok")
      return outcomes
    }
    const [a, b] = [configMap("a"), configMap("b")]
    cluster.fail({ kind: "ConfigMap", name: "a", after: 1, times: 2, as: 500 })
    expect(await attempts(a, b, secret("a", {}), a, a, a)).toEqual([
      true,
      true,
      true,
      false,
      false,
      true,
    ])

    cluster.fail({ verb: "write", for: "1 minute", as: 500 })
    const named = cluster.fail({ when: ({ name }) => name === "b", as: 500 })
    expect(await attempts(a, b)).toEqual([false, false])
    await cluster.advance("1 minute")
    expect(await attempts(a, b)).toEqual([true, false])
    named.clear()
    expect(await attempts(b)).toEqual([true])
  })

  it("are injected by chance about as often as asked", async () => {
    const cluster = fakeCluster()
    const client = connect(cluster)
    cluster.fail({ verb: "get", probability: 0.25, as: [500, 503] })
    for (let index = 0; index < 400; index++) await outcome(client.get(configMap("a")))
    for (const status of [500, 503]) {
      expect(
        cluster.requests().filter((request) => request.status === status).length / 400,
      ).toBeCloseTo(0.125, 1)
    }
  })

  it.each([
    [{ as: "explode" }, /"as" must be/],
    [{ as: 500, verb: "put" }, /the verb "put"/],
    [{ as: 500, knd: "Secret" }, /no field "knd"/],
    [{ as: 500, probability: 5 }, /from 0 to 1/],
    [{ as: 500, times: -1 }, /whole number/],
    [{ as: 42 }, /from 200 to 599/],
    [{ as: "stale" }, /must name the group/],
  ])("%j is refused", (fault, message) => expect(() => fakeCluster().fail(fault)).toThrow(message))
})

describe("faults in discovery", () => {
  it.each([
    { verb: "discovery", as: 503 },
    { group: "example.com", as: "stale" },
    { verb: "discovery", group: "example.com", as: 500 },
  ])("%j hides the answer, whether or not the kind is installed", async (fault) => {
    for (const crds of [[], [crd()]]) {
      const cluster = fakeCluster({ crds })
      const client = connect(cluster)
      await client.resolve(WIDGETS)
      cluster.fail(fault)
      expect(await outcome(client.resolve(WIDGETS))).toBe("DiscoveryUnavailable")
      if (fault.group) expect(await outcome(client.apply(configMap("a")))).toBe("ok")
      cluster.clearFaults()
      expect(await outcome(client.resolve(WIDGETS))).toBe(
        crds.length > 0 ? "Served" : "NotInstalled",
      )
    }
  })

  it("lags behind a CRD that comes, and one that goes", async () => {
    const cluster = fakeCluster()
    const client = connect(cluster)
    cluster.fail({ verb: "discovery", as: { lag: "1 minute" } })
    const answers = []
    for (const change of [() => cluster.installCrd(crd()), () => cluster.uninstallCrd(crd())]) {
      change()
      answers.push(await outcome(client.resolve(WIDGETS)))
      await cluster.advance("1 minute")
      answers.push(await outcome(client.resolve(WIDGETS)))
    }
    expect(answers).toEqual(["NotInstalled", "Served", "Served", "NotInstalled"])
  })

  it("never has a restarting server taken at its word that a kind is missing", async () => {
    const cluster = fakeCluster({ crds: [crd()], objects: [widget("w")] })
    cluster.restart({ downFor: "1 minute", startingFor: "4 minutes" })
    const answers = []
    for (let minute = 0; minute <= 5; minute++) {
      answers.push(await outcome(connect(cluster).resolve(WIDGETS)))
      await cluster.advance(60_000 - (cluster.now() % 60_000))
    }
    expect(answers).toEqual([...Array(5).fill("DiscoveryUnavailable"), "Served"])
  })
})

describe("clients, and what they changed", () => {
  it("names the actor and the changed fields, and no value", async () => {
    const cluster = fakeCluster()
    const client = connect(cluster.client("operator"))
    await client.apply(secret("s", { password: "CANARY-1" }))
    await client.apply(secret("s", { password: "CANARY-1" }))
    await client.apply(secret("s", { password: "CANARY-2" }))
    await connect(cluster).delete(secret("s", {}))
    const writes = cluster.requests({ verb: "write" })
    expect(writes.map(({ actor, changes }) => [actor, changes])).toMatchObject([
      ["operator", [{ type: "created", kind: "Secret", namespace: "default", name: "s" }]],
      ["operator", []],
      ["operator", [{ type: "changed", fields: ["data.password"] }]],
      ["admin", [{ type: "deleted" }]],
    ])
    expect(JSON.stringify(writes)).not.toMatch(/CANARY|Q0FOQVJZ/)
  })

  it("aims a fault at one client, whose rights are those of its user", async () => {
    const cluster = fakeCluster()
    cluster.fail({ actor: "one", verb: "apply", as: 500 })
    const applyAs = (backend) => outcome(connect(backend).apply(configMap("a")))
    expect(await applyAs(cluster.client("one"))).toBe("Unavailable")
    expect(await applyAs(cluster.client("two"))).toBe("ok")
    expect(await applyAs(cluster.client("three", { as: "nobody" }))).toBe("Forbidden")
    expect(await applyAs(cluster.as("nobody"))).toBe("Forbidden")
    const actors = cluster.requests({ verb: "apply", actor: ["three", "nobody"] })
    expect(actors.map(({ actor }) => actor)).toEqual(["three", "nobody"])
  })

  it("gives stale reads to a client that lags, until time has caught up", async () => {
    const cluster = fakeCluster({ objects: [configMap("a", { v: "1" }), configMap("gone")] })
    cluster.fail({ actor: "slow", verb: ["get", "list"], as: { lag: "1 minute" } })
    cluster.apply(configMap("a", { v: "2" }))
    await cluster.advance("30 seconds")
    cluster.apply(configMap("a", { v: "3" }))
    cluster.apply(configMap("new"))
    cluster.delete(configMap("gone"))
    const view = async (name) => {
      const client = connect(cluster.client(name))
      const { items } = await client.call((it) => it.list({ ...CONFIG_MAPS, namespace: "default" }))
      const { data } = await client.get(configMap("a"))
      const isNewThere = (await client.get(configMap("new"))) !== undefined
      return [data.v, items.map(({ metadata }) => metadata.name), isNewThere]
    }
    expect(await view("slow")).toEqual(["1", ["a", "gone"], false])
    expect(await view("other")).toEqual(["3", ["a", "new"], true])
    await cluster.advance("30 seconds")
    expect(await view("slow")).toEqual(["2", ["a", "gone"], false])
    await cluster.advance("30 seconds")
    expect(await view("slow")).toEqual(["3", ["a", "new"], true])
  })

  it("keeps reads fresh under a lag that names no verb", async () => {
    const cluster = fakeCluster()
    cluster.fail({ as: { lag: "1 minute" } })
    cluster.apply(configMap("a"))
    expect(await connect(cluster).get(configMap("a"))).toBeDefined()
  })
})

describe("faults in watches", () => {
  async function watched() {
    const cluster = fakeCluster()
    const seen = connect(cluster).watch(CONFIG_MAPS)
    await cluster.advance("2 seconds")
    return { cluster, seen }
  }

  it.each([
    ["watch-closed", ["Synced", "Added a"]],
    ["watch-broken", ["Synced", "Interrupted", "Resumed", "Added a"]],
    ["watch-expired", ["Synced", "Interrupted", "Synced"]],
  ])("%s affects an open watch, which recovers", async (as, expected) => {
    const { cluster, seen } = await watched()
    cluster.fail({ as, times: 1 })
    cluster.apply(configMap("a"))
    await cluster.advance("10 seconds")
    expect([seen, cluster.requests({ verb: "watch" }).length]).toEqual([expected, 2])
  })

  it("a silent watch says nothing until the client gives up on it", async () => {
    const { cluster, seen } = await watched()
    cluster.fail({ as: "watch-silent", times: 1 })
    cluster.apply(configMap("a"))
    await cluster.advance("1 minute")
    expect(seen).toEqual(["Synced"])
    await cluster.advance("10 minutes")
    expect(seen).toEqual(["Synced", "Interrupted", "Resumed", "Added a"])
  })

  it("a lagging watch keeps the order of events, also when the lag ends", async () => {
    const { cluster, seen } = await watched()
    const fault = cluster.fail({ verb: "watch", as: { lag: "5 seconds" } })
    cluster.apply(configMap("a"))
    fault.clear()
    cluster.apply(configMap("b"))
    await cluster.advance("4 seconds")
    expect(seen).toEqual(["Synced"])
    await cluster.advance("1 second")
    expect(seen).toEqual(["Synced", "Added a", "Added b"])
  })
})

describe("denied rights", () => {
  const mayI = async (client, verb, resource) => {
    const review = {
      apiVersion: "authorization.k8s.io/v1",
      kind: "SelfSubjectAccessReview",
      metadata: { name: "" },
      spec: { resourceAttributes: { verb, resource, namespace: "default" } },
    }
    return (await client.call((cluster) => cluster.create(review))).status.allowed
  }

  it("refuse requests, and reviews say so", async () => {
    const cluster = fakeCluster({ objects: [configMap("old")] })
    const client = connect(cluster)
    const denial = cluster.deny({ verb: "create", kind: "ConfigMap" })
    await expect(client.apply(configMap("new"))).rejects.toThrow(
      /cannot create resource "configmaps"/,
    )
    await expect(client.apply(configMap("new"), { dryRun: true })).rejects.toMatchObject({
      _tag: "Forbidden",
    })
    await client.apply(configMap("old"))
    expect([
      await mayI(client, "create", "configmaps"),
      await mayI(client, "patch", "configmaps"),
      await mayI(client, "create", "secrets"),
    ]).toEqual([false, true, true])
    denial.clear()
    expect(await mayI(client, "create", "configmaps")).toBe(true)
  })

  it("leave discovery readable", async () => {
    const cluster = fakeCluster()
    cluster.deny({})
    const client = connect(cluster)
    expect([
      await outcome(client.get(configMap("a"))),
      await outcome(client.resolve(WIDGETS)),
    ]).toEqual(["Forbidden", "NotInstalled"])
  })
})
