// Small valid objects. None names a namespace: use `withMetadata` for that.
import type { KubeObject, ObjectMeta } from "kubeplan"

type Fields = Readonly<Record<string, unknown>>

export const withMetadata = (object: KubeObject, metadata: Partial<ObjectMeta>): KubeObject => ({
  ...object,
  metadata: { ...object.metadata, ...metadata },
})

const objectOf = (apiVersion: string, kind: string, name: string, fields: Fields): KubeObject => ({
  apiVersion,
  kind,
  metadata: { name },
  ...fields,
})

export const namespace = (name: string): KubeObject => objectOf("v1", "Namespace", name, {})

export const configMap = (name: string, data: Fields = { k: "v" }): KubeObject =>
  objectOf("v1", "ConfigMap", name, { data })

export const secret = (name: string, stringData: Fields): KubeObject =>
  objectOf("v1", "Secret", name, { stringData })

export const service = (name: string, spec: Fields = {}): KubeObject =>
  objectOf("v1", "Service", name, {
    spec: { selector: { app: "demo" }, ports: [{ port: 80 }], ...spec },
  })

/** The selector and template of any workload. */
export const pods = (image = "example.invalid/demo:1") => ({
  selector: { matchLabels: { app: "demo" } },
  template: {
    metadata: { labels: { app: "demo" } },
    spec: { containers: [{ name: "main", image }] },
  },
})

export const deployment = (name: string, spec: Fields = {}): KubeObject =>
  objectOf("apps/v1", "Deployment", name, { spec: { ...pods(), ...spec } })

export const statefulSet = (name: string, spec: Fields = {}): KubeObject =>
  objectOf("apps/v1", "StatefulSet", name, { spec: { serviceName: name, ...pods(), ...spec } })

export const job = (name: string, image = "example.invalid/demo:1", spec: Fields = {}) =>
  objectOf("batch/v1", "Job", name, {
    spec: {
      template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image }] } },
      ...spec,
    },
  })

export const clusterRole = (name: string, rules: ReadonlyArray<Fields> = []): KubeObject =>
  objectOf("rbac.authorization.k8s.io/v1", "ClusterRole", name, { rules })

export interface CrdOptions {
  readonly group?: string
  /** The first is the storage version. */
  readonly versions?: ReadonlyArray<string>
  readonly scope?: "Namespaced" | "Cluster"
  readonly statusSubresource?: boolean
  /** Default: anything goes. */
  readonly schema?: Fields
}

export function crd(kind = "Widget", options: CrdOptions = {}): KubeObject {
  const { group = "example.com", versions = ["v1"], scope = "Namespaced" } = options
  const { schema = { type: "object", "x-kubernetes-preserve-unknown-fields": true } } = options
  const plural = `${kind.toLowerCase()}s`
  return objectOf("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.${group}`, {
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        schema: { openAPIV3Schema: schema },
        ...(options.statusSubresource && { subresources: { status: {} } }),
      })),
    },
  })
}

export const widget = (name: string, spec: Fields = { size: 1 }, apiVersion = "example.com/v1") =>
  objectOf(apiVersion, "Widget", name, { spec })

/** An aggregated API whose Service does not exist, so that its discovery fails. */
export const brokenApiService = (group = "broken.example.com"): KubeObject =>
  objectOf("apiregistration.k8s.io/v1", "APIService", `v1.${group}`, {
    spec: {
      group,
      version: "v1",
      groupPriorityMinimum: 100,
      versionPriority: 100,
      insecureSkipTLSVerify: true,
      service: { name: "absent", namespace: "default" },
    },
  })
