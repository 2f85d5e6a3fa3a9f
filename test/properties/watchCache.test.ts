import fc from "fast-check"
import { Plan } from "kubeplan"
import { describe, expect } from "vitest"
import {
  applies,
  holders,
  newCluster,
  planOf,
  planSpecs,
  revisionOf,
  runOf,
  setOf,
  SLOT_NAMES,
  SLOTS,
} from "./support/plans.ts"
import { inNewProcess, withProcess } from "./support/process.ts"
import { pick, property, record } from "./support/property.ts"
import { SetModel } from "./support/SetModel.ts"
import { Bystanders, takeovers } from "./support/takeovers.ts"

const LAGS = { "for a minute": { lag: "1 minute" }, "for good": "watch-silent" } as const

describe("the watch cache", () => {
  const slots = ["config", "secret", "widget", "seed"] as const

  property(
    "however far it lags, causes no wrong prune and hides none of this process's own writes",
    { cases: 100 },
    record({
      holder: holders,
      // A few plans that come again, since a plan that the cache has seen finish is the risky one.
      plans: fc.array(planSpecs({ names: ["main"], slots }), { minLength: 3, maxLength: 3 }),
      lag: pick(...Object.keys(LAGS)),
      isAlone: fc.boolean(),
      steps: fc.array(
        record({
          takeover: takeovers,
          elsewhere: fc.option(planSpecs({ names: ["side"], slots, does: ["apply"] }), { freq: 2 }),
          index: pick(0, 1, 2),
          pause: pick(0, 0, 0, 40_000),
        }),
        { minLength: 2, maxLength: 5, size: "max" },
      ),
    }),
    async ({ holder, plans, lag, isAlone, steps }) => {
      const fake = newCluster()
      const set = setOf(fake, holder)
      const model = new SetModel()
      const bystanders = new Bystanders(fake, model)
      const perform = async (run, written) => {
        const plan = bystanders.respectedBy(written)
        await run(runOf(plan, set))
        model.ran(plan, { finished: true })
        // What another process wrote can be undone only once the cache has heard of it.
        model.check(fake, { onlyLosses: !isAlone })
        bystanders.expectUntouched()
      }
      await withProcess(fake, { cache: true }, async (run) => {
        await perform(run, plans[0])
        await fake.advance(1)
        fake.fail({ verb: "watch", as: LAGS[lag] })
        for (const { takeover, elsewhere, index, pause } of steps) {
          await bystanders.take(takeover)
          if (elsewhere && !isAlone) await perform((work) => inNewProcess(fake, work), elsewhere)
          await perform(run, plans[index])
          await fake.advance(pause)
        }
      })
    },
  )

  property(
    "lets an unchanged pass make no request, and drift is still repaired",
    { cases: 50, reaches: ["created", "configured"] },
    record({
      holder: holders,
      plan: planSpecs({ does: ["apply", "apply", "on", "off"] }).filter(
        // A set that never held anything has no record for the cache to go by.
        ({ strategy, tasks }) =>
          strategy === "parallel" && tasks.some((task) => applies(task) && task.objects.length > 0),
      ),
      drifts: fc.array(fc.tuple(pick(...SLOT_NAMES), pick("delete", "edit")), {
        size: "max",
        maxLength: 6,
      }),
      keepsStatus: fc.boolean(),
    }),
    async ({ holder, plan, drifts, keepsStatus }, reach) => {
      const fake = newCluster()
      const options = { ...setOf(fake, holder), revision: revisionOf(plan), repair: true }
      const model = new SetModel()
      model.ran(plan, { finished: true })
      await withProcess(fake, { cache: true }, async (run) => {
        let status
        const pass = async () => {
          await fake.advance(1)
          const result = await run(Plan.run(planOf(plan), { ...options, status }))
          if (keepsStatus) status = result.status
          return result
        }
        const expectQuiet = async () => {
          await pass()
          fake.clearRequests()
          await pass()
          expect(fake.requests()).toEqual([])
        }
        await pass()
        await expectQuiet()
        for (const [slot, how] of drifts) {
          const target = SLOTS[slot].manifest(0)
          if (how === "delete") fake.delete(target)
          else if (fake.get(target) && slot in EDITS) fake.patch(target, EDITS[slot])
        }
        for (const { action } of (await pass()).changes) reach(action)
        model.check(fake)
        await expectQuiet()
      })
    },
  )
})

const EDITS = {
  config: { data: { shared: "edited" } },
  elsewhere: { data: { shared: null } },
  secret: { stringData: { shared: "edited" } },
  role: { rules: [] },
  widget: { spec: { shared: "edited" } },
  workload: { spec: { replicas: 9 } },
}
