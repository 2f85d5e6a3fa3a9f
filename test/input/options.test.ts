import { Effect } from "effect"
import * as Core from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { diffPackage, runPackage, toPlan, uninstallPackage } from "kubeplan/kudo"
import { Install, Plan, Task } from "kubeplan/promise"
import { describe, expect, it } from "vitest"
import { millisecondsOf, OptionRules } from "#core"
import { kindOf } from "../../packages/core/src/tasks/table.ts"
import { configMapTemplate, packageOf } from "../kudo/support/packages.ts"
import { configMap, deployment, onFake } from "../promise/support.ts"

const objects = [configMap("a")]
const planOf = (...tasks) => Plan.make("deploy", tasks)
const good = planOf(Task.apply("config", objects))
const steps = [Install.step("config", { objects })]
const set = "shop"

function listening() {
  const warnings = []
  return { ...onFake({}, { onWarning: (message) => warnings.push(message) }), warnings }
}

async function refusal(call) {
  const { cluster, engine } = onFake()
  const error = await call(engine).then(
    () => undefined,
    (it) => it,
  )
  expect(error?._tag).toBe("InvalidPlan")
  expect(cluster.requests()).toEqual([])
  return error.message
}

const BUILDERS = {
  Apply: (options) => Task.apply("t", objects, options),
  Delete: (options) => Task.delete("t", objects, options),
  Toggle: (options) => Task.toggle("t", false, objects, options),
  Wait: (options) => Task.waitFor("t", objects, options),
  Prune: (options) => Task.prune("t", options),
  Teardown: (options) => ({ ...Plan.teardown(options).items[0], name: "t" }),
  Custom: (options) => Task.custom("t", () => {}, options),
}

describe("a wrong value", () => {
  const ofTasks = Object.entries(BUILDERS).flatMap(([tag, build]) =>
    Object.keys(kindOf(build({})).optionRules).map((key) => [tag, key]),
  )
  it.each(ofTasks)("is refused before any request: %s's %s", async (tag, key) => {
    const plan = planOf(Task.apply("first", objects), BUILDERS[tag]({ [key]: [7] }))
    expect(await refusal((engine) => engine.run(plan, { set }))).toContain(
      `task "t": the option "${key}" must be`,
    )
  })

  const ofRuns = [...Object.keys(OptionRules.RUN), "signal"].filter((key) => key !== "status")
  it.each(ofRuns)("is refused by every call that takes a run's %s", async (key) => {
    const options = { set, [key]: [7] }
    for (const call of [
      (engine) => engine.run(good, options),
      (engine) => engine.diff(good, options),
      (engine) => engine.teardown(options),
      (engine) => engine.install("shop", steps, options),
      (engine) => engine.rbac(good, options),
    ])
      expect(await refusal(call)).toContain(`the option "${key}" must be`)
  })

  it.each([
    [{ keep: "true" }, 'the option "keep" must be true or false, not the text "true"'],
    [{ onConflict: "Fail" }, 'must be "force" or "fail", not the text "Fail"'],
    [{ onExisting: "skip" }, 'must be "join" or "fail"'],
    [{ recreate: "false" }, 'must be true, false or "including-data"'],
    [{ ignore: "/spec/replicas" }, "must be a list of JSON pointers"],
    [{ adopt: { from: "helm" } }, "{ from: [field managers] }"],
    [{ timeout: "5" }, 'text like "5m"'],
    [null, "the options must be an object, not null"],
  ])("is explained: %j", async (options, message) => {
    const plan = planOf(Task.apply("t", objects, options))
    expect(await refusal((engine) => engine.reconcile(plan))).toContain(message)
  })

  it("is refused in a teardown, an install and a step that is built later", async () => {
    const later = Install.step("later", { objects: () => objects }, { keep: "true" })
    for (const [call, key] of [
      [(engine) => engine.teardown({ set, pruneData: "false" }), "pruneData"],
      [(engine) => engine.install("shop", steps, { prune: { pruneData: "no" } }), "pruneData"],
      [(engine) => engine.install("shop", steps, { verifyTimeout: "soon" }), "verifyTimeout"],
      [(engine) => engine.install("shop", [...steps, later]), "keep"],
      [(engine) => engine.run(Install.plan("shop", steps, { verify: "false" })), "verify"],
      [(engine) => engine.verify(steps, { when: "later" }), "when"],
    ])
      expect(await refusal(call)).toContain(`the option "${String(key)}"`)
    expect(await refusal((engine) => engine.teardown())).toContain("must be an object")
  })

  it.each([
    (context) => context.apply(objects, { keep: "true" }),
    (context) => context.apply(objects, { dryRun: true }),
    (context) => context.delete(objects, { propagation: "orphan" }),
    (context) => context.toggle(false, objects, { pruneData: "false" }),
  ])("is refused in a custom task's call (%#)", async (body) => {
    const message = await refusal((engine) => engine.run(planOf(Task.custom("t", body))))
    expect(message).toMatch(/^task "t": .*option/)
  })
})

it.each(["dryRun", "dryrun", "dry-run"])("writes nothing when given %s", async (key) => {
  const options = { [key]: true }
  for (const call of [
    (engine) => engine.run(good, options),
    (engine) => engine.reconcile(good, options),
    (engine) => engine.teardown({ set, ...options }),
    (engine) => engine.install("shop", steps, options),
    (engine) => engine.run(Install.plan("shop", steps, options)),
    (engine) => engine.run(Plan.make("deploy", good.items, options)),
    (engine) => engine.run(planOf(Task.apply("t", objects, options))),
  ])
    expect(await refusal(call)).toContain("use diff")
  const run = Effect.flip(Core.Plan.run(good, options))
  expect((await Effect.runPromise(Effect.provide(run, fakeCluster().layer)))._tag).toBe(
    "InvalidPlan",
  )
})

