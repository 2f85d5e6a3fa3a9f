// Each plan has one realistic mistake. It must be caught, and the mended plan must pass.
import { randomUUID } from "node:crypto"
import fc from "fast-check"
import { Plan, Task } from "kubeplan/promise"
import { checkPlan, LawViolation } from "kubeplan/testing"
import { describe, expect, it } from "vitest"
import { configMap, crd, deployment, job, secret, widget } from "../support/objects.ts"

const input = fc.record({
  version: fc.integer({ min: 1, max: 9 }),
  workers: fc.nat(3),
  metrics: fc.boolean(),
})
const plan = (...tasks) => Plan.make("deploy", [...tasks, Task.prune("leftovers")])
const server = Task.apply("server", [deployment("server")])
const workers = ({ workers }) =>
  Task.apply(
    "workers",
    Array.from({ length: workers }, (_, index) => deployment(`worker-${index}`)),
  )
const ref = (name) => ({ apiVersion: "v1", kind: "ConfigMap", name })

const MISTAKES = [
  {
    name: "a random name",
    wrong: () => plan(Task.apply("config", [configMap(`config-${randomUUID().slice(0, 8)}`)])),
    right: ({ version }) => plan(Task.apply("config", [configMap(`config-${version}`)])),
    law: "converges",
    says: [
      /ConfigMap default\/config-\w+ is missing/,
      /ConfigMap default\/config-\w+ is left over/,
    ],
  },
  {
    name: "an optional kind outside a Toggle",
    options: { optionalCrds: [crd()] },
    wrong: () => plan(server, Task.apply("metrics", [widget("monitor")])),
    right: ({ metrics }) => plan(server, Task.toggle("metrics", metrics, [widget("monitor")])),
    law: "converges",
    says: [
      /UnknownKind/,
      /Widget is optional: put it in a Toggle/,
      /1\. The CRD of Widget is not installed/,
    ],
  },
  {
    name: "a password drawn on every run",
    options: { laws: ["idempotent"] },
    wrong: () =>
      plan(Task.apply("password", [secret("db", { password: `CANARY-${randomUUID()}` })])),
    right: () =>
      plan(
        Task.apply("password", [secret("db", { password: randomUUID() })], { createOnly: true }),
      ),
    law: "idempotent",
    says: [/Secret default\/db: data.password differs/],
  },
  {
    name: "no prune",
    wrong: (app) => Plan.make("deploy", [server, workers(app)]),
    right: (app) => plan(server, workers(app)),
    law: "transitions",
    says: [
      /Deployment default\/worker-0 is left over/,
      /Install .*"workers":1[^]*Change to .*"workers":0/,
    ],
  },
  {
    name: "a Job whose image changes",
    wrong: ({ version }) => plan(Task.apply("migrate", [job("migrate", `app:${version}`)])),
    right: ({ version }) =>
      plan(Task.apply("migrate", [job("migrate", `app:${version}`)], { recreate: true })),
    law: "transitions",
    says: [/ImmutableField: Job default\/migrate: spec.template/],
  },
  {
    name: "a guard that looks only at the first of two writes",
    options: { laws: ["recovers"] },
    wrong: () =>
      plan(
        Task.custom("seed", async ({ cluster }) => {
          if (await cluster.get(ref("schema"))) return
          await cluster.apply(configMap("schema"))
          await cluster.apply(configMap("rows"))
        }),
      ),
    right: () =>
      plan(Task.custom("seed", ({ apply }) => apply([configMap("schema"), configMap("rows")]))),
    law: "recovers",
    says: [
      /ConfigMap default\/rows is missing/,
      /The process dies after: apply ConfigMap default\/schema/,
    ],
  },
  {
    name: "a write that goes around the set",
    wrong: () =>
      plan(
        server,
        Task.custom("note", async ({ cluster }) => {
          await cluster.apply(configMap("note"))
        }),
      ),
    right: () =>
      plan(
        server,
        Task.custom("note", ({ apply }) => apply([configMap("note")])),
      ),
    law: "tearsDown",
    says: [/ConfigMap default\/note is left over/],
  },
  {
    name: "applying an object that others share",
    options: { bystanders: [configMap("registry")] },
    wrong: () => plan(Task.apply("registry", [configMap("registry")]), server),
    right: () => plan(Task.waitFor("registry", [ref("registry")]), server),
    law: "sparesBystanders",
    says: [/ConfigMap default\/registry: metadata.labels/],
  },
  {
    name: "a clean-up that looks in every namespace",
    options: { laws: ["sparesBystanders"] },
    wrong: () => plan(cleanUp({}), Task.apply("config", [configMap("config")])),
    right: () =>
      plan(cleanUp({ namespace: "default" }), Task.apply("config", [configMap("config")])),
    law: "sparesBystanders",
    says: [/ConfigMap bystanders\/config was deleted/],
    mendedLaws: ["sparesBystanders"],
  },
]

function cleanUp(scope) {
  return Task.custom("clean-up", async ({ cluster }) => {
    const { items } = await cluster.list({
      ...ref(undefined),
      ...scope,
      fieldSelector: "metadata.name=config",
    })
    for (const { metadata } of items)
      await cluster.delete({ ...ref(metadata.name), namespace: metadata.namespace })
  })
}

describe.each(MISTAKES)("$name", ({ wrong, right, options = {}, law, says, mendedLaws }) => {
  const settings = { input, seed: 1, numRuns: 6, ...options }

  it(`breaks "${law}", with a short trace that replays`, async () => {
    const violation = await checkPlan(wrong, settings).catch((error) => error)
    expect(violation).toBeInstanceOf(LawViolation)
    expect(violation.law).toBe(law)
    for (const pattern of says) expect(violation.message).toMatch(pattern)
    expect(violation.message.split("\n").length).toBeLessThan(25)
    expect(violation.message).not.toMatch(/CANARY|Q0FOQVJZ/)

    const again = await checkPlan(wrong, { ...settings, seed: 2, replay: violation.replay }).catch(
      (error) => error,
    )
    const steady = ({ message }) => message.replace(/config-\w+/g, "config")
    expect(steady(again)).toBe(steady(violation))
  })

  it("passes once mended", async () => {
    const { cases } = await checkPlan(right, { ...settings, numRuns: 4, laws: mendedLaws })
    expect(cases[law]).toBe(4)
  })
})
