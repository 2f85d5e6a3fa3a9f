import type { KubeObject } from "kubeplan"
import { RBAC_GROUP } from "../server/rbac/rules.ts"

const apiVersion = `${RBAC_GROUP}/v1`
const metadata = {
  name: "cluster-admin",
  labels: { "kubernetes.io/bootstrapping": "rbac-defaults" },
  annotations: { "rbac.authorization.kubernetes.io/autoupdate": "true" },
}

/**
 * Only these default RBAC objects are stored. The authorizer reads the others from a built-in list.
 */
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
