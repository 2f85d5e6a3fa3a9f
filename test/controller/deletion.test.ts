import { describe, expect, it } from "vitest"
import { Forbidden, Unavailable } from "kubeplan"
import { Plan, Task, Value } from "kubeplan/promise"
import {
  app,
  clusterRole,
  conditionOf,
  configMap,
  deployment,
  FINALIZER,
  job,
  object,
  planOf,
  scene,
} from "./support.ts"

const inTeam = { namespace: "team" }
const shop = app("shop", {}, inTeam)
const namespace = object("Namespace", "team")
const backup = { ...job("backup"), metadata: { name: "backup", ...inTeam } }

// The garbage collector cannot reach the ClusterRole.
const plan = () =>
  planOf(
    Task.apply("all", [configMap("data"), deployment("db"), clusterRole("shop")]),
    Task.prune("rest"),
  )
// It has the name of the other plan, and a prune.
const finalize = () => planOf(Task.apply("backup", [job("backup")]), Task.prune("rest"))

async function deployed(definition = {}) {
  const workloads = ({ kind }) => (kind === "Job" ? { readyAfter: "1 minute" } : "ready")
  const made = scene({ plan, ...definition }, { objects: [shop], workloads })
  const { cluster, names } = made
  const running = await made.start()
  await made.ready(shop)
  await cluster.advance("1 second")
  const left = () => [
    ...["ConfigMap", "Deployment", "Job", "Secret"].flatMap((kind) =>
      names(kind, "team").map(() => kind),
    ),
    ...(cluster.get(clusterRole("shop")) ? ["ClusterRole"] : []),
  ]
  const backups = () =>
    cluster.requests({ kind: "Job", verb: "apply" }).filter(({ status }) => status === 201).length
  return { ...made, running, left, backups }
}

it("spares what the last spec keeps, although no pass has seen that spec", async () => {
  const keeping = ({ spec }) => planOf(Task.generateSecret("login", "login", { a: 8 }, spec))
  const { cluster, running, start, gone, left } = await deployed({ plan: keeping })
  await running.close()
  cluster.patch(shop, { spec: { keep: true } })
  cluster.delete(shop)
  await start()
  await gone(shop)
  await cluster.advance("1 minute")
  expect(left()).toEqual(["Secret"])
})

it("spares what an annotation of the owner keeps, which raises no generation", async () => {
  const keeping = ({ metadata }) =>
    planOf(Task.apply("all", [clusterRole("shop")], { keep: !!metadata.annotations?.keep }))
  const { cluster, running, start, gone, left, annotate } = await deployed({ plan: keeping })
  await running.close()
  annotate({ keep: "yes" }, shop)
  cluster.delete(shop)
  await start()
  await gone(shop)
  expect(left()).toContain("ClusterRole")
})

it("spares what the last spec keeps inside a value, and waits until it can read that", async () => {
  const marked = (keep) => ({ annotations: keep ? { "kubeplan.dev/keep": "true" } : {} })
  const keeping = ({ spec }) =>
    planOf(
      Task.apply("all", [
        Value.map(
          Value.from(namespace, () => true),
          () => configMap("data", {}, marked(spec.keep)),
        ),
      ]),
    )
  const { cluster, running, start, gone, left } = await deployed({ plan: keeping })
  await running.close()
  cluster.patch(shop, { spec: { keep: true } })
  cluster.delete(shop)
  const outage = cluster.fail({ kind: "Namespace", verb: "get", as: 503 })
  await start()
  await cluster.advance("1 minute")
  expect(cluster.get(shop)).toBeDefined()
  outage.clear()
  await gone(shop)
  await cluster.advance("1 minute")
  expect(left()).toContain("ConfigMap")
})

it("is not held by a value that was always refused, whose task has applied nothing", async () => {
  const copy = Value.from(namespace, () => configMap("copy"))
  const refused = () => planOf(Task.apply("all", [configMap("data")]), Task.apply("copy", [copy]))
  const { cluster, start, names } = scene({ plan: refused }, { objects: [shop] })
  cluster.deny({ verb: "get", kind: "Namespace" })
  await start()
  await cluster.advance("10 seconds")
  expect(names("ConfigMap", "team")).toEqual(["data"])
  cluster.delete(shop)
  await cluster.advance("10 seconds")
  expect([cluster.get(shop), names("ConfigMap", "team")]).toEqual([undefined, []])
})

