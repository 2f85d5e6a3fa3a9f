// Who may do what, by the stored roles and bindings and by those that every cluster starts with.
import type { User } from "../admission/user.ts"
import { selects } from "../store/selectors.ts"
import { child, items, metaOf, nameOf, text, type Tree } from "../tree.ts"
import { defaultRolesJson } from "./defaultRoles.generated.ts"
import { allows, type Attempt, RBAC_GROUP } from "./rules.ts"

/** The stored objects of a `Kind.group`, in one namespace if it is given. */
export type Stored = (groupKind: string, namespace?: string) => ReadonlyArray<Tree>

let parsed: ReadonlyArray<Tree> | undefined

/**
 * The default roles and bindings apply without being stored, so that a new cluster is small and
 * starts at once.
 */
export const defaultRoles = (): ReadonlyArray<Tree> =>
  (parsed ??= JSON.parse(defaultRolesJson) as ReadonlyArray<Tree>)

/** A stored object takes the place of the default one of its name. */
function objectsOf(stored: Stored, kind: string, namespace = ""): ReadonlyArray<Tree> {
  const found = stored(`${kind}.${RBAC_GROUP}`, namespace)
  const names = new Set(found.map(nameOf))
  const implied = defaultRoles().filter(
    (one) =>
      one["kind"] === kind &&
      text(metaOf(one), "namespace") === namespace &&
      !names.has(nameOf(one)),
  )
  return [...found, ...implied]
}

/**
 * Collects a role's rules with those that it aggregates. The aggregation controller sees only
 * stored roles, so the default ones are added here.
 */
function rulesOf(
  role: Tree,
  roles: ReadonlyArray<Tree>,
  seen = new Set([role]),
): ReadonlyArray<Tree> {
  const selectors = items(child(role, "aggregationRule"), "clusterRoleSelectors")
  const parts = selectors.flatMap((selector) =>
    roles.filter(
      (one) => !seen.has(one) && selects(selector, child(metaOf(one), "labels")) && seen.add(one),
    ),
  )
  return [...items(role, "rules"), ...parts.flatMap((part) => rulesOf(part, roles, seen))]
}

/**
 * Returns the rules of the role that a binding names, or `undefined` if that role does not exist.
 */
export function rulesBoundBy(stored: Stored, binding: Tree): ReadonlyArray<Tree> | undefined {
  const { kind, name } = child(binding, "roleRef")
  const roles =
    kind === "Role"
      ? objectsOf(stored, "Role", text(metaOf(binding), "namespace"))
      : objectsOf(stored, "ClusterRole")
  const role = roles.find((one) => nameOf(one) === name)
  return role && rulesOf(role, roles)
}

function names(subject: Tree, binding: Tree, user: User): boolean {
  const name = text(subject, "name")
  const namespace = text(subject, "namespace") || text(metaOf(binding), "namespace")
  if (subject["kind"] === "Group") return user.groups?.includes(name) ?? false
  return (
    user.name === (subject["kind"] === "User" ? name : `system:serviceaccount:${namespace}:${name}`)
  )
}

export interface Grant {
  readonly binding: Tree
  readonly subject: Tree
  /** Absent when the binding names a role that does not exist. */
  readonly rules: ReadonlyArray<Tree> | undefined
}

/** The bindings that name the user, at the cluster scope and in the namespace. */
export function* grantsOf(stored: Stored, user: User, namespace?: string): Generator<Grant> {
  const local = namespace ? objectsOf(stored, "RoleBinding", namespace) : []
  for (const binding of [...objectsOf(stored, "ClusterRoleBinding"), ...local]) {
    const subject = items(binding, "subjects").find((one) => names(one, binding, user))
    if (subject) yield { binding, subject, rules: rulesBoundBy(stored, binding) }
  }
}

export const isSuperuser = ({ groups }: User): boolean =>
  groups?.includes("system:masters") === true

function describe({ binding, subject }: Grant): string {
  const namespace = text(metaOf(binding), "namespace")
  const quoted = (name: string, within: string): string => `"${name}${within && `/${within}`}"`
  const role = child(binding, "roleRef")
  const home = subject["kind"] === "ServiceAccount" ? text(subject, "namespace") || namespace : ""
  return [
    `${text(binding, "kind")} ${quoted(nameOf(binding), namespace)}`,
    `of ${text(role, "kind")} ${quoted(text(role, "name"), "")}`,
    `to ${text(subject, "kind")} ${quoted(text(subject, "name"), home)}`,
  ].join(" ")
}

/** Why the user may do this, or `undefined` when they may not. */
export function grantFor(stored: Stored, user: User, attempt: Attempt): string | undefined {
  if (isSuperuser(user)) return ""
  for (const grant of grantsOf(stored, user, attempt.namespace)) {
    if (grant.rules?.some((rule) => allows(rule, attempt)))
      return `RBAC: allowed by ${describe(grant)}`
  }
  return undefined
}
