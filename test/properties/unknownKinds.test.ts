import { Effect, Result } from "effect"
import fc from "fast-check"
import { Plan, Task } from "kubeplan"
import { describe, expect } from "vitest"
import {
  clusterWithHistory,
  crdOf,
  groupOf,
  KINDS,
  manifestOf,
  namedObjects,
  serve,
  servedKinds,
  valueIn,
} from "./support/kinds.ts"
import { essenceOf, nameOf } from "./support/objects.ts"
import { at, inNewProcess, moments, through, withProcess } from "./support/process.ts"
import { pick, property, record } from "./support/property.ts"
import { taskOf } from "./support/tasks.ts"

const APPLYING = ["apply", "toggle on"]
const REMOVING = ["toggle off", "delete", "skipping delete"]
const SWEEPING = ["prune", "teardown"]

const manifestsOf = ({ objects }, index) => objects.map((it) => manifestOf(it, `task${index}`))

function planOf(tasks, strategy = "parallel") {
  if (tasks[0].does === "teardown") return Plan.teardown()
  if (tasks[0].does === "prune")
    return Plan.make("main", [Task.prune("task0", { allowEmpty: true })])
  const items = tasks.map((task, index) =>
    taskOf(task.does, `task${index}`, manifestsOf(task, index)),
  )
  return Plan.make("main", items, { strategy })
}

const tasksDoing = (...does) =>
  fc.array(record({ does: pick(...does), objects: namedObjects }), { minLength: 1, maxLength: 3 })

/** Tasks side by side, with or without a set, or one task that sweeps a set. */
const work = fc.oneof(
  {
    weight: 3,
    arbitrary: record({
      set: pick(undefined, "ours"),
      tasks: tasksDoing(...APPLYING, ...REMOVING),
    }),
  },
  {
    weight: 1,
    arbitrary: record({
      set: pick("ours"),
      tasks: tasksDoing(...SWEEPING).map((tasks) => tasks.slice(0, 1)),
    }),
  },
)

const OUTAGES = {
  none: () => {},
  "one group is stale": (fake) => fake.fail({ as: "stale", group: groupOf("Alpha") }),
  "the server is starting": (fake) => fake.restart({ startingFor: "1 hour" }),
}

/** The row of the table that an object is in. */
function rowOf({ kind, version }, served, outage) {
  if (kind === "ConfigMap") return "served"
  if (outage === "the server is starting" || (outage !== "none" && kind === "Alpha"))
    return "could not find out"
  if (served[kind].length === 0) return "not installed"
  return served[kind].includes(version) ? "served" : "other versions only"
}

const all = (columns, outcome) => Object.fromEntries(columns.map((column) => [column, outcome]))
const GOING = [...REMOVING, ...SWEEPING]

const TABLE = {
  served: { ...all(APPLYING, "applied"), ...all(GOING, "deleted") },
  "not installed": {
    ...all(APPLYING, "UnknownKind"),
    ...all(GOING, "skipped"),
    delete: "UnknownKind",
  },
  "other versions only": { ...all(APPLYING, "UnknownKind"), ...all(GOING, "deleted") },
  "could not find out": all([...APPLYING, ...GOING], "DiscoveryUnavailable"),
}

const CELLS = Object.entries(TABLE).flatMap(([row, cells]) =>
  Object.keys(cells).map((column) => `${row}: ${column}`),
)

