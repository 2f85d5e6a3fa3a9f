// A user's first program, over HTTP with a client-node KubeConfig. It has to end by itself.
import { KubeConfig } from "@kubernetes/client-node"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { parseManifests } from "kubeplan/manifests"
import { createEngine, Plan, Task, UnknownKind } from "kubeplan/promise"

const {
  objects: [settings, monitor],
} = parseManifests(
  `
{ apiVersion: v1, kind: ConfigMap, metadata: { name: shop } }
---
{ apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: { name: shop } }
`,
  { file: "shop.yaml" },
)

const server = await serveFake(fakeCluster({ time: "real" }))
const kubeConfig = new KubeConfig()
kubeConfig.loadFromString(server.kubeconfig)
const engine = createEngine({ kubeConfig, watchCache: true })

const plan = Plan.make("deploy", [
  Task.apply("settings", [settings]),
  Task.toggle("metrics", false, [monitor]),
])
const { changes } = await engine.run(plan, { set: "shop" })
const refusal = await engine.cluster.get(monitor).catch((error) => error)
await engine.close()
await server.close()

console.log(
  JSON.stringify({
    node: process.versions.node.split(".")[0],
    actions: changes.map(({ action }) => action),
    isUnknownKind: refusal instanceof UnknownKind,
  }),
)
