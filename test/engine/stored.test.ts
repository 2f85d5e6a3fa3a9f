import { readFileSync } from "node:fs"
import { Effect, Result } from "effect"
import { Plan, Status, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import { decodeRecord, encodeRecord } from "../../packages/core/src/inventory/recordFormat.ts"
import { identifySet } from "../../packages/core/src/model/set/identity.ts"
import { onFake } from "../promise/support.ts"
import { configMap, crd, widget } from "../support/objects.ts"
import { format2Plan, OWNER } from "./format2Plan.ts"
import { actions } from "./world.ts"

// What a release has stored must open in every later one: add fixtures, and never change these.
const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"))
const stored = fixture("format-1")

it("carries on from a status, a record and marks of format 1", async () => {
  const fake = fakeCluster()
  for (const {
    metadata: { name, namespace, labels, annotations },
    ...rest
  } of stored.objects) {
    fake.apply(
      { ...rest, metadata: { name, namespace, labels, annotations } },
      { fieldManager: "kubeplan" },
    )
  }
  const plan = Plan.make("deploy", [
    Plan.serial("phase", [Task.custom("migrate", Effect.die("it ran before"), { once: "v1" })]),
    Task.apply("apply", [configMap("a")]),
    Task.prune("prune"),
  ])
  const run = Plan.run(plan, { set: "app", status: stored.status })
  const result = await Effect.runPromise(Effect.provide(run, fake.layer))
  expect(actions(result)).toEqual({ a: "unchanged", b: "deleted", c: "deleted" })
})

it("stores a status and its conditions whole under the shipped schemas", () => {
  const properties = { plan: Status.schema, conditions: Status.conditionsSchema }
  const fake = fakeCluster({
    crds: [
      crd("Widget", {
        schema: { type: "object", properties: { spec: { type: "object", properties } } },
      }),
    ],
  })
  const spec = { plan: stored.status, conditions: Status.toConditions(stored.status) }
  expect(fake.apply(widget("w", spec)).spec).toEqual(spec)
})

describe("a record of format 2", () => {
  const { snapshot, status } = fixture("format-2")

  function opened() {
    const { cluster, engine } = onFake({ snapshot }, { onWarning() {} })
    const ran: Array<string> = []
    const owner = cluster.get(OWNER)
    const run = (options = {}) =>
      engine.run(
        format2Plan((task) => void ran.push(task)),
        { owner, ...options },
      )
    return { cluster, engine, ran, owner, run }
  }

  it("loses no field when it is read and written again", () => {
    const { cluster, owner } = opened()
    const secret = cluster.list("Secret").find(({ type }) => type === "kubeplan.dev/set")
    const payloadOf = ({ data }) => ({ key: data.key, ...JSON.parse(atob(data.record)) })
    expect(Object.keys(payloadOf(secret))).toEqual(
      expect.arrayContaining(["once", "results", "generated", "owner", "referenced"]),
    )
    const set = Result.getOrThrow(identifySet({ owner }, "default"))
    const again = Result.getOrThrow(encodeRecord(set, Result.getOrThrow(decodeRecord(set, secret))))
    expect({ ...payloadOf(again), format: 2 }).toEqual(payloadOf(secret))
    expect(secret.metadata).toMatchObject({ finalizers: again.metadata.finalizers })
  })

  it.each([status, undefined])("needs no write, and repeats no task (%#)", async (status) => {
    const { cluster, ran, run } = opened()
    expect((await run({ status, repair: true })).status.state).toBe("Complete")
    expect([ran, cluster.requests({ verb: "write" })]).toEqual([[], []])
  })

  it("gives the stored results", async () => {
    const { cluster, ran, run } = opened()
    cluster.delete({ kind: "ConfigMap", name: "settings" })
    cluster.delete({ kind: "Secret", name: "session" })
    await run()
    const dataOf = (kind, name) => cluster.get({ kind, name }).data
    expect(dataOf("ConfigMap", "settings")).toEqual({ id: "r-17" })
    expect(atob(dataOf("Secret", "session").it)).toBe(
      `${atob(dataOf("Secret", "login").password)}!`,
    )
    expect(ran).toEqual([])
  })

  it("makes no generated value anew", async () => {
    const { cluster, run } = opened()
    cluster.delete({ kind: "Secret", name: "login" })
    await expect(run()).rejects.toThrow('with it the generated "password", "pin"')
  })

  it("is torn down in the reverse of its order, but for what it borrowed", async () => {
    const { engine, owner } = opened()
    const deleted: Array<string> = []
    const onEvent = ({ change }) => change?.action === "deleted" && deleted.push(change.name)
    expect(actions(await engine.teardown({ owner, onEvent })).theirs).toBe("skipped")
    expect(deleted).toEqual(["released", "session", "settings", "login", "shop"])
  })
})

it("finds the members that an interrupted large plan has not yet listed in its record", async () => {
  const { cluster, engine } = onFake(fixture("format-2-interrupted"))
  const [{ data }] = cluster.list("Secret")
  expect(atob(data.record)).toContain('"unlisted"')
  expect(atob(data.record)).not.toContain('"c3"')
  const deleted = { c0: "deleted", c1: "deleted", c2: "deleted", c3: "deleted" }
  expect(actions(await engine.teardown({ set: "large" }))).toEqual(deleted)
})