describe("when plan() throws for the last spec", () => {
  const subject = { apiVersion: "v1", kind: "ConfigMap", name: "settings" }
  const outage = new Unavailable({ subject, detail: "it is down" })
  const refusal = new Forbidden({ subject, verb: "get", detail: "not allowed" })

  function throwing(error) {
    const state = { isThrowing: true }
    const keeping = ({ spec }) => {
      if (spec.keep && state.isThrowing) throw error
      return planOf(Task.generateSecret("login", "login", { a: 8 }, spec))
    }
    return { state, definition: { plan: keeping } }
  }

  it.each([
    ["an outage", outage, false],
    ["an outage that a pass has met already", outage, true],
    ["a refusal", refusal, false],
    ["the user's own transient error", Object.assign(new Error("down"), { transient: true }), true],
  ])("the teardown waits for the end of %s", async (_, error, isSeen) => {
    const { state, definition } = throwing(error)
    const { cluster, gone, left, events, reaches } = await deployed(definition)
    cluster.patch(shop, { spec: { keep: true } })
    if (isSeen) await reaches("Stalled", "True", shop)
    cluster.delete(shop)
    await cluster.advance("5 minutes")
    expect(conditionOf(cluster.get(shop), "Ready")).toMatchObject({
      status: "False",
      message: expect.stringContaining("the teardown waits"),
    })
    expect(events("Warning").filter((it) => it.includes("the teardown waits"))).toHaveLength(1)
    state.isThrowing = false
    await gone(shop)
    await cluster.advance("1 minute")
    expect(left()).toEqual(["Secret"])
  })

  it("an error of the spec does not hold the owner", async () => {
    const { cluster, gone, left, problems } = await deployed(throwing(new Error("bad")).definition)
    cluster.patch(shop, { spec: { keep: true } })
    cluster.delete(shop)
    await gone(shop)
    await cluster.advance("1 minute")
    expect(left()).toEqual([])
    expect(problems().at(-1).message).toContain("cannot tell what the last spec keeps")
  })

  it.each([outage, refusal])("$_tag does not hold an owner without members", async (error) => {
    const owner = app("shop", { keep: true })
    const { cluster, start, reaches } = scene(throwing(error).definition, { objects: [owner] })
    await start()
    await reaches("Stalled", "True")
    cluster.delete(owner)
    await cluster.advance("1 second")
    expect(cluster.get(owner)).toBeUndefined()
  })
})

describe.each([
  ["while the controller runs", false],
  ["while it is down", true],
])("deleted %s", (_, isDown) => {
  async function afterDeleting(definition, remove) {
    const made = await deployed(definition)
    if (isDown) await made.running.close()
    remove(made.cluster)
    if (isDown) await made.start()
    await made.gone(shop)
    await made.cluster.advance("1 minute")
    return made
  }

  describe.each([
    ["with", { finalize }],
    ["without", {}],
  ])("%s finalize", (_, definition) => {
    it.each(["Background", "Foreground"])("an owner leaves nothing: %s", async (propagation) => {
      const { left, backups, problems } = await afterDeleting(definition, (it) =>
        it.delete(shop, { propagation }),
      )
      expect(left()).toEqual([])
      expect(backups()).toBe(definition.finalize ? 1 : 0)
      expect(problems()).toEqual([])
    })

    it("an orphaning owner leaves its objects, which a namesake takes over", async () => {
      const { cluster, left, ready } = await afterDeleting(definition, (it) =>
        it.delete(shop, { propagation: "Orphan" }),
      )
      expect(left()).toEqual(expect.arrayContaining(["ConfigMap", "Deployment", "ClusterRole"]))
      const { uid } = cluster.get(configMap("data", {}, inTeam)).metadata
      cluster.create(shop)
      await ready(shop)
      expect(cluster.get(configMap("data", {}, inTeam)).metadata.uid).toBe(uid)
    })

    it("its Namespace goes, and leaves nothing", async () => {
      const { cluster, left } = await afterDeleting(definition, (it) => it.delete(namespace))
      expect([left(), cluster.get(namespace)]).toEqual([[], undefined])
    })
  })

  it("an owner whose finalizer was taken off by hand is swept up after", async () => {
    const { left } = await afterDeleting({}, (cluster) => {
      cluster.patch(shop, { metadata: { finalizers: null } })
      cluster.delete(shop)
    })
    expect(left()).toEqual([])
  })
})

