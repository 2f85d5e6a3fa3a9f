import { Effect } from "effect"
import { Cluster, Plan, Task, Value } from "kubeplan"
import { describe, expect, it } from "vitest"
import { configMap, secret, withMetadata } from "../../support/objects.ts"
import type { Open } from "../world.ts"

const COUNT = 60
const objects = Array.from({ length: COUNT }, (_, index) => configMap(`o${index}`, { key: "ours" }))
const source = { apiVersion: "v1", kind: "Namespace", name: "default" }
const each = (task, some = objects) => some.map((it) => task(it.metadata.name, it))
const custom = (name, it) => Task.custom(name, (context) => context.apply([it]))
const prune = Task.prune("prune", { allowEmpty: true })
const set = { set: "app" }

const SHAPES = {
  serial: each((name, it) => Task.apply(name, [it])),
  parallel: [
    Plan.parallel(
      "all",
      each((name, it) => Task.apply(name, [it])),
    ),
  ],
  Toggle: each((name, it) => Task.toggle(name, true, [it])),
  custom: each(custom),
  value: each((name, it) =>
    Task.apply(
      name,
      Value.from(source, () => [it]),
    ),
  ),
}

const ofRecord = (writes) => writes.filter((it) => it.includes("Secret kubeplan-set"))
const namesIn = async ({ call, cluster, namespace }) =>
  (await call(cluster.list({ apiVersion: "v1", kind: "ConfigMap", namespace }))).items
    .map(({ metadata }) => metadata.name)
    .filter((name) => name !== "kube-root-ca.crt")
    .sort()

