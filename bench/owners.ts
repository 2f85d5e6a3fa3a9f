import { type KubeObject, Status } from "kubeplan"
import { crd } from "../test/support/objects.ts"

export const OBJECTS_PER_OWNER = 10

const status = {
  type: "object",
  properties: {
    plan: Status.schema,
    conditions: Status.conditionsSchema,
    observedGeneration: { type: "integer" },
  },
}

export const appCrd = crd("App", {
  group: "bench.example.com",
  statusSubresource: true,
  schema: { type: "object", properties: { spec: { type: "object" }, status } },
})

export const app = (namespace: string, index = 0): KubeObject => ({
  apiVersion: "bench.example.com/v1",
  kind: "App",
  metadata: { name: `app-${index}`, namespace },
  spec: {},
})

/** It has no replicas, so that making it is the only work. */
export function workload(kind: string, name: string, namespace: string): KubeObject {
  const labels = { app: name }
  const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: "app:1" }] } }
  return {
    apiVersion: "apps/v1",
    kind,
    metadata: { name, namespace, labels },
    spec: { replicas: 0, selector: { matchLabels: labels }, template },
  }
}