describe("the table of unknown kinds", () => {
  property(
    "holds in every cell",
    { cases: 300, reaches: [...CELLS, "a set need not ask", "a sibling of a skipped object"] },
    record({
      work,
      served: servedKinds,
      outage: pick("none", "none", "one group is stale", "the server is starting"),
    }),
    async ({ work: { set, tasks }, served, outage }, reach) => {
      const fake = await clusterWithHistory(tasks, set)
      serve(fake, served)
      OUTAGES[outage](fake)
      const before = fake.objects()
      fake.clearRequests()
      const pass = await inNewProcess(fake, Plan.reconcile(planOf(tasks), { set }))

      for (const [index, { does, objects }] of tasks.entries()) {
        const name = `task${index}`
        const knowsItsMembers = set && (does === "toggle off" || SWEEPING.includes(does))
        const asked = objects.filter((it) => it.wasApplied || !knowsItsMembers)
        const cells = asked.map((object) => {
          const row = rowOf(object, served, outage)
          return { object, row, outcome: TABLE[row][does] }
        })
        const failures = cells.filter(({ outcome }) => /^[A-Z]/.test(outcome))
        const { state, error } = pass.status.tasks[index]

        if (failures.length > 0) {
          expect(state).toBe("Retrying")
          expect(pass.requeueAfter).toBeDefined()
          const causes = failures.filter(({ outcome }) => outcome === error)
          expect(causes, `${name} failed with ${error}`).not.toEqual([])
          expect(fake.requests({ verb: "write", name })).toEqual([])
          if (causes.length === 1) reach(`${causes[0].row}: ${does}`)
          if (error === "UnknownKind") {
            const { subject, servedVersions } = pass.errors.find(({ task }) => task === name).error
            const expected = served[subject.kind].map((it) => `${groupOf(subject.kind)}/${it}`)
            expect(new Set(servedVersions)).toEqual(new Set(expected))
          }
          continue
        }

        // What else is wanted may depend on these objects, and a starting server cannot say.
        if (outage === "the server is starting" && does === "toggle off" && state !== "Done") {
          expect(error).toBe("DiscoveryUnavailable")
          expect(fake.requests({ verb: "write", name })).toEqual([])
          continue
        }

        expect(state, pass.status.tasks[index].message).toBe("Done")
        const unasked = objects.filter((it) => !asked.includes(it))
        if (unasked.some((it) => rowOf(it, served, outage) === "could not find out"))
          reach("a set need not ask")
        for (const { object, row, outcome } of cells) {
          const existed = before.some((it) => nameOf(it) === `${object.kind} default ${name}`)
          const change = pass.changes.find((it) => it.name === name && it.kind === object.kind)
          const action = {
            applied: existed ? "configured" : "created",
            deleted: existed ? "deleted" : "absent",
            skipped: "skipped",
          }[outcome]
          expect(change?.action).toBe(action)
          expect(valueIn(fake, object, name)).toBe(outcome === "applied" ? "new" : undefined)
          if (outcome === "applied") {
            const { apiVersion } = manifestOf(object, name)
            const sent = fake.requests({ verb: "apply", kind: object.kind, name })
            expect(sent.map(({ path }) => path.includes(`/${apiVersion}/`))).toEqual([true])
          }
          if (action !== "absent") reach(`${row}: ${does}`)
          if (action === "deleted" && cells.some((it) => it.outcome === "skipped"))
            reach("a sibling of a skipped object")
        }
      }
    },
  )

  property(
    "a kind or a version that goes in the middle of a pass fails only a Delete that needs it",
    { cases: 100, reaches: GOING },
    record({
      set: pick(undefined, "ours"),
      task: record({ does: pick(...GOING), objects: namedObjects }),
      served: servedKinds,
      moment: moments.map((it) => ({ ...it, index: it.index % 6 })),
    }),
    async ({ task, served, moment, ...input }, reach) => {
      const set = SWEEPING.includes(task.does) ? "ours" : input.set
      const fake = await clusterWithHistory([task], set)
      const change = Effect.sync(() => (reach(task.does), serve(fake, served)))
      const pass = through(at(moment, change))(Plan.reconcile(planOf([task]), { set }))
      const { changes, errors, status } = await inNewProcess(fake, pass)
      const isNeeded = ({ _tag, subject }) =>
        task.does === "delete" && _tag === "UnknownKind" && served[subject.kind].length === 0
      expect(errors.filter(({ error }) => !isNeeded(error))).toEqual([])
      if (errors.length > 0) return
      expect(status.tasks[0].state).toBe("Done")
      for (const object of task.objects) {
        expect(valueIn(fake, object, "task0")).toBeUndefined()
        if (object.wasApplied && served[object.kind]?.length !== 0)
          expect(changes.filter(({ kind }) => kind === object.kind)).toMatchObject([
            { action: "deleted" },
          ])
      }
    },
  )

  property(
    "a task that brings a CRD waits until it is served, however far discovery lags",
    { cases: 40, reaches: APPLYING.map((does) => `not installed: ${does}`) },
    record({
      does: pick(...APPLYING),
      objects: namedObjects,
      served: servedKinds,
      set: pick(undefined, "ours"),
      lag: pick(0, 300, 2000),
      wait: fc.boolean(),
    }),
    async ({ does, objects, served, set, lag, wait }, reach) => {
      const fake = await clusterWithHistory([], set)
      serve(fake, served)
      if (lag > 0) fake.fail({ verb: "discovery", as: { lag } })
      const custom = objects.filter(({ kind }) => kind !== "ConfigMap")
      const crds = custom.map(({ kind, version }) => crdOf(kind, [version]))
      // The installed definitions came from another manager.
      const manifests = [...manifestsOf({ objects }, 0), ...crds]
      const plan = Plan.make("main", [taskOf(does, "task0", manifests, { adopt: true })])
      await inNewProcess(fake, Plan.run(plan, { set, wait }))
      for (const object of objects) expect(valueIn(fake, object, "task0")).toBe("new")
      for (const object of custom) reach(`${rowOf(object, served, "none")}: ${does}`)
    },
  )

  property(
    "absence is never remembered, and neither is a kind that has gone",
    { cases: 60 },
    record({
      objects: namedObjects,
      history: fc.array(servedKinds, { minLength: 2, maxLength: 4 }),
    }),
    async ({ objects, history }) => {
      const fake = await clusterWithHistory([], undefined)
      await withProcess(fake, { cache: false }, async (run) => {
        for (const served of history) {
          serve(fake, served)
          const rows = objects.map((object) => rowOf(object, served, "none"))
          fake.clearRequests()
          const on = await run(Plan.reconcile(planOf([{ does: "toggle on", objects }])))
          const isServed = rows.every((row) => row === "served")
          expect(on.status.tasks[0].error).toBe(isServed ? undefined : "UnknownKind")
          if (!isServed) expect(fake.requests({ verb: "write" })).toEqual([])
          const off = await run(Plan.run(planOf([{ does: "toggle off", objects }])))
          const actions = objects.map(
            ({ kind }) => off.changes.find((it) => it.kind === kind).action,
          )
          expect(actions).toEqual(
            rows.map((row) =>
              row === "not installed" ? "skipped" : isServed ? "deleted" : "absent",
            ),
          )
        }
      })
    },
  )
})

