import type { KubeObject } from "../object/KubeObject.ts"
import { type PolicyRule, RBAC_GROUP } from "./PolicyRule.ts"

export type Grantee =
  | { readonly kind: "ServiceAccount"; readonly name: string; readonly namespace: string }
  | { readonly kind: "User" | "Group"; readonly name: string }

const apiVersion = `${RBAC_GROUP}/v1`

/** A Role, or with no namespace a ClusterRole, and its binding if there is a subject. None if empty. */
export function roleObjects(
  metadata: { readonly name: string; readonly namespace?: string },
  rules: ReadonlyArray<PolicyRule>,
  subject: Grantee | undefined,
): ReadonlyArray<KubeObject> {
  if (rules.length === 0) return []
  const kind = metadata.namespace === undefined ? "ClusterRole" : "Role"
  const role = { apiVersion, kind, metadata, rules }
  if (!subject) return [role]
  const binding = {
    apiVersion,
    kind: `${kind}Binding`,
    metadata: { ...metadata },
    roleRef: { apiGroup: RBAC_GROUP, kind, name: metadata.name },
    subjects: [subject.kind === "ServiceAccount" ? subject : { apiGroup: RBAC_GROUP, ...subject }],
  }
  return [role, binding]
}
