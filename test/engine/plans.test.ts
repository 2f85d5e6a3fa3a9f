import { Effect } from "effect"
import { Plan, Status, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import { configMap, deployment, namespace, secret, withMetadata } from "../support/objects.ts"
import { actions, annotated, openWorld } from "./world.ts"

const open = async (options = {}) => {
  const fake = fakeCluster(options)
  return { fake, w: await openWorld(fake) }
}
const states = ({ status }) => Object.fromEntries(status.tasks.map((it) => [it.name, it.state]))
const stuck = (name, options = {}) =>
  Task.custom(name, Effect.succeed(Task.waiting("stuck")), options)
const counted = (name, runs, options = {}) =>
  Task.custom(
    name,
    Effect.sync(() => void runs.push(name)),
    options,
  )

describe("strategies", () => {
  it("serial stops at the first unfinished item, and parallel goes on", async () => {
    const { w } = await open()
    const pass = await w.reconcile([
      Plan.parallel("phase", [
        Plan.serial("left", [stuck("a"), counted("b", [])]),
        Plan.serial("right", [counted("c", [])]),
      ]),
      counted("d", []),
    ])
    expect(states(pass)).toEqual({ a: "Waiting", b: "Pending", c: "Done", d: "Pending" })
    expect(Status.toTree(pass.status).children).toMatchObject([
      {
        name: "phase",
        state: "Waiting",
        children: [
          { name: "left", state: "Waiting" },
          { name: "right", state: "Done" },
        ],
      },
      { name: "d", state: "Pending" },
    ])
  })

  it("a failure or a throw does not interrupt siblings", async () => {
    const { w } = await open()
    const slow = Task.custom("slow", Effect.sleep("1 minute"))
    const thrown = Task.custom("thrown", () => {
      throw new Error("boom")
    })
    const failing = Task.custom("failing", Effect.fail({ _tag: "Mine", message: "no" }))
    const pass = await w.reconcile([Plan.parallel("all", [thrown, failing, slow])])
    expect(states(pass)).toEqual({ thrown: "Failed", failing: "Failed", slow: "Done" })
    expect(pass.errors.map(({ error }) => error._tag).sort()).toEqual(["Mine", "TaskFailed"])
  })
})

describe("resuming", () => {
  it("runs a finished task again only for a new revision or a repair, and a once task for neither", async () => {
    const { w } = await open()
    const runs: Array<string> = []
    const plan = (once) => [counted("plain", runs), counted("migrate", runs, { once })]
    let status
    const after = async (once, options = {}) => {
      status = JSON.parse(
        JSON.stringify((await w.reconcile(plan(once), { status, ...options })).status),
      )
      return runs.splice(0)
    }
    expect(await after("v1")).toEqual(["plain", "migrate"])
    expect(await after("v1")).toEqual([])
    expect(await after("v1", { repair: true })).toEqual(["plain"])
    expect(await after("v1", { revision: "2" })).toEqual(["plain"])
    expect(await after("v2")).toEqual(["plain", "migrate"])
  })

  it("repairs drift, with an equal status", async () => {
    const { w } = await open()
    const plan = [Task.apply("t", [configMap("a"), deployment("d")])]
    const { status } = await w.run(plan, { set: "app" })
    await w.remove(configMap("a"))
    const pass = await w.reconcile(plan, { set: "app", status, repair: true })
    expect(actions(pass)).toEqual({ a: "created", d: "unchanged" })
    expect(pass.status).toEqual(status)
  })

  it.each([{ set: "app" }, {}])(
    "notices new values in a Secret, though the revision hides them (%j)",
    async (options) => {
      const { w } = await open()
      const plan = (password) => [Task.apply("t", [secret("s", { password })])]
      const { status } = await w.reconcile(plan("one"), options)
      expect((await w.reconcile(plan("one"), { ...options, status })).changes).toEqual([])
      const pass = await w.reconcile(plan("two"), { ...options, status })
      expect([actions(pass), pass.status.revision]).toEqual([{ s: "configured" }, status.revision])
    },
  )

  it("keeps backoff in the status", async () => {
    const { w, fake } = await open()
    fake.fail({ verb: "apply", as: 500 })
    const plan = [Task.apply("t", [configMap("a")])]
    const first = await w.reconcile(plan)
    w.takeWrites()
    expect((await w.reconcile(plan, { status: first.status })).status).toEqual(first.status)
    expect(w.takeWrites()).toEqual([])
    await fake.advance(first.requeueAfter)
    expect((await w.reconcile(plan, { status: first.status })).requeueAfter).toBe(
      first.requeueAfter * 2,
    )
  })

  it("keeps the deadline in the status, and a failure until told to retry", async () => {
    const { w, fake } = await open()
    const plan = [stuck("t", { timeout: "10 minutes" })]
    let { status } = await w.reconcile(plan)
    await fake.advance(600_000)
    ;({ status } = await w.reconcile(plan, { status }))
    expect(status.tasks[0]).toMatchObject({ state: "Failed", error: "TimedOut" })
    expect((await w.reconcile(plan, { status, repair: true })).status).toEqual(status)
    expect((await w.fails(plan, { status })).message).toContain("stuck")
    expect(states(await w.reconcile(plan, { status, retryFailed: true }))).toEqual({ t: "Waiting" })
  })

  it("reports the recurring error when a run times out", async () => {
    const { w, fake } = await open()
    fake.fail({ verb: "apply", as: 503 })
    expect((await w.fails([Task.apply("t", [configMap("a")])]))._tag).toBe("Unavailable")
  })

  it("gives conditions whose times move only with their status", async () => {
    const { w, fake } = await open()
    const plan = [stuck("t", { timeout: "1 minute" })]
    const { status } = await w.reconcile(plan)
    await fake.advance(60_000)
    const before = Status.toConditions(status)
    const after = Status.toConditions((await w.reconcile(plan, { status })).status, {
      observedGeneration: 3,
    })
    expect(before.map((it) => `${it.type}=${it.status}`)).toEqual([
      "Ready=False",
      "Reconciling=True",
      "Stalled=False",
    ])
    expect(after[2]).toMatchObject({
      type: "Stalled",
      status: "True",
      reason: "TimedOut",
      observedGeneration: 3,
    })
    expect(
      after.map((it, index) => it.lastTransitionTime === before[index].lastTransitionTime),
    ).toEqual([true, false, false])
  })
})

it("reports an object once, though its kind goes between two passes", async () => {
  const { w, fake } = await open()
  const held = withMetadata(namespace("held"), { finalizers: ["example.com/hold"] })
  const objects = [w.crd(), w.widget("w"), held]
  await w.run([Task.apply("t", objects)])
  const onStatus = () =>
    Effect.sync(() => fake.get(held) && fake.patch(held, { metadata: { finalizers: null } }))
  const { changes } = await w.run([Task.delete("t", objects)], { onStatus })
  expect(changes.map(({ action }) => action)).toEqual(["deleted", "deleted", "deleted"])
})

describe("watching", () => {
  const rollouts = (w, count) =>
    Promise.all(
      Array.from({ length: count }, (_, n) =>
        w.run([Task.apply("t", [deployment(`d${n}`)])], { timeout: "1 hour" }),
      ),
    )

  it("shares one watch among runs, and is woken by it", async () => {
    const { w, fake } = await open({ workloads: { readyAfter: 61_234 } })
    const start = fake.now()
    await rollouts(w, 20)
    expect(fake.requests({ verb: "watch" })).toHaveLength(1)
    expect(fake.now() - start).toBe(61_234)
  })

  it.each([
    ["forbidden", (fake) => fake.deny({ verb: ["watch", "list"] }), 1000],
    ["silent", (fake) => fake.fail({ verb: "watch", as: "watch-silent" }), 5000],
  ])("polls when the watch is %s", async (_, breakWatch, delay) => {
    const { w, fake } = await open({ workloads: { readyAfter: 61_234 } })
    breakWatch(fake)
    const start = fake.now()
    await rollouts(w, 1)
    expect(fake.now() - start - 61_234).toBeLessThanOrEqual(delay)
  })
})

describe("bad input", () => {
  const cyclic = configMap("loop")
  cyclic.data = { self: cyclic }
  const good = Task.apply("good", [configMap("a")])
  it.each([
    [
      [Task.apply("t", [{ apiVersion: "v1", kind: "ConfigMap", metadata: {} }])],
      /task "t": object 1: ConfigMap: metadata.name/,
    ],
    [[Task.apply("t", [configMap("n", { k: NaN })])], /ConfigMap n: data.k is not a finite number/],
    [[Task.apply("t", [configMap("n", { k: 1n })])], /data.k is of type bigint/],
    [[Task.apply("t", [configMap("n", { k: new Map() })])], /data.k is a Map/],
    [[Task.apply("t", [cyclic])], /contains itself/],
    [[Task.apply("t", [configMap("n"), configMap("n")])], /ConfigMap n: it is listed twice/],
    [
      [Task.apply("t", [annotated(configMap("n"), { "kubeplan.dev/keep": "yes" })])],
      /must be the string "true"/,
    ],
    [
      [
        Task.apply("t", [
          withMetadata(configMap("n"), { labels: { "applyset.kubernetes.io/part-of": "x" } }),
        ]),
      ],
      /set by kubeplan/,
    ],
    [[Task.apply("t", [configMap("n")], { ignore: ["spec.replicas"] })], /JSON pointer/],
    [[Task.apply("t", [], { timeout: "soon" })], /"timeout" must be .*"soon"/],
    [[Task.toggle("t", "false", [])], /true or false/],
    [[Task.prune("t")], /needs a set/],
    [[good], /same name/],
    [[undefined], /item 2 of "plan" is neither/],
  ])("is refused before any request (%#)", async (tasks, message) => {
    const { w, fake } = await open()
    fake.clearRequests()
    expect(await w.fails([good, ...tasks])).toMatchObject({
      _tag: "InvalidPlan",
      message: expect.stringMatching(message),
    })
    expect(fake.requests()).toEqual([])
  })

  it.each([
    [{ set: "Not Valid" }, /set name/],
    [{ owner: configMap("unsaved") }, /metadata.uid/],
    [{ status: { format: 2 } }, /format 2.*upgrade/],
    [{ status: { format: 1, plan: 7 } }, /status.plan is not of type string/],
    [{ status: "text" }, /status is not of type object/],
  ])("in the options is refused too: %j", async (options, message) => {
    const { w } = await open()
    expect((await w.fails([good], options)).message).toMatch(message)
    expect(w.takeWrites()).toEqual([])
  })
})
