import { Effect } from "effect"
import fc from "fast-check"
import { Plan, Task, Value } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect } from "vitest"
import { configMap, crd, deployment, secret, widget } from "../support/objects.ts"
import {
  at,
  CRASHED,
  crashingAt,
  inNewProcess,
  moments,
  through,
  withProcess,
} from "./support/process.ts"
import { pick, property, record } from "./support/property.ts"

const options = { set: "ours", onEvent() {} }
const strategies = pick("serial", "parallel")
const crashes = fc.array(moments, { maxLength: 3 })
const uidOf = (fake, object) => fake.get(object)?.metadata.uid

/** Each crash is followed by a new process. The last one runs to its end. */
async function runThrough(fake, plan, moments_, status, reach) {
  for (const moment of [...moments_, undefined]) {
    const result = await inNewProcess(
      fake,
      crashingAt(moment)(Plan.run(plan, { ...options, status })),
    )
    if (result !== CRASHED) return result.status
    reach("a crash")
  }
}

describe("a kind as a value", () => {
  const OUTAGES = {
    none: () => {},
    "the group is stale": (fake) => fake.fail({ as: "stale", group: "example.com" }),
    "the server is starting": (fake) => fake.restart({ startingFor: "1 hour" }),
    "discovery is down": (fake) => fake.fail({ verb: "discovery", as: 503 }),
    "discovery is refused": (fake) => fake.fail({ verb: "discovery", as: 403 }),
  }
  const served = Value.served(widget("w"))
  const FORMS = {
    toggles: [
      Task.toggle("with", served, [configMap("with")]),
      Task.toggle(
        "without",
        Value.map(served, (it) => !it),
        [configMap("without")],
      ),
    ],
    objects: [
      Task.apply(
        "either",
        Value.map(served, (it) => [configMap(it ? "with" : "without")]),
      ),
    ],
  }
  const installing = (fake, versions) => {
    if (fake.get(crd())) fake.uninstallCrd(crd())
    if (versions.length > 0) fake.installCrd(crd("Widget", { versions }))
  }
  const versions = pick([], ["v1"], ["v2"], ["v2", "v1"])

  property(
    "is never false because we could not find out",
    { cases: 200, reaches: ["retried", "turned on", "turned off"] },
    record({
      form: pick(...Object.keys(FORMS)),
      strategy: strategies,
      cache: fc.boolean(),
      before: versions,
      after: versions,
      outage: pick("none", ...Object.keys(OUTAGES)),
    }),
    async ({ form, strategy, cache, before, after, outage }, reach) => {
      const fake = fakeCluster()
      const plan = Plan.make("plan", [...FORMS[form], Task.prune("prune")], { strategy })
      const present = () =>
        fake.list("ConfigMap", { namespace: "default" }).map((it) => it.metadata.name)
      const expected = (its) => [its.includes("v1") ? "with" : "without"]
      await withProcess(fake, { cache }, async (run) => {
        installing(fake, before)
        const { status } = await run(Plan.run(plan, options))
        installing(fake, after)
        OUTAGES[outage](fake)
        const pass = await run(Plan.reconcile(plan, { ...options, status }))
        if (outage === "none") {
          expect(pass.status.state).toBe("Complete")
          expect(present()).toEqual(expected(after))
          if (expected(before)[0] !== expected(after)[0])
            reach(after.includes("v1") ? "turned on" : "turned off")
          return
        }
        expect(present()).toEqual(expected(before))
        expect(pass.status.tasks[0]).toMatchObject({
          state: "Retrying",
          error: "DiscoveryUnavailable",
        })
        reach("retried")
      })
    },
  )
})

