import type { KubeObject } from "kubeplan"
import { crd } from "../test/support/objects.ts"

export { namespace as namespaceOf } from "../test/support/objects.ts"

export const widgetCrd = crd("Widget", { group: "bench.example.com" })

/** Of every ten: four ConfigMaps, and a Secret, ServiceAccount, Service, Role, Deployment and Widget. */
export function mixedObjects(count: number, namespace: string, prefix = "o"): Array<KubeObject> {
  return Array.from({ length: count }, (_, index) => {
    const name = `${prefix}-${index}`
    const labels = { app: name }
    return { ...bodyOf(index, labels), metadata: { name, namespace, labels } }
  })
}

function bodyOf(
  index: number,
  labels: object,
): { apiVersion: string; kind: string; [field: string]: unknown } {
  switch (index % 10) {
    case 4:
      return { apiVersion: "v1", kind: "Secret", stringData: { password: `password-${index}` } }
    case 5:
      return { apiVersion: "v1", kind: "ServiceAccount", automountServiceAccountToken: false }
    case 6:
      return {
        apiVersion: "v1",
        kind: "Service",
        spec: { clusterIP: "None", selector: labels, ports: [{ port: 80 }] },
      }
    case 7: {
      const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }]
      return { apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role", rules }
    }
    case 8: {
      const containers = [{ name: "app", image: "app:1", resources: { requests: { cpu: "0.5" } } }]
      const template = { metadata: { labels }, spec: { containers } }
      return {
        apiVersion: "apps/v1",
        kind: "Deployment",
        spec: { replicas: 0, selector: { matchLabels: labels }, template },
      }
    }
    case 9:
      return {
        apiVersion: "bench.example.com/v1",
        kind: "Widget",
        spec: { size: index, enabled: false },
      }
    default: {
      const entries = Array.from({ length: 8 }, (_, key) => [`key-${key}`, "x".repeat(96)])
      return { apiVersion: "v1", kind: "ConfigMap", data: Object.fromEntries(entries) }
    }
  }
}
