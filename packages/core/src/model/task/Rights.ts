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
