import * as Effect from "effect/Effect"
import type { Reader } from "../../live/Reader.ts"
import { isKept } from "../../model/apply/keep.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { arrayAt, jsonEquals, recordAt, stringAt } from "../../model/object/json.ts"
import { isStatefulSet } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import type { Writer } from "../Writer.ts"

export const deletesItsClaims = (live: KubeObject): boolean =>
  isStatefulSet(live) &&
  stringAt(live, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") === "Delete"

/**
 * Removes a StatefulSet's owner references from its claims, so that they outlive it, and returns
 * the updated StatefulSet. With `onlyIfKept`, it does so only if one of the claims has a keep mark.
 */
export const keepClaims = Effect.fnUntraced(function* (
  reader: Reader,
  writer: Writer,
  live: KubeObject,
  { onlyIfKept }: { readonly onlyIfKept: boolean },
): Effect.fn.Return<{ readonly live: KubeObject; readonly kept: number }, ClusterError> {
  const { namespace, uid, resourceVersion } = live.metadata
  const query = { apiVersion: "v1", kind: "PersistentVolumeClaim", namespace, metadataOnly: true }
  const claims = (yield* reader.list(query)).items.filter(({ metadata }) =>
    metadata.ownerReferences?.some((reference) => reference.uid === uid),
  )
  if (!claims.some((claim) => !onlyIfKept || isKept(claim))) return { live, kept: 0 }

  // The controller would put the references back for as long as the policy says Delete.
  const spec = { persistentVolumeClaimRetentionPolicy: { whenDeleted: "Retain" } }
  const patch = { metadata: { resourceVersion }, spec }
  const retaining = yield* writer.patchBeforeDelete(live, patch)
  for (const claim of claims) {
    // Unlike a merge patch, this needs no version, which the controller's own write would change.
    yield* writer.removeOwner(claim, uid ?? "")
  }
  return { live: retaining, kept: claims.length }
})

/** A new StatefulSet adopts the pods of the one that it replaces if its selector matches them. */
export function canAdoptPods(successor: KubeObject, live: KubeObject): boolean {
  const selector = recordAt(successor, "spec", "selector")
  if (jsonEquals(selector, recordAt(live, "spec", "selector"))) return true
  const labels = recordAt(live, "spec", "template", "metadata", "labels")
  return (
    arrayAt(selector, "matchExpressions").length === 0 &&
    Object.entries(recordAt(selector, "matchLabels")).every(([key, value]) => labels[key] === value)
  )
}
