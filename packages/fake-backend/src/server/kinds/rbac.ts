import { jsonEquals } from "#core"
import type { KindRules } from "../rest/Call.ts"
import { child, ensure, items, text, texts, type Tree } from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import { dnsSubdomain, pathSegment } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"

const RBAC = "rbac.authorization.k8s.io"

function validateRule(problems: Problems, path: string, rule: Tree, namespaced: boolean): void {
  if (texts(rule, "verbs").length === 0)
    problems.required(`${path}.verbs`, "verbs must contain at least one value")
  const urls = rule["nonResourceURLs"]
  if (!urls) {
    if (!rule["apiGroups"])
      problems.required(`${path}.apiGroups`, "resource rules must supply at least one api group")
    if (!rule["resources"])
      problems.required(`${path}.resources`, "resource rules must supply at least one resource")
    return
  }
  if (namespaced)
    problems.invalid(
      `${path}.nonResourceURLs`,
      urls,
      "namespaced rules cannot apply to non-resource URLs",
    )
  if (rule["apiGroups"] || rule["resources"] || rule["resourceNames"]) {
    problems.invalid(
      `${path}.nonResourceURLs`,
      urls,
      "rules cannot apply to both regular resources and non-resource URLs",
    )
  }
}

export const roleRules: KindRules = {
  name: pathSegment,
  createsOnUpdate: true,
  validate: (problems, role, _old, { resource }) => {
    items(role, "rules").forEach((rule, index) =>
      validateRule(problems, `rules[${index}]`, rule, resource.namespaced),
    )
    items(child(role, "aggregationRule"), "clusterRoleSelectors").forEach((selector, index) => {
      const [at, before] = [`aggregationRule.clusterRoleSelectors[${index}]`, problems.all.length]
      validateSelector(problems, at, selector)
      if (problems.all.length > before) problems.invalid(at, selector, "invalid label selector.")
    })
    if (role["aggregationRule"] && !child(role, "aggregationRule")["clusterRoleSelectors"]) {
      problems.required(
        "aggregationRule.clusterRoleSelectors",
        "at least one clusterRoleSelector required if aggregationRule is non-nil",
      )
    }
  },
}

function validateSubject(
  problems: Problems,
  path: string,
  subject: Tree,
  namespaced: boolean,
): void {
  const { kind, name, apiGroup = "" } = subject
  if (!name) problems.required(`${path}.name`)
  if (kind === "ServiceAccount") {
    if (name) problems.check(`${path}.name`, text(subject, "name"), dnsSubdomain)
    problems.oneOf(`${path}.apiGroup`, apiGroup, [""])
    if (!namespaced && !subject["namespace"]) problems.required(`${path}.namespace`)
  } else if (kind === "User" || kind === "Group")
    problems.oneOf(`${path}.apiGroup`, apiGroup, [RBAC])
  problems.oneOf(`${path}.kind`, kind, ["ServiceAccount", "User", "Group"])
}

export const bindingRules: KindRules = {
  name: pathSegment,
  createsOnUpdate: true,
  defaults: (binding) => {
    ensure(binding, "roleRef")["apiGroup"] ||= RBAC
    for (const subject of items(binding, "subjects")) {
      if (subject["kind"] === "User" || subject["kind"] === "Group") subject["apiGroup"] ??= RBAC
    }
  },
  validate: (problems, binding, old, { resource: { namespaced } }) => {
    const role = child(binding, "roleRef")
    problems.oneOf("roleRef.apiGroup", role["apiGroup"], [RBAC])
    problems.oneOf(
      "roleRef.kind",
      role["kind"],
      namespaced ? ["Role", "ClusterRole"] : ["ClusterRole"],
    )
    problems.requiredAs("roleRef.name", text(role, "name"), pathSegment)
    items(binding, "subjects").forEach((one, index) =>
      validateSubject(problems, `subjects[${index}]`, one, namespaced),
    )
    if (old && !jsonEquals(role, old["roleRef"]))
      problems.invalid("roleRef", role, "cannot change roleRef")
  },
}