const TEXT_404 = { status: 404, body: "404 page not found\n" }
const faults = record({
  as: pick(500, 503, 403, 401, 429, TEXT_404, "connection-refused", "response-lost", "hang"),
  verb: pick(undefined, "discovery", "health", "get", "delete", ["get", "delete"]),
  group: pick(undefined, undefined, ...KINDS.map(groupOf)),
  after: fc.nat(8),
  times: pick(undefined, 1, 3),
})

describe("an outage", () => {
  property(
    "never yields success while an object may exist",
    { cases: 200, reaches: ["failed", "succeeded in spite of faults"] },
    record({
      set: pick(undefined, "ours"),
      task: record({ does: pick(...GOING), objects: namedObjects }),
      served: servedKinds,
      isWarm: fc.boolean(),
      faults: fc.array(faults, { maxLength: 2 }),
      stale: pick(undefined, undefined, ...KINDS),
      startingFor: pick(0, 0, 500, 2000, 60_000),
    }),
    async ({ task, served, isWarm, faults, stale, startingFor, ...input }, reach) => {
      const set = SWEEPING.includes(task.does) ? "ours" : input.set
      const fake = await clusterWithHistory([task], set)
      await withProcess(fake, { cache: false }, async (run) => {
        if (isWarm) await run(Plan.diff(planOf([task]), { set }))
        serve(fake, served)
        const active = faults.map((fault) => fake.fail(fault))
        if (stale) active.push(fake.fail({ as: "stale", group: groupOf(stale) }))
        // A hidden /readyz leaves only a pause of a few seconds to tell a starting server by.
        const hidesReadiness = faults.some(({ verb }) => verb === undefined || verb === "health")
        fake.restart({ startingFor: hidesReadiness ? Math.min(startingFor, 2000) : startingFor })
        const result = await run(Effect.result(Plan.run(planOf([task]), { set, timeout: 20_000 })))
        if (Result.isFailure(result)) return reach("failed")
        if (active.some(({ hits }) => hits > 0)) reach("succeeded in spite of faults")
        for (const object of task.objects) expect(valueIn(fake, object, "task0")).toBeUndefined()
      })
    },
  )
})

const passOver = async (fake, tasks, strategy, set) => {
  const { changes, status } = await inNewProcess(
    fake,
    Plan.reconcile(planOf(tasks, strategy), { set }),
  )
  return { changes, tasks: status.tasks.map(({ state, error }) => ({ state, error })) }
}

describe("laws", () => {
  const situations = {
    served: servedKinds,
    outage: pick("none", "none", "none", "one group is stale"),
    strategy: pick("serial", "parallel"),
  }

  property(
    "without a set, Toggle on equals Apply and Toggle off equals a skipping Delete",
    { cases: 60 },
    record({ tasks: tasksDoing("toggle on", "toggle off"), ...situations }),
    async ({ tasks, served, outage, strategy }) => {
      const outcomeOf = async (rename) => {
        const fake = await clusterWithHistory(tasks, undefined)
        serve(fake, served)
        OUTAGES[outage](fake)
        const renamed = tasks.map((task) => ({ ...task, does: rename(task.does) }))
        const pass = await passOver(fake, renamed, strategy, undefined)
        return { pass, objects: fake.objects().map(essenceOf) }
      }
      expect(await outcomeOf((does) => does)).toEqual(
        await outcomeOf((does) => (does === "toggle on" ? "apply" : "skipping delete")),
      )
    },
  )

  property(
    "running twice equals running once",
    { cases: 80 },
    record({ work, ...situations }),
    async ({ work: { set, tasks }, served, outage, strategy }) => {
      const fake = await clusterWithHistory(tasks, set)
      serve(fake, served)
      OUTAGES[outage](fake)
      const first = await passOver(fake, tasks, strategy, set)
      const once = fake.objects()
      const second = await passOver(fake, tasks, strategy, set)
      expect(fake.objects()).toEqual(once)
      expect(second.tasks).toEqual(first.tasks)
      for (const { action } of second.changes)
        expect(["unchanged", "absent", "skipped"]).toContain(action)
    },
  )
})
