import { Context, Effect } from "effect"
import { z } from "zod"
import * as Core from "kubeplan"
import { Controller, Crd } from "kubeplan/controller"
import { Controller as EffectController } from "kubeplan/controller/effect"
import { fakeCluster } from "kubeplan/fake"
import { type KubeObject, Plan, Task } from "kubeplan/promise"

const crd = Crd.fromSchema({
  group: "example.com",
  kind: "App",
  spec: z.object({ replicas: z.int().default(1) }),
  status: z.object({ url: z.string().optional() }),
})
const kind = { apiVersion: "example.com/v1", kind: "App" }
const plan = Plan.make("deploy", [Task.custom("a", async () => {})])
const name = "apps"

// A CRD from a schema gives the owner and its status their types.
Controller.make({
  name,
  for: crd,
  plan: (app) => (app.spec.replicas satisfies number, plan),
  finalize: async (app) => (app.status?.url satisfies string | undefined, plan),
  status: (_, { plan }) => ({
    url: plan.state === "Complete" ? "a" : undefined,
    conditions: [{ type: "Up", status: true, reason: "Up" }],
  }),
})
// @ts-expect-error The spec has no such field.
Controller.make({ name, for: crd, plan: (app) => (app.spec.size, plan) })
// @ts-expect-error The function is for another kind of owner.
Controller.make({ name, for: crd, plan: (_app: { spec: { size: number } }) => plan })
// @ts-expect-error The field is text.
Controller.make({ name, for: crd, plan: () => plan, status: () => ({ url: 1 }) })

// Any other owner is a plain object, or what the function says.
Controller.make({
  name,
  for: kind,
  plan: (app) => (app.kind satisfies KubeObject["kind"], plan),
  status: () => ({ a: 1 }),
})
Controller.make({
  name,
  for: kind,
  plan: (_app: { spec: { size: number } }) => plan,
  finalize: (app) => (app.spec.size satisfies number, plan),
  status: () => ({ a: 1 }),
})
Controller.make({
  name,
  for: crd,
  owns: [kind, crd],
  reconcile: async (app, { cache, cluster }) => {
    await cluster.applyStatus(app, { count: cache.list(kind).length })
    return cache.get(app) ? app.spec.replicas : undefined
  },
})

// What an effect needs has to be provided.
class Registry extends Context.Service<Registry, string>()("Registry") {}
const needy = EffectController.make({
  name,
  for: crd,
  plan: (app) =>
    Core.Plan.make(app.metadata.name, [Core.Task.custom("a", Effect.asVoid(Registry))]),
  status: () => Effect.map(Core.Cluster, ({ defaultNamespace: url }) => ({ url })),
})
const running = Effect.provide(EffectController.run(needy), fakeCluster().layer)
Effect.runFork(Effect.provideService(running, Registry, "a"))
// @ts-expect-error Registry is missing.
Effect.runFork(running)
// @ts-expect-error Promises cannot provide it.
void Controller.start(needy)
void Controller.start(EffectController.make({ name, for: crd, reconcile: () => Effect.void }))
