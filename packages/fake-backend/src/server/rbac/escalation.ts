// Nobody grants a right that they do not hold, unless they may `escalate` or `bind`.
import { jsonEquals } from "#core"
import { userOf } from "../admission/user.ts"
import { forbidden, notFound } from "../rest/ApiError.ts"
import type { Call } from "../rest/Call.ts"
import { child, items, metaOf, text, type Tree, withMeta } from "../tree.ts"
import { grantFor, grantsOf, isSuperuser, rulesBoundBy, type Stored } from "./authorizer.ts"
import { allows, type Attempt, RBAC_GROUP, rightsOf } from "./rules.ts"

const ALL_RIGHTS = [
  { verbs: ["*"], apiGroups: ["*"], resources: ["*"] },
  { verbs: ["*"], nonResourceURLs: ["*"] },
]

const listed = (values: ReadonlyArray<string | undefined>): string =>
  `[${values.map((one) => JSON.stringify(one)).join(" ")}]`

/** One line for each resource with its verbs, and one for each path and verb. */
function describe(rights: ReadonlyArray<Attempt>): string {
  const verbs = new Map<string, ReadonlyArray<string>>()
  const lines = new Set<string>()
  for (const { verb, group, resource, subresource, name, path } of rights) {
    const target = [
      `APIGroups:${listed([group])}`,
      `Resources:${listed([subresource === undefined ? resource : `${resource}/${subresource}`])}`,
      ...(name === undefined ? [] : [`ResourceNames:${listed([name])}`]),
    ].join(", ")
    if (path === undefined) verbs.set(target, [...(verbs.get(target) ?? []), verb])
    else lines.add(`{NonResourceURLs:${listed([path])}, Verbs:${listed([verb])}}`)
  }
  for (const [target, all] of verbs) lines.add(`{${target}, Verbs:${listed(all)}}`)
  return [...lines].sort().join("\n")
}

/** The garbage collector may lift finalizers and owners from a role that it could not have written. */
function changesOnlyCollection(object: Tree, old: Tree): boolean {
  const ignored = { ownerReferences: undefined, finalizers: undefined, managedFields: undefined }
  return jsonEquals(withMeta(object, ignored), withMeta(old, ignored))
}

export function refuseEscalation(call: Call, object: Tree, old: Tree | undefined): void {
  const { server, resource, namespace, request } = call
  if (resource.group !== RBAC_GROUP) return
  const user = userOf(request)
  if (isSuperuser(user) || (old && changesOnlyCollection(object, old))) return
  const stored: Stored = (kind, within) => server.store.list(kind, within)
  const isBinding = resource.kind.endsWith("Binding")
  const reference = child(object, "roleRef")
  const right = isBinding
    ? {
        verb: "bind",
        resource: `${text(reference, "kind").toLowerCase()}s`,
        name: text(reference, "name"),
      }
    : { verb: "escalate", resource: resource.plural, name: call.name }
  if (grantFor(stored, user, { ...right, group: RBAC_GROUP, namespace }) !== undefined) return

  const granted = isBinding ? rulesBoundBy(stored, object) : items(object, "rules")
  if (!granted) throw notFound({ group: RBAC_GROUP, plural: resource.plural }, right.name)
  const held = [...grantsOf(stored, user, namespace)].flatMap(({ rules = [] }) => rules)
  const lacking = (rules: ReadonlyArray<Tree>): ReadonlyArray<Attempt> =>
    rules.flatMap(rightsOf).filter((one) => !held.some((rule) => allows(rule, one)))
  const refuse = (why: string): never => {
    throw forbidden(resource, text(metaOf(object), "name"), why)
  }
  const missing = lacking(granted)
  if (missing.length > 0) {
    const who = `user ${JSON.stringify(user.name)} (groups=${listed(user.groups ?? [])})`
    refuse(
      `${who} is attempting to grant RBAC permissions not currently held:\n${describe(missing)}`,
    )
  }
  if ((object["aggregationRule"] || old?.["aggregationRule"]) && lacking(ALL_RIGHTS).length > 0) {
    refuse("must have cluster-admin privileges to use the aggregationRule")
  }
}
