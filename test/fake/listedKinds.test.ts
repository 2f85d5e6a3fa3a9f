import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { describe, expect, it, onTestFinished } from "vitest"
import { judge } from "../../packages/core/src/model/readiness/judge.ts"
import { LISTED_KINDS } from "../../packages/core/src/model/readiness/listed/table.ts"
import { crd } from "../support/objects.ts"

const certificate = (secretName = "tls") => ({
  apiVersion: "cert-manager.io/v1",
  kind: "Certificate",
  metadata: { name: "x" },
  spec: { secretName },
})
const definition = (options = {}) =>
  crd("Certificate", { group: "cert-manager.io", statusSubresource: true, ...options })
const stateIn = (cluster, object = certificate()) => judge(cluster.get(object), [], []).state

it("takes every listed kind that awaits a status through the modes", () => {
  const awaiting = [...LISTED_KINDS].filter(([, { ready }]) => ready.length > 0)
  const cluster = fakeCluster({ workloads: "never" })
  for (const [groupKind, { failed }] of [...awaiting, ["Bucket.s3.aws.upbound.io", {}]]) {
    const [kind, group] = groupKind.split(/\.(.*)/)
    const annotations = { "api-approved.kubernetes.io": "unapproved, a test" }
    const made = crd(kind, { group, statusSubresource: true })
    cluster.installCrd({ ...made, metadata: { ...made.metadata, annotations } })
    const spec = { parentRefs: [{ name: "a" }], forProvider: {} }
    const object = { apiVersion: `${group}/v1`, kind, metadata: { name: "x" }, spec }
    const steps = [
      () => cluster.apply(object),
      () => cluster.markFailed(object),
      () => cluster.markReady(object),
    ]
    const states = steps.map((step) => (step(), stateIn(cluster, object)))
    expect(states, groupKind).toEqual(["InProgress", failed ? "Failed" : "InProgress", "Ready"])
    expect(cluster.get(object).metadata.annotations, groupKind).toBeUndefined()
  }
})

const anything = { type: "object", "x-kubernetes-preserve-unknown-fields": true }
const withStatus = (status) => ({
  type: "object",
  properties: { spec: anything, ...(status && { status }) },
})

describe.each([
  ["a status subresource", {}],
  ["no status subresource", { statusSubresource: false }],
  ["no status in its schema", { schema: withStatus(undefined) }],
  ["neither", { statusSubresource: false, schema: withStatus(undefined) }],
  [
    "a schema that refuses the status",
    { schema: withStatus({ ...anything, required: ["serial"] }) },
  ],
])("a Certificate whose CRD has %s", (_, options) => {
  it("needs no controller, and is left unchanged by a second run", async () => {
    const engine = createEngine({ cluster: fakeCluster({ crds: [definition(options)] }) })
    onTestFinished(() => engine.close())
    const run = async (name) => {
      const { changes } = await engine.run(Plan.make("p", [Task.apply("a", [certificate(name)])]), {
        set: "s",
      })
      return changes.map(({ action }) => action)
    }
    expect([await run("a"), await run("a"), await run("b")]).toEqual([
      ["created"],
      ["unchanged"],
      ["configured"],
    ])
  })

  it("is ready after a delay, for each new spec and across a snapshot", async () => {
    const cluster = fakeCluster({
      crds: [definition(options)],
      workloads: { readyAfter: "2 minutes" },
    })
    for (const name of ["a", "b"]) {
      cluster.apply(certificate(name))
      await cluster.advance("1 minute")
      expect(stateIn(cluster)).toBe("InProgress")
      expect(stateIn(fakeCluster({ snapshot: cluster.snapshot() }))).toBe("Ready")
      await cluster.advance("1 minute")
      expect(stateIn(cluster)).toBe("Ready")
    }
  })
})

describe.each([true, false])("with statusSubresource: %s", (statusSubresource) => {
  const crds = [definition({ statusSubresource })]
  const status = { conditions: [{ type: "Ready", status: "False" }] }

  it("a status that the test wrote stays", () => {
    const seeded = fakeCluster({ crds, objects: [{ ...certificate(), status }] })
    const set = fakeCluster({ crds, objects: [certificate()] })
    set.setStatus(certificate(), status)
    for (const cluster of [seeded, set, fakeCluster({ snapshot: set.snapshot() })])
      expect(cluster.get(certificate()).status).toEqual(status)
  })

  it("a kind with the test's controller is left to it", async () => {
    const controller = { kind: "Certificate", reconcile() {} }
    const objects = [certificate()]
    const early = fakeCluster({ crds, objects, controllers: [controller] })
    expect(early.get(certificate()).metadata.generation).toBe(1)
    const late = fakeCluster({ crds, objects, workloads: { readyAfter: "1 minute" } })
    late.addController(controller)
    await late.advance("2 minutes")
    for (const cluster of [early, late]) expect(cluster.get(certificate()).status).toBeUndefined()

    const other = { ...controller, apiVersion: "example.com/v1" }
    expect(stateIn(fakeCluster({ crds, objects, controllers: [other] }))).toBe("Ready")
  })
})
