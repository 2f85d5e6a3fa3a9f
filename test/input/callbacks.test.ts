import { inspect } from "node:util"
import { Data, Effect } from "effect"
import * as Core from "kubeplan"
import { Findings, Install, isTransient, Plan, Task, Unavailable } from "kubeplan/promise"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { configMap, onFake } from "../promise/support.ts"

const planOf = (...tasks) => Plan.make("deploy", tasks)
const PASSWORD = "hunter2Zq9x"
const secret = (stringData = { password: PASSWORD }) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "db" },
  stringData,
})

describe.each([
  [
    "throws",
    () => {
      throw new Error("the logger is down")
    },
  ],
  ["rejects", () => Promise.reject(new Error("the logger is down"))],
])("an observer that %s", (_, fails) => {
  const plan = planOf(Task.apply("config", [configMap("a"), configMap("b")]))

  it.each(["run", "reconcile", "diff"])(
    "fails no task of %s, and is reported once",
    async (call) => {
      const warnings = []
      const { engine } = onFake({}, { onWarning: (message) => warnings.push(message) })
      const onEvent = vi.fn(fails)
      const { changes, status } = await engine[call](plan, { set: "shop", onEvent })
      expect(changes.map(({ action }) => action)).toEqual(["created", "created"])
      expect(status?.state ?? "Complete").toBe("Complete")
      expect(onEvent.mock.calls.length).toBeGreaterThan(1)
      expect(warnings).toEqual(["onEvent failed, and the work goes on: the logger is down"])
    },
  )

  it("stops no install, as onFindings or as onWarning", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
    onTestFinished(() => warn.mockRestore())
    const { engine } = onFake({}, { onWarning: fails })
    const before = [Install.check(() => Findings.warning("old"))]
    const steps = [Install.step("config", { objects: [configMap("a")], before })]
    const { status } = await engine.install("shop", steps, { onFindings: fails })
    expect(status.state).toBe("Complete")
    expect(warn.mock.calls).toEqual([[expect.stringContaining("onWarning failed")]])
  })
})

describe("a user's error", () => {
  const tags = ["NotFound", "Conflict", "Unavailable", "Forbidden", "UnknownKind"]
  it.each(tags)("is permanent although it is tagged or named %s", async (tag) => {
    const { engine } = onFake()
    for (const fields of [{ _tag: tag }, { name: tag }]) {
      const error = Object.assign(new Error("no such customer"), fields)
      const pass = await engine.reconcile(planOf(Core.Task.custom("t", Effect.fail(error))))
      expect([pass.status.state, pass.requeueAfter]).toEqual(["Failed", undefined])
      expect(pass.errors[0].error).toBe(error)
      expect(isTransient(error)).toBe(false)
    }
  })

  it("is retried when it is of our class", async () => {
    const error = new Unavailable({ subject: { apiVersion: "v1", kind: "Pod" }, detail: "down" })
    const pass = await onFake().engine.reconcile(
      planOf(Task.custom("t", () => Promise.reject(error))),
    )
    expect(pass.status.tasks[0].state).toBe("Retrying")
  })

  it("is no finding when a step's objects fail with the tag UnknownKind", async () => {
    const error = Object.assign(new Error("no such kind of fruit"), { _tag: "UnknownKind" })
    const steps = [Install.step("fruit", { objects: () => Promise.reject(error) })]
    await expect(onFake().engine.verify(steps)).rejects.toBe(error)
  })
})

describe("a Secret's value in a custom task's error", () => {
  class Private extends Error {
    _tag = "Private"
    #user = "ann"
    get user() {
      return this.#user
    }
  }
  class Fields extends Data.TaggedError("Fields") {
    get message() {
      return `bad password ${this.password}`
    }
  }
  class Given extends Data.TaggedError("Given") {}
  const message = `bad password ${PASSWORD}`
  const printed = (value) => `${inspect(value, { depth: 10 })} ${JSON.stringify(value)}`

  it.each([
    () => new Error(message),
    () => new Private(message),
    () => new Fields({ password: PASSWORD }),
    () => new Given({ message }),
    () => Object.freeze(Object.assign(new Error(message), { _tag: "Frozen" })),
    () => new Error("bad password", { cause: new AggregateError([new Error(btoa(PASSWORD))]) }),
    () => message,
  ])("is hidden in all that is printed of it (%#)", async (make) => {
    const { engine } = onFake()
    const plan = planOf(
      Task.apply("key", [secret()]),
      Task.custom("t", () => Promise.reject(make())),
    )
    for (const call of [
      () => engine.reconcile(plan).then(({ errors }) => errors[0].error),
      () => engine.run(plan).catch((error) => error),
    ]) {
      const error = await call()
      expect(error.message).toContain("bad password")
      expect(`${error.message} ${printed(error)}`).not.toMatch(/hunter2|aHVudGVy/)
      if (make()._tag) expect(error).toBeInstanceOf(make().constructor)
    }
  })

  it("leaves the error's private fields, and the data that it refers to, as they are", async () => {
    const login = { password: PASSWORD }
    const refused = () => Promise.reject(Object.assign(new Private(message), { login }))
    const plan = planOf(Task.apply("key", [secret()]), Task.custom("t", refused))
    const [{ error }] = (await onFake().engine.reconcile(plan)).errors
    expect([error.user, error.login, login]).toEqual([
      "ann",
      { password: "[redacted]" },
      { password: PASSWORD },
    ])
  })

  it("is hidden also when the task only read the Secret", async () => {
    const { engine } = onFake({ objects: [secret()] })
    const logIn = Task.custom("t", async ({ cluster }) => {
      throw new Error(`bad password ${atob((await cluster.get(secret())).data.password)}`)
    })
    const pass = await engine.reconcile(planOf(logIn))
    expect(pass.status.tasks[0].message).toBe('task "t" failed: bad password [redacted]')
    expect(printed(pass)).not.toContain(PASSWORD)
  })

  it("does not garble the name of an object or a task that has the same text", async () => {
    const { cluster, engine } = onFake()
    cluster.fail({ verb: "write", kind: "ConfigMap", as: { status: 400, message: "no" } })
    const plan = Plan.make(
      "deploy",
      [
        Task.apply("config", [secret({ user: "postgres" }), configMap("postgres")]),
        Task.custom("postgres", () => Promise.reject(new Error("who is postgres?"))),
      ],
      { strategy: "parallel" },
    )
    const { status } = await engine.reconcile(plan)
    expect(status.tasks.map((task) => task.message)).toEqual([
      "ConfigMap default/postgres: no",
      'task "postgres" failed: who is [redacted]?',
    ])
  })
})
