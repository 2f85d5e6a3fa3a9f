import fc from "fast-check"
import { describe, expect, it, onTestFinished } from "vitest"
import { Controller } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { checkController, checkPlan } from "kubeplan/testing"
import { serviceMonitorCrd } from "../../test/support/serviceMonitorCrd.ts"
import { account, WEB_APP, webAppSetup } from "../../test/support/webAppSetup.ts"
import { webApps } from "./operator.ts"
import { deploy } from "./plan.ts"
import { webAppCrd } from "./webApp.ts"

const shop = (spec) => ({ ...WEB_APP, metadata: { name: "shop" }, spec })

it("has a plan that converges, recovers from any crash and leaves nothing behind", async () => {
  await checkPlan((spec) => deploy(shop(spec)), {
    input: fc.record({
      image: fc.constantFrom("shop:1", "shop:2"),
      schemaVersion: fc.integer({ min: 1, max: 2 }),
      metrics: fc.boolean(),
    }),
    owner: shop,
    crds: [webAppCrd],
    optionalCrds: [serviceMonitorCrd],
    numRuns: 5,
    seed: 1,
  })
})

it("withstands crashes, stale caches, missed events and a second replica", async () => {
  const options = { optionalCrds: [serviceMonitorCrd], seed: 1, numRuns: 40 }
  const { specs } = await checkController(webApps, options)
  expect(specs.good).toBeGreaterThan(3)
})

it("migrates back when the spec goes back in the middle of a migration", async () => {
  const specs = [1, 2].map((schemaVersion) => ({ image: "shop:1", schemaVersion }))
  await checkController(webApps, {
    specs,
    disturbances: ["hurry"],
    owners: [{ name: "shop" }],
    seed: 1,
    numRuns: 30,
  })
})

describe("the operator, under its derived rights", () => {
  async function operated(spec, options = {}) {
    const cluster = fakeCluster({ objects: [...(await webAppSetup()), shop(spec)], ...options })
    const user = `system:serviceaccount:${account.namespace}:${account.name}`
    const running = await Controller.start(webApps, { cluster: cluster.as(user), logger() {} })
    onTestFinished(() => running.close())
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
    const { cluster, names, condition } = await operated({ image: "shop:1" })
    await condition("Ready")
    expect([names("Job"), names("Deployment")]).toEqual([["shop-migrate-1"], ["shop"]])
    await cluster.advance("1 second")
    cluster.clearRequests()
    await cluster.advance("1 hour")
    expect(cluster.requests().filter(({ verb }) => verb !== "watch")).toEqual([])
  })

  it("says that the CRD is missing, and goes on once it is there", async () => {
    const { cluster, names, condition, change } = await operated({ image: "shop:1", metrics: true })
    await cluster.until(() => cluster.get(shop()).status?.conditions[0].reason === "UnknownKind")
    expect((await condition("Ready", "False")).message).toContain("is not installed")
    cluster.installCrd(serviceMonitorCrd)
    await condition("Ready")
    expect(names("ServiceMonitor")).toEqual(["shop"])
    await change({ metrics: false })
    expect(names("ServiceMonitor")).toEqual([])
  })

  it("repairs drift, and migrates once for each schema version", async () => {
    const { cluster, names, condition, change } = await operated({ image: "shop:1" })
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
    const { cluster, names, condition, change } = await operated(
      { image: "shop:1" },
      { workloads: "failed" },
    )
    expect((await condition("Stalled")).message).toContain("shop-migrate-1")
    expect(names("Deployment")).toEqual([])
    cluster.setWorkloads("ready")
    await change({ image: "shop:2" })
  })

  it("holds a deleted WebApp until its objects are gone", async () => {
    const { cluster, names, condition } = await operated({ image: "shop:1" })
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