describe("objects from values", () => {
  const NAMES = ["a", "b", "c"]
  const wishes = fc.option(fc.subarray(NAMES), { nil: undefined, freq: 4 })
  const sourceOf = (index) => configMap(`source${index}`)
  const namesIn = (index) => Value.from(sourceOf(index), (live) => JSON.parse(live.data.names))
  const objects = (names) => names.map((it) => configMap(it))
  /** Each form of task, and what it wants when its source lists these names. */
  const FORMS = {
    apply: {
      task: (i) => Task.apply(`t${i}`, Value.map(namesIn(i), objects)),
      wants: (names) => names,
    },
    switch: {
      task: (i) =>
        Task.toggle(
          `t${i}`,
          Value.map(namesIn(i), (it) => it.includes("a")),
          objects(["a", "b"]),
        ),
      wants: (names) => (names.includes("a") ? ["a", "b"] : []),
    },
    both: {
      task: (i) =>
        Task.toggle(
          `t${i}`,
          Value.map(namesIn(i), (it) => it.length !== 2),
          Value.map(namesIn(i), objects),
        ),
      wants: (names) => (names.length !== 2 ? names : []),
    },
    off: { task: (i) => Task.toggle(`t${i}`, false, objects(["b", "c"])), wants: () => [] },
  }

  property(
    "are deleted only once every value says so, also behind a cache that lags",
    { cases: 150, reaches: ["unknown", "deleted", "a crash", "lagged"] },
    record({
      forms: fc.array(pick(...Object.keys(FORMS)), { minLength: 1, maxLength: 3 }),
      strategy: strategies,
      cache: pick("none", "current", "lagging"),
      steps: fc.array(
        record({
          sources: fc.tuple(wishes, wishes, wishes),
          crash: fc.option(moments, { nil: undefined }),
          keepsStatus: fc.boolean(),
        }),
        { minLength: 2, maxLength: 5 },
      ),
    }),
    async ({ forms, strategy, cache, steps }, reach) => {
      const fake = fakeCluster()
      const tasks = forms.map((form, index) => FORMS[form].task(index))
      const plan = Plan.make("plan", [...tasks, Task.prune("prune", { allowEmpty: true })], {
        strategy,
      })
      // By task, what it wanted when it last finished. That stays while its source is missing.
      const finishedWith = forms.map(() => [])
      let status
      await withProcess(fake, { cache: cache !== "none" }, async (run) => {
        if (cache === "lagging") fake.fail({ verb: "watch", as: { lag: "1 minute" } })
        for (const { sources, crash, keepsStatus } of steps) {
          for (const [index, names] of sources.entries()) {
            if (names) fake.apply(configMap(`source${index}`, { names: JSON.stringify(names) }))
            else fake.delete(sourceOf(index))
          }
          if (cache === "current") await fake.advance(1)
          const wants = forms.map((form, index) =>
            form === "off" || sources[index] ? FORMS[form].wants(sources[index]) : undefined,
          )
          const mustStay = wants.flatMap((names, index) => names ?? finishedWith[index])
          const uids = mustStay.map((name) => [name, uidOf(fake, configMap(name))])
          fake.clearRequests()
          const reconcile = () =>
            Plan.reconcile(plan, { ...options, status: keepsStatus ? status : undefined })
          if (crash && (await inNewProcess(fake, crashingAt(crash)(reconcile()))) === CRASHED)
            reach("a crash")
          ;({ status } = await run(reconcile()))
          if (cache === "lagging") {
            reach("lagged")
            await fake.advance("2 minutes")
            ;({ status } = await run(Plan.reconcile(plan, { ...options, status })))
          }
          for (const [name, uid] of uids)
            if (uid) expect(uidOf(fake, configMap(name)), name).toBe(uid)
          if (fake.requests({ verb: "delete" }).length > 0) reach("deleted")
          if (wants.includes(undefined)) reach("unknown")
          else {
            ;({ status } = await run(Plan.run(plan, { ...options, status })))
            expect(NAMES.filter((name) => fake.get(configMap(name)))).toEqual(
              NAMES.filter((it) => mustStay.includes(it)),
            )
          }
          for (const [index, names] of wants.entries()) {
            const isDone =
              status.tasks[index].state === "Done" && !wants.slice(0, index).includes(undefined)
            if (names)
              finishedWith[index] = isDone
                ? names
                : finishedWith[index].filter((it) => names.includes(it))
          }
        }
      })
    },
  )

  property(
    "survive a value that turns back while an older pass is about to delete them",
    { cases: 120, reaches: ["overlapped"] },
    record({ form: pick("apply", "switch", "both"), moment: moments }),
    async ({ form, moment }, reach) => {
      const fake = fakeCluster()
      const plan = Plan.make("plan", [FORMS[form].task(0), Task.prune("prune")])
      const wish = (names) => fake.apply(configMap("source0", { names: JSON.stringify(names) }))
      wish(["a"])
      await inNewProcess(fake, Plan.run(plan, options))
      wish([])
      let uid
      const newer = Effect.promise(async () => {
        wish(["a"])
        await inNewProcess(fake, Plan.run(plan, options))
        uid = uidOf(fake, configMap("a"))
        reach("overlapped")
      })
      await inNewProcess(fake, through(at(moment, newer))(Plan.reconcile(plan, options)))
      expect(uidOf(fake, configMap("a"))).toBe(uid)
    },
  )

  property(
    "survive a row of Toggles, if a value comes to want them while that row deletes",
    { cases: 120, reaches: ["spared", "made anew"] },
    record({ strategy: strategies, wanted: pick("a", "b", "c"), moment: moments }),
    async ({ strategy, wanted, moment }, reach) => {
      const fake = fakeCluster()
      const planWith = (isOn) => {
        const row = ["a", "b", "c"].map((name) => Task.toggle(name, isOn, objects([name])))
        return Plan.make("plan", [FORMS.apply.task(0), ...row], { strategy })
      }
      const wish = (names) => fake.apply(configMap("source0", { names: JSON.stringify(names) }))
      wish([])
      await inNewProcess(fake, Plan.run(planWith(true), options))
      const first = uidOf(fake, configMap(wanted))
      let uid
      const newer = Effect.promise(async () => {
        wish([wanted])
        await inNewProcess(fake, Plan.run(planWith(false), options))
        uid = uidOf(fake, configMap(wanted))
        expect(uid).toBeDefined()
        reach(uid === first ? "spared" : "made anew")
      })
      await inNewProcess(fake, through(at(moment, newer))(Plan.reconcile(planWith(false), options)))
      expect(uidOf(fake, configMap(wanted))).toBe(uid)
    },
  )
})

