import { describe, expect, it } from "vitest"
import { Forbidden, Plan, Task, TaskFailed, TimedOut } from "kubeplan/promise"
import { configMap, deployment, monitor, onFake } from "./support.ts"

const only = (body, options?) => Plan.make("p", [Task.custom("mine", body, options)])

describe("an async task", () => {
  it("applies, toggles and deletes as part of the run's set", async () => {
    const { engine, cluster } = onFake({ objects: [configMap("legacy")] })
    const plan = only(async ({ apply, toggle, delete: remove, cluster, namespace }) => {
      const legacy = await cluster.get(configMap("legacy"))
      await apply([configMap("copy", { ...legacy.data, namespace })])
      await toggle(false, [monitor])
      await remove([configMap("legacy")])
    })
    const { changes } = await engine.run(plan, { set: "s" })
    expect(changes.map(({ action }) => action)).toEqual(["created", "skipped", "deleted"])
    expect(cluster.get(configMap("copy")).data).toEqual({ key: "value", namespace: "default" })
    expect((await engine.inspect({ set: "s" })).members).toMatchObject([{ name: "copy" }])
  })

  it("waits by returning an outcome", async () => {
    const { engine } = onFake({ workloads: "manual" })
    const pass = await engine.reconcile(only(({ apply }) => apply([deployment("web")])))
    expect(pass.status.tasks[0].state).toBe("Waiting")
    let passes = 0
    await onFake().engine.run(only(() => (++passes < 3 ? Task.waiting("not yet") : Task.done)))
    expect(passes).toBe(3)
  })

  it.each([
    ["throws", () => JSON.parse("{")],
    ["rejects", async () => JSON.parse("{")],
  ])("fails with TaskFailed when it %s", async (_, body) => {
    const { engine } = onFake()
    for (const call of ["run", "diff"]) {
      const error = await engine[call](only(body, { preview: true })).catch((it) => it)
      expect(error).toBeInstanceOf(TaskFailed)
      expect(error).toMatchObject({ task: "mine", cause: expect.any(SyntaxError) })
    }
  })

  it("is tried again after an error that says it is transient", async () => {
    const { engine } = onFake()
    let attempts = 0
    await engine.run(
      only(async () => {
        if (++attempts < 3) throw Object.assign(new Error("busy"), { transient: true })
      }),
    )
    expect(attempts).toBe(3)
  })

  it("passes on tagged errors, so that an outage is retried and a refusal is named", async () => {
    const { engine, cluster } = onFake()
    const plan = only(({ cluster }) => cluster.apply(configMap("a")))
    cluster.deny({ kind: "ConfigMap" })
    await expect(engine.run(plan)).rejects.toBeInstanceOf(Forbidden)
    expect((await engine.reconcile(plan)).status.tasks[0].state).toBe("Retrying")
  })

  it("keeps a Secret's value out of the error that it throws", async () => {
    const { engine } = onFake()
    const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "s" } }
    const error = await engine
      .run(
        only(async ({ apply }) => {
          await apply([{ ...secret, stringData: { password: "correct-horse" } }])
          throw new Error("the database refused correct-horse")
        }),
      )
      .catch((it) => it)
    expect(error.message).toContain("the database refused")
    expect(error.message + JSON.stringify(error.planStatus)).not.toContain("correct-horse")
  })

  it("is aborted when the run times out, and can write nothing afterwards", async () => {
    const { engine, cluster } = onFake({ time: "real" })
    let context
    const plan = only((given) => new Promise(() => (context = given)))
    await expect(engine.run(plan, { timeout: 500 })).rejects.toBeInstanceOf(TimedOut)
    expect(context.signal.aborted).toBe(true)
    await expect(context.apply([configMap("late")])).rejects.toBe(context.signal.reason)
    await expect(context.cluster.apply(configMap("late"))).rejects.toBe(context.signal.reason)
    expect(cluster.get(configMap("late"))).toBeUndefined()
  })

  it("says so when its context is used after it has returned", async () => {
    const { engine } = onFake()
    let context
    await engine.run(only((given) => void (context = given)))
    await expect(context.apply([configMap("late")])).rejects.toThrow("await every call")
  })

  it("runs under diff only if it promises to write through its context", async () => {
    const { engine, cluster } = onFake()
    const body = ({ apply }) => apply([configMap("a")])
    expect((await engine.diff(only(body))).uncheckedTasks).toEqual(["mine"])
    const { changes } = await engine.diff(only(body, { preview: true }))
    expect(changes).toMatchObject([{ action: "created", name: "a" }])
    expect(cluster.get(configMap("a"))).toBeUndefined()
  })
})
