import { Effect } from "effect"
import fc from "fast-check"
import { Cluster, Plan, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect } from "vitest"
import { configMap, crd, deployment, job, secret, withMetadata } from "../support/objects.ts"
import { essenceOf, isRecordSecret, nameOf } from "./support/objects.ts"
import { CRASHED, crashingAt, inNewProcess, moments, through } from "./support/process.ts"
import { pick, property, record } from "./support/property.ts"

const held = (name) => withMetadata(configMap(name), { finalizers: ["example.com/slow"] })

/** Each task's objects bear its name, which tells whose a request is. */
const TASKS = {
  configuration: (name) => Task.apply(name, [configMap(name), secret(name, { key: name })]),
  workload: (name) => Task.apply(name, [configMap(name), deployment(name)]),
  migration: (name) => Task.apply(name, [job(name)], { once: true }),
  definition: (name) =>
    Task.apply(name, [
      { apiVersion: `${name}.example.com/v1`, kind: "Thing", metadata: { name } },
      crd("Thing", { group: `${name}.example.com` }),
    ]),
  deletion: (name) => Task.delete(name, [held(name)]),
  switchedOff: (name) => Task.toggle(name, false, [held(name)]),
  custom: (name) =>
    Task.custom(name, (context) => context.apply([secret(name, { key: name }), deployment(name)])),
  // Writes past the set, and takes two passes.
  handWritten: (name) =>
    Task.custom(
      name,
      Cluster.use(
        Effect.fnUntraced(function* (cluster) {
          const { created } = yield* cluster.apply(configMap(name))
          return created ? Task.waiting("settling", { after: 100 }) : Task.done
        }),
      ),
    ),
}

const strategies = pick("serial", "parallel")
const scenarios = record({
  set: pick(undefined, "ours", "ours"),
  strategy: strategies,
  phases: fc.array(
    record({
      strategy: strategies,
      tasks: fc.array(pick(...Object.keys(TASKS)), { minLength: 1, maxLength: 3 }),
    }),
    { minLength: 1, maxLength: 3 },
  ),
})

const named = ({ tasks }, phase) =>
  tasks.map((type, index) => ({ type, name: `t${phase}-${index}` }))

function planOf({ set, strategy, phases }) {
  const groups = phases.map((phase, index) =>
    (phase.strategy === "serial" ? Plan.serial : Plan.parallel)(
      `phase${index}`,
      named(phase, index).map(({ type, name }) => TASKS[type](name)),
    ),
  )
  return Plan.make("main", [...groups, ...(set ? [Task.prune("prune")] : [])], { strategy })
}

const releasesSlowly = {
  kind: "ConfigMap",
  reconcile(object, cluster) {
    if (!object.metadata.deletionTimestamp) return
    cluster.after("7 seconds", () => cluster.patch(object, { metadata: { finalizers: null } }))
  },
}

/** A cluster on which an earlier revision has left something to delete and to prune. */
async function clusterFor({ set, phases }, options) {
  const fake = fakeCluster(options)
  const unwanted = phases.flatMap(named).filter(({ type }) => /deletion|switchedOff/.test(type))
  const earlier = [held("leftover"), ...unwanted.map(({ name }) => held(name))]
  await inNewProcess(fake, Plan.run(Plan.make("main", [Task.apply("all", earlier)]), { set }))
  return fake
}

const SLOW = { workloads: { readyAfter: "3 seconds" }, controllers: [releasesSlowly] } as const
const throughJson = (status) => JSON.parse(JSON.stringify(status))

/** Saves each status as a host would, and notes any write by a task that it shows as finished. */
function hostOf(scenario) {
  const plan = planOf(scenario)
  const host = { status: undefined as unknown, finished: new Set(), repeated: [] as Array<string> }
  const save = (status) =>
    Effect.sync(() => {
      host.status = throughJson(status)
      for (const { name, state } of status.tasks) if (state === "Done") host.finished.add(name)
    })
  const watching = through(({ writes, subject }, request) => {
    const name = subject.metadata?.name ?? subject.name
    if (writes && host.finished.has(name)) host.repeated.push(name)
    return request
  })
  const options = () => ({ set: scenario.set, status: host.status })
  const drivers = {
    run: Effect.suspend(() => Plan.run(plan, { ...options(), onStatus: save })),
    reconcile: Effect.gen(function* () {
      for (let passes = 0; passes < 200; passes++) {
        const { status, requeueAfter } = yield* Plan.reconcile(plan, options())
        yield* save(status)
        if (requeueAfter === undefined) return
        yield* Effect.sleep(requeueAfter)
      }
    }),
  }
  return Object.assign(host, { work: (driver) => watching(drivers[driver]) })
}

