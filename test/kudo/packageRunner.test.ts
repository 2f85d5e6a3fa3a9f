import { join } from "node:path"
import { fakeCluster } from "kubeplan/fake"
import { loadPackage, packageRunner, ParameterError } from "kubeplan/kudo"
import { createEngine, EngineClosed } from "kubeplan/promise"
import { expect, it, onTestFinished } from "vitest"

const store = await loadPackage(join(import.meta.dirname, "fixtures/store"))
const db = { instance: "db" }

function open(options = {}) {
  const cluster = fakeCluster(options)
  const warnings: string[] = []
  const engine = createEngine({
    cluster,
    fieldManager: "host",
    onWarning: (it) => warnings.push(it),
  })
  onTestFinished(() => engine.close())
  return { cluster, engine, warnings, packages: packageRunner(engine) }
}

it("takes an instance through its life, as the engine's field manager", async () => {
  const { cluster, packages, warnings } = open()
  expect(await packages.diff(store, db)).toMatchObject({ occasion: "install", plan: "deploy" })
  expect(await packages.inspect(db)).toBeUndefined()

  await packages.run(store, db)
  const managers = cluster.list("StatefulSet")[0].metadata.managedFields.map((it) => it.manager)
  expect(managers).toContain("host")
  await packages.run(store, { ...db, parameters: { BACKUP_ID: 1 } })
  expect(await packages.inspect(db)).toMatchObject({ plan: "backup", children: ["db-cache"] })

  await packages.uninstall({ ...db, package: store })
  expect([await packages.inspect(db), cluster.list("StatefulSet"), warnings]).toEqual([
    undefined,
    [],
    [],
  ])
})

it("rejects with the package's errors, and sends warnings to the engine", async () => {
  const { packages, warnings } = open()
  const options = { ...db, parameters: { REPLICA: 3 }, colour: "red" }
  await expect(packages.run(store, options)).rejects.toBeInstanceOf(ParameterError)
  expect(warnings).toEqual([expect.stringContaining("colour")])
  await expect(packages.run(store)).rejects.toMatchObject({ _tag: "InvalidPlan" })
  expect(() => packageRunner({})).toThrow("createEngine()")
})

it("stops at a signal, and when the engine is closed", async () => {
  const { cluster, engine, packages } = open({ workloads: "manual" })
  const stop = new AbortController()
  const stopped = packages.run(store, { ...db, signal: stop.signal }).catch((error) => error)
  await cluster.until(() => cluster.list("Secret").length > 0)
  stop.abort("enough")
  expect(await stopped).toBe("enough")

  const resumed = packages.run(store, db).catch((error) => error)
  await engine.close()
  expect(await resumed).toBeInstanceOf(EngineClosed)
})

it("gives a remedy for a damaged record that does what it says", async () => {
  const { cluster, packages } = open()
  const record = { apiVersion: "v1", kind: "Secret", name: "kubeplan-instance.db" }
  await packages.run(store, db)
  const [key] = Object.keys(cluster.get(record).data)
  cluster.patch(record, { data: { [key]: btoa("{") } })
  await expect(packages.run(store, db)).rejects.toThrow("Or delete it and run the package")
  cluster.delete(record)
  expect(await packages.run(store, db)).toMatchObject({
    plan: "deploy",
    status: { state: "Complete" },
  })
})