it.each([
  ["a repair", (cluster) => cluster.delete(configMap("data", {}, inTeam))],
  ["finalize", (cluster) => cluster.delete(shop)],
])("an owner that orphans after any write of %s keeps its objects", async (_, begin) => {
  const writesOf = (cluster) => cluster.requests({ verb: "write" }).length
  async function begun() {
    const made = await deployed({ finalize })
    made.cluster.clearRequests()
    begin(made.cluster)
    return made
  }
  const { cluster: calm, running: first } = await begun()
  await calm.advance("1 second")
  const total = writesOf(calm)
  await first.close()
  expect(total).toBeGreaterThan(1)

  for (let writes = 1; writes <= total; writes++) {
    const { cluster, gone, left, running } = await begun()
    await cluster.until(() => writesOf(cluster) >= writes)
    cluster.delete(shop, { propagation: "Orphan" })
    await gone(shop)
    expect(left(), `after ${writes}`).toEqual(expect.arrayContaining(["Deployment", "ClusterRole"]))
    await running.close()
  }
})

it("a record that loses its reference while the owner lives has not been orphaned", async () => {
  const { cluster, gone, left } = await deployed()
  cluster.patch(cluster.list("Secret", inTeam)[0], { metadata: { ownerReferences: null } })
  cluster.delete(configMap("data", {}, inTeam))
  await cluster.advance("1 second")
  cluster.delete(shop)
  await gone(shop)
  expect(left()).toEqual([])
})

