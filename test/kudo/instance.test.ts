import { readFileSync } from "node:fs"
import { Effect } from "effect"
import { Plan } from "kubeplan"
import { loadPackage, toPlan } from "kubeplan/kudo"
import { describe, expect, it } from "vitest"
import { MONITOR_CRD, onFake, operationsOn, writesOf } from "./support/onFake.ts"
import { configMapTemplate, packageOf, STORE } from "./support/packages.ts"

const store = await loadPackage(STORE)
const LABELS = { heritage: "kudo", "kudo.dev/operator": "store", "kudo.dev/instance": "db" }
const RECORD = { apiVersion: "v1", kind: "Secret", metadata: { name: "kubeplan-instance.db" } }

/** Each plan writes its own name, and the value of A, into a ConfigMap. */
const withPlans = (plans, parameters = [], operator = {}) =>
  packageOf({
    templates: { "a.yaml": configMapTemplate("a", "{{ .PlanName }} {{ .Params.A }}") },
    tasks: {
      a: { kind: "Apply", resources: ["a.yaml"] },
      never: { kind: "Dummy" },
      fatal: { kind: "Dummy", wantErr: true, fatal: true },
    },
    plans: Object.fromEntries(
      plans.map((plan) => {
        const [name, ...more] = plan.split("+")
        return [name, ["a", ...more]]
      }),
    ),
    parameters: [{ name: "A", default: "0" }, ...parameters],
    operator,
  })
const V2 = { operatorVersion: "1.10.0" }
const triggering = (name, trigger) => ({ name, default: "0", trigger })

