// What checkPlan tries beyond a first install, and the correct plans that it must not refuse.
import { Context, Effect, Layer } from "effect"
import { randomUUID } from "node:crypto"
import * as Core from "kubeplan"
import { Plan, Task } from "kubeplan/promise"
import { checkPlan, laws } from "kubeplan/testing"
import { describe, expect, it } from "vitest"
import {
  clusterRole,
  configMap,
  crd,
  job,
  secret,
  service,
  widget,
  withMetadata,
} from "../support/objects.ts"

const quick = { seed: 1, numRuns: 2 }
const deploy = (...tasks) =>
  Plan.make("deploy", [...tasks, Task.prune("rest", { allowEmpty: true })])

describe("it refuses", () => {
  it("a change that does not survive a lost reply", async () => {
    const planFor = (version) =>
      deploy(
        Task.custom("count", async ({ cluster }) => {
          const live = await cluster.get(configMap("a"))
          if (live?.data.version === version) return
          if (live) await cluster.create({ ...configMap(""), metadata: { generateName: "old-" } })
          await cluster.apply(configMap("a", { version }))
        }),
      )
    await expect(laws.converges(planFor, { ...quick, input: ["1", "2"] })).rejects.toThrow(
      /there are 2 of ConfigMap default\/old-\*[^]*Change, in a second cluster[^]*response-lost/,
    )
  })

  it("the one pair of many examples that goes wrong, with a case that replays", async () => {
    const planFor = (n) =>
      deploy(
        Task.custom("write", async ({ cluster }) => {
          const isStuck = n === 2 && (await cluster.get(configMap("a")))?.data.n === "5"
          if (!isStuck) await cluster.apply(configMap("a", { n: `${n}` }))
        }),
      )
    const options = { ...quick, input: [1, 2, 3, 4, 5, 6] }
    const { message, replay } = await laws.transitions(planFor, options).catch((error) => error)
    expect(message).toMatch(/Install 5[^]*Change to 2/)
    await expect(laws.transitions(planFor, { ...options, replay })).rejects.toThrow(message)
  })

  it("a diff that writes", async () => {
    class Direct extends Context.Service()("Direct") {}
    const layer = Layer.effect(Direct, Core.Cluster.use(Effect.succeed))
    const planFor = (preview) => () =>
      Core.Plan.make("deploy", [
        Core.Task.custom("write", Effect.asVoid(Direct.use((it) => it.apply(configMap("a")))), {
          preview,
        }),
      ])
    await expect(laws.idempotent(planFor(true), { ...quick, input: [0], layer })).rejects.toThrow(
      /the diff wrote: apply ConfigMap default\/a/,
    )
    await laws.idempotent(planFor(false), { ...quick, input: [0], layer })
  })

  it("a new password after an outage, although normalize hides passwords", async () => {
    const planFor = (onError) => () =>
      deploy(
        Task.custom("password", async ({ cluster }) => {
          if (await cluster.get(secret("db", {})).catch(onError)) return
          await cluster.apply(secret("db", { password: randomUUID() }))
        }),
      )
    const normalize = (it) => (it.kind === "Secret" ? { ...it, data: {} } : it)
    const options = { ...quick, input: [0], normalize }
    await expect(
      laws.idempotent(
        planFor(() => undefined),
        options,
      ),
    ).rejects.toThrow(
      /the second run wrote: apply Secret default\/db[^]*fault: 503[^]*data.password/,
    )
    await laws.idempotent(
      planFor((error) => Promise.reject(error)),
      options,
    )
  })

  describe("two owners", () => {
    const owner = () => ({ ...withMetadata(widget("shop"), { namespace: "shop" }), kind: "App" })
    const options = { ...quick, input: [0], crds: [crd("App")], owner }
    const reader = (name) => deploy(Task.apply("role", [clusterRole(name)]))

    it("whose cluster-wide object has the same name", async () => {
      const byName = (_, { owner }) => reader(owner.metadata.name)
      await expect(laws.isolatesOwners(byName, options)).rejects.toThrow(
        /OwnedByOther[^]*same name in "elsewhere"/,
      )
      const byBoth = (_, { owner }) => reader(`${owner.metadata.namespace}-${owner.metadata.name}`)
      await laws.isolatesOwners(byBoth, options)
    })

    it("who overwrite one another around the set", async () => {
      const planFor = (_, { owner }) =>
        deploy(
          Task.custom("register", async ({ cluster }) => {
            const entry = configMap("registry", { [owner.metadata.name]: owner.metadata.namespace })
            await cluster.apply(withMetadata(entry, { namespace: "kube-public" }))
          }),
        )
      await expect(laws.isolatesOwners(planFor, options)).rejects.toThrow(
        /registry: data.shop is "elsewhere", and "shop" when App shop\/shop is alone/,
      )
    })

    it("but not for a namespace that comes from the input or a closure, nor without an owner", async () => {
      const at = (namespace) =>
        deploy(Task.apply("all", [withMetadata(configMap("a"), { namespace })]))
      const fromInput = { ...options, input: [owner()], owner: (app) => app }
      await laws.isolatesOwners((app) => at(app.metadata.namespace), fromInput)
      await laws.isolatesOwners(() => at("shop"), options)
      await expect(laws.isolatesOwners(() => at("shop"), { input: [0] })).rejects.toThrow(
        /needs the option "owner"/,
      )
    })
  })
})

describe("it accepts", () => {
  it.each([
    [
      "createOnly inside a custom task",
      () =>
        deploy(
          Task.custom("password", ({ apply }) =>
            apply([secret("db", { password: randomUUID() })], { createOnly: true }),
          ),
        ),
    ],
    [
      "a once Job whose image changes",
      (n) => deploy(Task.apply("seed", [job("seed", `app:${n}`)], { once: true })),
    ],
    [
      "an optional kind that is detected at run time",
      () =>
        deploy(
          Task.custom("monitor", async ({ cluster, apply }) => {
            const { _tag } = await cluster.resolve(widget("w"))
            return apply(_tag === "Served" ? [widget("w")] : [])
          }),
        ),
      { optionalCrds: [crd()], numRuns: 8, laws: ["transitions", "tearsDown"] },
    ],
    [
      "a copied Service address",
      (n) =>
        deploy(
          Task.apply("service", [service(`db-${n}`, { type: "NodePort" })]),
          Task.custom("address", async ({ cluster, apply }) => {
            const { spec } = await cluster.get(service(`db-${n}`))
            return apply([
              configMap("a", { url: `db://${spec.clusterIP}:${spec.ports[0].nodePort}` }),
            ])
          }),
        ),
      { laws: ["converges", "transitions"] },
    ],
  ])("%s", async (_, planFor, options = { laws: ["converges", "idempotent", "transitions"] }) => {
    const { cases } = await checkPlan(planFor, { ...quick, input: [1, 2], ...options })
    expect(cases.transitions).toBeGreaterThan(2)
  })
})
