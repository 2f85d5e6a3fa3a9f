import { Effect } from "effect"
import { Cluster, Plan, Task } from "kubeplan"
import { describe, expect, it } from "vitest"
import { configMap, job } from "../../support/objects.ts"
import { actions, type Open } from "../world.ts"

const a = configMap("a")
const prune = Task.prune("prune")
const set = { set: "app" }

const now = "2026-01-01T00:00:00Z"
const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }))
const completed = { startTime: now, completionTime: now, succeeded: 1, conditions }

/** Starts a run, and returns once its first pass has ended. */
const untilWaiting = (w, tasks, options) =>
  new Promise((resolve) => {
    const ended = w.start(tasks, {
      ...options,
      onStatus: () => Effect.sync(() => resolve({ ended })),
    })
  })

/** These need real time, and Jobs that never end by themselves. */
export function laterRunScenarios(open: Open) {
  describe("a run whose once task a later run has taken to another key", () => {
    const migrating = (key, migrate) => [
      Task.apply("base", [a]),
      Task.custom("migrate", () => Effect.suspend(migrate), { once: key }),
    ]

    async function overtaken(outcomeOfFirst) {
      const w = await open()
      const ran: Array<string> = []
      const later = migrating("2", () => Effect.sync(() => void ran.push("2")))
      const earlier = migrating("1", () =>
        ran.push("1") > 1
          ? Effect.void
          : Effect.as(
              Effect.promise(() => w.run(later, set)),
              outcomeOfFirst,
            ),
      )
      return { w, ran, earlier, later }
    }

    it("leaves the later key in the record when it finishes", async () => {
      const { w, ran, earlier, later } = await overtaken(undefined)
      await w.run(earlier, set)
      await w.run(later, set)
      expect(ran).toEqual(["1", "2"])
    })

    it("fails rather than go on with the task", async () => {
      const { w, ran, earlier, later } = await overtaken(Task.waiting("slow", { after: 1 }))
      expect(await w.fails(earlier, set)).toMatchObject({
        _tag: "Conflict",
        message: expect.stringContaining('the once task "migrate" is left to it'),
      })
      await w.run(later, set)
      expect(ran).toEqual(["1", "2"])
    })

    it("does not bring back its Job, which the later run has pruned while it waited", async () => {
      const w = await open()
      const versioned = (key) => [
        Task.apply("migrate", [job(`m${key}`)], { once: key, wait: key === "1" }),
        prune,
      ]
      const { ended } = await untilWaiting(w, versioned("1"), set)
      await w.run(versioned("2"), set)
      expect((await ended)._tag).toBe("Conflict")
      expect(await w.exists(job("m1"))).toBe(false)
    })

    it("does not recreate the later run's Job, also as the only task of its plan", async () => {
      const w = await open()
      const only = (once, first = Effect.void) => {
        const objects = [job("migrate", `migrate:${once}`)]
        const run = ({ apply }) =>
          Effect.andThen(first, apply(objects, { recreate: true, wait: false }))
        return [Task.custom("migrate", run, { once })]
      }
      await w.run(only("0"), set)
      const later = Effect.promise(() => w.run(only("2"), set))
      await w.start(only("1", later), set)
      expect(w.takeWrites().filter((it) => it === "delete Job migrate")).toHaveLength(1)
      expect((await w.get(job("migrate"))).spec.template.spec.containers[0].image).toBe("migrate:2")
    })

    it("shows in a diff with its saved status that it would run again", async () => {
      const w = await open()
      const seeding = (k) => [Task.apply("seed", [configMap("a", { k })], { once: k })]
      const { status } = await w.run(seeding("1"), set)
      await w.run(seeding("2"), set)
      expect(actions(await w.diff(seeding("1"), { ...set, status }))).toEqual({ a: "configured" })
    })

    it("starts over only if its host goes on with it", async () => {
      const { w, ran, earlier } = await overtaken(Task.waiting("slow"))
      let { status } = await w.reconcile(earlier, set)
      status = (await w.reconcile(earlier, { ...set, status })).status
      expect([status.state, ran]).toEqual(["Running", ["1", "2"]])
      expect((await w.run(earlier, { ...set, status })).status.state).toBe("Complete")
      expect(ran).toEqual(["1", "2", "1"])
    })
  })

  describe("a pass whose write of the record comes after a later run's", () => {
    const migrating = (once, revision) => [
      Task.apply("migrate", [job(`m${once}`)], { once, recreate: true, wait: false }),
      Task.apply("app", [configMap("app", { revision })]),
      prune,
    ]

    /** The other run comes right after this pass has sent its Job. */
    const interrupted = (w, tasks, other) => {
      const apply = (object, options) =>
        Effect.tap(w.cluster.apply(object, options), () =>
          object.kind === "Job" ? Effect.promise(other) : Effect.void,
        )
      const pass = Plan.reconcile(Plan.make("plan", tasks), { ...set, namespace: w.namespace })
      return w.call(Effect.provideService(pass, Cluster, { ...w.cluster, apply }))
    }

    it("lets go of the earlier key's Job, if it finishes the key for both", async () => {
      const w = await open()
      await w.run(migrating("1", "a"), set)
      const waits = Task.custom("waits", () => Effect.succeed(Task.waiting("not yet")))
      await interrupted(w, migrating("2", "a"), () =>
        w.reconcile([waits, ...migrating("2", "b")], set),
      )
      await w.run(migrating("2", "b"), set)
      expect([await w.exists(job("m1")), await w.exists(job("m2"))]).toEqual([false, true])
    })

    it("does not make the later key's finished Job run again", async () => {
      const w = await open()
      await interrupted(w, migrating("1", "a"), async () => {
        await w.run(migrating("2", "a"), set)
        await w.setStatus(job("m2"), completed)
      })
      const { uid } = (await w.get(job("m2"))).metadata
      await w.run(migrating("2", "a"), set)
      expect((await w.get(job("m2"))).metadata.uid).toBe(uid)
    })
  })

  it("a run whose owner has changed while it waited does not bring back a pruned object", async () => {
    const w = await open()
    await w.install(w.crd())
    const owner = await w.applyAs("user", w.widget("owner"))
    const { ended } = await untilWaiting(w, [Task.apply("job", [job("old")]), prune], { owner })
    const later = await w.applyAs("user", w.widget("owner", { size: 2 }))
    await w.run([Task.apply("other", [a]), prune], { owner: later })
    expect((await ended)._tag).toBe("Conflict")
    expect(await w.exists(job("old"))).toBe(false)
  })

  it("a new once key replaces a finished Job that a lost record no longer lists", async () => {
    const w = await open()
    const migration = job("migrate")
    const migrating = (once) => [
      Task.apply("migrate", [migration], { once, recreate: true, wait: false }),
    ]
    const { status } = await w.run(migrating("1"), set)
    await w.setStatus(migration, completed)
    await w.call(w.cluster.delete((await w.inspect(set)).record))
    await w.run(migrating("1"), { ...set, status, repair: true })
    expect(actions(await w.run(migrating("2"), set))).toEqual({ migrate: "replaced" })
  })
}
