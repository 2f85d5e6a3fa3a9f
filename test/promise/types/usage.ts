// Compiled by the type test, and never run.
import * as openTelemetry from "@opentelemetry/api"
import {
  KubeConfig,
  type KubernetesObject,
  V1ConfigMap,
  type V1Deployment,
} from "@kubernetes/client-node"
import { Context, Effect } from "effect"
import * as Core from "kubeplan"
import { createEngine, isRunFailure, Plan, Task } from "kubeplan/promise"
import { cdk8sObjects, clientNodeObjects, modelObjects } from "./models.ts"

const engine = createEngine({ kubeConfig: new KubeConfig(), openTelemetry })
declare const owner: KubernetesObject

const plan: Plan.Plan = Plan.make("deploy", [
  Task.apply("client-node", [...clientNodeObjects("a"), new V1ConfigMap()]),
  Plan.parallel("rest", [
    Task.toggle("kubernetes-models", true, modelObjects("b")),
    Task.delete("cdk8s", cdk8sObjects("c")),
    Task.custom("mixed", async ({ apply, cluster, signal }) => {
      const web = await cluster.get<V1Deployment>({
        apiVersion: "apps/v1",
        kind: "Deployment",
        name: "web",
      })
      await fetch("/", { signal })
      if (!web?.spec?.replicas) return Task.waiting("no replicas")
      return apply([web, ...modelObjects("d"), ...cdk8sObjects("e")])
    }),
    Task.custom("nothing", async () => {}),
  ]),
])

try {
  await engine.run(plan, {
    owner,
    onStatus: (status) => engine.cluster.applyStatus(owner, { status }),
  })
} catch (error) {
  if (isRunFailure(error) && error._tag === "UnknownKind")
    console.log(error.servedVersions, error.changes)
}

// @ts-expect-error A task's result is an outcome, or nothing.
Task.custom("wrong", async () => true)
// @ts-expect-error A manifest is an object.
Task.apply("wrong", ["kind: ConfigMap"])
// @ts-expect-error An option that does not exist.
await engine.run(plan, { ownr: owner })

class Database extends Context.Service<Database, string>()("Database") {}
await engine.run(Core.Plan.make("plain", [Core.Task.custom("t", Effect.void)]))
// @ts-expect-error An engine cannot provide the services of an Effect task.
await engine.run(Core.Plan.make("needy", [Core.Task.custom("t", Effect.asVoid(Database))]))