describe("an unknown key", () => {
  const apply = (context) => context.apply(objects, { kep: true })
  it.each([
    ["createOnly", (it) => it.run(planOf(Task.apply("t", objects, { createonly: true })))],
    ["keep", (it) => it.run(planOf(Task.custom("t", apply)))],
    ["strategy", (it) => it.diff(Plan.make("deploy", [], { stratgy: "parallel" }))],
    ["repair", (it) => it.reconcile(good, { repare: true })],
    ["signal", (it) => it.run(good, { signl: AbortSignal.abort() })],
    ["pruneData", (it) => it.teardown({ set, prunedata: true })],
    ["ignoreErrors", (it) => it.install("shop", steps, { ignoreError: true })],
  ])("gives one warning that suggests %s", async (nearest, call) => {
    const { engine, warnings } = listening()
    await call(engine)
    expect(warnings).toEqual([expect.stringContaining(`is ignored; did you mean "${nearest}"?`)])
  })

  it("is not reported for options that a call passes on", async () => {
    const { engine, warnings } = listening()
    const { signal } = new AbortController()
    const shared = {
      set,
      signal,
      timeout: "1m",
      repair: true,
      wait: null,
      revision: 3,
      x: undefined,
    }
    const later = Install.step("later", { objects: () => [configMap("b")] }, { timeout: "1m" })
    const install = { ...shared, mode: "upgrade", prune: { pruneData: true }, verifyTimeout: "9s" }
    await engine.install("shop", [...steps, later], install)
    await engine.verify(steps, install)
    await engine.run(planOf(Task.apply("t", objects, { once: 2, keep: null })), shared)
    await engine.diff(good, { ...shared, dryRun: true })
    await engine.inspect(shared)
    await engine.rbac(good, { ...shared, teardown: { pruneData: true } })
    await engine.teardown({ ...shared, pruneData: true, propagation: "Foreground" })
    expect(warnings).toEqual([])
  })
})

describe("a package's options", () => {
  const load = () =>
    packageOf({
      templates: { "a.yaml": configMapTemplate("a", "1") },
      tasks: { a: { kind: "Apply", resources: ["a.yaml"] } },
      plans: { deploy: ["a"] },
    })
  const instance = "db"

  it.each([
    (operator) => runPackage(operator, { instance, dryRun: true }),
    (operator) => runPackage(operator, { instance, force: "false" }),
    (operator) => diffPackage(operator, { instance, recreate: "no" }),
    () => uninstallPackage({ instance, pruneData: "false" }),
    (operator) => Core.Plan.run(toPlan(operator, { instance, hashKey: "k", pruneData: "false" })),
  ])("are checked before any request (%#)", async (call) => {
    const cluster = fakeCluster()
    const error = await Effect.runPromise(
      Effect.provide(Effect.flip(call(await load())), cluster.layer),
    )
    expect([error._tag, cluster.requests()]).toEqual(["InvalidPlan", []])
  })

  it("give a warning for an unknown key alone", async () => {
    const operator = await load()
    const warnings = []
    const onEvent = (event) => event.type === "Warning" && warnings.push(event.message)
    const options = { instance, onEvent, timeout: "1m", createNamespace: true }
    const both = Effect.andThen(
      runPackage(operator, { ...options, adop: true }),
      uninstallPackage({ ...options, package: operator }),
    )
    await Effect.runPromise(Effect.provide(both, fakeCluster().layer))
    expect(warnings).toEqual([expect.stringContaining('did you mean "adopt"?')])
  })
})

describe("a duration", () => {
  it("is read in kubectl's form and in words", () => {
    const given = ["5m", "1h30m", "1.5s", "250ms", "2 minutes", 7]
    expect(given.map(millisecondsOf)).toEqual([300_000, 5_400_000, 1500, 250, 120_000, 7])
    for (const wrong of ["", "5", "m", "0s", "-5m", "5m ", "5mx", "x5m", "5d", 0, NaN, null])
      expect(millisecondsOf(wrong)).toBeUndefined()
  })

  it("ends a task's wait at that time", async () => {
    const { cluster, engine } = onFake({ workloads: "never" })
    const start = cluster.now()
    const plan = planOf(Task.apply("web", [deployment("web")], { timeout: "2m" }))
    await expect(engine.run(plan, { timeout: "1h" })).rejects.toMatchObject({ _tag: "TimedOut" })
    expect(Math.round((cluster.now() - start) / 60_000)).toBe(2)
  })
})

describe("a name that no URL can hold", () => {
  const cases = ["feature/login", "..", ".", "50%", "\ud800"].flatMap((text) => [
    { name: text },
    { name: "a", namespace: text },
  ])
  it.each(cases)("is refused before any request: %j", async (metadata) => {
    const bad = [{ ...configMap("a"), metadata }]
    for (const task of [
      Task.apply("t", bad),
      Task.delete("t", bad),
      Task.waitFor("t", bad),
      Task.toggle("t", true, bad),
      Task.toggle("t", false, bad),
    ]) {
      const plan = planOf(Task.apply("first", objects), task)
      expect(await refusal((engine) => engine.run(plan))).toMatch(/metadata\.name(space)? must/)
    }
    await refusal((engine) => engine.run(planOf(Task.custom("t", (it) => it.apply(bad)))))
  })

  it("is refused as a run's namespace", async () => {
    const message = await refusal((engine) => engine.run(good, { namespace: "a/b" }))
    expect(message).toBe('the option "namespace" must not contain "/"')
  })
})