describe("finalize", () => {
  it("runs to its end while the database is still there", async () => {
    const { cluster, left, reaches, gone } = await deployed({ finalize })
    cluster.delete(shop)
    expect((await reaches("Ready", "False", shop)).message).toContain("Job team/backup")
    await cluster.advance("55 seconds")
    expect(left()).toEqual(["ConfigMap", "Deployment", "Job", "Secret", "ClusterRole"])
    await gone(shop)
  })

  it("is not run again by a restart in the middle of the teardown", async () => {
    const { cluster, running, start, backups, gone, left } = await deployed({ finalize })
    cluster.patch(clusterRole("shop"), { metadata: { finalizers: ["example.com/hold"] } })
    cluster.delete(shop)
    await cluster.until(() =>
      conditionOf(cluster.get(shop), "Ready").message.includes("example.com/hold"),
    )
    await running.close()
    cluster.setStatus(shop, {})
    await start()
    await cluster.advance("1 minute")
    cluster.patch(clusterRole("shop"), { metadata: { finalizers: null } })
    await gone(shop)
    expect([backups(), left()]).toEqual([1, []])
  })

  it("holds the owner and its objects when it fails, until a retry succeeds", async () => {
    const { cluster, left, reaches, gone, annotate, events } = await deployed({ finalize })
    cluster.setWorkloads("failed")
    cluster.delete(shop)
    await reaches("Stalled", "True", shop)
    await cluster.advance("1 hour")
    expect(left()).toContain("Deployment")
    expect(events("Warning")).toEqual([expect.stringContaining("Job team/backup")])
    cluster.setWorkloads("ready")
    annotate({ "kubeplan.dev/retry": "1" }, shop)
    await gone(shop)
    expect(left()).toEqual([])
  })

  it("runs again for a namesake that has taken over an orphaned set", async () => {
    let runs = 0
    const finalize = () =>
      planOf(
        Task.custom(
          "backup",
          () => {
            runs++
          },
          { once: true },
        ),
      )
    const { cluster, gone, ready } = await deployed({ finalize })
    cluster.delete(shop, { propagation: "Orphan" })
    await gone(shop)
    cluster.create(shop)
    await ready(shop)
    cluster.delete(shop)
    await gone(shop)
    expect(runs).toBe(2)
  })

  it("can be skipped by hand, with this very owner's UID", async () => {
    const { cluster, reaches, gone, annotate, left } = await deployed({
      finalize: () => {
        throw new Error("no bucket")
      },
    })
    annotate({ "kubeplan.dev/finalized": "the UID of a namesake" }, shop)
    cluster.delete(shop)
    expect((await reaches("Stalled", "True", shop)).message).toBe("finalize() threw: no bucket")
    annotate({ "kubeplan.dev/finalized": cluster.get(shop).metadata.uid }, shop)
    await gone(shop)
    expect(left()).toEqual([])
  })

  it.each([
    [
      "has begun",
      finalize,
      (cluster) => (cluster.delete(shop), cluster.until(() => cluster.get(backup))),
    ],
    ["waits for a member", () => planOf(Task.waitFor("db", [deployment("db")])), () => {}],
    ["polls a member", () => planOf(Task.custom("db", () => Task.waiting("no answer"))), () => {}],
  ])(
    "does not hold a Namespace that is being deleted, where it %s",
    async (_, finalize, prepare) => {
      const { cluster, left, problems } = await deployed({ finalize })
      await prepare(cluster)
      cluster.delete(namespace)
      await cluster.until(() => !cluster.get(namespace))
      expect(left()).toEqual([])
      expect(problems().map(({ message }) => message)).toContainEqual(
        expect.stringContaining("FinalizeSkipped"),
      )
    },
  )

  it("still finishes its work outside a Namespace that is being deleted", async () => {
    const elsewhere = { ...backup, metadata: { name: "backup", namespace: "default" } }
    const { cluster } = await deployed({
      finalize: () => Plan.make("last", [Task.apply("backup", [elsewhere])]),
    })
    const began = cluster.now()
    cluster.delete(namespace)
    await cluster.until(() => !cluster.get(namespace))
    expect([cluster.now() - began, cluster.get(elsewhere)]).toEqual([60_000, undefined])
  })

  it("is not begun again by a replica that hears of the deletion late", async () => {
    const { cluster, start, backups, gone, left } = await deployed({ finalize })
    cluster.fail({
      verb: "watch",
      kind: "App",
      when: () => true,
      after: 1,
      as: { lag: "90 seconds" },
    })
    await start()
    cluster.patch(shop, { metadata: { finalizers: [FINALIZER, "example.com/hold"] } })
    cluster.delete(shop)
    await cluster.advance("10 minutes")
    expect(conditionOf(cluster.get(shop), "Ready")).toMatchObject({
      status: "False",
      reason: "Deleted",
    })
    expect([backups(), left()]).toEqual([1, []])
    cluster.patch(shop, { metadata: { finalizers: null } })
    await gone(shop)
  })
})

it("spares claims, unless the teardown may prune data", async () => {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } }
  const plan = () => planOf(Task.apply("data", [object("PersistentVolumeClaim", "data", { spec })]))
  for (const [teardown, expected] of [
    [undefined, ["data"]],
    [{ pruneData: true }, []],
  ]) {
    const { cluster, gone, names } = await deployed({ plan, teardown })
    cluster.delete(shop)
    await gone(shop)
    expect(names("PersistentVolumeClaim", "team")).toEqual(expected)
  }
})

it.each([
  ["Background", /has skipped ConfigMap team\/kept \(.*keep.*\)$/],
  ["Orphan", /has skipped (ConfigMap team\/\w+,? ){2}\(.* orphan propagation\)$/],
])("logs what a teardown has left, and why: %s", async (propagation, message) => {
  const { cluster, gone, logs } = await deployed({
    plan: () =>
      planOf(
        Task.apply("data", [configMap("data")]),
        Task.apply("kept", [configMap("kept")], { keep: true }),
      ),
  })
  cluster.delete(shop, { propagation })
  await gone(shop)
  await cluster.advance(1)
  expect(logs.findLast(({ level }) => level === "info").message).toMatch(message)
})

it("uses the finalizer that an earlier operator has set", async () => {
  const finalizer = "example.com/teardown"
  const { cluster, gone } = await deployed({ finalizer })
  expect(cluster.get(shop).metadata.finalizers).toEqual([finalizer])
  cluster.delete(shop)
  await gone(shop)
})
