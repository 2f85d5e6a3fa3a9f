import { Effect } from "effect"
import { Cluster, Plan, Task, Unavailable, Value } from "kubeplan"
import { describe, expect, it } from "vitest"
import { eventually } from "../../support/eventually.ts"
import { configMap, namespace, withMetadata } from "../../support/objects.ts"
import { actions, annotated, type Open, ownedBy, syncPlan } from "../world.ts"

const [a, b] = [configMap("a"), configMap("b")]
const prune = Task.prune("prune")
const set = { set: "app" }
const flux = (object) => annotated(object, { "kustomize.toolkit.fluxcd.io/prune": "disabled" })

/** Runs a plan on a cluster that has some of its calls replaced. */
const runWith = (w, calls, tasks) =>
  w.call(
    Effect.provideService(
      Plan.run(Plan.make("plan", tasks), { ...set, namespace: w.namespace, onEvent() {} }),
      Cluster,
      { ...w.cluster, ...calls },
    ),
  )

export function combinationScenarios(open: Open) {
  it.each([
    ["before its dry run", ["before"], false],
    ["after its dry run", ["after"], false],
    ["on both sides of its dry run", ["before", "after"], false],
    ["on both sides of every dry run", Array(20).fill(["before", "after"]).flat(), true],
  ])("a diff does not take what someone writes %s for its own change", async (_, sides, isBusy) => {
    const w = await open()
    await w.sync([configMap("a", { ours: "old" })])
    const left = [...sides]
    const meddle = (side) =>
      Effect.promise(async () => {
        if (left[0] !== side) return
        left.shift()
        await w.patchAs("person", a, { data: { theirs: `${left.length}` } })
      })
    const apply = (...request) =>
      Effect.tap(Effect.andThen(meddle("before"), w.cluster.apply(...request)), meddle("after"))
    const plan = syncPlan([configMap("a", { ours: "new" })])
    const diff = Plan.diff(plan, { ...set, namespace: w.namespace })
    const { changes } = await w.call(Effect.provideService(diff, Cluster, { ...w.cluster, apply }))
    expect(changes.map(({ fields }) => fields)).toEqual([
      [{ path: "data.ours", before: "old", after: "new" }],
    ])
    expect(changes[0].unchecked).toBe(isBusy ? "someone else keeps changing it" : undefined)
  })

  it("a diff does not take what someone writes meanwhile for its own change", async () => {
    const w = await open()
    await w.sync([a])
    const meddle = Effect.promise(() => w.patchAs("person", a, { data: { theirs: "v" } }))
    const apply = (...request) => Effect.andThen(meddle, w.cluster.apply(...request))
    const diff = Plan.diff(syncPlan([a]), { ...set, namespace: w.namespace })
    const { changes } = await w.call(Effect.provideService(diff, Cluster, { ...w.cluster, apply }))
    expect(changes).toMatchObject([{ action: "unchanged", fields: [] }])
  })

  describe("a wish to keep an object", () => {
    const blocked = Task.custom("first", () => Effect.succeed(Task.waiting("not yet")))
    const fromValue = (object) => Value.map(Value.served(a), () => object)

    it.each([
      ["a mark inside a value", [fromValue(a)], [blocked, Task.apply("t", [fromValue(flux(a))])]],
      [
        "a task that has gained a value",
        [a],
        [blocked, Task.apply("t", [fromValue(a)], { keep: true })],
      ],
      [
        "a renamed task",
        [fromValue(a)],
        [blocked, Task.apply("u", [fromValue(a)], { keep: true })],
      ],
    ])("counts in %s, behind a task that waits", async (_, before, tasks) => {
      const w = await open()
      await w.run([Task.apply("t", before)], set)
      await w.reconcile(tasks, set)
      await w.run(Plan.teardown(), set)
      expect(await w.exists(a)).toBe(true)
    })

    it("is taken back when its task applies the object from a value without it", async () => {
      const w = await open()
      const applying = (options) => Task.apply("t", [fromValue(a)], options)
      await w.run([applying({})], set)
      await w.reconcile([blocked, applying({ keep: true })], set)
      await w.run([applying({})], set)
      await w.run(Plan.teardown(), set)
      expect(await w.exists(a)).toBe(false)
    })

    it.each([
      ["once", (on, options) => Task.toggle("t", on, [a], { ...options, once: `${on}` })],
      ["a value", (on, options) => Task.toggle("t", on, [fromValue(a)], options)],
    ])("outlasts its Toggle with %s being switched off", async (_, toggle) => {
      const w = await open()
      await w.run([toggle(true, {})], set)
      await w.reconcile([blocked, toggle(true, { keep: true })], set)
      expect(actions(await w.run([toggle(false, {})], set))).toEqual({ a: "skipped" })
    })

    it.each([
      ["an option", [a], { keep: true }],
      ["a manifest", [flux(a)], {}],
    ])("counts in %s of a custom task's Toggle", async (_, objects, options) => {
      const w = await open()
      await w.sync([a])
      await w.run([Task.custom("own", ({ toggle }) => toggle(false, objects, options))], set)
      await w.run(Plan.teardown(), set)
      expect(await w.exists(a)).toBe(true)
    })

    it("stops a custom task's recreate", async () => {
      const w = await open()
      const frozen = (k) => ({ ...configMap("a", { k }), immutable: true })
      await w.sync([frozen("1")])
      const own = Task.custom("own", ({ apply }) => apply([flux(frozen("2"))], { recreate: true }))
      expect((await w.fails([own], set))._tag).toBe("ImmutableField")
      expect((await w.get(a)).data).toEqual({ k: "1" })
    })

    it("is noted by a Toggle that is off, although another plan wants the object", async () => {
      const w = await open()
      await w.sync([a])
      await w.run(Plan.make("addons", [Task.toggle("off", false, [a], { keep: true })]), set)
      await w.run(Plan.teardown(), set)
      expect(await w.exists(a)).toBe(true)
    })

    it.each(["plan", "addons"])("in a manifest outlasts another task of %s", async (name) => {
      const w = await open()
      const [marked, plain] = [Task.apply("marked", [flux(a)]), Task.apply("plain", [a])]
      await w.run([marked], set)
      await w.run(Plan.make(name, name === "plan" ? [marked, plain] : [plain]), set)
      await w.run(Plan.teardown(), set)
      expect(await w.exists(a)).toBe(true)
    })
  })

  describe("what a custom task wants", () => {
    it("is spared by a later Toggle without a set, and so is its Namespace", async () => {
      const w = await open()
      const space = namespace(`${w.namespace}-own`)
      const inner = withMetadata(b, { namespace: space.metadata.name })
      await w.applyAs("test", space)
      const { changes } = await w.run([
        Task.custom("own", ({ apply }) => apply([a, inner])),
        Task.toggle("off", false, [a, space], { pruneData: true }),
      ])
      expect(changes.slice(-2).map(({ action }) => action)).toEqual(["skipped", "skipped"])
      expect([await w.exists(a), await w.exists(inner)]).toEqual([true, true])
    })

    it("stays when the task swallows the refusal of its call", async () => {
      const w = await open()
      await w.sync([a])
      const refused = ({ apply }) => Effect.ignore(apply([a, configMap("feature/login")]))
      await w.run([Task.custom("apply", refused), prune], set)
      expect(await w.exists(a)).toBe(true)
    })

    it("may be what an Apply had, so an outage that it swallows puts off the prune", async () => {
      const w = await open()
      await w.sync([a, b])
      const outage = Effect.fail(new Unavailable({ detail: "overloaded", status: 503 }))
      const own = ({ apply }) =>
        Effect.ignore(
          Effect.andThen(
            Cluster.use((it) => it.serverVersion),
            apply([a]),
          ),
        )
      const tasks = [Task.custom("apply", own), prune]
      const result = await runWith(w, { serverVersion: outage }, tasks)
      expect(actions(result)).toEqual({ a: "skipped", b: "skipped" })
      expect(actions(await w.run(tasks, set))).toEqual({ a: "unchanged", b: "deleted" })
    })

    it("does not include what an Apply dropped, if the task is refused for good", async () => {
      const w = await open()
      await w.sync([a, b])
      const refused = Task.custom("own", ({ apply }) => Effect.ignore(apply([w.widget("w")])))
      await w.run([refused, Task.apply("apply", [a]), prune], set)
      expect(await w.exists(b)).toBe(false)
    })
  })

  describe("a borrowed object", () => {
    const theirs = annotated(a, { "meta.helm.sh/release-name": "theirs" })

    it("stays listed for the plan that wants it when another switches it off", async () => {
      const w = await open()
      await w.createAs("helm", theirs)
      await w.sync([a])
      await w.run(Plan.make("addons", [Task.toggle("off", false, [a])]), set)
      expect((await w.inspect(set)).members.map(({ name }) => name)).toEqual(["a"])
    })

    it("is ours if it goes just before our write, which then creates it", async () => {
      const w = await open()
      await w.createAs("helm", theirs)
      let writes = 0
      const apply = (object, options) =>
        Effect.gen(function* () {
          const isFirst = object.kind === "ConfigMap" && ++writes === 1
          if (isFirst) yield* Effect.promise(() => w.remove(a))
          return yield* w.cluster.apply(object, options)
        })
      await runWith(w, { apply }, [Task.apply("apply", [a, b])])
      await w.run(Plan.teardown(), set)
      expect(await w.exists(a)).toBe(false)
    })
  })

  describe("a CRD", () => {
    it.each([
      ["stays", "someone else's", false],
      ["goes", "a member", true],
    ])("%s if the controller of one of its objects is %s", async (_, __, isMember) => {
      const w = await open()
      await w.sync(isMember ? [w.crd(), a] : [w.crd()], { wait: true })
      const controller = isMember ? await w.get(a) : await w.createAs("test", a)
      await w.createAs("test", ownedBy(w.widget("w"), controller, { controller: true }))
      const result = await w.run(Plan.teardown({ pruneData: true }), set)
      expect(actions(result)[w.crd().metadata.name]).toBe(isMember ? "deleted" : "skipped")
    })

    it.each([
      ["Namespaced", "Cluster", 1],
      ["Cluster", "Namespaced", 1],
      ["Namespaced", "Cluster", 2],
      ["Cluster", "Namespaced", 2],
    ])("that went from %s to %s unnoticed loses none of %i objects", async (from, to, count) => {
      const w = await open()
      await w.install(w.crd({ scope: from }))
      await w.remove(w.crd())
      await w.gone(w.crd())
      await w.createAs("test", w.crd({ scope: to }))
      await eventually(async () =>
        (await w.get(w.crd())).status?.conditions?.some(({ type }) => type === "Established"),
      )
      const names = ["one", "two"].slice(0, count)
      await w.sync(names.map((name) => w.widget(name)))
      const all = async () =>
        (await w.call(w.cluster.list({ apiVersion: `${w.group}/v1`, kind: "Widget" }))).items
      const home = to === "Cluster" ? undefined : w.namespace
      expect((await all()).map(({ metadata }) => metadata.namespace)).toEqual(names.map(() => home))
      await w.run(Plan.teardown(), set)
      expect(await all()).toEqual([])
    })
  })
}
