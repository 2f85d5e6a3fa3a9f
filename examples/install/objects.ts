// The manifests of a small operator that looks after Backup resources.
import type { Manifest } from "kubeplan"

export interface Release {
  readonly image: string
  /** The versions of Backup that it serves. The first is the one stored. */
  readonly versions: ReadonlyArray<string>
}

export const NAMESPACE = "backup-system"
export const MANAGER = "backup-manager"

const GROUP = "backup.example.com"
const metadata = { name: MANAGER, namespace: NAMESPACE }
const labels = { app: MANAGER }

export const backupCrd = ({ versions }: Release): Manifest => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `backups.${GROUP}` },
  spec: {
    group: GROUP,
    scope: "Namespaced",
    names: { kind: "Backup", plural: "backups" },
    versions: versions.map((name, index) => ({
      name,
      served: true,
      storage: index === 0,
      subresources: { status: {} },
      schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
    })),
  },
})

export const account = {
  ...metadata,
  rules: [
    { apiGroups: ["coordination.k8s.io"], resources: ["leases"], verbs: ["create", "update"] },
  ],
  clusterRules: [
    { apiGroups: [GROUP], resources: ["backups"], verbs: ["list", "watch"] },
    { apiGroups: [GROUP], resources: ["backups/status"], verbs: ["patch"] },
  ],
}

export const certificate = (apiVersion: string): ReadonlyArray<Manifest> => [
  { apiVersion, kind: "Issuer", metadata, spec: { selfSigned: {} } },
  {
    apiVersion,
    kind: "Certificate",
    metadata,
    spec: {
      secretName: MANAGER,
      dnsNames: [`${MANAGER}.${NAMESPACE}.svc`],
      issuerRef: { name: MANAGER },
    },
  },
]

export const manager = ({ image }: Release): ReadonlyArray<Manifest> => [
  {
    apiVersion: "v1",
    kind: "Service",
    metadata,
    spec: { selector: labels, ports: [{ port: 443, targetPort: 9443 }] },
  },
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: {
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: {
          serviceAccountName: MANAGER,
          containers: [
            { name: "manager", image, volumeMounts: [{ name: "tls", mountPath: "/tls" }] },
          ],
          volumes: [{ name: "tls", secret: { secretName: MANAGER } }],
        },
      },
    },
  },
]

/** The annotation that asks for the CA bundle is named after cert-manager's API group. */
export const webhookConfiguration = (certManagerVersion: string): Manifest => ({
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  metadata: {
    name: MANAGER,
    annotations: {
      [`${certManagerVersion.split("/")[0]}/inject-ca-from`]: `${NAMESPACE}/${MANAGER}`,
    },
  },
  webhooks: [
    {
      name: `validate.${GROUP}`,
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      clientConfig: { service: { ...metadata, path: "/validate" } },
      rules: [
        { apiGroups: [GROUP], apiVersions: ["*"], resources: ["backups"], operations: ["CREATE"] },
      ],
    },
  ],
})
