import type { KubeObject } from "kubeplan"
import { groupKindOf, groupOf, jsonEquals } from "#core"
import { changesDiscovery } from "../client/Kinds.ts"
import { type Amounts, amountsOf, listOf, sum, ZERO } from "../server/admission/amounts.ts"
import { QUOTA } from "../server/admission/quota/resourceQuota.ts"
import { isInScope } from "../server/admission/quota/scopes.ts"
import { isTracked, usageOf } from "../server/admission/quota/usage.ts"
import type { Named } from "../server/rest/ApiError.ts"
import { child, isEmpty, specOf } from "../server/tree.ts"
import { type Observer, uidOf, type World } from "./World.ts"

const NOTHING: Amounts = new Map()

/**
 * Keeps the `status` of each ResourceQuota. It counts a namespace once, and adjusts the total on
 * each write.
 */
export function quotaUsage(world: World): Observer {
  /**
   * The usage by namespace and then by the quota's UID. It is `undefined` until the quota is first
   * counted.
   */
  const totals = new Map<string, Map<string, Amounts | undefined>>()

  function shareOf(quota: KubeObject, object: KubeObject | undefined): Amounts {
    const kind = object && isInScope(quota, object) && world.kinds.nearest(object)
    return kind
      ? usageOf({ group: groupOf(kind.apiVersion), plural: kind.plural }, object)
      : NOTHING
  }

  const isServed = ({ group, plural }: Named): boolean =>
    world.kinds.find(group, (kind) => kind.namespaced && kind.plural === plural) !== undefined

  function report(quota: KubeObject): void {
    const { namespace = "" } = quota.metadata
    const total =
      totals.get(namespace)?.get(uidOf(quota)) ??
      [...world.uidsIn(namespace)].reduce(
        (all, uid) => sum(all, shareOf(quota, world.byUid(uid))),
        NOTHING,
      )
    totals.get(namespace)?.set(uidOf(quota), total)
    const hard = child(specOf(quota), "hard")
    const reported = amountsOf(child(child(quota, "status"), "used"))
    // As on a real cluster, a name that was reported once stays when its kind is uninstalled.
    const used = new Map(
      [...amountsOf(hard).keys()]
        .filter((name) => reported.has(name) || isTracked(name, isServed))
        .map((name) => [name, total.get(name) ?? ZERO]),
    )
    // Amounts are compared by value, because another controller may have written `1000m` for `1`.
    const isCurrent =
      jsonEquals(hard, child(child(quota, "status"), "hard")) &&
      reported.size === used.size &&
      [...used].every(([name, { nanos }]) => reported.get(name)?.nanos === nanos)
    if (!isCurrent) world.setStatus(quota, isEmpty(hard) ? {} : { hard, used: listOf(used) })
  }

  return ({ type, object, previous }) => {
    const { namespace = "" } = object.metadata
    if (changesDiscovery(object)) {
      for (const quota of world.all(QUOTA)) world.visit("Usage of quota", uidOf(quota), report)
    }
    if (groupKindOf(object) === QUOTA) {
      const quotas = totals.get(namespace) ?? new Map<string, Amounts | undefined>()
      totals.set(namespace, quotas)
      if (type === "DELETED") quotas.delete(uidOf(object))
      else if (!jsonEquals(object["spec"], previous?.["spec"])) quotas.set(uidOf(object), undefined)
    }
    const quotas = totals.get(namespace)
    for (const [uid, total] of quotas ?? []) {
      const quota = world.byUid(uid)
      if (quota && total) {
        const added = sum(total, shareOf(quota, type === "DELETED" ? undefined : object))
        quotas?.set(uid, sum(added, shareOf(quota, previous), -1n))
      }
      world.visit("Usage of quota", uid, report)
    }
  }
}