describe("installing", () => {
  it("applies the plan, skipping a kind that is not installed, and then writes nothing", async () => {
    const { run, cluster } = onFake()
    const first = await run(store)
    expect(first).toMatchObject({
      occasion: "install",
      plan: "deploy",
      status: { state: "Complete" },
    })
    expect(writesOf(first)).toEqual([
      "skipped Monitor/db",
      "skipped PodDisruptionBudget/db",
      "created ConfigMap/db-config",
      "created Secret/db-login",
      "created StatefulSet/db",
      "created ConfigMap/db-cache",
    ])
    cluster.clearRequests()
    expect(await run(store)).toMatchObject({ occasion: "none", changes: [] })
    expect(cluster.requests({ verb: "write" })).toEqual([])
    expect(writesOf(await run(store, {}, { plan: "deploy" }))).toEqual(writesOf(first).slice(0, 2))
  })

  it("adds KUDO's labels and annotations, and leaves selectors alone", async () => {
    const { run, get } = onFake()
    await run(store)
    const { metadata, spec } = get("StatefulSet", "db")
    expect(metadata.labels).toMatchObject(LABELS)
    expect(metadata.annotations).toMatchObject({
      "kudo.dev/plan": "deploy",
      "kudo.dev/phase": "main",
      "kudo.dev/step": "server",
    })
    expect(spec.template.metadata.labels).toEqual({ app: "db", ...LABELS })
    expect(spec.template.metadata.annotations).toEqual({
      "kudo.dev/operator-version": "1.0.0",
      "kudo.dev/dependencies-hash": expect.any(String),
    })
    expect(spec.volumeClaimTemplates[0].metadata.labels).toEqual(LABELS)
    expect(spec.selector).toEqual({ matchLabels: { app: "db" } })
  })

  it("labels a CronJob's pods, and puts every object in the instance's namespace", async () => {
    const { run, cluster } = onFake()
    const operator = await packageOf({
      operator: { namespaceManifest: "home.yaml" },
      tasks: { cron: { kind: "Apply", resources: ["cron.yaml"] } },
      templates: {
        "home.yaml":
          "{ kind: Namespace, metadata: { name: other, labels: { team: {{ .Name }} } } }",
        "cron.yaml": `apiVersion: batch/v1
kind: CronJob
metadata: { name: cron, namespace: default }
spec:
  schedule: "@daily"
  jobTemplate: { spec: { template: { spec: { restartPolicy: Never, containers: [{ name: a, image: a }] } } } }`,
      },
    })
    await expect(run(operator, {}, { namespace: "shop" })).rejects.toMatchObject({
      _tag: "NamespaceNotFound",
    })
    await run(operator, {}, { namespace: "shop", createNamespace: true })
    expect(cluster.get({ kind: "Namespace", name: "shop" }).metadata.labels.team).toBe("db")
    const { spec } = cluster.get({ kind: "CronJob", namespace: "shop", name: "cron" })
    expect(spec.jobTemplate.spec.template.metadata.labels.heritage).toBe("kudo")
    expect(spec).not.toHaveProperty("template")
  })

  it.each([
    [{ METRICS: "yes" }, {}, "parameter METRICS"],
    [{ REPLICA: 1 }, {}, "the nearest is REPLICAS"],
    [{}, { plan: "backup" }, 'this install calls for the plan "deploy"'],
    [{}, { plan: "cleanup" }, "runs only when the instance is deleted"],
    [{}, { instance: "a".repeat(60) }, "at most 63"],
    [{}, { instance: "Db" }, "lower-case"],
  ])("refuses %j %j before any write", async (parameters, options, message) => {
    const { run, cluster } = onFake()
    await expect(run(store, parameters, options)).rejects.toThrow(message)
    expect(cluster.requests({ verb: "write" })).toEqual([])
  })

  it("refuses a cluster that is too old", async () => {
    const operator = await withPlans(["deploy"], [], { kubernetesVersion: "1.99" })
    await expect(onFake().run(operator)).rejects.toThrow("needs Kubernetes 1.99 or later")
  })

  it("is previewed, with its children, without a write", async () => {
    const { run, diff, added } = onFake()
    const preview = await diff(store)
    expect(added()).toEqual([])
    expect(writesOf(preview)).toEqual(writesOf(await run(store)))
    const changed = { LOG_LEVEL: "debug", REPLICAS: 2 }
    expect(writesOf(await diff(store, changed))).toEqual(writesOf(await run(store, changed)))
  })

  it("can be left to a host, as an ordinary plan", async () => {
    const { cluster, get } = onFake()
    const plan = toPlan(store, { instance: "db", hashKey: "key" })
    await Effect.runPromise(Effect.provide(Plan.run(plan, { set: "db" }), cluster.layer))
    expect(get("StatefulSet", "db").metadata.labels).toMatchObject(LABELS)
    expect(get("ConfigMap", "db-cache").data).toEqual({ size: "64Mi" })
  })
})

describe("kinds that are not served", () => {
  it("fail a Toggle that is on; once the CRD is there, a plain run resumes", async () => {
    const { run, cluster, get } = onFake()
    await expect(run(store, { METRICS: true })).rejects.toMatchObject({ _tag: "UnknownKind" })
    expect(get("StatefulSet", "db")).toBeUndefined()
    cluster.installCrd(MONITOR_CRD)
    const resumed = await run(store)
    expect(resumed.occasion).toBe("resume")
    expect(writesOf(resumed)).toContain("created Monitor/db")
    expect(writesOf(await run(store, { METRICS: "F" }))).toContain("deleted Monitor/db")
  })

  it("list the served versions, unless a mapping is given", async () => {
    const { run, warnings, get } = onFake()
    await expect(run(store, { BUDGET: true })).rejects.toMatchObject({
      _tag: "UnknownKind",
      servedVersions: ["policy/v1"],
    })
    const { mapped } = await run(store, {}, { mapVersions: { "policy/v1beta1": "policy/v1" } })
    expect(mapped).toHaveLength(1)
    expect(warnings).toEqual([
      "PodDisruptionBudget db is written as policy/v1beta1, and mapped to policy/v1",
    ])
    expect(get("PodDisruptionBudget", "db")).toBeDefined()
  })

  it("are skipped by Delete, which still deletes the rest", async () => {
    const { run } = onFake({
      objects: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } }],
    })
    const operator = await packageOf({
      tasks: { d: { kind: "Delete", resources: ["a.yaml"] } },
      templates: {
        "a.yaml": `${configMapTemplate("a")}---\n{ apiVersion: a.io/v1, kind: A, metadata: { name: b } }`,
      },
    })
    expect(writesOf(await run(operator)).sort()).toEqual(["deleted ConfigMap/a", "skipped A/b"])
  })
})

