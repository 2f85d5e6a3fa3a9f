import * as Effect from "effect/Effect"
import type { Session } from "../engine/Session.ts"
import type { ClusterError } from "../errors/cluster.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { refOf } from "../object/ref.ts"

/**
 * Takes our owner's reference off an object that someone marked to be kept after we had applied it.
 * Sparing it is of no use if the garbage collector takes it next.
 */
export function disown(
  { cluster, fieldManager, store, preview }: Session,
  live: KubeObject | undefined,
): Effect.Effect<unknown, ClusterError> {
  if (!live || preview) return Effect.void
  const { ownerReferences: all = [], resourceVersion } = live.metadata
  const ownerReferences = all.filter(({ uid }) => uid !== store?.set.owner?.reference.uid)
  if (ownerReferences.length === all.length) return Effect.void
  const body = { metadata: { resourceVersion, ownerReferences } }
  return cluster
    .patch(refOf(live), { type: "merge", body }, { fieldManager })
    .pipe(Effect.catchTag("NotFound", () => Effect.void))
}
