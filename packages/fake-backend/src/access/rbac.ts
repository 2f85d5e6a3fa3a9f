import type { KubeObject } from "kubeplan"
import { arrayAt, stringAt } from "#core"
import type { ApiServer } from "../server/ApiServer.ts"

export interface User {
  /** A service account is `system:serviceaccount:NAMESPACE:NAME`. */
  readonly name: string
  readonly groups?: ReadonlyArray<string> | undefined
}

/** What an access review asks about: a resource, or else a `path`. */
export interface Attempt {
  readonly verb: string
  readonly group?: string | undefined
  readonly resource?: string | undefined
  readonly subresource?: string | undefined
  readonly namespace?: string | undefined
  readonly name?: string | undefined
  readonly path?: string | undefined
}

export const RBAC_GROUP = "rbac.authorization.k8s.io"

const SERVICE_ACCOUNT = /^system:serviceaccount:([^:]+):[^:]+$/
const PUBLIC_PATH = /^\/(?:(?:apis?|openapi)(?:\/.*)?|healthz|livez|readyz|version\/?)$/

export const isSelfReview = ({ verb, group, resource }: Attempt): boolean =>
  verb === "create" &&
  (group === "authorization.k8s.io" || group === "authentication.k8s.io") &&
  resource?.startsWith("selfsubject") === true

/** With the groups that authentication adds. */
export function authenticated({ name, groups = [] }: User): User {
  const namespace = groups.length === 0 ? SERVICE_ACCOUNT.exec(name)?.[1] : undefined
  const implied = namespace ? ["system:serviceaccounts", `system:serviceaccounts:${namespace}`] : []
  return { name, groups: [...new Set([...groups, ...implied, "system:authenticated"])] }
}

function names(subject: unknown, binding: KubeObject, user: User): boolean {
  const name = stringAt(subject, "name") ?? ""
  const namespace = stringAt(subject, "namespace") || binding.metadata.namespace
  switch (stringAt(subject, "kind")) {
    case "User":
      return user.name === name
    case "Group":
      return user.groups?.includes(name) ?? false
    case "ServiceAccount":
      return user.name === `system:serviceaccount:${namespace}:${name}`
    default:
      return false
  }
}

function covers(rule: unknown, attempt: Attempt): boolean {
  const { verb, group = "", resource, subresource, name = "", path = "" } = attempt
  const lists = (field: string, ...values: ReadonlyArray<string>): boolean =>
    arrayAt(rule, field).some((entry) => entry === "*" || values.includes(entry as string))
  if (!lists("verbs", verb)) return false
  if (resource === undefined) {
    const urls = arrayAt(rule, "nonResourceURLs") as ReadonlyArray<string>
    return urls.some((url) =>
      url.endsWith("*") ? path.startsWith(url.slice(0, -1)) : url === path,
    )
  }
  const resources = subresource ? [`${resource}/${subresource}`, `*/${subresource}`] : [resource]
  const only = arrayAt(rule, "resourceNames")
  return (
    lists("apiGroups", group) &&
    lists("resources", ...resources) &&
    (only.length === 0 || only.includes(name))
  )
}

/** Why the stored roles and bindings allow this, or `undefined` when they do not. */
export function grantFor(server: ApiServer, user: User, attempt: Attempt): string | undefined {
  if (user.groups?.includes("system:masters")) return ""
  const open =
    attempt.resource === undefined
      ? attempt.verb === "get" && PUBLIC_PATH.test(attempt.path ?? "")
      : isSelfReview(attempt)
  if (open && user.groups?.includes("system:authenticated")) return ""

  const local = attempt.namespace
    ? server.objects(`RoleBinding.${RBAC_GROUP}`, attempt.namespace)
    : []
  for (const binding of [...server.objects(`ClusterRoleBinding.${RBAC_GROUP}`), ...local]) {
    if (!arrayAt(binding, "subjects").some((subject) => names(subject, binding, user))) continue
    const kind = stringAt(binding, "roleRef", "kind")
    const name = stringAt(binding, "roleRef", "name")
    const role = server
      .objects(`${kind}.${RBAC_GROUP}`, kind === "Role" ? attempt.namespace : undefined)
      .find(({ metadata }) => metadata.name === name)
    if (arrayAt(role, "rules").some((rule) => covers(rule, attempt))) {
      return `RBAC: allowed by ${binding.kind} "${binding.metadata.name}" of ${kind} "${name}"`
    }
  }
  return undefined
}
