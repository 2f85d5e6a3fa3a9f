import type { KubeObject, PolicyRule, Rbac } from "kubeplan"

const apiVersion = "rbac.authorization.k8s.io/v1"
const apiGroup = "rbac.authorization.k8s.io"

/** Hands out a right that no plan under test holds. */
export const role = (name: string, kind = "Role"): KubeObject => ({
  apiVersion,
  kind,
  metadata: { name },
  rules: [{ apiGroups: [""], resources: ["pods/log"], verbs: ["get"] }],
})

export const binding = (
  name: string,
  roleKind: string,
  roleName: string,
  kind = "RoleBinding",
) => ({
  apiVersion,
  kind,
  metadata: { name },
  roleRef: { apiGroup, kind: roleKind, name: roleName },
  subjects: [{ apiGroup, kind: "User", name: "reader" }],
})

export const claim = (name: string, storageClassName?: string): KubeObject => ({
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: { name },
  spec: {
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "1Gi" } },
    ...(storageClassName && { storageClassName }),
  },
})

export interface Grant {
  readonly namespace: string | undefined
  readonly group: string
  readonly resource: string
  readonly name: string | undefined
  readonly verb: string
}

const expand = (rule: PolicyRule, namespace: string | undefined): Array<Grant> =>
  rule.apiGroups!.flatMap((group) =>
    rule.resources!.flatMap((resource) =>
      (rule.resourceNames?.length ? rule.resourceNames : [undefined]).flatMap((name) =>
        rule.verbs.map((verb) => ({ namespace, group, resource, name, verb })),
      ),
    ),
  )

/** Every single right in the rules. */
export const grantsOf = ({ clusterRules, rules }: Pick<Rbac, "clusterRules" | "rules">) => [
  ...clusterRules.flatMap((rule) => expand(rule, undefined)),
  ...Object.entries(rules).flatMap(([namespace, all]) =>
    all.flatMap((it) => expand(it, namespace)),
  ),
]
