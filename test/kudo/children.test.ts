import { loadPackage } from "kubeplan/kudo"
import { expect, it } from "vitest"
import { onFake, writesOf } from "./support/onFake.ts"
import { configMapTemplate, filesOf, packageOf, STORE } from "./support/packages.ts"

const child = (spec = {}) => ({ kind: "KudoOperator", package: "./child", ...spec })
const after = { "after.yaml": configMapTemplate("after") }

/** A parent that runs `./child`, and then applies a ConfigMap. */
const parentOf = (outline, spec = {}, templates = {}) =>
  packageOf(
    {
      tasks: { child: child(spec), after: { kind: "Apply", resources: ["after.yaml"] } },
      templates: { ...after, ...templates },
    },
    filesOf({ ...outline, operator: { name: "kid" } }, "child"),
  )

it("makes a child an instance of its own, which follows its parameter file", async () => {
  const store = await loadPackage(STORE)
  const { run, get, inspect } = onFake()
  await run(store)
  expect(await inspect("db-cache")).toMatchObject({
    operator: "cache",
    parent: "db",
    occasion: "install",
  })
  expect(writesOf(await run(store, { REPLICAS: 2 }))).toContain("configured ConfigMap/db-cache")
  expect(get("ConfigMap", "db-cache").data).toEqual({ size: "128Mi" })
  expect((await inspect("db-cache")).occasion).toBe("update")
})

it("waits for a child, and says what for", async () => {
  const pod =
    "{ apiVersion: v1, kind: Pod, metadata: { name: slow }, spec: { containers: [{ name: a, image: a }] } }"
  const parent = await parentOf({ templates: { "pod.yaml": pod } }, { instanceName: "mine" })
  const { run, get, cluster } = onFake({ workloads: "never" })
  await expect(run(parent, {}, { timeout: "1 minute" })).rejects.toThrow(
    "instance mine: Pod default/slow",
  )
  expect(get("ConfigMap", "after")).toBeUndefined()
  cluster.markReady()
  expect(writesOf(await run(parent))).toEqual(["created ConfigMap/after"])
})

it("fails the parent when the child fails, each time", async () => {
  const parent = await parentOf({ tasks: { t: { kind: "Dummy", wantErr: true, fatal: true } } })
  const { run, get, inspect } = onFake()
  await expect(run(parent)).rejects.toThrow("a Dummy task that fails")
  await expect(run(parent)).rejects.toThrow("a Dummy task that fails")
  expect((await inspect()).status.state).toBe("Failed")
  expect(get("ConfigMap", "after")).toBeUndefined()
})

it("gives up soon on a child's unknown kind", async () => {
  const parent = await parentOf({
    templates: { "a.yaml": "{ apiVersion: a.io/v1, kind: A, metadata: { name: a } }" },
  })
  const { run, cluster } = onFake()
  const start = cluster.now()
  await expect(run(parent)).rejects.toMatchObject({ _tag: "UnknownKind" })
  expect(cluster.now() - start).toBeLessThan(10_000)
})

it.each([
  [{ parameters: [{ name: "SIZE" }] }, {}, "kid needs a value"],
  [{}, { parameterFile: "p.yaml" }, "parameter TYPO: kid has no such parameter"],
  [{ templates: { "a.yaml": "{{ .Nope }}" } }, {}, "child/templates/a.yaml:1:4"],
  [{}, { package: "named" }, "needs a folder of packages"],
  [{}, { instanceName: "db" }, "the name of an instance above it"],
])("refuses the child %j %j before any write", async (outline, spec, message) => {
  const { run, added } = onFake()
  await expect(run(await parentOf(outline, spec, { "p.yaml": "TYPO: 1" }))).rejects.toThrow(message)
  expect(added()).toEqual([])
})

it("neither takes over nor deletes an instance that is not its child", async () => {
  const parent = await parentOf({ templates: { "a.yaml": configMapTemplate("a") } })
  const { run, uninstall, get } = onFake()
  await run(parent)
  await uninstall({ instance: "db-kid" })
  await run(parent.children.get("child"), {}, { instance: "db-kid" })
  await expect(run(parent, {}, { plan: "deploy" })).rejects.toThrow("is no child of db")
  await uninstall()
  expect(get("ConfigMap", "a")).toBeDefined()
})

it("installs grandchildren, and runs their cleanup on the way out", async () => {
  const leaf = {
    templates: { "a.yaml": configMapTemplate("{{ .Name }}-{{ .PlanName }}") },
    plans: { deploy: ["a"], cleanup: ["a"] },
  }
  const parent = await packageOf(
    { tasks: { child: child() } },
    { ...filesOf({ tasks: { child: child() } }, "child"), ...filesOf(leaf, "child/child") },
  )
  const { run, uninstall, added } = onFake()
  expect(writesOf(await run(parent))).toEqual(["created ConfigMap/db-demo-demo-deploy"])
  expect(writesOf(await uninstall({ package: parent }))).toContain(
    "created ConfigMap/db-demo-demo-cleanup",
  )
  expect(added()).toEqual([])
})
