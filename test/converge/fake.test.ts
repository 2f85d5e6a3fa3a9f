import { rootCertificates } from "node:tls"
import { Effect } from "effect"
import { Cluster, Plan, Task, Unavailable } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import { openWorld } from "../engine/world.ts"
import { configMap, withMetadata } from "../support/objects.ts"
import { clusterScenarios } from "./clusterScenarios.ts"
import { app, convergenceScenarios } from "./scenarios.ts"

describe("an apply converges on the fake", () => {
  const open = () => openWorld(fakeCluster())
  convergenceScenarios(open)
  clusterScenarios(open, () => ({ url: "https://unused.invalid", ca: rootCertificates[0] }))
})

describe("a server that refuses a resourceVersion on create, as Calico's does", () => {
  const detail =
    "error with field Metadata.ResourceVersion = '9007199254740991' (field must not be set for a Create request)"

  async function run(options, meanwhile = (_w) => Effect.void) {
    const w = await openWorld(fakeCluster())
    const apply = (object, rest) =>
      Effect.gen(function* () {
        const subject = { ...object, ...object.metadata }
        const isCreate = object.kind === "ConfigMap" && !(yield* w.cluster.get(subject))
        if (!isCreate || !object.metadata.resourceVersion)
          return yield* w.cluster.apply(object, rest)
        yield* meanwhile(w)
        return yield* new Unavailable({ subject, status: 500, detail })
      })
    const plan = Plan.make("plan", [Task.apply("t", [configMap("a")], options)])
    const pass = Plan.reconcile(plan, { ...app, namespace: w.namespace })
    const { errors } = await w.call(Effect.provideService(pass, Cluster, { ...w.cluster, apply }))
    expect(errors).toEqual([])
    return (await w.get(configMap("a"))).data
  }

  it("takes a new member of a set", async () => {
    expect(await run({})).toEqual({ k: "v" })
  })

  it("keeps a create-only object that appears meanwhile", async () => {
    const appear = (w) =>
      w.cluster.create(withMetadata(configMap("a", { theirs: "1" }), { namespace: w.namespace }))
    expect(await run({ createOnly: true }, appear)).toEqual({ theirs: "1" })
  })
})
