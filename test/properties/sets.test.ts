import fc from "fast-check"
import { Plan } from "kubeplan"
import { describe, expect } from "vitest"
import { isRecordSecret, nameOf } from "./support/objects.ts"
import {
  holders,
  isSpared,
  liveIn,
  newCluster,
  planOf,
  planSpecs,
  revisionOf,
  runOf,
  setOf,
  SLOT_NAMES,
  SLOTS,
} from "./support/plans.ts"
import { CRASHED, crashingAt, inNewProcess, moments } from "./support/process.ts"
import { pick, property, record } from "./support/property.ts"
import { SetModel } from "./support/SetModel.ts"
import { Bystanders, takeovers } from "./support/takeovers.ts"

const mishaps = fc.option(record({ type: pick("crash", "crash", "lost reply"), moment: moments }), {
  nil: undefined,
  freq: 3,
})

async function suffer(fake, mishap, work, reach) {
  if (mishap?.type !== "lost reply") {
    const finished = (await inNewProcess(fake, crashingAt(mishap?.moment)(work))) !== CRASHED
    if (!finished) reach(`crash ${mishap.moment.side} a request`)
    return { finished }
  }
  const { counting, index } = mishap.moment
  const verb = counting === "writes" ? "write" : undefined
  const fault = fake.fail({ as: "response-lost", verb, after: index, times: 1 })
  await inNewProcess(fake, work)
  if (fault.hits > 0) reach("lost reply")
  fault.clear()
  return { finished: true }
}

const withoutSkipsOfDeleted = (lines: string[]) =>
  lines.filter(
    (it) => !it.startsWith("skipped") || !lines.includes(it.replace("skipped", "deleted")),
  )

describe("a set, over any series of plans", () => {
  property(
    "holds exactly what is wanted, through crashes, and touches nothing of others",
    { cases: 200, reaches: ["crash before a request", "crash after a request", "lost reply"] },
    record({
      holder: holders,
      steps: fc.array(record({ takeover: takeovers, plan: planSpecs(), mishap: mishaps }), {
        minLength: 1,
        maxLength: 6,
        size: "max",
      }),
      teardownMishap: mishaps,
    }),
    async ({ holder, steps, teardownMishap }, reach) => {
      const fake = newCluster()
      const set = setOf(fake, holder)
      const model = new SetModel()
      const original = fake.objects()
      const bystanders = new Bystanders(fake, model)

      for (const { takeover, plan: written, mishap } of steps) {
        await bystanders.take(takeover)
        const plan = bystanders.respectedBy(written)
        const deletes = (slot) =>
          plan.tasks.some(({ does, objects }) => does === "delete" && new Map(objects).has(slot))
        const spared = SLOT_NAMES.filter(
          (slot) => isSpared(slot, plan) && !deletes(slot) && liveIn(fake, slot),
        )
        model.ran(plan, await suffer(fake, mishap, runOf(plan, set), reach))
        model.check(fake)
        for (const slot of spared) expect(liveIn(fake, slot), `${slot} is spared`).toBeDefined()
        bystanders.expectUntouched()
      }

      const kept = liveIn(fake, "kept")
      const teardown = Plan.run(Plan.teardown({ pruneData: true }), set)
      const { finished } = await suffer(fake, teardownMishap, teardown, reach)
      if (!finished) await inNewProcess(fake, teardown)
      if (set.owner) fake.delete(set.owner)
      bystanders.expectUntouched()
      expect(liveIn(fake, "kept")?.metadata.uid).toBe(kept?.metadata.uid)
      const known = new Set(
        [...original, ...bystanders.objects.values(), kept ?? []].flat().map(nameOf),
      )
      // A named set goes on listing what it has spared, and a copy that may be a restored member.
      const listsSpared = kept !== undefined || bystanders.hasCopiedMember
      const left = fake
        .objects()
        .filter((object) => !known.has(nameOf(object)))
        .filter(({ metadata }) => metadata.name !== "kubeplan-set.theirs")
        .filter((object) => !(isRecordSecret(object) && holder === "name" && listsSpared))
      expect(left.map(nameOf)).toEqual([])
    },
  )

  property(
    "changes as the diff said, and the diff writes nothing",
    {
      cases: 120,
      reaches: ["created", "configured", "unchanged", "replaced", "deleted", "absent", "skipped"],
    },
    record({
      holder: fc.option(holders, { nil: undefined }),
      steps: fc.array(
        record({
          plan: planSpecs(),
          crash: fc.option(moments, { nil: undefined, freq: 2 }),
          vanishes: fc.option(pick(...SLOT_NAMES), { nil: undefined, freq: 2 }),
        }),
        { minLength: 1, maxLength: 5, size: "max" },
      ),
    }),
    async ({ holder, steps }, reach) => {
      const fake = newCluster()
      const set = holder ? setOf(fake, holder) : {}
      const lines = (changes) =>
        changes.map(({ action, kind, namespace = "", name }) =>
          [action, kind, namespace, name].join(" "),
        )
      for (const { plan: written, crash, vanishes } of steps) {
        const plan = { ...written, prune: written.prune && holder !== undefined }
        if (vanishes) fake.delete(SLOTS[vanishes].manifest(0))
        if (crash) await inNewProcess(fake, crashingAt(crash)(runOf(plan, set)))
        const before = fake.objects()
        fake.clearRequests()
        const options = { ...set, revision: revisionOf(plan) }
        const diff = await inNewProcess(fake, Plan.diff(planOf(plan), options))
        expect(fake.requests({ verb: "write" })).toEqual([])
        expect(fake.objects()).toEqual(before)

        const { changes } = await inNewProcess(fake, runOf(plan, set))
        // Only the server knows what is immutable, and the diff says where it could not ask.
        const foreseeable = changes.map((change, index) =>
          change.action === "replaced" && diff.changes[index]?.unchecked
            ? { ...change, action: "configured" }
            : change,
        )
        // Beside a custom task that lets go of an object, either a Toggle or the prune deletes it.
        const isRace = plan.strategy === "parallel" && plan.tasks.some(({ custom }) => custom)
        const outcome = (all) => (isRace ? withoutSkipsOfDeleted(lines(all)).sort() : lines(all))
        expect(outcome(diff.changes)).toEqual(outcome(foreseeable))
        const touched = fake.requests({ verb: "write" }).filter((request) => request.changed)
        expect(diff.hasChanges).toBe(touched.some(({ name }) => !name?.startsWith("kubeplan-")))
        for (const change of diff.changes) {
          reach(change.action)
          expectFieldsCameTrue(change, diff.changes, before, fake)
        }
      }
    },
  )
})

/** Checked on ConfigMaps that one task names, where the true difference is easy to work out. */
function expectFieldsCameTrue(change, all, before, fake) {
  const isSame = ({ kind, namespace, name }) =>
    kind === change.kind && namespace === change.namespace && name === change.name
  if (change.kind !== "ConfigMap" || all.filter(isSame).length > 1) return
  if (change.action !== "configured" && change.action !== "replaced") return
  const old = before.find(({ kind, metadata }) => isSame({ kind, ...metadata })).data
  const { data } = fake.get(change)
  const changed = Object.keys({ ...old, ...data })
    .filter((key) => old[key] !== data[key])
    .map((key) => ({ path: `data.${key}`, before: old[key], after: data[key] }))
  const byPath = (left, right) => left.path.localeCompare(right.path)
  expect(change.fields.filter(({ path }) => path.startsWith("data")).toSorted(byPath)).toEqual(
    changed.toSorted(byPath),
  )
}
