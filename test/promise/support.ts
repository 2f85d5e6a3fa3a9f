import { onTestFinished } from "vitest"
import { fakeCluster, type FakeClusterOptions } from "kubeplan/fake"
import { createEngine, type EngineOptions } from "kubeplan/promise"

export function onFake(clusterOptions: FakeClusterOptions = {}, engineOptions: EngineOptions = {}) {
  const cluster = fakeCluster(clusterOptions)
  const engine = createEngine({ cluster, ...engineOptions })
  onTestFinished(() => engine.close())
  return { cluster, engine }
}

export const configMap = (name: string, data: Record<string, string> = { key: "value" }) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name },
  data,
})

export const deployment = (name: string) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: {
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name: "main", image: "web:1" }] },
    },
  },
})

export const monitor = {
  apiVersion: "monitoring.coreos.com/v1",
  kind: "ServiceMonitor",
  metadata: { name: "web" },
}
