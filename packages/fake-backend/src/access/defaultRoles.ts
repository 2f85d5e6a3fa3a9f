import type { KubeObject } from "kubeplan"
import { RBAC_GROUP } from "./rbac.ts"

const apiVersion = `${RBAC_GROUP}/v1`
const metadata = {
  name: "cluster-admin",
  labels: { "kubernetes.io/bootstrapping": "rbac-defaults" },
  annotations: { "rbac.authorization.kubernetes.io/autoupdate": "true" },
}

export const DEFAULT_ROLES: ReadonlyArray<KubeObject> = [
  {
    apiVersion,
    kind: "ClusterRole",
    metadata,
    rules: [
      { verbs: ["*"], apiGroups: ["*"], resources: ["*"] },
      { verbs: ["*"], nonResourceURLs: ["*"] },
    ],
  },
  {
    apiVersion,
    kind: "ClusterRoleBinding",
    metadata,
    subjects: [{ kind: "Group", apiGroup: RBAC_GROUP, name: "system:masters" }],
    roleRef: { apiGroup: RBAC_GROUP, kind: "ClusterRole", name: "cluster-admin" },
  },
]
