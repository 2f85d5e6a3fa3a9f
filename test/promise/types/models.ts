// The same three objects in the types of three libraries. The type test compiles this file.
import type {
  V1CustomResourceDefinition,
  V1LimitRange,
  V1NetworkPolicy,
} from "@kubernetes/client-node"
import { ApiObject, Testing } from "cdk8s"
import { CustomResourceDefinition } from "kubernetes-models/apiextensions.k8s.io/v1/CustomResourceDefinition"
import { NetworkPolicy } from "kubernetes-models/networking.k8s.io/v1/NetworkPolicy"
import { LimitRange } from "kubernetes-models/v1/LimitRange"

const peers = [{ podSelector: { matchLabels: { app: "web" } } }]
const sizes = ["small", "large"]

const definition = <Properties>(name: string, properties: Properties) => ({
  metadata: { name: `sizes.${name}.example.com` },
  spec: {
    group: `${name}.example.com`,
    scope: "Namespaced" as const,
    names: { kind: "Size", plural: "sizes" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", properties } },
      },
    ],
  },
})

export const clientNodeObjects = (
  name: string,
): [V1NetworkPolicy, V1LimitRange, V1CustomResourceDefinition] => [
  {
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name },
    spec: { podSelector: {}, ingress: [{ _from: peers }] },
  },
  {
    apiVersion: "v1",
    kind: "LimitRange",
    metadata: { name },
    spec: { limits: [{ type: "Container", _default: { cpu: "1" }, max: { cpu: "4" } }] },
  },
  {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    ...definition(name, {
      // The name of a property is the user's own, and stays as it is.
      _default: { type: "string", _default: "small", _enum: sizes },
      free: { type: "object", x_kubernetes_preserve_unknown_fields: true },
    }),
  },
]

const policy = (name: string) => ({
  metadata: { name },
  spec: { podSelector: {}, ingress: [{ from: peers }] },
})

const limits = (name: string) => ({
  metadata: { name },
  spec: { limits: [{ type: "Container", default: { cpu: "1" }, max: { cpu: "4" } }] },
})

const crd = (name: string) =>
  definition(name, {
    _default: { type: "string", default: "small", enum: sizes },
    free: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  })

export const modelObjects = (name: string) => [
  new NetworkPolicy(policy(name)),
  new LimitRange(limits(name)),
  new CustomResourceDefinition(crd(name)),
]

export function cdk8sObjects(name: string): ApiObject[] {
  const chart = Testing.chart()
  const add = (apiVersion: string, kind: string, fields: object) =>
    new ApiObject(chart, kind, { apiVersion, kind, ...fields })
  return [
    add("networking.k8s.io/v1", "NetworkPolicy", policy(name)),
    add("v1", "LimitRange", limits(name)),
    add("apiextensions.k8s.io/v1", "CustomResourceDefinition", crd(name)),
  ]
}
