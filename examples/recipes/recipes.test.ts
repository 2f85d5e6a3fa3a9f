import { fakeCluster } from "kubeplan/fake"
import { realCluster } from "kubeplan/k8s"
import { createEngine } from "kubeplan/promise"
import { checkPlan } from "kubeplan/testing"
import { describe, expect, it, onTestFinished } from "vitest"
import { openWorld } from "../../test/engine/world.ts"
import { openAdmin } from "../../test/rbac/account.ts"
import { grantsOf } from "../../test/rbac/support.ts"
import { eventually } from "../../test/support/eventually.ts"
import { configMap, crd, deployment, secret, service } from "../../test/support/objects.ts"
import { describeOnRealServer } from "../../test/support/suites.ts"
import { valueScenarios } from "../../test/values/scenarios.ts"
import { addressPlan } from "./address.ts"
import { passwordPlan } from "./password.ts"
import { restartPlan } from "./restart.ts"
import { exposePlan } from "./routeOrIngress.ts"

const routeCrd = crd("Route", { group: "route.openshift.io" })
const routeKind = {
  apiVersion: "route.openshift.io/v1",
  kind: "Route",
  plural: "routes",
  namespaced: true,
}
const textIn = (live, key) => Buffer.from(live.data[key], "base64").toString()

/** Each recipe runs as a user who has just the rights derived from it. */
function recipes(backend, userWith) {
  async function open(plan, { watchCache = false } = {}) {
    const world = await openWorld(backend())
    const options = { set: "shop", namespace: world.namespace, wait: false }
    const subject = { kind: "User", name: world.namespace }
    const admin = createEngine({ cluster: backend() })
    const rbac = await admin.rbac(plan, { ...options, subject, kinds: [routeKind], watchCache })
    await admin.close()
    const engine = createEngine({ cluster: await userWith(subject.name, rbac), watchCache })
    onTestFinished(() => engine.close())
    let status
    const run = async () => {
      const result = await engine.run(plan, { ...options, status })
      status = result.status
      return result.changes.map(({ action, kind }) => `${action} ${kind}`)
    }
    return { ...world, run }
  }

  it("copies an allocated address, also a new one", async () => {
    const world = await open(addressPlan({ port: 5432 }))
    await world.run()
    const { spec } = await world.get(service("database"))
    expect((await world.get(configMap("settings"))).data.database).toBe(`${spec.clusterIP}:5432`)
    await world.remove(service("database"))
    const other = await world.applyAs("person", service("database"))
    await world.run()
    expect((await world.get(configMap("settings"))).data.database).toBe(
      `${other.spec.clusterIP}:5432`,
    )
  })

  it("generates a password once", async () => {
    const world = await open(passwordPlan({ user: "shop" }))
    await world.run()
    const password = textIn(await world.get(secret("credentials", {})), "password")
    expect(await world.run()).toEqual(["unchanged Secret", "unchanged Secret"])
    const url = textIn(await world.get(secret("connection", {})), "url")
    expect(url).toBe(`postgres://shop:${password}@database/shop`)
  })

  it("restarts on a user's Secret, through the watch cache", async () => {
    const world = await open(restartPlan({ secretName: "users" }), { watchCache: true })
    for (const generation of [1, 2]) {
      await world.applyAs("person", secret("users", { token: `token-${generation}` }))
      await eventually(async () => {
        await world.run()
        expect((await world.get(deployment("shop"))).metadata.generation).toBe(generation)
      })
    }
    expect(await world.run()).toEqual(["unchanged Deployment"])
  })

  it("takes a Route where that is served, and else an Ingress", async () => {
    const world = await open(exposePlan({ host: "shop.example.com" }))
    const served = (tag) =>
      eventually(
        async () =>
          (await world.call(world.cluster.resolve(routeKind, { fresh: true })))._tag === tag,
      )
    expect(await world.run()).toEqual(["created Ingress"])
    await world.applyAs("person", routeCrd)
    await served("Served")
    expect(await world.run()).toEqual(["created Route", "deleted Ingress"])
    await world.remove(routeCrd)
    await served("NotInstalled")
    expect(await world.run()).toEqual(["created Ingress", "skipped Route"])
  })
}

describe("the recipes on the fake", () => {
  const fake = fakeCluster()
  recipes(
    () => fake,
    (name, { objects }) => {
      for (const object of objects) fake.apply(object)
      return fake.as(name)
    },
  )

  it.each([
    ["address", addressPlan, { input: [{ port: 5432 }, { port: 5433 }] }],
    ["password", passwordPlan, { input: [{ user: "a" }, { user: "b" }] }],
    [
      "restart",
      restartPlan,
      {
        input: [{ secretName: "a" }, { secretName: "b" }],
        bystanders: ["a", "b"].map((it) => secret(it, { k: it })),
      },
    ],
    [
      "expose",
      exposePlan,
      { input: [{ host: "a.example" }, { host: "b.example" }], optionalCrds: [routeCrd] },
    ],
  ])("checkPlan accepts the %s recipe", async (_, planFor, options) => {
    await expect(checkPlan(planFor, { ...options, seed: 1, numRuns: 8 })).resolves.not.toThrow()
  })
})

describeOnRealServer("values on a real server", {}, (plane) => {
  const backend = () => realCluster({ kubeconfigPath: plane().kubeconfig })
  recipes(backend, async (name, rbac) =>
    (await openAdmin(plane())).user(name, { ...rbac, grants: grantsOf(rbac) }),
  )
  // These share the recipes' server, since starting one takes longer than all of them.
  valueScenarios(() => openWorld(backend()))
})
