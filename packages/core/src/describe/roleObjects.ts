import { stringAt } from "../model/object/json.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { groupBy } from "../model/object/order.ts"
import type { PolicyRule } from "../model/task/Rights.ts"
import { type Permission, RBAC_GROUP } from "./PolicyRule.ts"
import { rulesFor, withoutImplied } from "./rules.ts"

export type Grantee =
  | { readonly kind: "ServiceAccount"; readonly name: string; readonly namespace: string }
  | { readonly kind: "User" | "Group"; readonly name: string }

export const isGrantee = (value: unknown): boolean =>
  !!stringAt(value, "name") &&
  (stringAt(value, "kind") === "ServiceAccount"
    ? !!stringAt(value, "namespace")
    : /^(User|Group)$/.test(stringAt(value, "kind") ?? ""))

interface Roles {
  readonly clusterRules: ReadonlyArray<PolicyRule>
  readonly rules: Readonly<Record<string, ReadonlyArray<PolicyRule>>>
  readonly objects: ReadonlyArray<KubeObject>
}

/** The rules that grant these permissions, cluster-wide and by namespace, and their objects. */
export function asRoles(
  permissions: ReadonlyArray<Permission>,
  name: string,
  subject: Grantee | undefined,
): Roles {
  const byNamespace = groupBy(withoutImplied(permissions), (it) => it.namespace ?? "")
  const clusterRules = rulesFor(byNamespace.get("") ?? [])
  const local = [...byNamespace.keys()]
    .filter(Boolean)
    .sort()
    .map((namespace) => [namespace, rulesFor(byNamespace.get(namespace) ?? [])] as const)
  return {
    clusterRules,
    rules: Object.fromEntries(local),
    objects: [
      ...roleObjects({ name }, clusterRules, subject),
      ...local.flatMap(([namespace, rules]) => roleObjects({ name, namespace }, rules, subject)),
    ],
  }
}

const apiVersion = `${RBAC_GROUP}/v1`

/**
 * A Role, or without a namespace a ClusterRole, and its binding if there is a subject. Without
 * rules there are no objects.
 */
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
