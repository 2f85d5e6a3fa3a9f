import * as Effect from "effect/Effect"
import type { ClusterService, ListQuery } from "../cluster/Cluster.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { PART_OF } from "../model/object/marks.ts"
import { groupBy } from "../model/object/order.ts"
import { identityOf, kindKey, type ObjectRef, refOf, type Target } from "../model/object/ref.ts"

export type LiveObjects = Map<string, KubeObject>

export interface ReadOptions<T> {
  readonly needsBody: (target: T) => boolean
  /** The id of the set that this object is known to have joined. */
  readonly memberOf?: ((target: T) => string | undefined) | undefined
}

/** How many requests one task has under way. The cluster bounds the sum over all tasks. */
export const FAN_OUT = 64

/** A list makes the server scan a whole collection, which a few single reads do not. */
export const MAX_READ_SINGLY = 16
export const MIN_LISTED = 3
const LIST_OVERSCAN = 4
const MIN_LIST_LIMIT = 200

/** One list that is likely to have these objects of one kind, and not many others. */
export function listFor(
  cluster: Pick<ClusterService, "list">,
  refs: ReadonlyArray<ObjectRef>,
  { setId, metadataOnly }: { readonly setId: string | undefined; readonly metadataOnly: boolean },
): ReturnType<ClusterService["list"]> {
  const { apiVersion = "", kind = "", namespace } = refs[0] ?? {}
  const query: ListQuery = {
    apiVersion,
    kind,
    namespace: refs.every((ref) => ref.namespace === namespace) ? namespace : undefined,
    labelSelector: setId && `${PART_OF}=${setId}`,
    metadataOnly,
  }
  return cluster.list(query, { limit: Math.max(MIN_LIST_LIMIT, refs.length * LIST_OVERSCAN) })
}

/** Reads objects in the fewest cheap requests. Those missing from the result do not exist. */
export const readLive = Effect.fnUntraced(function* <T extends Target>(
  cluster: ClusterService,
  targets: ReadonlyArray<T>,
  options: ReadOptions<T>,
): Effect.fn.Return<LiveObjects, ClusterError> {
  const live: LiveObjects = new Map()
  const unread = new Map(targets.map((target) => [target.identity, target]))

  const list = (group: ReadonlyArray<T>, setId?: string): Effect.Effect<void, ClusterError> => {
    if (group.length < MIN_LISTED) return Effect.void
    const refs = group.map(({ ref }) => ref)
    return listFor(cluster, refs, { setId, metadataOnly: !group.some(options.needsBody) }).pipe(
      Effect.map(({ items, complete }) => {
        const wanted = new Set(group.map(({ identity }) => identity))
        for (const item of items) {
          const identity = identityOf(refOf(item))
          if (wanted.has(identity) && unread.delete(identity)) live.set(identity, item)
        }
        // A member that lost its label is missing from a filtered list, and still exists.
        if (complete && setId === undefined) for (const identity of wanted) unread.delete(identity)
      }),
      Effect.catchTag(["Forbidden", "Rejected"], () => Effect.void),
    )
  }

  if (targets.length > MAX_READ_SINGLY) {
    const byKind = groupBy(targets, ({ ref }) => kindKey(ref))
    const listKind = Effect.fnUntraced(function* (group: ReadonlyArray<T>) {
      const members = groupBy(group, (target) => options.memberOf?.(target))
      for (const [setId, ofSet] of members) if (setId !== undefined) yield* list(ofSet, setId)
      const rest = group.filter(({ identity }) => unread.has(identity))
      const byNamespace = groupBy(rest, ({ ref }) => ref.namespace).values()
      yield* Effect.forEach(byNamespace, (it) => list(it), { concurrency: FAN_OUT, discard: true })
    })
    yield* Effect.forEach(byKind.values(), listKind, { concurrency: FAN_OUT, discard: true })
  }
  yield* Effect.forEach(
    [...unread.values()],
    (target) =>
      Effect.map(
        cluster.get(target.ref, { metadataOnly: !options.needsBody(target) }),
        (object) => {
          if (object) live.set(target.identity, object)
        },
      ),
    { concurrency: FAN_OUT, discard: true },
  )
  return live
})

/** The objects that a readiness rule asks for, less those that are missing or not ours to read. */
export const readRelated = (
  cluster: Pick<ClusterService, "get">,
  refs: ReadonlyArray<ObjectRef>,
): Effect.Effect<ReadonlyArray<KubeObject>, ClusterError> =>
  Effect.forEach(refs, (ref) =>
    Effect.catchTag(cluster.get(ref), ["Forbidden", "UnknownKind"], () => Effect.undefined),
  ).pipe(Effect.map((objects) => objects.flatMap((object) => object ?? [])))
