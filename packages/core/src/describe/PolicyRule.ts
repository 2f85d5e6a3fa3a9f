import { groupBy } from "../model/object/order.ts"
import type { PolicyRule, Rights } from "../model/task/Rights.ts"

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

/** One phrase for each target, such as `get, list pods in the namespace shop`. */
export const describePermissions = (permissions: ReadonlyArray<Permission>): Array<string> =>
  Array.from(
    groupBy(permissions, describeTarget),
    ([target, group]) => `${group.map(({ verb }) => verb).join(", ")} ${target}`,
  )

function describeTarget({ group, resource, name, namespace, path }: Permission): string {
  if (path !== undefined) return `the path ${path}`
  const place = namespace === undefined ? "cluster-wide" : `in the namespace ${namespace}`
  return `${resource}${group ? ` (${group})` : ""}${name ? ` "${name}"` : ""} ${place}`
}
