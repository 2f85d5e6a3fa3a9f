import { describe, expect, it } from "vitest"
import { Conflict, InvalidPlan, Plan, Task } from "kubeplan/promise"
import { webAppCrd } from "../../examples/operator/webApp.ts"
import { WEB_APP } from "../support/webAppSetup.ts"
import { configMap, onFake } from "./support.ts"

const app = {
  ...WEB_APP,
  metadata: { name: "shop", finalizers: ["example.com/hold"] },
  spec: { image: "a" },
}

const planOf = (...names) =>
  Plan.make("deploy", [
    Task.apply(
      "all",
      names.map((name) => configMap(name)),
    ),
    Task.prune("rest"),
  ])

function owned(engineOptions = {}) {
  const { cluster, engine } = onFake({ crds: [webAppCrd], objects: [app] }, engineOptions)
  const names = () =>
    cluster.list("ConfigMap", { namespace: "default" }).map((it) => it.metadata.name)
  const writes = () => cluster.requests().filter(({ changed }) => changed)
  return { cluster, engine, names, writes, owner: cluster.get(app) }
}

describe("checkOwner", () => {
  it("keeps an outdated plan from undoing a newer one", async () => {
    const { cluster, engine, names, owner: outdated } = owned()
    const owner = cluster.patch(app, { spec: { image: "b" } })
    await engine.run(planOf("new"), { owner, checkOwner: true })
    for (const call of ["reconcile", "run"]) {
      const error = await engine[call](planOf("old"), { owner: outdated, checkOwner: true }).catch(
        (it) => it,
      )
      expect(error).toBeInstanceOf(Conflict)
      expect(error.message).toMatch(/^WebApp default\/shop: the owner has changed/)
    }
    expect(names()).toEqual(["new"])
  })

  it("stops an outdated plan that the set's record cannot know of yet", async () => {
    const { cluster, engine, names, owner: outdated } = owned()
    cluster.patch(app, { spec: { image: "b" } })
    await expect(
      engine.reconcile(planOf("old"), { owner: outdated, checkOwner: true }),
    ).rejects.toBeInstanceOf(Conflict)
    expect(names()).toEqual([])
    await engine.reconcile(planOf("old"), { owner: outdated })
    expect(names()).toEqual(["old"])
  })

  const remove = (cluster) => (
    cluster.patch(app, { metadata: { finalizers: null } }),
    cluster.delete(app)
  )

  it.each([
    ["is being deleted", (cluster) => cluster.delete(app)],
    ["is gone", remove],
    ["has a successor", (cluster) => (remove(cluster), cluster.create(app))],
  ])("writes nothing for an owner that %s", async (_, change) => {
    const { cluster, engine, writes, owner } = owned()
    change(cluster)
    await expect(engine.reconcile(planOf("a"), { owner, checkOwner: true })).rejects.toBeInstanceOf(
      Conflict,
    )
    expect(writes()).toEqual([])
  })

  it("notices a change in the middle of a pass", async () => {
    const { cluster, engine, names, owner } = owned()
    const plan = Plan.make("deploy", [
      Task.apply("first", [configMap("a")]),
      Task.custom("edit", () => void cluster.patch(app, { spec: { image: "b" } })),
      Task.custom("second", (context) => context.cluster.apply(configMap("b"))),
    ])
    await expect(engine.reconcile(plan, { owner, checkOwner: true })).rejects.toBeInstanceOf(
      Conflict,
    )
    expect(names()).toEqual(["a"])
  })

  it("records what an outdated pass created late, so that the next one prunes it", async () => {
    const { cluster, engine, names, owner: outdated } = owned()
    const slow = cluster.fail({ verb: "apply", name: "old", as: { latency: "10 seconds" } })
    const late = engine.reconcile(planOf("old"), { owner: outdated, checkOwner: true })
    await cluster.advance("1 second")
    expect(slow.hits).toBe(1)
    const options = { owner: cluster.patch(app, { spec: { image: "b" } }), checkOwner: true }
    await engine.run(planOf("new"), options)
    expect(names()).toEqual(["new"])
    await Promise.allSettled([late])
    expect(names()).toEqual(["new", "old"])
    await engine.run(planOf("new"), options)
    expect(names()).toEqual(["new"])
  })

  it("does not bring back the record that a faster teardown has removed", async () => {
    const { cluster, engine, owner } = owned()
    await engine.run(planOf("a"), { owner })
    cluster.delete(app)
    const options = { owner: cluster.get(app), checkOwner: true }
    const slow = cluster.fail({
      verb: "delete",
      name: "a",
      times: 1,
      as: { latency: "10 seconds" },
    })
    const late = engine.reconcile(Plan.teardown(), options)
    await cluster.advance("1 second")
    expect(slow.hits).toBe(1)
    await engine.teardown(options)
    cluster.patch(app, { metadata: { finalizers: null } })
    cluster.clearRequests()
    await expect(late).rejects.toBeInstanceOf(Conflict)
    expect(cluster.requests({ kind: "Secret" }).filter(({ changed }) => changed)).toEqual([])
  })

  it("writes nothing while it cannot find out", async () => {
    const { cluster, engine, writes, owner } = owned()
    cluster.deny({ kind: "WebApp" })
    const { status } = await engine.reconcile(planOf("a"), { owner, checkOwner: true })
    expect(status.tasks[0]).toMatchObject({ state: "Retrying", error: "Forbidden" })
    expect(writes()).toEqual([])
  })

  it("ignores other writes to the owner, shares its reads, and costs an idle pass nothing", async () => {
    const { cluster, engine, writes, owner } = owned({ watchCache: true })
    cluster.patch(app, { metadata: { labels: { team: "shop" } } })
    const plan = planOf(...Array.from({ length: 30 }, (_, index) => `c${index}`))
    const options = { owner, checkOwner: true, repair: true }
    const { status } = await engine.run(plan, options)
    expect(writes().length).toBeGreaterThan(30)
    expect(cluster.requests({ kind: "WebApp" }).length).toBeLessThan(10)
    await engine.reconcile(plan, { ...options, status })
    cluster.clearRequests()
    await engine.reconcile(plan, { ...options, status })
    expect(cluster.requests()).toEqual([])
  })

  it("needs an owner, and the right to get it", async () => {
    const { engine, owner } = owned()
    await expect(engine.run(planOf("a"), { set: "s", checkOwner: true })).rejects.toBeInstanceOf(
      InvalidPlan,
    )
    const { rules } = await engine.rbac(planOf("a"), { owner, checkOwner: true })
    expect(rules.default).toContainEqual({
      apiGroups: ["example.com"],
      resources: ["webapps"],
      verbs: ["get"],
    })
  })
})
