// Cases that the properties once shrank a fault to, kept so that no seed has to find them again.
import { Effect } from "effect"
import { Plan, Task } from "kubeplan"
import { describe, expect, it } from "vitest"
import { configMap, secret, widget, withMetadata } from "../support/objects.ts"
import { base64, KEEP, PART_OF } from "./support/objects.ts"
import { newCluster, SLOTS } from "./support/plans.ts"
import { type Call, inNewProcess, through, withProcess } from "./support/process.ts"

const set = { set: "ours" }
const planOf = (...tasks) => Plan.make("main", tasks)
const applying = (objects, options?) => planOf(Task.apply("all", objects, options))
const pruning = Task.prune("prune", { allowEmpty: true })
const config = configMap("config")
const seed = SLOTS.seed.manifest()

/** Does something else just before the first request that matches. */
function before(matches: (call: Call) => boolean, interlude: () => unknown) {
  let isDue = true
  return through((call, request) => {
    if (!isDue || !matches(call)) return request
    isDue = false
    return Effect.andThen(
      Effect.promise(async () => interlude()),
      request,
    )
  })
}

describe("sets", () => {
  it("prunes what a custom task applied, once it applies nothing at all", async () => {
    const fake = newCluster()
    const full = Task.custom("it", (context) => context.apply([config]))
    await inNewProcess(fake, Plan.run(planOf(full, pruning), { ...set, revision: "1" }))
    const empty = Task.custom("it", Effect.void)
    await inNewProcess(fake, Plan.run(planOf(empty, pruning), { ...set, revision: "2" }))
    expect(fake.get(config)).toBeUndefined()
  })

  it("marks an object that is sent while a parallel task reads the record again", async () => {
    const fake = newCluster()
    await inNewProcess(fake, Plan.run(applying([config]), set))
    const tasks = [
      Task.toggle("off", false, [config]),
      Task.apply("on", [configMap("first"), widget("second")]),
    ]
    const plan = Plan.make("main", tasks, { strategy: "parallel" })
    let recordReads = 0
    const slowly = through(({ verb, subject }, request) => {
      const name = subject.metadata?.name ?? subject.name
      if (name === "first" && verb === "apply") return Effect.delay(request, 100)
      if (name === "config" && verb === "get") {
        const touch = () =>
          fake.patch(secret("kubeplan-set.ours", {}), { metadata: { labels: { a: "b" } } })
        return Effect.delay(Effect.andThen(Effect.sync(touch), request), 50)
      }
      const isRereading = name === "kubeplan-set.ours" && verb === "get" && recordReads++ > 0
      return isRereading ? Effect.delay(request, 1000) : request
    })
    await inNewProcess(fake, slowly(Plan.run(plan, set)))
    expect(recordReads).toBeGreaterThan(1)
    expect(fake.get(widget("second")).metadata.labels).toHaveProperty([PART_OF])
  })

  it("tears down an object that another run creates again during the teardown", async () => {
    const fake = newCluster()
    await inNewProcess(fake, Plan.run(applying([config]), set))
    const recreating = before(
      () => !fake.get(config),
      () => inNewProcess(fake, Plan.run(applying([config]), set)),
    )
    await inNewProcess(fake, recreating(Plan.run(Plan.teardown(), set)))
    expect(fake.get(config)).toBeUndefined()
  })

  it("keeps a create-only object that a rollback wants while it is being pruned", async () => {
    const fake = newCluster()
    await inNewProcess(fake, Plan.run(applying([seed]), set))
    const { uid } = fake.get(seed).metadata
    const rollingBack = before(
      ({ verb }) => verb === "delete",
      () => inNewProcess(fake, Plan.run(applying([seed]), set)),
    )
    await inNewProcess(fake, rollingBack(Plan.run(planOf(pruning), set)))
    expect(fake.get(seed)?.metadata.uid).toBe(uid)
  })

  it("creates a create-only object that is pruned between being read and being recorded", async () => {
    const fake = newCluster()
    await inNewProcess(fake, Plan.run(applying([seed]), set))
    const prunedMeanwhile = before(
      ({ writes }) => writes,
      () => inNewProcess(fake, Plan.run(planOf(pruning), set)),
    )
    const side = Plan.make("side", [Task.apply("all", [seed])])
    await inNewProcess(fake, prunedMeanwhile(Plan.run(side, set)))
    expect(fake.get(seed)).toBeDefined()
  })

  it("saves an object that was annotated by hand from the collector, too", async () => {
    const fake = newCluster()
    const owner = fake.get(configMap("owner"))
    await inNewProcess(fake, Plan.run(applying([config]), { owner }))
    fake.patch(config, { metadata: { annotations: { [KEEP]: "true" } } })
    expect(fake.get(config).metadata.ownerReferences).toHaveLength(1)
    await inNewProcess(fake, Plan.run(Plan.teardown(), { owner }))
    fake.delete(owner)
    expect(fake.get(config)).toBeDefined()
  })

  it("adopts a create-only object as it is, out of reach of its old set and owner", async () => {
    const fake = newCluster()
    const owner = fake.get(configMap("owner"))
    await inNewProcess(fake, Plan.run(applying([seed]), { owner }))
    const changed = { ...seed, data: { k: "other" } }
    await inNewProcess(fake, Plan.run(applying([changed], { adopt: true }), set))
    await inNewProcess(fake, Plan.run(Plan.teardown(), { owner }))
    fake.delete(owner)
    expect(fake.get(seed)?.data).toEqual(seed.data)
    await inNewProcess(fake, Plan.run(Plan.teardown(), set))
    expect(fake.get(seed)).toBeUndefined()
  })
})

