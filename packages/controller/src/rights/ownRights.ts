import * as Effect from "effect/Effect"
import {
  type ClusterError,
  type ClusterService,
  type KindRef,
  type ServedKind,
  UnknownKind,
} from "kubeplan"
import { groupOf, type Permission } from "#core"
import type { Definition } from "../model/Definition.ts"
import { electionOf, leaseName, type Reach } from "../model/options.ts"

/** A controller with its kinds as the server has them. */
export interface Resolved {
  readonly definition: Definition
  readonly served: ServedKind
  readonly owns: ReadonlyArray<ServedKind>
}

interface OwnRights {
  /** The controller cannot work without these. */
  readonly needed: ReadonlyArray<Permission>
  /** Without these it still works, but makes more requests or records no Events. */
  readonly useful: ReadonlyArray<Permission>
}

export function servedKind(
  cluster: ClusterService,
  subject: KindRef,
): Effect.Effect<ServedKind, ClusterError> {
  return Effect.flatMap(cluster.resolve(subject), (answer) => {
    if (answer._tag === "Served") return Effect.succeed(answer.served)
    const others = answer._tag === "OtherVersions" ? answer.served : []
    return new UnknownKind({ subject, servedVersions: others.map((it) => it.apiVersion) })
  })
}

/** The namespaces in which a kind is watched. `undefined` stands for all. */
export const namespacesOf = (
  { namespaced }: Pick<ServedKind, "namespaced">,
  { namespaces }: Reach,
): ReadonlyArray<string | undefined> =>
  namespaced && namespaces ? [...new Set(namespaces)] : [undefined]

/** The record of a cluster-scoped owner is in the connection's own namespace. */
export const recordNamespaces = (
  owner: ServedKind,
  reach: Reach,
  defaultNamespace: string,
): ReadonlyArray<string | undefined> =>
  reach.namespaces && !owner.namespaced ? [defaultNamespace] : namespacesOf(owner, reach)

export const permissionsOn = (
  { apiVersion, plural }: Pick<ServedKind, "apiVersion" | "plural">,
  namespaces: ReadonlyArray<string | undefined>,
  verbs: ReadonlyArray<string>,
): ReadonlyArray<Permission> =>
  namespaces.flatMap((namespace) =>
    verbs.map((verb) => ({ verb, group: groupOf(apiVersion), resource: plural, namespace })),
  )

export const statusOf = (kind: ServedKind): ServedKind => ({
  ...kind,
  plural: `${kind.plural}/status`,
})

const SECRETS = { apiVersion: "v1", plural: "secrets" }
const EVENTS = { apiVersion: "v1", plural: "events" }
const LEASES = { apiVersion: "coordination.k8s.io/v1", plural: "leases" }

/** What the loop itself asks of the server, whatever the plan or the function does. */
export function ownRights(
  { definition, served, owns }: Resolved,
  reach: Reach,
  defaultNamespace: string,
): OwnRights {
  const ownerNamespaces = namespacesOf(served, reach)
  const needed = [served, ...owns].flatMap((kind) =>
    permissionsOn(kind, namespacesOf(kind, reach), ["list", "watch"]),
  )
  const useful: Array<Permission> = []
  if (definition.form._tag === "Plan") {
    const records = served.namespaced ? ownerNamespaces : [defaultNamespace]
    needed.push(
      ...permissionsOn(served, ownerNamespaces, ["get", "patch"]),
      ...permissionsOn(statusOf(served), ownerNamespaces, ["patch"]),
      ...permissionsOn(SECRETS, records, ["get", "create", "patch", "delete"]),
    )
    useful.push(
      ...permissionsOn(SECRETS, recordNamespaces(served, reach, defaultNamespace), [
        "list",
        "watch",
      ]),
      ...permissionsOn(EVENTS, served.namespaced ? ownerNamespaces : ["default"], [
        "create",
        "patch",
      ]),
    )
  }
  const election = electionOf(reach)
  if (election) {
    const namespace = [election.namespace ?? defaultNamespace]
    const name = leaseName(definition.name, election)
    needed.push(
      ...permissionsOn(LEASES, namespace, ["get", "update"]).map((it) => ({ ...it, name })),
    )
    // RBAC cannot limit a creation to one name. Someone else may have made the Lease for us.
    useful.push(...permissionsOn(LEASES, namespace, ["create"]))
  }
  return { needed, useful }
}
