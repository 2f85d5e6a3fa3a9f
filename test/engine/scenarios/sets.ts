import { Effect } from "effect"
import { Plan, Task } from "kubeplan"
import { describe, expect, it } from "vitest"
import { clusterRole, configMap, namespace, secret, withMetadata } from "../../support/objects.ts"
import { actions, annotated, claim, type Open, syncPlan } from "../world.ts"

const PART_OF = "applyset.kubernetes.io/part-of"
const [a, b, shared] = [configMap("a"), configMap("b"), configMap("shared")]
const record = secret("kubeplan-set.app", {})

export function setScenarios(open: Open) {
  describe("prune", () => {
    it("removes what is no longer wanted, and an unchanged run writes nothing", async () => {
      const w = await open()
      await w.sync([a, b])
      expect(w.takeWrites()[0]).toBe("apply Secret kubeplan-set.app")
      expect(await w.sync([a])).toEqual({ a: "unchanged", b: "deleted" })
      w.takeWrites()
      expect(await w.sync([a])).toEqual({ a: "unchanged" })
      expect(w.takeWrites()).toEqual([])
    })

    it("does not take a new apiVersion for a new object", async () => {
      const w = await open()
      await w.install(w.crd({ versions: ["v1", "v1beta1"] }))
      await w.sync([w.widget("w", { size: 1 }, "v1beta1")])
      const { uid } = (await w.get(w.widget("w"))).metadata
      expect(
        (await w.diff(syncPlan([w.widget("w")]), { set: "app" })).changes.map((it) => it.action),
      ).toEqual(["configured"])
      await w.sync([w.widget("w")])
      expect((await w.get(w.widget("w"))).metadata.uid).toBe(uid)
      expect(w.takeWrites().filter((it) => it.startsWith("delete"))).toEqual([])
    })

    it("lets go of an object that another set has adopted", async () => {
      const w = await open()
      await w.sync([a, shared])
      expect((await w.fails(syncPlan([b, shared]), { set: "other" }))._tag).toBe("OwnedByOther")
      expect(await w.exists(b)).toBe(false)
      await w.sync([shared], { set: "other", adopt: true })
      const { uid } = (await w.get(shared)).metadata
      const { changes } = await w.run(syncPlan([a]), { set: "app" })
      expect(changes[1]).toMatchObject({
        name: "shared",
        action: "skipped",
        reason: expect.stringContaining("another set"),
      })
      expect((await w.get(shared)).metadata.uid).toBe(uid)
      expect((await w.inspect({ set: "app" })).members.map((it) => it.name)).toEqual(["a"])
    })

    it("spares what is marked to keep, also by someone else", async () => {
      const w = await open()
      await w.sync([a, b, annotated(shared, { "kubeplan.dev/keep": "true" })])
      await w.patchAs("person", b, { metadata: { annotations: { "kubeplan.dev/keep": "true" } } })
      expect(await w.sync([a], { pruneData: true })).toEqual({
        a: "unchanged",
        b: "skipped",
        shared: "skipped",
      })
    })

    it("refuses empty input until told", async () => {
      const w = await open()
      await w.sync([a, b])
      expect(await w.fails(syncPlan([]), { set: "app" })).toMatchObject({
        _tag: "EmptyInput",
        message: expect.stringContaining("allowEmpty"),
      })
      expect(await w.exists(a)).toBe(true)
      expect(await w.sync([], { allowEmpty: true })).toEqual({ a: "deleted", b: "deleted" })
    })

    it("waits until every other task has succeeded, wherever it stands", async () => {
      const w = await open()
      await w.sync([a, b])
      const plan = Plan.make(
        "plan",
        [Task.prune("prune"), Task.apply("apply", [a, configMap("Not a name")])],
        { strategy: "parallel" },
      )
      expect((await w.fails(plan, { set: "app" }))._tag).toBe("InvalidObject")
      expect(await w.exists(b)).toBe(true)
    })

    it("leaves what another plan of the set applied", async () => {
      const w = await open()
      await w.sync([a, shared], { plan: "one" })
      await w.sync([b, shared], { plan: "two" })
      expect(await w.sync([a], { plan: "one" })).toEqual({ a: "unchanged" })
      expect(await w.sync([b], { plan: "two" })).toEqual({ b: "unchanged", shared: "deleted" })
    })

    it("follows what a custom task applies", async () => {
      const w = await open()
      const plan = (objects) => [
        Task.custom("own", (context) => context.apply(objects)),
        Task.prune("prune"),
      ]
      await w.run(plan([a, b]), { set: "app" })
      expect(actions(await w.run(plan([a]), { set: "app" }))).toEqual({
        a: "unchanged",
        b: "deleted",
      })
      expect(await w.sync([shared])).toEqual({ shared: "created", a: "deleted" })
    })

    it("does not take a copied label for membership", async () => {
      const w = await open()
      await w.sync([a, b])
      const { labels, annotations } = (await w.get(b)).metadata
      await w.remove(b)
      await w.createAs("copier", withMetadata(b, { labels, annotations }))
      await w.createAs("copier", withMetadata(shared, { labels, annotations }))
      expect(await w.sync([a])).toEqual({ a: "unchanged", b: "skipped" })
      expect([await w.exists(b), await w.exists(shared)]).toEqual([true, true])
    })

    it("is not wedged by a kind that has been uninstalled", async () => {
      const w = await open()
      await w.install(w.crd())
      await w.sync([a, w.widget("w")])
      await w.uninstall(w.crd())
      expect(actions(await w.diff(syncPlan([a]), { set: "app" }))).toEqual({
        a: "unchanged",
        w: "skipped",
      })
      expect(await w.sync([a])).toEqual({ a: "unchanged", w: "skipped" })
      expect(await w.sync([a])).toEqual({ a: "unchanged" })
    })

    it("spares data until told, and then still whatever holds a wanted object", async () => {
      const w = await open()
      const [home, empty] = [namespace(`${w.namespace}-home`), namespace(`${w.namespace}-empty`)]
      const inside = withMetadata(a, { namespace: home.metadata.name })
      const wanted = [inside, w.widget("w")]
      await w.sync([home, empty, w.crd(), claim("data"), ...wanted])
      expect(Object.values(await w.sync(wanted)).filter((it) => it === "skipped")).toHaveLength(4)
      expect(await w.sync(wanted, { pruneData: true })).toMatchObject({
        data: "deleted",
        [empty.metadata.name]: "deleted",
        [home.metadata.name]: "skipped",
        [w.crd().metadata.name]: "skipped",
      })
    })

    it("spares the owner of a wanted object, also through a stranger", async () => {
      const w = await open()
      await w.sync([a, b])
      const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
        ownerReferences: [{ apiVersion, kind, name, uid }],
      })
      const middle = await w.createAs("test", withMetadata(shared, ownedBy(await w.get(b))))
      await w.patchAs("test", a, { metadata: ownedBy(middle) })
      expect(await w.sync([a])).toEqual({ a: "unchanged", b: "skipped" })
    })

    it("keeps odd RBAC names apart", async () => {
      const w = await open()
      const names = ["demo:reader", "demo__reader", "Demo.v1_x", "a?b#c"]
      const roles = names.map((name) => clusterRole(name))
      expect(Object.keys(await w.sync(roles))).toEqual(names)
      expect(
        Object.entries(await w.sync(roles.slice(1))).filter(([, action]) => action === "deleted"),
      ).toEqual([["demo:reader", "deleted"]])
      await w.run(Plan.teardown(), { set: "app" })
      for (const role of roles) expect(await w.exists(role)).toBe(false)
    })
  })

  describe("a set's record", () => {
    it("follows the ApplySet convention and holds no contents", async () => {
      const w = await open()
      await w.sync([configMap("a", { k: "CANARY-VALUE" }), clusterRole(w.namespace)])
      const { metadata, data } = await w.get(record)
      expect((await w.get(a)).metadata.labels[PART_OF]).toBe(
        metadata.labels["applyset.kubernetes.io/id"],
      )
      expect(metadata.annotations["applyset.kubernetes.io/contains-group-kinds"]).toBe(
        "ClusterRole.rbac.authorization.k8s.io,ConfigMap",
      )
      expect(JSON.parse(atob(data.record)).format).toBe(2)
      expect(atob(data.record)).not.toContain("CANARY")
    })

    it("stops everything when it is from a newer release, or is someone else's Secret", async () => {
      const w = await open()
      await w.sync([a])
      await w.patchAs("test", record, { data: { record: btoa('{"format":3}') } })
      await w.applyAs("test", secret("kubeplan-set.other", { k: "v" }))
      w.takeWrites()
      expect((await w.fails(syncPlan([b]), { set: "app" })).message).toContain("format 3")
      expect((await w.fails(syncPlan([b]), { set: "other" }))._tag).toBe("InvalidRecord")
      expect(w.takeWrites()).toEqual([])
    })

    it("lives in a Namespace that the plan itself creates, and goes with the teardown", async () => {
      const w = await open()
      const options = { set: "app", namespace: `${w.namespace}-own` }
      await w.run(syncPlan([a, namespace(options.namespace)]), options)
      await w.run(Plan.teardown(), options)
      expect((await w.inspect(options)).members.map((it) => it.kind)).toEqual(["Namespace"])
      await w.run(Plan.teardown({ pruneData: true }), options)
      expect(await w.inspect(options)).toBeUndefined()
    })

    it("is not brought back by a run that a teardown has superseded", async () => {
      const w = await open()
      const supersede = Effect.promise(() => w.run(Plan.teardown(), { set: "app" }))
      await w.run([Task.apply("apply", [a]), Task.custom("supersede", Effect.asVoid(supersede))], {
        set: "app",
      })
      expect([await w.exists(a), await w.exists(record)]).toEqual([false, false])
    })

    it("lists just what such a run creates afterwards", async () => {
      const w = await open()
      const supersede = Effect.promise(() => w.run(Plan.teardown(), { set: "app" }))
      await w.run(
        [
          Task.apply("early", [a]),
          Task.custom("supersede", Effect.asVoid(supersede)),
          Task.apply("late", [b]),
        ],
        { set: "app" },
      )
      expect((await w.inspect({ set: "app" })).members.map((it) => it.name)).toEqual(["b"])
    })

    it("stops a superseded run from pruning", async () => {
      const w = await open()
      let isOpen = false
      const gate = Task.custom(
        "gate",
        Effect.sync(() => (isOpen ? Task.done : Task.waiting("closed"))),
      )
      const older = [Task.apply("apply", [a]), gate, Task.prune("prune")]
      const { status } = await w.reconcile(older, { set: "app" })
      await w.sync([a, b])
      isOpen = true
      expect(actions(await w.reconcile(older, { set: "app", status }))).toEqual({ b: "skipped" })
      expect(await w.exists(b)).toBe(true)
    })
  })

  describe("an owner", () => {
    const install = async (w) => {
      const owner = await w.createAs("test", configMap("owner"))
      const far = withMetadata(configMap(w.namespace), { namespace: "default" })
      const kept = annotated(b, { "kubeplan.dev/keep": "true" })
      const unreferenced = [far, clusterRole(w.namespace), kept, claim("data")]
      await w.run(syncPlan([a, ...unreferenced]), { owner })
      return { owner, unreferenced }
    }

    it("is referenced only where that is valid and safe", async () => {
      const w = await open()
      const { owner, unreferenced } = await install(w)
      expect((await w.get(a)).metadata.ownerReferences).toMatchObject([
        { uid: owner.metadata.uid, controller: true },
      ])
      for (const object of unreferenced)
        expect((await w.get(object)).metadata.ownerReferences).toBeUndefined()
    })

    it("has a teardown that reaches what the garbage collector cannot", async () => {
      const w = await open()
      const { owner, unreferenced } = await install(w)
      await w.remove(owner)
      await w.gone(a)
      await w.run(Plan.teardown(), { owner })
      expect(await Promise.all(unreferenced.map(w.exists))).toEqual([false, false, true, true])
      expect(await w.inspect({ owner })).toBeUndefined()
    })

    it("becomes the controller of what it adopts from another owner", async () => {
      const w = await open()
      await w.run(syncPlan([a]), { owner: await w.createAs("test", configMap("first")) })
      const owner = await w.createAs("test", configMap("second"))
      await w.run(syncPlan([a], { adopt: true }), { owner })
      expect((await w.get(a)).metadata.ownerReferences).toMatchObject([
        { name: "second", controller: true },
      ])
    })

    it("takes the record with it when references reach every member", async () => {
      const w = await open()
      const owner = await w.createAs("test", configMap("owner"))
      await w.run(syncPlan([a]), { owner })
      const { name } = (await w.inspect({ owner })).record
      await w.remove(owner)
      expect([await w.gone(a), await w.gone(secret(name, {}))]).toEqual([true, true])
    })
  })
}
