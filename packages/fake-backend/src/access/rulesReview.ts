import type { User } from "../server/admission/user.ts"
import { grantsOf, type Stored } from "../server/rbac/authorizer.ts"
import { child, text } from "../server/tree.ts"

/** The status of a SelfSubjectRulesReview, which `kubectl auth can-i --list` prints. */
export function rulesReview(stored: Stored, user: User, namespace: string): object {
  const grants = [...grantsOf(stored, user, namespace)]
  const rules = grants.flatMap((grant) => grant.rules ?? [])
  const missing = grants
    .filter((grant) => !grant.rules)
    .map(({ binding }) => child(binding, "roleRef"))
    .map(
      (role) =>
        `${text(role, "kind").toLowerCase()}.rbac.authorization.k8s.io "${text(role, "name")}" not found`,
    )
  return {
    resourceRules: structuredClone(rules.filter((rule) => rule["resources"])),
    nonResourceRules: structuredClone(rules.filter((rule) => rule["nonResourceURLs"])),
    incomplete: false,
    ...(missing.length > 0 && { evaluationError: missing.join(", ") }),
  }
}