export function largePlanScenarios(open: Open): void {
  describe("a plan of many tasks", () => {
    it.each(Object.keys(SHAPES))("writes the record a few times for %s tasks", async (shape) => {
      const world = await open()
      await world.run([...SHAPES[shape], prune], set)
      expect(await namesIn(world)).toHaveLength(COUNT)
      expect(ofRecord(world.takeWrites()).length).toBeLessThanOrEqual(3)
      await world.run([...SHAPES[shape], prune], set)
      expect(world.takeWrites()).toEqual([])
    })

    it.each(["serial", "parallel", "Toggle"])("shares lists among %s tasks", async (shape) => {
      const world = await open()
      await world.run([...SHAPES[shape], prune], set)
      await world.patchAs("someone", objects[40], { data: { key: "edited" } })
      await world.remove(objects[50])
      world.takeReads()
      const { changes } = await world.run([...SHAPES[shape], prune], set)
      expect(world.takeReads().length).toBeLessThanOrEqual(12)
      expect(changes.filter((it) => it.action !== "unchanged").map((it) => it.name)).toEqual([
        "o40",
        "o50",
      ])
    })

    it("lets no number of waiting tasks hold up a parallel one", async () => {
      const world = await open()
      const waits = Array.from({ length: 70 }, (_, at) => Task.waitFor(`w${at}`, [objects[1]]))
      await world.reconcile([Plan.parallel("all", [...waits, Task.apply("last", [objects[0]])])])
      expect(await namesIn(world)).toEqual(["o0"])
    })

    it("starts all custom tasks of a parallel group, since one may wait for another", async () => {
      const world = await open()
      let [started, release] = [0, () => {}]
      const allStarted = new Promise((resolve) => (release = resolve))
      const meet = Effect.promise(() => (++started === 70 && release(), allStarted))
      const tasks = Array.from({ length: 70 }, (_, at) => Task.custom(`c${at}`, () => meet))
      const { status } = await world.reconcile([Plan.parallel("all", tasks)])
      expect(status.state).toBe("Complete")
    })

    it("writes the record once more for each run-once task", async () => {
      const world = await open()
      await world.run(
        each((name, it) => Task.apply(name, [it], { once: true })),
        set,
      )
      expect(ofRecord(world.takeWrites()).length).toBeLessThanOrEqual(COUNT + 3)
    })

    it("turns its Toggles off together, and spares what is kept", async () => {
      const world = await open()
      await world.run(SHAPES.Toggle, set)
      const annotations = { "kubeplan.dev/keep": "true" }
      await world.patchAs("someone", objects[30], { metadata: { annotations } })
      world.takeWrites()
      await world.run(
        each((name, it) => Task.toggle(name, name === "o7", [it])),
        set,
      )
      expect(await namesIn(world)).toEqual(["o30", "o7"])
      expect(ofRecord(world.takeWrites()).length).toBeLessThanOrEqual(10)
    })

    it.each(["prune", "teardown"])(
      "leaves to a later %s what it created before a crash",
      async (later) => {
        const world = await open()
        await world.runUntilCrash(SHAPES.custom, set, "apply ConfigMap o30")
        expect(await namesIn(world)).toHaveLength(30)
        const { labels } = (await world.get(objects[20])).metadata
        await world.applyAs("someone", { ...configMap("copy"), metadata: { name: "copy", labels } })
        const kept = later === "prune" ? objects.slice(25, 26) : []
        await world.run(later === "prune" ? [...each(custom, kept), prune] : Plan.teardown(), set)
        expect(await namesIn(world)).toEqual(["copy", ...kept.map((it) => it.metadata.name)])
      },
    )

    describe.each(["prune", "teardown"])(
      "after a crash, a %s spares a custom task's copy",
      (later) => {
        it.each([
          ["labels", "o20"],
          ["labels and annotations", "o20"],
          ["labels and annotations", "listed"],
        ])("of the %s of %s", async (copied, name) => {
          const world = await open()
          const { namespace } = world
          const original = { apiVersion: "v1", kind: "ConfigMap", namespace, name }
          const backUp = Task.custom("back-up", () =>
            Cluster.use((cluster) =>
              Effect.flatMap(cluster.get(original), ({ metadata: { labels, annotations } }) => {
                const marks = copied === "labels" ? { labels } : { labels, annotations }
                return Effect.asVoid(
                  cluster.apply(withMetadata(configMap("copy"), { namespace, ...marks })),
                )
              }),
            ),
          )
          const listed = Task.apply("listed", [configMap("listed")])
          const tasks = [listed, ...SHAPES.custom.toSpliced(25, 0, backUp)]
          await world.runUntilCrash(tasks, set, "apply ConfigMap o30")
          await world.run(later === "prune" ? [prune] : Plan.teardown(), set)
          expect(await namesIn(world)).toEqual(["copy"])
        })
      },
    )

    describe.each(["serial", "parallel"])("with %s Toggles beside values", (strategy) => {
      const row = (name, isOn, some) =>
        (strategy === "serial" ? Plan.serial : Plan.parallel)(
          name,
          each((task, it) => Task.toggle(task, isOn, [it]), some),
        )

      it("confirms a source once, however many tasks read it and however many delete", async () => {
        const world = await open()
        const tasks = (isOn) => [...SHAPES.value.slice(0, 50), row("row", isOn, objects.slice(50))]
        await world.run(tasks(true), set)
        world.takeReads()
        await world.run(tasks(false), set)
        const reads = world.takeReads().filter((it) => it === "get Namespace")
        expect(reads).toHaveLength(1 + 1)
        expect(await namesIn(world)).toHaveLength(50)
      })

      it("confirms it anew for a later row, and spares what it has come to want", async () => {
        const world = await open()
        const wish = configMap("wish", { name: "other" })
        await world.applyAs("user", wish)
        const ref = { apiVersion: "v1", kind: "ConfigMap", name: "wish" }
        const wanted = Value.from(ref, ({ data }) => [configMap(data.name, { key: "ours" })])
        const changeWish = Effect.promise(async () => {
          await world.patchAs("user", wish, { data: { name: "o59" } })
        })
        const tasks = (isOn) => [
          Task.apply("wanted", wanted),
          row("first", isOn, objects.slice(0, 55)),
          Task.custom("meanwhile", () => (isOn ? Effect.void : changeWish)),
          row("second", isOn, objects.slice(55)),
        ]
        await world.run(tasks(true), set)
        world.takeWrites()
        await world.run(tasks(false), set)
        expect(world.takeWrites()).not.toContain("delete ConfigMap o59")
        expect(await namesIn(world)).toEqual(["o59", "other", "wish"])
      })
    })

    describe("after a crash, knows which task created an unlisted object", () => {
      const crashed = async (tasks) => {
        const world = await open()
        await world.runUntilCrash(tasks, set, "apply ConfigMap o30")
        return world
      }

      it("and spares it if that task catches an error", async () => {
        const world = await crashed(SHAPES.custom)
        const catches = Task.custom("o20", ({ apply }) => Effect.ignore(apply([configMap("BAD_")])))
        await world.run([...SHAPES.custom.with(20, catches), prune], set)
        expect(await world.exists(objects[20])).toBe(true)
      })

      it("and spares it from a Toggle before that task", async () => {
        const tasks = [Task.toggle("old", false, [objects[20]]), ...SHAPES.custom]
        const world = await crashed(tasks)
        const { changes } = await world.run(tasks, set)
        expect(changes.filter(({ action }) => action === "deleted")).toEqual([])
      })

      it("and deletes it when that task is switched off, whatever its value gives now", async () => {
        const toggles = (isOn) =>
          each((name, it) =>
            Task.toggle(
              name,
              isOn,
              Value.from(source, () => (isOn ? [it] : [])),
            ),
          )
        const world = await crashed(toggles(true))
        await world.run(toggles(false), set)
        expect(await namesIn(world)).toEqual([])
      })

      it("also when a run with another field manager comes first", async () => {
        const world = await crashed(SHAPES.custom)
        await world.run([Task.apply("other", [configMap("other")])], {
          ...set,
          fieldManager: "new",
        })
        await world.run([prune], set)
        expect((await namesIn(world)).filter((name) => name !== "other")).toEqual([])
      })
    })

    it.each([0, COUNT])(
      "hides a copy of a Secret after a crash, beside %i tasks",
      async (count) => {
        const world = await open()
        await world.applyAs("user", secret("login", { password: "hunter2-hunter2" }))
        const copy = Value.map(Value.secret("login", "password"), (it) => [
          configMap("copy", { it }),
        ])
        const before = SHAPES.custom.slice(0, count)
        const crash = ["apply ConfigMap copy", { side: "after" }]
        await world.runUntilCrash([...before, Task.apply("copy", copy)], set, ...crash)
        const diff = await world.diff(
          [Task.apply("copy", [configMap("copy", { it: "plain" })])],
          set,
        )
        expect(diff.changes).toMatchObject([{ name: "copy", action: "configured" }])
        expect(JSON.stringify(diff)).not.toContain("hunter2")
      },
    )

    it("sees what a custom task has changed, although it had a list", async () => {
      const world = await open()
      await world.run(SHAPES.serial, set)
      const ref = { apiVersion: "v1", kind: "ConfigMap", name: "o59", namespace: world.namespace }
      const meddle = Task.custom("meddle", () => Effect.asVoid(world.cluster.delete(ref)))
      await world.run(SHAPES.serial.toSpliced(30, 0, meddle), set)
      expect(await namesIn(world)).toHaveLength(COUNT)
    })
  })
}
