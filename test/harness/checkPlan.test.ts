import { Context, Effect, Layer } from "effect"
import fc from "fast-check"
import { Cluster, Plan, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { arbitraries, checkPlan, laws } from "kubeplan/testing"
import { describe, expect, it } from "vitest"
import { ownedBy } from "../fake/connect.ts"
import {
  clusterRole,
  configMap,
  crd,
  deployment,
  job,
  namespace,
  secret,
  service,
  widget,
  withMetadata,
} from "../support/objects.ts"

const quick = { seed: 1, numRuns: 4 }
const deploy = (...tasks) =>
  Plan.make("deploy", [...tasks, Task.prune("leftovers", { allowEmpty: true })])

describe("a sound plan passes every law", () => {
  it("with any of the exported objects", async () => {
    const report = await checkPlan((objects) => deploy(Task.apply("all", objects)), {
      ...quick,
      input: arbitraries.objects(),
    })
    expect(report).toEqual({
      seed: 1,
      cases: {
        converges: 4,
        idempotent: 4,
        transitions: 4,
        recovers: 4,
        tearsDown: 4,
        sparesBystanders: 4,
      },
    })
  })

  it.for([
    [
      "is not compared",
      { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default" } },
      [],
    ],
    ["was there before", configMap("earlier"), [configMap("earlier")]],
  ])("with a kept object that %s, and so a record that stays", async ([, kept, objects]) => {
    const plan = deploy(Task.apply("kept", [kept], { keep: true, adopt: true }))
    const options = { ...quick, input: [1], laws: ["tearsDown"], cluster: { objects } }
    expect((await checkPlan(() => plan, options)).cases.tearsDown).toBeGreaterThan(0)
  })

  it("with an owner, slow workloads, allocated addresses, and objects that are spared or left to others", async () => {
    const app = (spec) => ({
      ...withMetadata(widget("shop", spec), { namespace: "shop" }),
      kind: "App",
    })
    const planFor = ({ replicas, extra }, { owner }) =>
      deploy(
        Task.apply("migrate", [job("migrate", undefined, { ttlSecondsAfterFinished: 60 })], {
          once: true,
        }),
        Task.apply(
          "server",
          [
            deployment("server", { replicas }),
            service("server", { type: "LoadBalancer" }),
            clusterRole(`reader-${owner.metadata.namespace}`),
          ],
          { ignore: ["/spec/replicas"] },
        ),
        Task.toggle("extra", extra, [
          namespace(`extra-${owner.metadata.namespace}`),
          widget("monitor"),
          withMetadata(configMap("kept"), { annotations: { "kubeplan.dev/keep": "true" } }),
        ]),
        Task.custom(
          "note",
          Effect.asVoid(
            Cluster.use((cluster) =>
              cluster.apply(
                ownedBy(
                  withMetadata(configMap("note"), { namespace: owner.metadata.namespace }),
                  owner,
                ),
              ),
            ),
          ),
        ),
      )
    const { cases } = await checkPlan(planFor, {
      ...quick,
      input: fc.record({ replicas: fc.nat(3), extra: fc.boolean() }),
      crds: [crd("App")],
      optionalCrds: [crd()],
      owner: app,
      cluster: { workloads: { readyAfter: "8 seconds" } },
    })
    expect(Object.keys(cases)).toHaveLength(7)
  })

  it("with services of its own", async () => {
    class Greeting extends Context.Service<Greeting, string>()("Greeting") {}
    const planFor = () =>
      deploy(
        Task.custom("greet", ({ apply }) =>
          Greeting.use((text) => apply([configMap("a", { text })])),
        ),
      )
    await expect(laws.idempotent(planFor, { ...quick, input: [0] })).rejects.toThrow(/Greeting/)
    await laws.idempotent(planFor, {
      ...quick,
      input: [0],
      layer: Layer.succeed(Greeting, "hello"),
    })
  })
})

describe("the options", () => {
  it("needs: says which inputs need an optional kind", async () => {
    const planFor = (on) => deploy(Task.apply("all", on ? [widget("w")] : []))
    const options = { seed: 1, numRuns: 8, input: fc.boolean(), optionalCrds: [crd()] }
    await expect(laws.transitions(planFor, options)).rejects.toThrow(/Widget is optional/)
    await laws.transitions(planFor, { ...options, needs: (on) => (on ? ["Widget"] : []) })
  })

  it("normalize: leaves out what may differ", async () => {
    let calls = 0
    const planFor = () => deploy(Task.apply("all", [configMap("a", { call: `${calls++}` })]))
    await expect(laws.converges(planFor, { ...quick, input: [0] })).rejects.toThrow(
      /data.call is "\d+"; expected: "\d+"/,
    )
    await laws.converges(planFor, {
      ...quick,
      input: [0],
      normalize: (object) => ({ ...object, data: {} }),
    })
  })

  it("teardown: takes the place of the built-in one", async () => {
    const planFor = () => Plan.make("deploy", [Task.apply("all", [configMap("a"), configMap("b")])])
    const deleting = (...names) => ({
      ...quick,
      input: [0],
      run: { set: undefined },
      teardown: () =>
        Plan.make("remove", [
          Task.delete(
            "all",
            names.map((name) => configMap(name)),
          ),
        ]),
    })
    await expect(laws.tearsDown(planFor, deleting("a"))).rejects.toThrow(
      /ConfigMap default\/b is left over/,
    )
    await laws.tearsDown(planFor, deleting("a", "b"))
  })

  it.each([
    [{}, /input must be/],
    [{ input: [] }, /input must be/],
    [{ input: [0], optionalCRDs: [] }, /no option "optionalCRDs"/],
    [{ input: [0], laws: [] }, /laws must be/],
    [{ input: [0], numRuns: 0 }, /numRuns/],
    [{ input: [0], replay: "12" }, /replay must be/],
    [{ input: [0], optionalCrds: [configMap("a")] }, /a is not a CustomResourceDefinition/],
    [{ input: [0], cluster: { workloads: "manual" } }, /never get ready/],
    [{ input: [0], cluster: { objects: [widget("w")] } }, /not installed/],
  ])("%j is refused", (options, message) =>
    expect(checkPlan(() => deploy(), options)).rejects.toThrow(message),
  )
})

describe("a failure", () => {
  it("shrinks to the smallest input", async () => {
    const planFor = (length) => deploy(Task.apply("all", [service("s".repeat(length))]))
    await expect(
      laws.idempotent(planFor, { seed: 1, input: fc.integer({ min: 1, max: 250 }) }),
    ).rejects.toThrow(/1\. Install 64\n/)
  })

  it("shrinks to the one fault that matters", async () => {
    const planFor = () =>
      deploy(
        Task.custom(
          "create",
          Effect.asVoid(Cluster.use((cluster) => cluster.create(configMap("a")))),
        ),
      )
    const { message } = await laws
      .converges(planFor, { seed: 1, numRuns: 200, input: [0] })
      .catch((error) => error)
    expect(message).toContain("AlreadyExists")
    expect(message.match(/.*fault: .*/g)).toHaveLength(1)
  })

  it("tells of a function that throws", async () => {
    const planFor = (app) => deploy(Task.apply("all", [configMap(app.spec.name)]))
    await expect(
      checkPlan(planFor, { seed: 1, input: [{ spec: { name: "a" } }, {}] }),
    ).rejects.toThrow(/making the plan threw TypeError[^]*Make the plan for \{\}/)
  })

  it("hides a Secret's value that came in with the input", async () => {
    const planFor = ({ password }) =>
      deploy(Task.apply("all", [secret("s", { password }), widget("w")]))
    const { message } = await checkPlan(planFor, {
      ...quick,
      input: [{ password: 'CANARY "1"\n' }],
    }).catch((error) => error)
    expect(message).toContain('Install {"password":"[redacted]"}')
  })
})

describe("the arbitraries", () => {
  it("give objects that a cluster accepts, and faults that it takes", () => {
    const object = fc.oneof(arbitraries.configMap(), arbitraries.secret(), arbitraries.deployment())
    const property = fc.property(object, arbitraries.faults(), (manifest, faults) => {
      const cluster = fakeCluster({ objects: [manifest] })
      for (const fault of faults) cluster.fail(fault)
      expect(cluster.get(manifest)?.metadata.name).toBe(manifest.metadata.name)
    })
    fc.assert(property, { seed: 1 })
  })
})