describe("restarts", () => {
  const hashIn = ({ get }, kind = "StatefulSet") =>
    get(kind, "db").spec.template.metadata.annotations["kudo.dev/dependencies-hash"]

  it("follow a mounted ConfigMap or Secret, and nothing else", async () => {
    const fake = onFake()
    const hashes = []
    for (const change of [{}, { REPLICAS: 2 }, { LOG_LEVEL: "debug" }, { PASSWORD: "hunter2" }]) {
      await fake.run(store, change)
      hashes.push(hashIn(fake))
    }
    expect(hashes[1]).toBe(hashes[0])
    expect(new Set(hashes).size).toBe(3)
  })

  it("use a hash that cannot be worked out from the values, which stay in Secrets", async () => {
    const [one, other] = [onFake(), onFake()]
    const results = await Promise.all(
      [one, other].map(({ run }) => run(store, { PASSWORD: "hunter2" })),
    )
    expect(hashIn(one)).not.toBe(hashIn(other))
    const visible = [
      results,
      await one.inspect(),
      one.cluster.objects().map((o) => (o.kind === "Secret" ? o.metadata : o)),
    ]
    expect(JSON.stringify(visible)).not.toMatch(/hunter2|aHVudGVyM/)
  })

  it("see a live dependency as they see a rendered one", async () => {
    const pods = {
      metadata: { labels: { app: "db" } },
      spec: {
        containers: [{ name: "a", image: "a" }],
        imagePullSecrets: [{ name: "pull" }],
        volumes: [{ name: "a", configMap: { name: "a" } }],
      },
    }
    const spec = { selector: { matchLabels: { app: "db" } }, template: pods }
    const operator = await packageOf({
      templates: {
        "a.yaml": configMapTemplate("a"),
        "app.yaml": JSON.stringify({
          apiVersion: "apps/v1",
          kind: "Deployment",
          metadata: { name: "db" },
          spec,
        }),
      },
      plans: { deploy: ["a", "app"], roll: ["app"] },
    })
    const fake = onFake()
    const rolled = async () => (
      await fake.run(operator, {}, { plan: "roll" }),
      hashIn(fake, "Deployment")
    )
    const pull = (annotations) => ({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "pull", annotations },
      stringData: { a: "b" },
    })
    await fake.run(operator)
    const first = hashIn(fake, "Deployment")
    expect(await rolled()).toBe(first)
    fake.cluster.apply(pull({ "kudo.dev/skip-hash-calculation": "" }))
    expect(await rolled()).toBe(first)
    fake.cluster.apply(pull({}))
    expect(await rolled()).not.toBe(first)
    fake.cluster.deny({ verb: "get", kind: "Secret", name: "pull" })
    await expect(rolled()).rejects.toMatchObject({ _tag: "Forbidden" })
  })
})

