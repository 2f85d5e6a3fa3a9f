import { arrayAt, valueAt } from "../object/json.ts"

/** One rule of a Role or a ClusterRole. */
export interface PolicyRule {
  readonly apiGroups?: ReadonlyArray<string> | undefined
  readonly resources?: ReadonlyArray<string> | undefined
  readonly resourceNames?: ReadonlyArray<string> | undefined
  readonly nonResourceURLs?: ReadonlyArray<string> | undefined
  readonly verbs: ReadonlyArray<string>
}

export interface Rights {
  /** Held in one namespace. */
  readonly rules?: ReadonlyArray<PolicyRule> | undefined
  /** Held everywhere, and on cluster-scoped objects. */
  readonly clusterRules?: ReadonlyArray<PolicyRule> | undefined
}

/** One verb on one resource, or on one `path`. Without a namespace, it holds everywhere. */
export interface Permission {
  readonly verb: string
  readonly group?: string | undefined
  /** The plural, and after a `/` the subresource. */
  readonly resource?: string | undefined
  readonly name?: string | undefined
  readonly namespace?: string | undefined
  readonly path?: string | undefined
}

export const RBAC_GROUP = "rbac.authorization.k8s.io"

function expand(rule: PolicyRule, namespace: string | undefined): ReadonlyArray<Permission> {
  const { apiGroups = [], resources = [], resourceNames = [], nonResourceURLs = [] } = rule
  const names = resourceNames.length > 0 ? resourceNames : [undefined]
  const objects = apiGroups.flatMap((group) =>
    resources.flatMap((resource) => names.map((name) => ({ group, resource, name, namespace }))),
  )
  return [...objects, ...nonResourceURLs.map((path) => ({ path }))].flatMap((target) =>
    rule.verbs.map((verb) => ({ verb, ...target })),
  )
}

export const permissionsOf = (
  { rules = [], clusterRules = [] }: Rights,
  namespace: string,
): ReadonlyArray<Permission> => [
  ...rules.flatMap((rule) => expand(rule, namespace)),
  ...clusterRules.flatMap((rule) => expand(rule, undefined)),
]

/** A rule that lacks a part grants nothing, so checking it would prove nothing. */
export function rightsProblem(rights: Rights): string | undefined {
  for (const field of ["rules", "clusterRules"]) {
    const rules = valueAt(rights, field) ?? []
    if (!Array.isArray(rules)) return `"${field}" must be an array`
    for (const [index, rule] of rules.entries()) {
      const has = (part: string): boolean => arrayAt(rule, part).length > 0
      const isPath = field === "clusterRules" && has("nonResourceURLs")
      if (!has("verbs") || !(isPath || (has("apiGroups") && has("resources"))))
        return `item ${index + 1} of "${field}" needs the arrays apiGroups, resources and verbs`
    }
  }
  return undefined
}
