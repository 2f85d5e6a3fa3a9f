// A plan with a task that needs one of the host's services, on the host's own Effect.
import { Context, Effect } from "effect"
import { Plan, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"

const Shop = Context.Service("Shop")

const settings = Task.custom("settings", ({ apply }) =>
  Shop.use(({ name }) => apply([{ apiVersion: "v1", kind: "ConfigMap", metadata: { name } }])),
)
const { changes } = await Plan.run(Plan.make("deploy", [settings])).pipe(
  Effect.provideService(Shop, { name: "shop" }),
  Effect.provide(fakeCluster().layer),
  Effect.runPromise,
)
console.log(changes[0].action)
