import { groupBy } from "../model/object/order.ts"
import type { PolicyRule } from "../model/task/Rights.ts"
import type { Permission } from "./PolicyRule.ts"

const keyOf = ({ verb, group, resource, name, namespace, path }: Permission): string =>
  JSON.stringify([group, resource, path, name, namespace, verb])

/** Each permission once, in a fixed order, less those that a wider one implies. */
export function withoutImplied(permissions: ReadonlyArray<Permission>): ReadonlyArray<Permission> {
  const byKey = new Map(permissions.map((permission) => [keyOf(permission), permission]))
  const isImplied = (key: string, permission: Permission): boolean =>
    [{ name: undefined }, { namespace: undefined }, { name: undefined, namespace: undefined }]
      .map((wider) => keyOf({ ...permission, ...wider }))
      .some((wider) => wider !== key && byKey.has(wider))
  return [...byKey]
    .filter(([key, permission]) => !isImplied(key, permission))
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([, permission]) => permission)
}

type ListField = "verbs" | "resourceNames" | "resources" | "nonResourceURLs"

/**
 * Merges permissions into rules that grant exactly them. They must be distinct, and of one
 * namespace.
 */
export function rulesFor(permissions: ReadonlyArray<Permission>): ReadonlyArray<PolicyRule> {
  const single = permissions.map(({ verb, group = "", resource = "", name, path }): PolicyRule => {
    if (path !== undefined) return { nonResourceURLs: [path], verbs: [verb] }
    const names = name === undefined ? {} : { resourceNames: [name] }
    return { apiGroups: [group], resources: [resource], ...names, verbs: [verb] }
  })
  const fields = ["verbs", "resourceNames", "resources", "nonResourceURLs"] as const
  return fields.reduce(joinedOn, single)
}

/** Joins rules that differ in this field alone, which cannot widen them. */
function joinedOn(rules: ReadonlyArray<PolicyRule>, field: ListField): Array<PolicyRule> {
  const alike = groupBy(rules, (rule) => JSON.stringify({ ...rule, [field]: field in rule }))
  return [...alike.values()].flatMap((group) => {
    const [first] = group
    return first?.[field] ? { ...first, [field]: group.flatMap((it) => it[field] ?? []) } : group
  })
}
