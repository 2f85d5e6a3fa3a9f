import { readFileSync } from "node:fs"
import { Effect } from "effect"
import { Plan, Status, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { expect, it } from "vitest"
import { configMap, crd, widget } from "../support/objects.ts"
import { actions } from "./world.ts"

// What a release has stored must open in every later one: add fixtures, and never change these.
const stored = JSON.parse(readFileSync(new URL("fixtures/format-1.json", import.meta.url), "utf8"))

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
