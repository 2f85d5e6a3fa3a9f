import * as Effect from "effect/Effect"
import type { ClusterService } from "../cluster/Cluster.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { PART_OF, SET_ID } from "../model/object/marks.ts"
import { groupBy } from "../model/object/order.ts"
import { identityOf, kindKey, type ObjectRef, type Target } from "../model/object/ref.ts"
import type { SetIdentity } from "../model/set/identity.ts"
import { type Member, uidTag } from "../model/set/Member.ts"
import { type LiveObjects, readLive } from "./read.ts"
import type { SourceRead } from "./SourceCache.ts"
import type { WatchCache } from "./WatchCache.ts"

/** What a set's record tells a reader, so that lists can be short and a cache can be checked. */
export interface Membership {
  readonly set: SetIdentity | undefined
  readonly member: (identity: string) => Member | undefined
  readonly members: () => ReadonlyArray<Member>
}

export interface Reading<T> {
  readonly members?: Membership | undefined
  /** Default: metadata is enough. */
  readonly needsBody?: ((target: T) => boolean) | undefined
}

type Read = <T extends Target>(
  targets: ReadonlyArray<T>,
  reading?: Reading<T>,
) => Effect.Effect<LiveObjects, ClusterError>

/** How a task sees the cluster. Objects that are missing from a result do not exist. */
export interface Reader extends Pick<ClusterService, "resolve" | "get" | "list"> {
  /** Asks the server. Deleting relies on this alone. */
  readonly fresh: Read
  /** May answer from the watch cache, or from a list that an earlier task has made. Both can lag. */
  readonly recent: Read
  /** Call it when anything may have changed, so that no earlier list is used again. */
  readonly forgetLists: () => void
  /** Any whole object, for a value. It may come from the watch cache. */
  readonly source: (target: Target) => Effect.Effect<SourceRead, ClusterError>
  /** Makes the next read of a source ask the server. */
  readonly forgetSource: (identity: string) => void
  /** A set's record, if the watch cache holds it. */
  readonly cachedRecord: (ref: ObjectRef) => Effect.Effect<KubeObject | undefined>
  /** Tells the watch cache of our own write, so that its lag cannot hide it. */
  readonly wrote: (object: KubeObject, label: string) => void
  readonly deleted: (ref: ObjectRef, uid: string | undefined) => void
  /** The CRDs that earlier tasks of a `diff` would have applied, by the kind that each defines. */
  readonly plannedCrds: ReadonlyMap<string, KubeObject>
}

export function directReader(cluster: ClusterService): Reader {
  const fresh: Read = (targets, { members, needsBody = () => false } = {}) =>
    readLive(cluster, targets, {
      needsBody,
      memberOf: ({ identity }) => members?.member(identity)?.uid && members.set?.id,
    })
  return {
    resolve: cluster.resolve,
    get: cluster.get,
    list: cluster.list,
    fresh,
    recent: fresh,
    forgetLists: () => {},
    source: ({ ref }) => Effect.map(cluster.get(ref), (object) => ({ object, isCached: false })),
    forgetSource: () => {},
    cachedRecord: () => Effect.undefined,
    wrote: () => {},
    deleted: () => {},
    plannedCrds: new Map(),
  }
}

export function cachedReader(cache: WatchCache): Reader {
  const direct = directReader(cache.cluster)
  const recent = Effect.fnUntraced(function* <T extends Target>(
    targets: ReadonlyArray<T>,
    reading: Reading<T> = {},
  ): Effect.fn.Return<LiveObjects, ClusterError> {
    const { members, needsBody = () => false } = reading
    if (!members?.set) return yield* direct.fresh(targets, reading)
    const live: LiveObjects = new Map()
    const groups = groupBy(targets, ({ ref }) => `${kindKey(ref)}/${ref.namespace}`)
    for (const [first, ...others] of groups.values()) {
      if (!first) continue
      const metadataOnly = !needsBody(first) && !others.some(needsBody)
      const informer = yield* cache.informerFor(first.ref, { label: PART_OF, metadataOnly })
      for (const { identity } of [first, ...others]) {
        const object = informer.get(identity)
        if (object?.metadata.labels?.[PART_OF] !== members.set.id) continue
        // One that the record does not know by its UID may be one that we have deleted since.
        if (members.member(identity)?.uid === uidTag(object.metadata.uid))
          live.set(identity, object)
      }
    }
    const missing = targets.filter(({ identity }) => !live.has(identity))
    for (const entry of yield* direct.fresh(missing, reading)) live.set(...entry)
    return live
  })
  return {
    ...direct,
    recent,
    source: (target) =>
      Effect.flatMap(cache.sourceInformerFor(target.ref), (it) => cache.sources.read(target, it)),
    forgetSource: (identity) => cache.sources.forget(identity),
    cachedRecord: (ref) =>
      Effect.map(cache.informerFor(ref, { label: SET_ID, metadataOnly: false }), (informer) =>
        informer.get(identityOf(ref)),
      ),
    wrote: (object, label) => cache.offer(object, label),
    deleted: (ref, uid) => cache.evict(ref, uid),
  }
}
