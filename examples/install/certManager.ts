import type { Manifest } from "kubeplan"

/** Stand-ins for cert-manager's CRDs, for a cluster that does not have the real ones. */
export const certManagerCrds = (group: string, versions: ReadonlyArray<string>): Array<Manifest> =>
  ["Certificate", "Issuer"].map((kind) => ({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${kind.toLowerCase()}s.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        schema: {
          openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
        },
      })),
    },
  }))
