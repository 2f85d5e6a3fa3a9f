// An optional ServiceMonitor, switched off and on, in a cluster without its CRD and then with it.
import { fakeCluster } from "kubeplan/fake"
import { createEngine, isRunFailure, Plan, Task } from "kubeplan/promise"

const settings = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "shop" },
  data: { currency: "EUR" },
}

const monitor = {
  apiVersion: "monitoring.coreos.com/v1",
  kind: "ServiceMonitor",
  metadata: { name: "shop" },
  spec: { selector: { matchLabels: { app: "shop" } }, endpoints: [{ port: "http" }] },
}

const monitorCrd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "servicemonitors.monitoring.coreos.com" },
  spec: {
    group: "monitoring.coreos.com",
    scope: "Namespaced",
    names: { kind: "ServiceMonitor", plural: "servicemonitors" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
        },
      },
    ],
  },
}

const cluster = fakeCluster()
const engine = createEngine({ cluster })

async function deploy(title: string, { metrics }: { metrics: boolean }): Promise<void> {
  const plan = Plan.make("deploy", [
    Task.apply("settings", [settings]),
    Task.toggle("metrics", metrics, [monitor]),
  ])
  console.log(title)
  const outcome = await engine.run(plan).catch((error: unknown) => {
    if (isRunFailure(error)) return error
    throw error
  })
  for (const { action, kind, name, reason } of outcome.changes) {
    console.log(`  ${action.padEnd(10)} ${kind} ${name}${reason ? ` (${reason})` : ""}`)
  }
  if (isRunFailure(outcome)) console.log(`  ${outcome._tag}: ${outcome.message}`)
}

await deploy("Metrics off, no CRD:", { metrics: false })
await deploy("Metrics on, no CRD:", { metrics: true })
cluster.installCrd(monitorCrd)
await deploy("Metrics on, CRD installed:", { metrics: true })
await deploy("Metrics off, CRD installed:", { metrics: false })
await engine.close()