describe("the choice of plan", () => {
  it("on an update is the trigger, else update, else deploy", async () => {
    const parameters = [
      triggering("B", "special"),
      triggering("C", "deploy"),
      triggering("D", "ghost"),
    ]
    const operator = await withPlans(["deploy", "update", "special"], parameters)
    const { run, get } = onFake()
    await run(operator)
    expect(await run(operator, { A: 0 })).toMatchObject({ occasion: "update", plan: "update" })
    expect((await run(operator, { A: 0 })).occasion).toBe("none")
    await run(operator, { A: 1, B: 1 })
    expect(get("ConfigMap", "a").data.value).toBe("special 1")
    await run(operator, { C: 1 })
    expect(get("ConfigMap", "a").data.value).toBe("deploy 1")
    await expect(run(operator, { B: 2, C: 2 })).rejects.toThrow(
      'B triggers "special" and C triggers "deploy"',
    )
    await expect(run(operator, { D: 1 })).rejects.toThrow('there is no plan "ghost"')
    await expect(run(operator, { A: 2 }, { plan: "special" })).rejects.toThrow(
      'calls for the plan "update"',
    )
    expect((await run(operator)).occasion).toBe("none")
  })

  it("runs a triggered Job again for each new value", async () => {
    const { run, get } = onFake()
    await run(store)
    expect(writesOf(await run(store, { BACKUP_ID: 1 }))).toEqual(["created Job/db-backup"])
    expect(writesOf(await run(store, { BACKUP_ID: 2 }))).toEqual([
      "deleted Job/db-backup",
      "created Job/db-backup",
    ])
    expect(get("Job", "db-backup").spec.template.spec.containers[0].args).toEqual(["backup", "2"])
  })

  it.each([
    [["deploy", "update", "upgrade"], "upgrade"],
    [["deploy", "update"], "update"],
    [["deploy"], "deploy"],
  ])("on an upgrade with %j is %s, with the remembered parameters", async (plans, plan) => {
    const { run, get, inspect } = onFake()
    const old = await withPlans(["deploy"], [{ name: "GONE" }], { operatorVersion: "1.9.0" })
    await run(old, { A: 7, GONE: 1 })
    const next = await withPlans(plans, [triggering("NEW", "ghost")], V2)
    expect(await run(next, { NEW: 1 })).toMatchObject({ occasion: "upgrade", plan })
    expect(get("ConfigMap", "a").data.value).toBe(`${plan} 7`)
    expect(await inspect()).toMatchObject({ operatorVersion: "1.10.0", parameters: ["A", "NEW"] })
    await expect(run(old)).rejects.toThrow("cannot go back to 1.9.0")
  })

  it("restarts pods on an upgrade, and recreates a leftover Job when told to", async () => {
    const { run, get } = onFake()
    await run(store)
    await run(store, {}, { plan: "backup" })
    await run({ ...store, operatorVersion: "2.0.0" })
    expect(
      get("StatefulSet", "db").spec.template.metadata.annotations["kudo.dev/operator-version"],
    ).toBe("2.0.0")
    const phases = [{ name: "a", steps: [{ name: "a", tasks: ["backup"] }] }]
    const last = { ...store, operatorVersion: "3.0.0", plans: new Map([["deploy", { phases }]]) }
    await expect(run(last)).rejects.toMatchObject({ _tag: "ImmutableField" })
    expect(writesOf(await run(last, {}, { recreate: true }))).toEqual(["replaced Job/db-backup"])
  })

  it("refuses another package, and an upgrade that also calls for another plan", async () => {
    const { run } = onFake()
    await run(await withPlans(["deploy"]))
    await expect(run(store)).rejects.toThrow("it runs demo, not store")
    await expect(run(await withPlans(["deploy", "update"], [], V2), { A: 1 })).rejects.toThrow(
      "upgrade first",
    )
  })

  it("takes an edit that keeps the version as an update, and prunes nothing", async () => {
    const { run, get } = onFake()
    await run(await packageOf({ templates: { "a.yaml": configMapTemplate("a") } }))
    const edited = await run(await packageOf({ templates: { "a.yaml": configMapTemplate("b") } }))
    expect([edited.occasion, ...writesOf(edited)]).toEqual(["update", "created ConfigMap/b"])
    expect(get("ConfigMap", "a")).toBeDefined()
  })

  it("keeps an immutable value, also across an upgrade", async () => {
    const version = (operatorVersion, parameters) =>
      packageOf({
        templates: { "a.yaml": configMapTemplate("a", "{{ .Params.I }}") },
        parameters,
        operator: { operatorVersion },
      })
    const fixed = (name, value) => ({ name, default: value, immutable: true })
    const { run, get } = onFake()
    const first = await version("1", [fixed("I", "old")])
    await run(first)
    expect((await run(first, { I: "old" })).occasion).toBe("none")
    await expect(run(first, { I: "new" })).rejects.toThrow("parameter I: it is immutable")
    const second = await version("2", [fixed("I", "new"), fixed("J", "x")])
    await expect(run(second)).rejects.toThrow(
      "parameter J: this version of the package makes it immutable",
    )
    await expect(run(second, { I: "new", J: "x" })).rejects.toThrow("parameter I: it is immutable")
    await run(second, { J: "x" })
    expect(get("ConfigMap", "a").data.value).toBe("old")
  })
})