describe("Toggle off beside a wanted object that cannot be read", () => {
  const plan = (wanted) => planOf(Task.toggle("off", false, [config]), Task.apply("on", [wanted]))

  it("is not blocked by a broken group", async () => {
    const fake = newCluster({ objects: [config] })
    fake.fail({ as: "stale", group: "example.com" })
    await inNewProcess(fake, Plan.reconcile(plan(widget("it"))))
    expect(fake.get(config)).toBeUndefined()
  })

  it("still spares the owner that the manifest names", async () => {
    const fake = newCluster({ objects: [config] })
    const { uid } = fake.get(config).metadata
    const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: "config", uid }]
    fake.fail({ as: "stale", group: "example.com" })
    await inNewProcess(fake, Plan.reconcile(plan(withMetadata(widget("it"), { ownerReferences }))))
    expect(fake.get(config)).toBeDefined()
  })

  it("waits out any other outage", async () => {
    const fake = newCluster({ objects: [config] })
    fake.restart({ startingFor: "1 hour" })
    const { status } = await inNewProcess(fake, Plan.reconcile(plan(widget("it"))))
    expect(status.tasks[0].error).toBe("DiscoveryUnavailable")
    expect(fake.get(config)).toBeDefined()
  })
})

describe("skipping writes", () => {
  it("repairs a Secret that another manager has applied as stringData", async () => {
    const fake = newCluster()
    const ours = secret("it", { password: "ours" })
    await inNewProcess(fake, Plan.run(applying([ours]), set))
    fake.apply(secret("it", { password: "theirs" }))
    await inNewProcess(fake, Plan.run(applying([ours]), set))
    expect(fake.get(ours).data).toEqual({ password: base64("ours") })
  })

  it("restores the order of a list that no generation tracks", async () => {
    const fake = newCluster()
    const finalizers = ["example.com/one", "example.com/two"]
    const plan = applying([withMetadata(config, { finalizers })])
    await inNewProcess(fake, Plan.run(plan, set))
    fake.patch(config, { metadata: { finalizers: finalizers.toReversed() } })
    await inNewProcess(fake, Plan.run(plan, set))
    expect(fake.get(config).metadata.finalizers).toEqual(finalizers)
  })

  it("creates again what it has just deleted, though cache and record still list it", async () => {
    const fake = newCluster()
    const renew = Plan.run(planOf(Task.delete("old", [seed]), Task.apply("new", [seed])), set)
    await withProcess(fake, { cache: true }, async (run) => {
      await run(renew)
      await fake.advance(1)
      fake.fail({ verb: "watch", as: { lag: "1 minute" } })
      await inNewProcess(fake, Plan.run(Plan.make("side", [Task.apply("all", [seed])]), set))
      await run(renew)
    })
    expect(fake.get(seed)).toBeDefined()
  })

  it("switches on, off and on again faster than the cache hears of it", async () => {
    const fake = newCluster()
    const toggled = (enabled) => Plan.run(planOf(Task.toggle("it", enabled, [config, seed])), set)
    await withProcess(fake, { cache: true }, async (run) => {
      await run(toggled(true))
      await fake.advance(1)
      fake.fail({ verb: "watch", as: { lag: "1 minute" } })
      await run(toggled(false))
      await run(toggled(true))
    })
    expect([config, seed].filter((object) => !fake.get(object))).toEqual([])
  })
})

it("the diff of a replacement shows the fields that go", async () => {
  const fake = newCluster()
  await inNewProcess(fake, Plan.run(applying([SLOTS.immutable.manifest(0)])))
  const { changes } = await inNewProcess(fake, Plan.diff(applying([SLOTS.immutable.manifest(1)])))
  expect(changes[0].action).toBe("replaced")
  expect(changes[0].fields).toContainEqual({ path: "data.only0", before: "" })
})

it("a repair that stops at a failed run-once task returns an equal status", async () => {
  const fake = newCluster({ workloads: "failed" })
  const plan = applying([SLOTS.workload.manifest(1)], { once: true })
  const first = await inNewProcess(fake, Plan.reconcile(plan, set))
  const { status } = await inNewProcess(
    fake,
    Plan.reconcile(plan, { ...set, status: first.status }),
  )
  expect(status.state).toBe("Failed")
  const again = await inNewProcess(fake, Plan.reconcile(plan, { ...set, status, repair: true }))
  expect(again.status).toEqual(status)
})