/** Jobs carry their own UID in labels and selector. */
const contentsOf = (fake) =>
  Object.fromEntries(
    fake
      .objects()
      .map((object) => [
        nameOf(object),
        isRecordSecret(object) || object.kind === "Job" ? "exists" : essenceOf(object),
      ]),
  )

describe("resuming", () => {
  property(
    "after a stop at any request, ends as an unbroken run does, and repeats no finished task",
    { cases: 80, reaches: ["stopped with nothing saved", "stopped with finished tasks"] },
    record({
      scenario: scenarios,
      driver: pick("reconcile", "run"),
      stops: fc.array(
        record({ moment: moments, stretch: pick(1, 1, 3), downtime: pick(0, 1000, 60_000) }),
        { minLength: 1, maxLength: 4 },
      ),
    }),
    async ({ scenario, driver, stops }, reach) => {
      const unbroken = await clusterFor(scenario, SLOW)
      await inNewProcess(unbroken, Plan.run(planOf(scenario), { set: scenario.set }))

      const fake = await clusterFor(scenario, SLOW)
      const host = hostOf(scenario)
      for (const { moment, stretch, downtime } of stops) {
        const stop = crashingAt({ ...moment, index: moment.index * stretch })
        if ((await inNewProcess(fake, stop(host.work(driver)))) !== CRASHED) continue
        if (!host.status) reach("stopped with nothing saved")
        if (host.finished.size > 0) reach("stopped with finished tasks")
        await fake.advance(downtime)
      }
      await inNewProcess(fake, host.work(driver))

      expect(host.status).toMatchObject({ state: "Complete" })
      expect(host.repeated).toEqual([])
      expect(contentsOf(fake)).toEqual(contentsOf(unbroken))
      const inspect = Plan.inspect({ set: "ours" }).pipe(
        Effect.map((report) => new Set(report?.members.map((it) => `${it.kind} ${it.name}`))),
      )
      expect(await inNewProcess(fake, inspect)).toEqual(await inNewProcess(unbroken, inspect))
    },
  )

  property(
    "an idle pass returns an equal status and changes nothing, whether the plan waits or is over",
    { cases: 60, reaches: ["Running", "Complete", "Failed"] },
    record({
      scenario: scenarios,
      workloads: pick("ready", "manual", "failed"),
      releases: fc.boolean(),
      repair: fc.boolean(),
    }),
    async ({ scenario, workloads, releases, repair }, reach) => {
      const controllers = releases ? [releasesSlowly] : []
      const fake = await clusterFor(scenario, { workloads, controllers })
      const pass = async (status, options) => {
        await fake.advance("10 seconds")
        const work = Plan.reconcile(planOf(scenario), { set: scenario.set, status, ...options })
        return throughJson((await inNewProcess(fake, work)).status)
      }
      // Idle means that neither the cluster nor the state of any task has moved for two passes.
      let status
      let before
      for (let quiet = 0, left = 30; quiet < 2 && left > 0; left--) {
        const earlier = JSON.stringify([before, status?.tasks.map(({ state }) => state)])
        status = await pass(status, {})
        before = fake.objects()
        const later = JSON.stringify([before, status.tasks.map(({ state }) => state)])
        quiet = later === earlier ? quiet + 1 : 0
      }
      expect(await pass(status, { repair })).toEqual(status)
      // Without a set a repair sends everything, and the server stores a Job anew on its first update.
      const isStoredAnew = ({ kind }) => repair && !scenario.set && kind === "Job"
      const settled = (objects) =>
        objects.map((it) => (isStoredAnew(it) ? withMetadata(it, { resourceVersion: "" }) : it))
      expect(settled(fake.objects())).toEqual(settled(before))
      reach(status.state)
    },
  )
})
