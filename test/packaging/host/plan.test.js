// Jest's own module loader runs this, with no transform.
const { Controller, Crd } = require("kubeplan/controller")
const { fakeCluster } = require("kubeplan/fake")
const { serveFake } = require("kubeplan/fake/http")
const { parseManifests } = require("kubeplan/manifests")
const { createEngine, Plan, Task, UnknownKind } = require("kubeplan/promise")
const { checkAnyController, checkController } = require("kubeplan/testing")
const { writeFileSync } = require("node:fs")
const { z } = require("zod")

const configMap = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } })
const deploy = (name) =>
  Plan.make("deploy", [Task.apply("settings", [configMap(name)]), Task.prune("leftovers")])

test("every entry has what it has under Node", () => {
  for (const [name, keys] of Object.entries(require("./exports.json"))) {
    expect([name, ...Object.keys(require(name)).sort()]).toEqual([name, ...keys])
  }
})

test("a plan runs on the fake, and all entries share their classes", async () => {
  const cluster = fakeCluster()
  const engine = createEngine({ cluster })
  const { changes } = await engine.run(deploy("shop"), { set: "shop" })
  expect(changes.map(({ action }) => action)).toEqual(["created"])
  expect(cluster.get(configMap("shop")).kind).toStrictEqual("ConfigMap")
  const widget = { apiVersion: "example.com/v1", kind: "Widget", name: "a" }
  await expect(engine.cluster.get(widget)).rejects.toBeInstanceOf(UnknownKind)
  expect(require("kubeplan").UnknownKind).toBe(UnknownKind)
  await engine.close()
})

test("a plan runs over HTTP, with objects that come from outside Jest's realm", async () => {
  const server = await serveFake(fakeCluster({ time: "real" }))
  writeFileSync("served.kubeconfig", server.kubeconfig)
  const engine = createEngine({ kubeconfigPath: "served.kubeconfig" })
  const { objects } = parseManifests(JSON.stringify(configMap("read")), { file: "a.json" })
  const tasks = [Task.apply("all", [...objects, structuredClone(configMap("cloned"))])]
  const run = async () => (await engine.run(Plan.make("deploy", tasks), { set: "shop" })).changes
  expect((await run()).map(({ action }) => action)).toEqual(["created", "created"])
  expect((await run()).map(({ action }) => action)).toEqual(["unchanged", "unchanged"])
  await engine.close()
  await server.close()
})

test("a controller runs, and the harness checks it", async () => {
  const crd = Crd.fromSchema({ group: "example.com", kind: "Site", spec: z.object({}) })
  const sites = Controller.make({ name: "sites", for: crd, plan: (it) => deploy(it.metadata.name) })
  const site = { ...sites.for, metadata: { name: "shop" }, spec: {} }
  const cluster = fakeCluster({ crds: [crd], objects: [site] })
  const running = await Controller.start(sites, { cluster })
  const made = await cluster.until(() => cluster.get(configMap("shop")))
  expect(made.metadata.ownerReferences).toMatchObject([{ kind: "Site" }])
  await running.close()
  await checkController(sites, { specs: [{}], numRuns: 2, seed: 1 })
})

test("any controller runs on the fake's clock, and its unhandled rejection ends the check", async () => {
  const crd = Crd.fromSchema({ group: "example.com", kind: "Site", spec: z.object({}) })
  async function start({ kubeconfig }) {
    await new Promise((resolve) => setTimeout(resolve, 600_000))
    const response = await fetch(`${JSON.parse(kubeconfig).clusters[0].cluster.server}/version`)
    void Promise.reject(new Error(`it got ${response.status}`))
  }
  await expect(checkAnyController({ for: crd, start })).rejects.toThrow("Error: it got 200")
})
