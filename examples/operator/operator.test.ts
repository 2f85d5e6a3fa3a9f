import { Effect, Fiber } from "effect"
import fc from "fast-check"
import { describe, expect, it, onTestFinished } from "vitest"
import { fakeCluster } from "kubeplan/fake"
import { createEngine } from "kubeplan/promise"
import { checkPlan } from "kubeplan/testing"
import * as effectForm from "./effect.ts"
import { operate } from "./operate.ts"
import { deploy } from "./plan.ts"
import { serviceMonitorCrd } from "./serviceMonitorCrd.ts"
import { account, rules, setup } from "./setup.ts"
import { WEB_APP, webAppCrd } from "./webApp.ts"

const RESYNC_MS = 50
const shop = (spec) => ({ ...WEB_APP, metadata: { name: "shop" }, spec })

it("has a plan that converges, recovers from any crash and leaves nothing behind", async () => {
  await checkPlan((spec) => deploy("shop", spec), {
    input: fc.record({
      image: fc.constantFrom("shop:1", "shop:2"),
      schemaVersion: fc.integer({ min: 1, max: 2 }),
      metrics: fc.boolean(),
    }),
    owner: shop,
    crds: [webAppCrd],
    optionalCrds: [serviceMonitorCrd],
    // A migration keeps the image that it ran with.
    normalize: (object) => (object.kind === "Job" ? { ...object, spec: {} } : object),
    numRuns: 5,
    seed: 1,
  })
})

it("asks for the rights that its plan needs, and for no others but its own WebApps", async () => {
  const cluster = fakeCluster({ crds: [webAppCrd, serviceMonitorCrd] })
  const engine = createEngine({ cluster })
  onTestFinished(() => engine.close())
  const owner = cluster.create(shop({ image: "shop:1" }))
  const { clusterRules } = await engine.rbac(deploy("shop", owner.spec), {
    owner,
    allNamespaces: true,
    teardown: true,
    watchCache: true,
  })
  const each = (rules) =>
    rules
      .flatMap(({ resources, verbs }) =>
        resources.flatMap((it) => verbs.map((verb) => `${verb} ${it}`)),
      )
      .sort()
  expect(each(rules).filter((it) => !it.includes("webapps"))).toEqual(each(clusterRules))
})

/** Each starts the operator, and gives the function that stops it. */
const forms = {
  Promise(backend) {
    const engine = createEngine({ cluster: backend, watchCache: true })
    const running = operate(engine, RESYNC_MS)
    return () => engine.close().then(() => running)
  },
  Effect(backend) {
    const fiber = Effect.runFork(Effect.provide(effectForm.operate(RESYNC_MS), backend.layer))
    return () => Effect.runPromise(Fiber.interrupt(fiber))
  },
}

describe.each(Object.entries(forms))("the operator in its %s form", (_, start) => {
  function operated(spec, options = {}) {
    const cluster = fakeCluster({ objects: [...setup, shop(spec)], time: "real", ...options })
    onTestFinished(start(cluster.as(`system:serviceaccount:${account.namespace}:${account.name}`)))
    const names = (kind) =>
      cluster.list(kind, { namespace: "default" }).map((it) => it.metadata.name)
    const condition = (type, status = "True") =>
      cluster.until(() => {
        const app = cluster.get(shop())
        return app.status?.conditions.find(
          (it) =>
            it.type === type &&
            it.status === status &&
            it.observedGeneration === app.metadata.generation,
        )
      })
    const change = (spec) => (cluster.patch(shop(), { spec }), condition("Ready"))
    return { cluster, names, condition, change }
  }

  it("becomes ready without the ServiceMonitor CRD, and then makes no request", async () => {
    const { cluster, names, condition } = operated({ image: "shop:1" })
    await condition("Ready")
    expect([names("Job"), names("Deployment")]).toEqual([["shop-migrate-1"], ["shop"]])
    await expect
      .poll(
        async () => {
          cluster.clearRequests()
          await new Promise((resolve) => setTimeout(resolve, 10 * RESYNC_MS))
          return cluster.requests()
        },
        { timeout: 30_000 },
      )
      .toEqual([])
  })

  it("says that the CRD is missing, and goes on once it is there", async () => {
    const { cluster, names, condition, change } = operated({ image: "shop:1", metrics: true })
    await cluster.until(() => cluster.get(shop()).status?.conditions[0].reason === "UnknownKind")
    expect((await condition("Ready", "False")).message).toContain("is not installed")
    cluster.installCrd(serviceMonitorCrd)
    await condition("Ready")
    expect(names("ServiceMonitor")).toEqual(["shop"])
    await change({ metrics: false })
    expect(names("ServiceMonitor")).toEqual([])
  })

  it("repairs drift, and migrates once for each schema version", async () => {
    const { cluster, names, condition, change } = operated({ image: "shop:1" })
    await condition("Ready")
    cluster.delete({ kind: "Job", name: "shop-migrate-1" })
    cluster.delete({ kind: "Service", name: "shop" })
    await cluster.until(() => names("Service").includes("shop"))
    await change({ image: "shop:2" })
    expect(names("Job")).toEqual([])
    await change({ schemaVersion: 2 })
    await change({ schemaVersion: 3 })
    expect(names("Job")).toEqual(["shop-migrate-3"])
  })

  it("stalls on a failed migration, until a new image comes", async () => {
    const { cluster, names, condition, change } = operated(
      { image: "shop:1" },
      { workloads: "failed" },
    )
    expect((await condition("Stalled")).message).toContain("shop-migrate-1")
    expect(names("Deployment")).toEqual([])
    cluster.setWorkloads("ready")
    await change({ image: "shop:2" })
  })

  it("holds a deleted WebApp until its objects are gone", async () => {
    const { cluster, names, condition } = operated({ image: "shop:1" })
    await condition("Ready")
    const service = { kind: "Service", name: "shop" }
    cluster.patch(service, { metadata: { finalizers: ["example.com/hold"] } })
    cluster.delete(shop())
    expect((await condition("Ready", "False")).message).toContain("example.com/hold")
    cluster.patch(service, { metadata: { finalizers: null } })
    await cluster.until(() => !cluster.get(shop()))
    expect(["Job", "Deployment", "Secret"].flatMap(names)).toEqual([])
    expect(cluster.requests().filter(({ status }) => status === 403)).toEqual([])
  })
})