describe("an unfinished plan", () => {
  it("is resumed without its finished tasks", async () => {
    const { run, cluster, inspect } = onFake({ workloads: "never" })
    await expect(run(store, {}, { timeout: "1 minute" })).rejects.toMatchObject({
      _tag: "TimedOut",
    })
    expect((await inspect()).status.state).toBe("Running")
    cluster.markReady()
    cluster.clearRequests()
    expect(await run(store)).toMatchObject({ occasion: "resume", status: { state: "Complete" } })
    expect(cluster.requests({ name: "kubeplan-instance.db-cache" })).toHaveLength(1)
    expect(cluster.requests({ verb: "write" }).map(({ name }) => name)).toEqual([
      "kubeplan-instance.db",
    ])
  })

  it("that failed is tried again", async () => {
    const { run, cluster, inspect } = onFake()
    await run(store)
    cluster.setWorkloads("failed")
    await expect(run(store, { BACKUP_ID: 1 })).rejects.toMatchObject({ _tag: "ObjectFailed" })
    expect((await inspect()).status.state).toBe("Failed")
    cluster.setWorkloads("ready")
    cluster.delete({ kind: "Job", name: "db-backup" })
    expect(await run(store)).toMatchObject({
      occasion: "resume",
      plan: "backup",
      status: { state: "Complete" },
    })
  })

  it("holds other plans back, unless forced", async () => {
    const operator = await withPlans(
      ["deploy", "not-allowed+never"],
      [triggering("B", "not-allowed")],
    )
    const { run } = onFake()
    await run(operator)
    await expect(run(operator, { B: 1 }, { timeout: "1 minute" })).rejects.toThrow("never finishes")
    await expect(run(operator, { A: 1 })).rejects.toThrow('the plan "not-allowed" has not finished')
    expect(
      (await run(operator, { B: 0 }, { timeout: "1 minute" }).catch((error) => error))._tag,
    ).toBe("TimedOut")
    expect((await run(operator, {}, { plan: "deploy", force: true })).plan).toBe("deploy")
  })

  it("is not dropped by a correction, if it installs or upgrades", async () => {
    const { run, inspect } = onFake()
    const failing = await withPlans(["deploy+fatal", "update"])
    await expect(run(failing)).rejects.toThrow("a Dummy task that fails")
    await expect(run(failing, { A: 1 })).rejects.toThrow("a Dummy task that fails")
    expect((await run(await withPlans(["deploy", "update"]))).occasion).toBe("install")
    const upgrade = await withPlans(["deploy", "update", "upgrade+fatal"], [], V2)
    await expect(run(upgrade)).rejects.toThrow("a Dummy task that fails")
    await expect(run(upgrade, { A: 2 })).rejects.toThrow("a Dummy task that fails")
    expect((await inspect()).plan).toBe("upgrade")
  })

  it("retries a Dummy that wants an error, until the timeout", async () => {
    const { run, inspect } = onFake()
    const operator = await packageOf({
      tasks: { ok: { kind: "Dummy", done: true }, t: { kind: "Dummy", wantErr: true } },
      plans: { deploy: ["ok", "ok", "t"] },
    })
    await expect(run(operator, {}, { timeout: "1 minute" })).rejects.toMatchObject({
      _tag: "PackageTaskError",
    })
    expect((await inspect()).status.tasks.map(({ state }) => state)).toEqual([
      "Done",
      "Done",
      "Retrying",
    ])
  })

  it("ends as an unbroken run does, whichever request is the last to get through", async () => {
    const whole = onFake()
    await whole.run(store)
    const requests = whole.cluster.requests().length
    for (let after = 0; after < requests; after++) {
      const { run, cluster, added } = onFake()
      cluster.fail({ after, times: 1, as: "response-lost" })
      cluster.fail({ after: after + 1, as: "connection-refused" })
      await run(store, {}, { timeout: "2 seconds" }).catch(() => {})
      cluster.clearFaults()
      await run(store)
      expect(added(), `after ${after} requests`).toEqual(whole.added())
    }
  })
})

