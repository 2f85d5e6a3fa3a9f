import * as Effect from "effect/Effect"
import type { Session } from "../engine/Session.ts"
import type { ClusterError } from "../errors/cluster.ts"
import { PART_OF } from "../object/marks.ts"
import { groupBy } from "../object/order.ts"
import { uidTag } from "../set/standing.ts"
import { type LiveObjects, readLive, type Target } from "./read.ts"

/** Reads from the server, using the set's label to keep lists short. Deleting relies on this alone. */
export function readFresh<T extends Target>(
  { cluster, store }: Session,
  targets: ReadonlyArray<T>,
  needsBody: (target: T) => boolean,
): Effect.Effect<LiveObjects, ClusterError> {
  const memberOf = ({ identity }: T): string | undefined =>
    store?.known?.members.get(identity)?.uid && store.set.id
  return readLive(cluster, targets, { needsBody, memberOf })
}

/** Like `readFresh`, but takes our members from the watch cache if there is one. They may lag. */
export const readCached = Effect.fnUntraced(function* <T extends Target>(
  session: Session,
  targets: ReadonlyArray<T>,
  needsBody: (target: T) => boolean,
): Effect.fn.Return<LiveObjects, ClusterError> {
  const { cache, store } = session
  if (!cache || !store) return yield* readFresh(session, targets, needsBody)
  const cached: LiveObjects = new Map()
  const groups = groupBy(targets, ({ ref }) => `${ref.apiVersion}/${ref.kind}/${ref.namespace}`)
  for (const [first, ...others] of groups.values()) {
    if (!first) continue
    const metadataOnly = !needsBody(first) && !others.some(needsBody)
    const mirror = yield* cache.mirrorFor(first.ref, { label: PART_OF, metadataOnly })
    for (const { identity } of [first, ...others]) {
      const object = mirror.get(identity)
      if (object?.metadata.labels?.[PART_OF] !== store.set.id) continue
      // One that the record does not know by its UID may be one that we have deleted since.
      if (store.known?.members.get(identity)?.uid === uidTag(object)) cached.set(identity, object)
    }
  }
  const missing = targets.filter(({ identity }) => !cached.has(identity))
  for (const [identity, object] of yield* readFresh(session, missing, needsBody)) {
    cached.set(identity, object)
  }
  return cached
})
