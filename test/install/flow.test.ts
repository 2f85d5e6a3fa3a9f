import { Data, Effect } from "effect"
import { Findings, Install, Plan, type PlanEvent } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import * as make from "../support/objects.ts"
import { failureOn, runOn } from "./support.ts"

class Offline extends Data.TaggedError("Offline") {}

const finds = (findings: Findings.Findings) => Install.check(Effect.succeed(findings))
const offline = Install.check(Effect.fail(new Offline()))
const config = (name: string, parts = {}) =>
  Install.step(name, { objects: [make.configMap(name)], ...parts })
const troubled = [
  config("a", { before: [finds(Findings.error("a1")), finds(Findings.error("a2"))] }),
  config("b", { before: [finds(Findings.warning("b1")), finds(Findings.error("b2"))] }),
]

describe("an install", () => {
  it("collects the findings of every step, and writes nothing if one is an error", async () => {
    const cluster = fakeCluster()
    expect(await failureOn(cluster, Install.run("app", troubled, { set: "s" }))).toMatchObject({
      _tag: "ChecksNotPassed",
      message: "the checks did not pass: a: a1; a: a2; b: b2",
      findings: {
        warnings: ["b: b1"],
        steps: [
          { step: "a", when: "beforeInstall", errors: ["a1", "a2"] },
          { step: "b", when: "beforeInstall", errors: ["b2"], warnings: ["b1"] },
        ],
      },
    })
    expect(cluster.requests({ verb: "write" })).toEqual([])
  })

  it("goes on when told to, and still reports", async () => {
    const result = await runOn(fakeCluster(), Install.run("app", troubled, { ignoreErrors: true }))
    expect(result.changes.map(({ name }) => name)).toEqual(["a", "b"])
    expect(result.findings.errors).toEqual(["a: a1", "a: a2", "b: b2"])
  })

  it.each([true, false])(
    "fails if a check cannot find out (going on: %s)",
    async (ignoreErrors) => {
      const cluster = fakeCluster()
      const steps = [...troubled, config("c", { before: [offline] })]
      const error = await failureOn(cluster, Install.run("app", steps, { ignoreErrors }))
      expect(error).toBeInstanceOf(Offline)
      expect(cluster.requests({ verb: "write" })).toEqual([])
    },
  )

  it("returns the warnings from before and after, and keeps them when it fails", async () => {
    const before = [finds(Findings.warning("old"))]
    const run = (after: Findings.Findings) =>
      Install.run("app", [config("a", { before, after: [finds(after)] })])
    const { findings } = await runOn(fakeCluster(), run(Findings.warning("slow")))
    expect(findings).toMatchObject({ errors: [], warnings: ["a: old", "a: slow"] })
    expect(await failureOn(fakeCluster(), run(Findings.error("broken")))).toMatchObject({
      findings: { errors: ["a: broken"], warnings: ["a: old"] },
    })
  })

  it.each([
    [{}, ["both", "install", "after"]],
    [{ mode: "upgrade" }, ["both", "upgrade", "after"]],
    [{ wait: false }, ["both", "install"]],
    [{ verify: false }, ["both", "install"]],
  ] as const)("with %j runs the checks %j", async (options, expected) => {
    const ran: Array<string> = []
    const notes = (name: string) => [Install.check(Effect.sync(() => void ran.push(name)))]
    const step = Install.step("s", {
      before: notes("both"),
      beforeInstall: notes("install"),
      beforeUpgrade: notes("upgrade"),
      after: notes("after"),
    })
    await runOn(fakeCluster(), Install.run("app", [step], options))
    expect(ran).toEqual(expected)
  })

  it("repeats the checks after it for as long as it is told", async () => {
    const attempt = (verifyTimeout: "20 seconds" | "3 minutes") => {
      const cluster = fakeCluster()
      const due = cluster.now() + 60_000
      const after = Install.check(
        Effect.sync(() => (cluster.now() < due ? Findings.error("not yet") : Findings.none)),
      )
      const run = Install.run("app", [config("a", { after: [after] })], { verifyTimeout })
      return runOn(cluster, run)
    }
    await expect(attempt("20 seconds")).rejects.toMatchObject({ _tag: "ChecksNotPassed" })
    expect((await attempt("3 minutes")).findings.errors).toEqual([])
  })

  it("starts a step only when the one before is ready", async () => {
    const cluster = fakeCluster({ workloads: "never" })
    const steps = [Install.Steps.workload("web", [make.deployment("web")]), config("late")]
    expect(await failureOn(cluster, Install.run("app", steps))).toMatchObject({ _tag: "TimedOut" })
    expect(cluster.get(make.configMap("late"))).toBeUndefined()
  })

  it("prunes what an upgrade drops, also of a step that builds its objects", async () => {
    const cluster = fakeCluster()
    const built = (name: string) =>
      Install.step("built", { objects: () => Effect.succeed([make.configMap(name)]) })
    const options = { set: "s", prune: true }
    await runOn(cluster, Install.run("app", [config("a"), built("x")], options))
    await runOn(cluster, Install.run("app", [built("y")], { ...options, mode: "upgrade" }))
    expect(cluster.list("ConfigMap").map(({ metadata }) => metadata.name)).toEqual(["y"])
  })

  it.each([
    [[config("a"), config("a")], {}, /step "a": another step has the same name/],
    [[config("a", { beforeInstal: [] })], {}, /"beforeInstal" is none of/],
    [[config("a", { after: [() => {}] })], {}, /item 1 of "after": it is not a check/],
    [[config("a", { after: [Install.Checks.ready([{}])] })], {}, /step "a".*object 1/],
    [[config("a"), Install.Steps.serverVersion(1.3 as never)], {}, /text like "1.29"/],
    [[Install.Steps.crds([make.configMap("a")])], {}, /not a CustomResourceDefinition/],
    [[Install.Steps.requiredKind("k", { kinds: ["A"] } as never)], {}, /"apiVersions" must/],
    [[Install.Steps.serviceAccount({ name: "a" } as never)], {}, /a name and a namespace/],
    [[make.configMap("a")], {}, /not a step/],
    [[], { set: "s", prune: true }, /pruning would delete all/],
    [[config("a")], { mode: "update" }, /"mode" must be/],
    [[config("a")], { ignoreErrors: "false" }, /"ignoreErrors" must be true or false/],
    [[config("a", { before: [finds(false as never)] })], {}, /must return Findings/],
  ])("refuses bad input before any request (%#)", async (steps, options, message) => {
    const cluster = fakeCluster()
    const error = await failureOn(cluster, Install.run("app", steps as never, options as never))
    expect(error).toMatchObject({ _tag: "InvalidPlan", message: expect.stringMatching(message) })
    expect(cluster.requests()).toEqual([])
  })
})

