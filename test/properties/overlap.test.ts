import { Deferred, Effect } from "effect"
import fc from "fast-check"
import { Plan, Task } from "kubeplan"
import { describe, expect } from "vitest"
import { configMap } from "../support/objects.ts"
import { isRecordSecret } from "./support/objects.ts"
import {
  applies,
  holders,
  liveIn,
  newCluster,
  planSpecs,
  runOf,
  setOf,
  SLOTS,
} from "./support/plans.ts"
import { at, inNewProcess, moments, through } from "./support/process.ts"
import { pick, property, record } from "./support/property.ts"

// Few objects, so that the runs collide. Delete is left out: it removes what it names, whoever wants it.
const slots = ["config", "widget", "immutable", "role", "seed"] as const
const does = ["apply", "apply", "on", "off"] as const
const plans = (...names) => planSpecs({ names, slots, does })

/** Virtual milliseconds: how long each request takes to arrive, and where the run stalls. */
const schedules = record({
  latencies: fc.array(pick(1, 1, 2, 5), { minLength: 1, maxLength: 6 }),
  stalls: fc.array(record({ moment: moments, duration: pick(10, 30, 1000, 2000) }), {
    maxLength: 3,
  }),
})

const paced = ({ latencies, stalls }, work) => {
  let count = 0
  const slow = through((_, request) => Effect.delay(request, latencies[count++ % latencies.length]))
  return stalls.reduce(
    (inner, { moment, duration }) => through(at(moment, Effect.sleep(duration)))(inner),
    slow(work),
  )
}

/** Runs both, each in its own process. The second starts at that moment of the first. */
async function overlap(fake, { first, second, start, firstSchedule, secondSchedule }) {
  const started = Deferred.makeUnsafe<void>()
  let hadWritten = false
  const begin = Effect.suspend(() => {
    if (!Deferred.isDoneUnsafe(started))
      hadWritten = fake.requests({ verb: "write" }).some(({ changed }) => changed)
    return Deferred.succeed(started, undefined)
  })
  const starting = through(at(start.moment, Effect.andThen(begin, Effect.sleep(start.stall))))
  fake.clearRequests()
  await Promise.all([
    inNewProcess(fake, Effect.ensuring(starting(paced(firstSchedule, first)), begin)),
    inNewProcess(fake, Effect.andThen(Deferred.await(started), paced(secondSchedule, second))),
  ])
  return { secondIsLater: hadWritten }
}

const timing = {
  start: record({ moment: moments, stall: pick(0, 10, 30, 1000) }),
  firstSchedule: schedules,
  secondSchedule: schedules,
}

/** The objects that a plan applies, with their last variants. A Toggle that is off spares them. */
const wantedBy = (plan) => new Map(plan.tasks.filter(applies).flatMap(({ objects }) => objects))

async function expectNothingOrphaned(fake, set) {
  await inNewProcess(fake, Plan.run(Plan.teardown(), set))
  expect(slots.filter((slot) => liveIn(fake, slot))).toEqual([])
  expect(fake.objects().filter(isRecordSecret)).toEqual([])
}

const missing = (fake, plan) => [...wantedBy(plan).keys()].filter((slot) => !liveIn(fake, slot))

