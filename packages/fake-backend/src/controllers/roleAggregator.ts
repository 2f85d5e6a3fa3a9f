import type { KubeObject } from "kubeplan"
import { arrayAt, canonicalJson, groupKindOf, isRecord, jsonEquals } from "#core"
import { selects } from "../server/store/selectors.ts"
import { type Observer, uidOf, type World } from "./World.ts"

const CLUSTER_ROLE = "ClusterRole.rbac.authorization.k8s.io"

const selectorsOf = (role: KubeObject | undefined): ReadonlyArray<unknown> =>
  arrayAt(role, "aggregationRule", "clusterRoleSelectors")

const picks = (selector: unknown, role: KubeObject): boolean =>
  isRecord(selector) && selects(selector, role.metadata.labels ?? {})

/** Fills in the `rules` of a ClusterRole that has an `aggregationRule`. */
export function roleAggregator(world: World): Observer {
  const aggregates = new Set<string>()

  function aggregate(role: KubeObject): void {
    const { name } = role.metadata
    const parts = selectorsOf(role).flatMap((selector) =>
      world
        .all(CLUSTER_ROLE)
        .filter((part) => part.metadata.name !== name && picks(selector, part))
        .sort((left, right) => (left.metadata.name < right.metadata.name ? -1 : 1)),
    )
    const all = parts.flatMap((part) => arrayAt(part, "rules"))
    const rules = [...new Map(all.map((rule) => [canonicalJson(rule), rule])).values()]
    if (!aggregates.has(uidOf(role)) || jsonEquals(rules, arrayAt(role, "rules"))) return
    world.send(role, {
      method: "PATCH",
      headers: { "content-type": "application/apply-patch+yaml" },
      query: { fieldManager: "clusterrole-aggregation-controller", force: "true" },
      body: {
        apiVersion: role.apiVersion,
        kind: role.kind,
        metadata: { name },
        ...(rules.length > 0 && { rules }),
      },
    })
  }

  return ({ type, object, previous = object }) => {
    if (groupKindOf(object) !== CLUSTER_ROLE) return
    if (type !== "DELETED" && selectorsOf(object).length > 0) aggregates.add(uidOf(object))
    else aggregates.delete(uidOf(object))
    for (const uid of aggregates) {
      const concerned = selectorsOf(world.byUid(uid)).some(
        (selector) => picks(selector, object) || picks(selector, previous),
      )
      if (concerned || uid === uidOf(object)) world.visit("Aggregation of", uid, aggregate)
    }
  }
}
