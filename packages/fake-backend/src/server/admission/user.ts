import type { ApiRequest } from "#core"

export interface User {
  /** A service account is `system:serviceaccount:NAMESPACE:NAME`. */
  readonly name: string
  readonly groups?: ReadonlyArray<string> | undefined
}

const SERVICE_ACCOUNT = /^system:serviceaccount:([^:]+):[^:]+$/

/** Adds the groups that authentication implies. */
export function authenticated({ name, groups = [] }: User): User {
  const namespace = groups.length === 0 ? SERVICE_ACCOUNT.exec(name)?.[1] : undefined
  const implied = namespace ? ["system:serviceaccounts", `system:serviceaccounts:${namespace}`] : []
  return { name, groups: [...new Set([...groups, ...implied, "system:authenticated"])] }
}

export const ADMIN = authenticated({ name: "admin", groups: ["system:masters"] })

export function userOf({ headers }: ApiRequest): User {
  const name = headers?.["impersonate-user"]
  if (!name) return ADMIN
  return authenticated({ name, groups: headers["impersonate-group"]?.split(", ").filter(Boolean) })
}
