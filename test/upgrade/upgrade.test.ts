import { readFileSync } from "node:fs"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { deploy } from "../../examples/operator/plan.ts"
import { webAppCrd } from "../../examples/operator/webApp.ts"
import { serviceMonitorCrd } from "../support/serviceMonitorCrd.ts"
import { WEB_APP } from "../support/webAppSetup.ts"
import { type Holder, HOLDERS, OWNER, platform, setOf, shop } from "./plans.ts"

// Version 0.1.0 wrote these files. Add fixtures for a later release, and never change these.
const fixture = (name: string) =>
  JSON.parse(readFileSync(new URL(`fixtures/0.1.0-${name}.json`, import.meta.url), "utf8"))
/** A snapshot of the fake, and each set's status, after a run of edition 1. */
const stored = fixture("sets")
/** Each set's status after a pass over edition 2 that met a record of format 2. */
const refusals = fixture("refusals")
/** What the example operator granted, and what was derived from its plan with several options. */
const rights = fixture("rights")
/** The roles that were derived for both editions of `platform` and its teardown, for the user "deployer". */
const roles = fixture("roles")

const deletions = (fake) =>
  fake.requests({ verb: "delete" }).flatMap(({ kind, status }) => (status < 300 ? kind : []))

function engineOn(cluster, options = {}) {
  const engine = createEngine({ cluster, ...options })
  onTestFinished(() => engine.close())
  return engine
}

function upgraded(holder: Holder) {
  const fake = fakeCluster({ snapshot: stored.snapshot })
  const migrate = vi.fn<() => void>()
  const isRecord = ({ name }: { name?: string }) => name?.startsWith("kubeplan-") ?? false
  const record = () =>
    fake.list("Secret", { namespace: holder }).find(({ metadata }) => isRecord(metadata))
  return {
    fake,
    migrate,
    status: stored.statuses[holder],
    record,
    format: () => JSON.parse(atob(record()!.data.record)).format,
    /** The writes to anything but the record, whether or not they changed something. */
    writes: () =>
      fake
        .requests({ verb: "write" })
        .filter((request) => !isRecord(request))
        .map(({ verb, name }) => `${verb} ${name}`),
    /** Each run is in a new process. */
    run: (edition: 1 | 2, options) =>
      engineOn(fake).run(shop({ Plan, Task }, holder, edition, migrate), {
        ...setOf(fake, holder),
        ...options,
      }),
    /** The Job would come back if its task ran again. */
    removeJob: () =>
      expect(fake.delete({ kind: "Job", name: "seed", namespace: holder })).toBe(true),
  }
}

describe.each(HOLDERS)("the %s set of version 0.1.0", (holder) => {
  it.each([false, true])("is left as it is by an upgrade, with repair %s", async (repair) => {
    const { fake, run, status, writes, format, migrate } = upgraded(holder)
    const result = await run(1, { status, repair })
    expect(result.status).toMatchObject({ state: "Complete", revision: status.revision })
    expect(writes()).toEqual([])
    expect(migrate).not.toHaveBeenCalled()
    expect(format()).toBe(1)

    fake.clearRequests()
    expect((await run(1, { status: result.status, repair })).status).toEqual(result.status)
    expect(fake.requests({ verb: "write" })).toEqual([])
  })

  it("remembers the once tasks of its status, after that is lost", async () => {
    const { run, status, writes, format, migrate, removeJob } = upgraded(holder)
    removeJob()
    await run(1, { status, repair: true })
    expect((await run(1, {})).status.revision).toBe(status.revision)
    expect(migrate).not.toHaveBeenCalled()
    expect(writes()).toEqual([])
    expect(format()).toBe(1)
  })

  it("moves to format 2 at its first change, and changes nothing else", async () => {
    const { run, status, writes, format, migrate, removeJob } = upgraded(holder)
    removeJob()
    await run(2, { status })
    expect(writes()).toEqual(["apply settings-2", "delete settings-1"])
    expect(migrate).not.toHaveBeenCalled()
    expect(format()).toBe(2)
  })

  describe.each(Object.keys(refusals[holder]))("after an old replica's pass %s", (pass) => {
    it.each([false, true])("resumes from the failed status, with repair %s", async (repair) => {
      const { fake, run, status, writes, migrate, removeJob } = upgraded(holder)
      const refusal = refusals[holder][pass]
      expect(refusal.state).toBe("Failed")
      expect(refusal.tasks.map(({ error }) => error)).toContain("InvalidRecord")
      const changed = await run(2, { status })
      removeJob()
      fake.clearRequests()
      const result = await run(2, { status: refusal, repair })
      expect(result.status).toMatchObject({ state: "Complete", revision: changed.status.revision })
      expect(writes()).toEqual([])
      expect(migrate).not.toHaveBeenCalled()
    })
  })

  it("is torn down whole, but for what it keeps", async () => {
    const { fake, record } = upgraded(holder)
    await engineOn(fake).teardown(setOf(fake, holder))
    if (holder === "owned") expect([fake.delete(OWNER), record()]).toEqual([true, undefined])
    const left = ["ConfigMap", "Secret", "Job", "Deployment"]
      .flatMap((kind) => fake.list(kind, { namespace: holder }))
      .map(({ metadata }) => metadata.name)
    expect(left).toEqual(holder === "owned" ? ["archive"] : ["archive", "kubeplan-set.shop"])
    expect(fake.get({ kind: "ClusterRole", name: `shop-${holder}` })).toBeUndefined()
  })
})

