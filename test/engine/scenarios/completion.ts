import { Effect } from "effect"
import { Cluster, Plan, Task, Value } from "kubeplan"
import { describe, expect, it } from "vitest"
import { configMap, deployment, job, namespace, secret } from "../../support/objects.ts"
import { actions, type Open, reasons, syncPlan } from "../world.ts"

const [a, b] = [configMap("a"), configMap("b")]
const set = { set: "app" }
const states = ({ status }) => status.tasks.map(({ state }) => state)

/** These need a backend on which no workload becomes ready by itself. */
export function completionScenarios(open: Open) {
  describe("a custom task", () => {
    it("is the one that a timeout names, if it hangs in the first pass", async () => {
      const w = await open()
      const hangs = Task.custom("hangs", Effect.never)
      const error = await w.fails([Task.custom("first", Effect.void), hangs], { timeout: 300 })
      expect(error.awaited).toMatchObject([{ task: "hangs" }])
    })

    it("reads and writes in the run's namespace", async () => {
      const w = await open()
      await w.createAs("test", configMap("source", { from: "tenant" }))
      const copy = Effect.gen(function* () {
        const cluster = yield* Cluster
        const { data } = yield* cluster.get({ apiVersion: "v1", kind: "ConfigMap", name: "source" })
        yield* cluster.apply(configMap("copy", data))
      })
      await w.run([Task.custom("copy", copy)])
      expect((await w.get(configMap("copy"))).data).toEqual({ from: "tenant" })
    })

    it("waits for an apply whose outcome it drops", async () => {
      const w = await open()
      const dropping = ({ apply }) =>
        Effect.asVoid(Effect.andThen(apply([deployment("db")]), apply([a])))
      const pass = await w.reconcile([Task.custom("db", dropping)], set)
      expect([states(pass), pass.watch.map((it) => it.name)]).toEqual([["Waiting"], ["db"]])
    })

    it("is stopped by its timeout when it hangs", async () => {
      const w = await open()
      const { status } = await w.reconcile([Task.custom("hang", Effect.never, { timeout: 50 })])
      expect(status.tasks[0]).toMatchObject({ state: "Failed", error: "TimedOut" })
    })

    it("reports an object by what its calls have left of it", async () => {
      const w = await open()
      const calling = (...calls) => [
        Task.custom("calls", (context) =>
          Effect.all(
            calls.map((it) => context.toggle(it, [a])),
            { discard: true },
          ),
        ),
      ]
      await w.run(calling(true), set)
      expect(actions(await w.run(calling(false, true), set))).toEqual({ a: "replaced" })
      const applyAndDelete = ({ apply, delete: remove }) =>
        Effect.andThen(apply([configMap("b")]), remove([configMap("b")]))
      expect(actions(await w.run([Task.custom("b", applyAndDelete)], set))).toEqual({
        b: "deleted",
      })
    })

    it("cannot write under diff, whatever it promised", async () => {
      const w = await open()
      const write = Effect.asVoid(Cluster.use((cluster) => cluster.apply(a)))
      await w.diff([Task.custom("write", write, { preview: true })])
      expect(await w.exists(a)).toBe(false)
    })
  })

  describe("a run-once task", () => {
    it("is remembered by the set under its latest key, until the teardown", async () => {
      const w = await open()
      const ran = []
      const run = (key) =>
        w.run(
          [
            Task.custom(
              "migrate",
              Effect.sync(() => void ran.push(key)),
              { once: key },
            ),
          ],
          set,
        )
      for (const key of ["1", "1", "2", "2", "1"]) await run(key)
      await w.run(Plan.teardown(), set)
      await run("1")
      expect(ran).toEqual(["1", "2", "1", "1"])
    })

    it("is left out of a diff that has no status", async () => {
      const w = await open()
      await w.run([Task.apply("seed", [a], { once: true })], set)
      expect(
        (await w.diff([Task.apply("seed", [configMap("a", { k: "new" })], { once: true })], set))
          .changes,
      ).toEqual([])
    })

    it("shows in a diff what is pruned after its key has changed", async () => {
      const w = await open()
      const plan = (once) => [
        Task.apply("seed", [configMap(`seed-${once}`)], { once }),
        Task.prune("prune"),
      ]
      await w.run(plan("1"), set)
      const expected = { "seed-1": "deleted", "seed-2": "created" }
      expect(actions(await w.diff(plan("2"), set))).toEqual(expected)
      expect(actions(await w.run(plan("2"), set))).toEqual(expected)
    })

    it("runs again for a new owner of the same name", async () => {
      const w = await open()
      let runs = 0
      const plan = [
        Task.custom(
          "migrate",
          Effect.sync(() => {
            runs++
          }),
          { once: true },
        ),
        Task.apply("a", [a]),
      ]
      for (const _ of [1, 2]) {
        const owner = await w.createAs("test", configMap("owner"))
        await w.run(plan, { owner })
        await w.run(plan, { owner })
        await w.remove(owner)
      }
      expect(runs).toBe(2)
    })

    it("gets a new Job in place of its failed one with retryFailed", async () => {
      const w = await open()
      const plan = [Task.apply("migrate", [job("m")], { once: "1" })]
      const first = await w.reconcile(plan, set)
      const conditions = ["FailureTarget", "Failed"].map((type) => ({
        type,
        status: "True",
        reason: "BackoffLimitExceeded",
      }))
      const { metadata } = await w.setStatus(job("m"), {
        conditions,
        failed: 1,
        startTime: "2026-01-01T00:00:00Z",
      })
      const failed = await w.reconcile(plan, { ...set, status: first.status })
      expect(
        states(await w.reconcile(plan, { ...set, status: failed.status, repair: true })),
      ).toEqual(["Failed"])
      const retry = { ...set, status: failed.status, retryFailed: true }
      expect(actions(await w.diff(plan, retry))).toEqual({ m: "replaced" })
      const retried = await w.reconcile(plan, retry)
      expect([states(retried), actions(retried)]).toEqual([["Waiting"], { m: "replaced" }])
      expect((await w.get(job("m"))).metadata.uid).not.toBe(metadata.uid)
    })

    it("runs again when it comes back to the plan, whose prune has undone it", async () => {
      const w = await open()
      const id = Task.compute("id", () => Effect.succeed("1"), { once: true })
      const plan = [
        id,
        Task.apply("seed", [a], { once: true }),
        Task.apply(
          "use",
          Value.map(Value.resultOf(id), () => [b]),
        ),
      ]
      await w.run(plan, set)
      await w.sync([configMap("c")])
      expect(actions(await w.run(plan, set))).toEqual({ a: "created", b: "created" })
    })

    describe("with the finished Job of an earlier key", () => {
      const complete = {
        conditions: ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" })),
        succeeded: 1,
        startTime: "2026-01-01T00:00:00Z",
        completionTime: "2026-01-01T00:00:01Z",
      }
      const migrate = (name, once, recreate = true) => [
        Task.apply("migrate", [job(name)], { once, recreate }),
      ]
      async function finish(w, plan, name) {
        const first = await w.reconcile(plan, set)
        expect(states(first)).toEqual(["Waiting"])
        await w.setStatus(job(name), complete)
        expect(states(await w.reconcile(plan, set))).toEqual(["Done"])
        return actions(first)
      }

      it("runs it again after a rollback that no prune came before", async () => {
        const w = await open()
        await finish(w, migrate("m1", "1"), "m1")
        await finish(w, migrate("m2", "2"), "m2")
        expect(actions(await w.diff(migrate("m1", "1"), set))).toEqual({ m1: "replaced" })
        expect(await finish(w, migrate("m1", "1"), "m1")).toEqual({ m1: "replaced" })
      })

      it("runs it only once more, if the new Job finishes after a crash", async () => {
        const w = await open()
        await finish(w, migrate("m", "1"), "m")
        const plan = [
          Task.apply("migrate", [job("m"), configMap("a")], { once: "2", recreate: true }),
        ]
        await w.runUntilCrash(plan, set, "apply ConfigMap a")
        await w.runUntilCrash(plan, set, "apply Job m", { side: "after" })
        const { metadata } = await w.setStatus(job("m"), complete)
        expect(states(await w.reconcile(plan, set))).toEqual(["Done"])
        expect((await w.get(job("m"))).metadata.uid).toBe(metadata.uid)
      })

      it("runs it again when its task has left the plan and come back", async () => {
        const w = await open()
        await finish(w, migrate("m", "1"), "m")
        await w.run([Task.apply("other", [a])], set)
        expect(await finish(w, migrate("m", "1"), "m")).toEqual({ m: "replaced" })
      })

      it("runs it again if it finished under the first key, while no pass looked", async () => {
        const w = await open()
        await w.reconcile(migrate("m", "1"), set)
        await w.setStatus(job("m"), complete)
        expect(await finish(w, migrate("m", "2"), "m")).toEqual({ m: "replaced" })
      })

      it("warns that it cannot run it again without recreate", async () => {
        const w = await open()
        await finish(w, migrate("m", "1", false), "m")
        const warnings: string[] = []
        const onEvent = (event) => event.type === "Warning" && warnings.push(event.message)
        const next = await w.reconcile(migrate("m", "2", false), { ...set, onEvent })
        expect(actions(next)).toEqual({ m: "unchanged" })
        expect(warnings).toEqual([expect.stringContaining("not run again, since it has finished")])
      })

      it("does not stop one that is still running", async () => {
        const w = await open()
        await finish(w, migrate("m0", "0"), "m0")
        await w.reconcile(migrate("m", "1"), set)
        expect(await finish(w, migrate("m", "2"), "m")).toEqual({ m: "unchanged" })
      })
    })

    it("is tried again under repair once the plan's Secret is corrected", async () => {
      const w = await open()
      const plan = (password) => [
        Task.apply("secret", [secret("db", { password })]),
        Task.custom(
          "migrate",
          password === "right" ? Effect.void : Effect.fail(new Error("refused")),
          { once: true },
        ),
      ]
      const { status } = await w.reconcile(plan("wrong"), { ...set, repair: true })
      expect(states(await w.reconcile(plan("right"), { ...set, repair: true, status }))).toEqual([
        "Done",
        "Done",
      ])
    })
  })

  describe("a status", () => {
    it("shows nothing as done behind the task at which a repair stopped", async () => {
      const w = await open()
      let outcome = Task.done
      const plan = [
        Task.custom(
          "db",
          Effect.sync(() => outcome),
        ),
        Task.apply("apply", [a]),
      ]
      const { status } = await w.run(plan, set)
      await w.remove(a)
      outcome = Task.waiting("down")
      const stopped = await w.reconcile(plan, { ...set, status, repair: true })
      expect(states(stopped)).toEqual(["Waiting", "Pending"])
      outcome = Task.done
      expect(actions(await w.reconcile(plan, { ...set, status: stopped.status }))).toEqual({
        a: "created",
      })
    })

    it("is not believed once another revision has run", async () => {
      const w = await open()
      const { status } = await w.run(syncPlan([a]), set)
      await w.sync([b])
      expect(actions(await w.reconcile(syncPlan([a]), { ...set, status }))).toEqual({
        a: "created",
        b: "deleted",
      })
    })

    it("is not complete when another revision has run in the middle of it", async () => {
      const w = await open()
      let outcome = Task.waiting("closed")
      const plan = [
        Task.apply("apply", [a]),
        Task.custom(
          "gate",
          Effect.sync(() => outcome),
        ),
        Task.prune("prune"),
      ]
      const { status } = await w.reconcile(plan, set)
      await w.sync([b])
      outcome = Task.done
      const behind = await w.reconcile(plan, { ...set, status })
      expect([behind.status.state, behind.requeueAfter]).toEqual(["Running", 5000])
      expect(actions(await w.reconcile(plan, { ...set, status: behind.status }))).toEqual({
        a: "created",
        b: "deleted",
      })
    })

    it("stays equal while a failure repeats in other words", async () => {
      const w = await open()
      let calls = 0
      const plan = [
        Task.custom(
          "call",
          Effect.suspend(() => Effect.fail(new Error(`request ${++calls}`))),
        ),
      ]
      const { status } = await w.reconcile(plan, { repair: true })
      const next = await w.reconcile(plan, { status, repair: true })
      expect([next.status, next.errors[0].error.message]).toEqual([status, "request 2"])
    })

    it("from a clock that is ahead stretches neither a backoff nor a deadline", async () => {
      const w = await open()
      const down = Effect.fail(Object.assign(new Error("down"), { transient: true }))
      const plan = [Task.custom("call", down, { timeout: "1 minute" })]
      const { status } = await w.reconcile(plan)
      const [task] = status.tasks
      const ahead = {
        ...task,
        retryAt: task.retryAt + 3_600_000,
        deadline: task.deadline + 3_600_000,
      }
      const pass = await w.reconcile(plan, { status: { ...status, tasks: [ahead] } })
      expect(pass.requeueAfter).toBeLessThanOrEqual(200)
      expect(pass.status.tasks[0].deadline).toBeLessThan(task.deadline + 600_000)
    })
  })

  describe("a diff", () => {
    it("fails on a wait for an unknown kind, unless the plan brings it", async () => {
      const w = await open()
      const wait = Task.waitFor("wait", [w.widget("w")])
      expect((await w.diffFails([wait]))._tag).toBe("UnknownKind")
      expect((await w.diff([Task.apply("crd", [w.crd()]), wait])).hasChanges).toBe(true)
    })

    it("agrees with the run on a record whose Namespace is missing, or comes later", async () => {
      const w = await open()
      const options = { ...set, namespace: `${w.namespace}-home` }
      const first = Task.apply("crd", [w.crd()], { wait: false })
      expect((await w.diffFails([first], options))._tag).toBe("NamespaceNotFound")
      const plan = [
        first,
        Task.apply("home", [namespace(options.namespace)]),
        Task.apply("apply", [a]),
      ]
      const written = ({ changes }) =>
        changes.filter(({ action }) => action === "created").map(({ name }) => name)
      expect(written(await w.diff(plan, options))).toEqual(written(await w.run(plan, options)))
    })
  })

  describe("a set", () => {
    const record = secret("kubeplan-set.app", {})

    it("takes back a member that was replaced, and goes on listing it until then", async () => {
      const w = await open()
      await w.sync([a, b])
      for (const {
        metadata: { name },
      } of [a, b]) {
        const replacement = {
          ...configMap(name, { k: "edited" }),
          metadata: { name, namespace: w.namespace },
        }
        await w.call(w.cluster.update(replacement, { fieldManager: "kubectl-replace" }))
      }
      const result = await w.run(syncPlan([a]), set)
      expect([(await w.get(a)).data, reasons(result).b]).toEqual([
        a.data,
        expect.stringContaining("apply it again"),
      ])
      expect((await w.inspect(set)).members.map((it) => it.name)).toEqual(["a", "b"])
    })

    it("prunes and repairs after a restore from a backup", async () => {
      const w = await open()
      await w.sync([a, b])
      for (const object of [a, b, record]) {
        const {
          metadata: { name, labels, annotations },
          ...rest
        } = await w.get(object)
        await w.remove(object)
        await w.createAs("velero", { ...rest, metadata: { name, labels, annotations } })
      }
      expect(await w.sync([configMap("a", { k: "new" })])).toEqual({
        a: "configured",
        b: "deleted",
      })
    })
  })
}