describe("a chain of Toggles, each made from the object of the one before", () => {
  const NAMES = ["a", "b", "c", "d"]
  const objectOf = (name, index) =>
    index === 0
      ? configMap(name)
      : Value.from(configMap(NAMES[index - 1]), (live) => configMap(name, { k: live.metadata.uid }))
  const length = Value.from(configMap("length"), (live) => Number(live.data.k))

  property(
    "can be switched off from any link on, also through crashes",
    { cases: 30, reaches: ["a crash", "several went off"] },
    record({
      strategy: strategies,
      byValue: fc.boolean(),
      steps: fc.array(record({ on: fc.nat(NAMES.length), crashes }), {
        minLength: 2,
        maxLength: 4,
      }),
    }),
    async ({ strategy, byValue, steps }, reach) => {
      const fake = fakeCluster()
      let [status, before] = [undefined, 0]
      for (const { on, crashes } of steps) {
        fake.apply(configMap("length", { k: `${on}` }))
        const tasks = NAMES.map((name, index) =>
          Task.toggle(name, byValue ? Value.map(length, (it) => index < it) : index < on, [
            objectOf(name, index),
          ]),
        )
        status = await runThrough(
          fake,
          Plan.make("plan", tasks, { strategy }),
          crashes,
          status,
          reach,
        )
        expect(NAMES.filter((name) => fake.get(configMap(name)))).toEqual(NAMES.slice(0, on))
        if (before - on > 2) reach("several went off")
        before = on
      }
    },
  )
})