it.each(Object.keys(roles))(
  "the roles that version 0.1.0 derived %s are enough",
  async (variant) => {
    const { objects, options } = roles[variant]
    const fake = fakeCluster({
      objects: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "owner" } }, ...objects],
    })
    const holder = options.set
      ? { set: options.set }
      : { owner: fake.get({ kind: "ConfigMap", name: "owner" }) }
    const engine = engineOn(fake.as("deployer"), { watchCache: options.watchCache, onWarning() {} })
    const outline = ({ changes }) =>
      changes
        .flatMap(({ action, name }) => (action === "unchanged" ? [] : `${action} ${name}`))
        .sort()
    await engine.run(platform({ Plan, Task }, 1), holder)
    const foreseen = outline(await engine.diff(platform({ Plan, Task }, 2), holder))
    expect(foreseen).toEqual([
      ...["cache", "extras", "gadget", "gadgets.example.com", "uploads"].map(
        (it) => `deleted ${it}`,
      ),
      "replaced db",
    ])
    expect(outline(await engine.run(platform({ Plan, Task }, 2), holder))).toEqual(foreseen)
    expect(outline(await engine.teardown({ ...holder, pruneData: true }))).toEqual(
      Array(4).fill("deleted db"),
    )
  },
)

describe("the example operator", () => {
  it("runs its plan under the rules that it granted in version 0.1.0, and meets no 403", async () => {
    const [apiGroup, metadata] = ["rbac.authorization.k8s.io", { name: "operator" }]
    const role = {
      apiVersion: `${apiGroup}/v1`,
      kind: "ClusterRole",
      metadata,
      rules: rights.granted,
    }
    const binding = {
      apiVersion: role.apiVersion,
      kind: "ClusterRoleBinding",
      metadata,
      roleRef: { apiGroup, kind: role.kind, ...metadata },
      subjects: [{ apiGroup, kind: "User", ...metadata }],
    }
    const fake = fakeCluster({ crds: [webAppCrd, serviceMonitorCrd], objects: [role, binding] })
    const engine = engineOn(fake.as("operator"), { watchCache: true })
    let owner
    for (const schemaVersion of [1, 2]) {
      const spec = { image: `shop:${schemaVersion}`, schemaVersion, metrics: schemaVersion === 1 }
      owner = fake.apply({ ...WEB_APP, metadata: { name: "shop" }, spec })
      await engine.run(deploy(owner), { owner, checkOwner: true })
    }
    await engine.teardown({ owner })
    expect(deletions(fake).sort()).toEqual([
      "Deployment",
      "Job",
      "Job",
      "Secret",
      "Service",
      "ServiceMonitor",
    ])
    expect(fake.requests().filter(({ status }) => status === 403)).toEqual([])
  })

  it.each(rights.derived)("derives the rules of version 0.1.0 for $options", async (released) => {
    const fake = fakeCluster({ crds: [webAppCrd, serviceMonitorCrd] })
    const spec = { image: "shop:1", schemaVersion: 1, metrics: released.metrics }
    const owner = fake.create({ ...WEB_APP, metadata: { name: "shop" }, spec })
    const derived = await engineOn(fake).rbac(deploy(owner), { owner, ...released.options })
    expect(derived.clusterRules).toEqual(released.clusterRules)
    expect(derived.rules).toEqual(released.rules)
  })
})
