// A host on Effect 3 calls the Promise API as it would any other.
import { Effect } from "effect"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"

const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "shop" } }
const plan = Plan.make("deploy", [Task.apply("settings", [settings])])

const { changes } = await Effect.acquireUseRelease(
  Effect.sync(() => createEngine({ cluster: fakeCluster() })),
  (engine) => Effect.tryPromise((signal) => engine.run(plan, { signal })),
  (engine) => Effect.promise(() => engine.close()),
).pipe(Effect.runPromise)
console.log(changes[0].action)