describe("restartOn", () => {
  const restartOn = [configMap("ours"), secret("users", {})]
  const web = (image) =>
    deployment("web", {
      template: {
        metadata: { labels: { app: "demo" } },
        spec: { containers: [{ name: "main", image }] },
      },
    })
  const LAYOUTS = {
    "one task": (config, server) => [Task.apply("all", [server, config], { restartOn })],
    "two tasks": (config, server) => [
      Task.apply("config", [config]),
      Task.apply("server", [server], { restartOn }),
    ],
    "side by side": (config, server) => [
      Plan.parallel("both", [
        Task.apply("server", [server], { restartOn }),
        Task.apply("config", [config]),
      ]),
    ],
    "from a value": (config, server) => [
      Task.apply(
        "config",
        Value.map(Value.served(config), () => [config]),
      ),
      Task.apply("server", [server], { restartOn }),
    ],
  }
  const version = pick("1", "2")

  property(
    "rolls exactly once for each change, whatever write the process dies at",
    { cases: 150, reaches: ["a crash", "no change", "several changes at once"] },
    record({
      layout: pick(...Object.keys(LAYOUTS)),
      steps: fc.array(
        record({ ours: version, users: version, image: version, label: version, crashes }),
        { minLength: 2, maxLength: 4 },
      ),
    }),
    async ({ layout, steps }, reach) => {
      const fake = fakeCluster()
      let [status, last, rolls] = [undefined, {}, 0]
      for (const step of steps) {
        fake.apply({
          ...secret("users", { password: step.users }),
          metadata: { name: "users", labels: { l: step.label } },
        })
        const plan = Plan.make(
          "plan",
          LAYOUTS[layout](configMap("ours", { k: step.ours }), web(`web:${step.image}`)),
        )
        status = await runThrough(fake, plan, step.crashes, status, reach)
        const changes = ["ours", "users", "image"].filter((it) => step[it] !== last[it]).length
        reach(
          changes === 0 ? "no change" : changes > 1 && rolls > 0 ? "several changes at once" : "",
        )
        if (changes > 0) rolls++
        expect(fake.get(web("")).metadata.generation).toBe(rolls)
        last = step
      }
    },
  )
})

describe("a generated Secret", () => {
  const planFor = (keys) =>
    Plan.make("plan", [
      Task.generateSecret("db", "db", Object.fromEntries(keys.map((key) => [key, 16]))),
      Task.apply(
        "url",
        Value.map(Value.secret("db", keys.at(-1)), (it) => [secret("url", { it })]),
      ),
    ])

  property(
    "keeps each value through crashes, lost replies and a second replica",
    { cases: 100, reaches: ["a crash", "overlapped"] },
    fc.tuple(...[0, 1].map(() => record({ crashes, rival: moments, lostReply: fc.nat(6) }))),
    async (rounds, reach) => {
      const seen = new Map()
      const note = ({ data = {}, metadata }) => {
        for (const [key, value] of metadata.name === "db" ? Object.entries(data) : [])
          seen.set(key, new Set(seen.get(key)).add(value))
      }
      const fake = fakeCluster({ controllers: [{ kind: "Secret", reconcile: note }] })
      for (const [index, round] of rounds.entries()) {
        const keys = ["first", "second"].slice(0, index + 1)
        const plan = planFor(keys)
        fake.fail({ verb: "write", after: round.lostReply, times: 1, as: "response-lost" })
        const rival = Effect.promise(async () => {
          reach("overlapped")
          await runThrough(fake, plan, round.crashes, undefined, reach)
        })
        await inNewProcess(fake, through(at(round.rival, rival))(Plan.run(plan, options)))
        expect([...seen].map(([key, values]) => [key, values.size])).toEqual(
          keys.map((key) => [key, 1]),
        )
        expect(fake.get(secret("url", {})).data.it).toBe(
          fake.get(secret("db", {})).data[keys.at(-1)],
        )
      }
      fake.clearFaults()
      fake.delete(secret("db", {}))
      const pass = await inNewProcess(fake, Plan.reconcile(planFor(["first", "second"]), options))
      expect(pass.status.tasks[0]).toMatchObject({ state: "Failed", error: "ObjectFailed" })
      expect(fake.get(secret("db", {}))).toBeUndefined()
    },
  )
})
