import { webAppCrd } from "./webApp.ts"

const name = "webapp-operator"
const RBAC = "rbac.authorization.k8s.io"

export const account = { name, namespace: "webapp-system" }

// Server-side apply is `patch`, and also `create` for an object that is new.
const manage = ["get", "list", "watch", "create", "patch", "delete"]

export const rules = [
  { apiGroups: ["example.com"], resources: ["webapps"], verbs: ["get", "list", "watch", "patch"] },
  { apiGroups: ["example.com"], resources: ["webapps/status"], verbs: ["patch"] },
  // Each WebApp's set is recorded in a Secret.
  { apiGroups: [""], resources: ["secrets", "services"], verbs: manage },
  { apiGroups: ["apps"], resources: ["deployments"], verbs: manage },
  { apiGroups: ["batch"], resources: ["jobs"], verbs: manage },
  { apiGroups: ["monitoring.coreos.com"], resources: ["servicemonitors"], verbs: manage },
]

/** What a cluster needs before the operator can start: its CRD, its account and its rights. */
export const setup = [
  webAppCrd,
  { apiVersion: "v1", kind: "Namespace", metadata: { name: account.namespace } },
  { apiVersion: "v1", kind: "ServiceAccount", metadata: account },
  { apiVersion: `${RBAC}/v1`, kind: "ClusterRole", metadata: { name }, rules },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRoleBinding",
    metadata: { name },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name },
    subjects: [{ kind: "ServiceAccount", ...account }],
  },
]