describe("two runs of one set, interleaved request by request", () => {
  property(
    "of one plan: what the later run wants exists, and nothing is orphaned",
    { cases: 400, reaches: ["second is later", "started together"] },
    record({
      holder: holders,
      installed: plans("main"),
      first: plans("main"),
      // A rollback is the hard case, since all that it wants looks unchanged.
      second: fc.option(plans("main"), { nil: undefined, freq: 3 }),
      next: pick("teardown", "run"),
      ...timing,
    }),
    async ({ holder, installed, first, second = installed, next, ...rest }, reach) => {
      const fake = newCluster()
      const set = setOf(fake, holder)
      await inNewProcess(fake, runOf(installed, set))
      const { secondIsLater } = await overlap(fake, {
        first: runOf(first, set),
        second: runOf(second, set),
        ...rest,
      })
      reach(secondIsLater ? "second is later" : "started together")
      // Until the first has written something, nobody can tell which of them came later.
      if (secondIsLater || missing(fake, first).length > 0)
        expect(missing(fake, second)).toEqual([])

      if (next === "run") {
        await inNewProcess(fake, runOf({ ...second, prune: true }, set))
        const wanted = wantedBy(second)
        for (const slot of slots) {
          const { manifest, content } = SLOTS[slot]
          const live = liveIn(fake, slot)
          const expected = wanted.has(slot) ? content(manifest(wanted.get(slot))) : undefined
          expect(live && content(live), slot).toEqual(expected)
        }
      }
      await expectNothingOrphaned(fake, set)
    },
  )

  property(
    "of two plans: neither deletes what the other wants, and nothing is orphaned",
    { cases: 200 },
    record({
      installed: fc.array(plans("main", "side"), { minLength: 1, maxLength: 2 }),
      first: plans("main"),
      second: plans("side"),
      ...timing,
    }),
    async ({ installed, first, second, ...rest }) => {
      const fake = newCluster()
      const set = { set: "ours" }
      for (const plan of installed) await inNewProcess(fake, runOf(plan, set))
      await overlap(fake, { first: runOf(first, set), second: runOf(second, set), ...rest })
      expect([...missing(fake, first), ...missing(fake, second)]).toEqual([])
      await expectNothingOrphaned(fake, set)
    },
  )

  property(
    "of a plan and a teardown: nothing is orphaned",
    { cases: 200 },
    record({
      holder: holders,
      installed: plans("main"),
      plan: plans("main"),
      tearsFirst: fc.boolean(),
      ...timing,
    }),
    async ({ holder, installed, plan, tearsFirst, ...rest }) => {
      const fake = newCluster()
      const set = setOf(fake, holder)
      await inNewProcess(fake, runOf(installed, set))
      const runs = [runOf(plan, set), Plan.run(Plan.teardown(), { ...set, timeout: "10 hours" })]
      const [first, second] = tearsFirst ? runs.toReversed() : runs
      await overlap(fake, { first, second, ...rest })
      await expectNothingOrphaned(fake, set)
    },
  )
})

property(
  "of two runs with different once keys, the later one's work stands and is not repeated",
  { cases: 150, reaches: ["the earlier run gives way", "the earlier run ends"] },
  record({ holder: holders, isInstalled: fc.boolean(), waits: pick(0, 1, 3), ...timing }),
  async ({ holder, isInstalled, waits, ...rest }, reach) => {
    const fake = newCluster()
    const set = setOf(fake, holder)
    const finished: Array<string> = []
    const runWith = (key, passesToWait = 0) => {
      const migrate = () =>
        Effect.sync(() =>
          passesToWait-- > 0 ? Task.waiting("under way", { after: 20 }) : void finished.push(key),
        )
      const plan = Plan.make("main", [
        Task.apply("base", [configMap("base")]),
        Task.custom("migrate", migrate, { once: key }),
        Task.apply("seed", [configMap("seed", { key })], { once: key }),
      ])
      return Plan.run(plan, set)
    }
    if (isInstalled) await inNewProcess(fake, runWith("0"))
    const orGivingWay = (run) =>
      Effect.catchTag(Effect.as(run, true), "Conflict", () => Effect.succeed(false))
    let hasEnded
    const { secondIsLater } = await overlap(fake, {
      first: Effect.map(orGivingWay(runWith("1", waits)), (it) => (hasEnded = it)),
      second: orGivingWay(runWith("2")),
      ...rest,
    })
    if (!secondIsLater) return
    reach(hasEnded ? "the earlier run ends" : "the earlier run gives way")
    await inNewProcess(fake, runWith("2"))
    expect(finished.filter((key) => key === "2")).toEqual(["2"])
    expect(fake.get(configMap("seed")).data).toEqual({ key: "2" })
  },
)
