import { Plan, Task } from "kubeplan/promise"
import type { WebApp } from "./webApp.ts"

/** What a WebApp should consist of. Objects with no namespace go to their owner's. */
export function deploy({ metadata: { name }, spec }: WebApp) {
  const { image, schemaVersion, metrics } = spec
  const labels = { "app.kubernetes.io/name": name }

  const migration = {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name: `${name}-migrate-${schemaVersion}` },
    spec: {
      template: {
        spec: {
          restartPolicy: "Never",
          containers: [{ name: "migrate", image, args: ["migrate", `--to=${schemaVersion}`] }],
        },
      },
    },
  }

  const deployment = {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: "web", image }] } },
    },
  }

  const service = {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name, labels },
    spec: { selector: labels, ports: [{ name: "http", port: 8080 }] },
  }

  const monitor = {
    apiVersion: "monitoring.coreos.com/v1",
    kind: "ServiceMonitor",
    metadata: { name },
    spec: { selector: { matchLabels: labels }, endpoints: [{ port: "http" }] },
  }

  return Plan.make("deploy", [
    // A new image replaces a migration that has not succeeded, and never repeats one that has.
    Task.apply("migrate", [migration], { once: `${schemaVersion}`, recreate: true }),
    Task.apply("server", [deployment, service]),
    Task.toggle("metrics", metrics, [monitor]),
    Task.prune("leftovers"),
  ])
}