describe("the stored instance", () => {
  // What a release has stored must open in every later one: add fixtures, and never change this.
  it("of format 1 is updated, and keeps its parameters", async () => {
    const instance = readFileSync(new URL("fixtures/instance-1.json", import.meta.url), "utf8")
    const { run, get } = onFake({
      objects: [{ ...RECORD, type: "kubeplan.dev/instance", stringData: { instance } }],
    })
    const operator = await withPlans(["deploy", "update"], [{ name: "B", default: "0" }])
    expect((await run(operator, { B: "1" })).occasion).toBe("update")
    expect(Object.values(get("ConfigMap", "a").data)).toEqual(["update 7"])
  })

  it("survives a lost reply, and is never taken for absent in an outage", async () => {
    const { run, cluster } = onFake()
    cluster.fail({ verb: "write", name: RECORD.metadata.name, times: 2, as: "response-lost" })
    await run(store)
    cluster.fail({ verb: "get", name: RECORD.metadata.name, as: 503 })
    await expect(run(store)).rejects.toMatchObject({ _tag: "Unavailable" })
  })

  it.each([
    ['{"format":2}', "upgrade kubeplan"],
    ['{"format":1}', "instance.operator is missing"],
    ["hunter2", "instance is not of type object"],
  ])("is refused when it holds %s", async (instance, message) => {
    const { run } = onFake({
      objects: [{ ...RECORD, type: "kubeplan.dev/instance", stringData: { instance } }],
    })
    await expect(run(store)).rejects.toThrow(message)
  })

  it("stops a run that a newer one has superseded", async () => {
    const { run, cluster, get } = onFake({ workloads: "manual" })
    const older = run(store).catch((error) => error)
    await cluster.until(() => get("StatefulSet", "db"))
    await operationsOn(cluster).run(store, { REPLICAS: 2 }, { wait: false })
    cluster.markReady()
    expect((await older).message).toContain("another run changed or removed it")
    expect((await run(store, { REPLICAS: 2 })).occasion).toBe("none")
  })
})

describe("uninstalling", () => {
  it("leaves nothing, of its children either", async () => {
    const { run, uninstall, added } = onFake()
    await run(store)
    await run(store, { BACKUP_ID: 1 })
    expect(writesOf(await uninstall())).toHaveLength(5)
    expect(added()).toEqual([])
    expect((await uninstall()).changes).toEqual([])
  })

  it("runs cleanup first, displacing an unfinished plan", async () => {
    const operator = await withPlans(["deploy+never", "cleanup"])
    const { run, uninstall, added } = onFake()
    await expect(run(operator, {}, { timeout: "1 minute" })).rejects.toThrow("timed out")
    await expect(uninstall({ package: store })).rejects.toThrow(
      "it runs demo 1.0.0, not store 1.0.0",
    )
    expect(writesOf(await uninstall({ package: operator }))).toEqual([
      "configured ConfigMap/a",
      "deleted ConfigMap/a",
    ])
    expect(added()).toEqual([])
  })

  it("is blocked by a failed cleanup, which only leaving the package out skips", async () => {
    const operator = await withPlans(["deploy", "cleanup+fatal"])
    const { run, uninstall, added, warnings } = onFake()
    await run(operator)
    await expect(uninstall({ package: operator })).rejects.toThrow("a Dummy task that fails")
    expect(added()).toContain("ConfigMap/a")
    await expect(run(operator)).rejects.toThrow("it is being deleted")
    await uninstall()
    expect(warnings).toEqual([expect.stringContaining("its cleanup plan is skipped")])
    expect(added()).toEqual([])
  })
})