describe("an install as an ordinary plan", () => {
  it("is reconciled again until what it requires is there", async () => {
    const cluster = fakeCluster()
    const plan = Install.plan("app", [Install.Steps.namespace("n", { create: false }), config("a")])
    const blocked = await runOn(cluster, Plan.reconcile(plan))
    expect(blocked.errors).toMatchObject([
      { task: "before-install", error: { _tag: "ChecksNotPassed" } },
    ])
    cluster.apply(make.namespace("n"))
    await cluster.advance(blocked.requeueAfter!)
    const status = JSON.parse(JSON.stringify(blocked.status))
    expect((await runOn(cluster, Plan.reconcile(plan, { status }))).status.state).toBe("Complete")
  })

  it("reports findings that stop nothing as warnings", async () => {
    const warnings: Array<string> = []
    const onEvent = (event: PlanEvent) => event.type === "Warning" && warnings.push(event.message)
    const plan = Install.plan("app", troubled.slice(1), { ignoreErrors: true })
    await runOn(fakeCluster(), Plan.run(plan, { onEvent }))
    expect(warnings).toEqual(["b: b1", "ignored error: b: b2"])
  })

  it("is previewed with its first checks and its built objects", async () => {
    const cluster = fakeCluster()
    const built = Install.step("built", { objects: () => Effect.succeed([make.configMap("x")]) })
    expect(await runOn(cluster, Plan.diff(Install.plan("app", [built])))).toMatchObject({
      changes: [{ action: "created", name: "x" }],
      uncheckedTasks: ["verify"],
    })
    const error = await failureOn(cluster, Plan.diff(Install.plan("app", troubled)))
    expect(error).toMatchObject({ _tag: "ChecksNotPassed" })
    expect(cluster.requests({ verb: "write" })).toEqual([])
  })
})
