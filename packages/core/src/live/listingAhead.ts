import * as Effect from "effect/Effect"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { groupBy } from "../model/object/order.ts"
import {
  identityOf,
  kindKey,
  type KindRef,
  type ObjectRef,
  refOf,
  type Target,
} from "../model/object/ref.ts"
import { listFor, type LiveObjects, MAX_READ_SINGLY, MIN_LISTED } from "./read.ts"
import type { Membership, Reader, Reading } from "./Reader.ts"

/** A pass that stops at a waiting task after this many reads has no use for lists. */
const FIRST_PATIENCE = 4

/** What has been read since anything could last have changed by our doing. */
interface Stretch {
  reads: number
  /** Identities that a task has read or written, so that a list may no longer speak for them. */
  readonly used: Set<string>
  readonly lists: Map<string, Effect.Effect<ReadonlyMap<string, KubeObject>>>
  membersByKind?: ReadonlyMap<string, ReadonlyArray<ObjectRef>>
}

const newStretch = (): Stretch => ({ reads: 0, used: new Set(), lists: new Map() })

/**
 * A reader for a plan of many small tasks. It lists the plan's members of a kind once, for all the
 * tasks that follow. Only a member that a list has is taken from it, so no list ever says "absent".
 */
export function listingAhead(direct: Reader, plan: string): Reader {
  let stretch = newStretch()
  let patience = FIRST_PATIENCE
  const forgetLists = (): void => {
    // Doubling keeps a plan that often outdates its lists from listing once for each task.
    if (stretch.lists.size > 0) patience *= 2
    stretch = newStretch()
  }

  const listOf = (
    kind: KindRef,
    members: Membership,
    metadataOnly: boolean,
  ): Effect.Effect<ReadonlyMap<string, KubeObject>> => {
    const key = `${kindKey(kind)} ${metadataOnly}`
    const known = stretch.lists.get(key)
    if (known) return known
    stretch.membersByKind ??= groupBy(
      members
        .members()
        .flatMap(({ ref, uid, appliers }) =>
          uid && appliers.some((it) => it.plan === plan) ? ref : [],
        ),
      kindKey,
    )
    const refs = stretch.membersByKind.get(kindKey(kind)) ?? []
    if (refs.length < MIN_LISTED) return Effect.succeed(new Map())
    // Whatever stops the list is met again, and reported, by the single read that takes its place.
    const list = listFor(direct, refs, { setId: members.set?.id, metadataOnly }).pipe(
      Effect.map(({ items }) => new Map(items.map((it) => [identityOf(refOf(it)), it]))),
      Effect.orElseSucceed(() => new Map<string, KubeObject>()),
    )
    const shared = Effect.runSync(Effect.cached(list))
    stretch.lists.set(key, shared)
    return shared
  }

  const recent = Effect.fnUntraced(function* <T extends Target>(
    targets: ReadonlyArray<T>,
    reading: Reading<T> = {},
  ): Effect.fn.Return<LiveObjects, ClusterError> {
    const { members, needsBody = () => false } = reading
    const live: LiveObjects = new Map()
    for (const target of targets) {
      const { ref, identity } = target
      const begun = stretch
      const isWorthAList =
        targets.length <= MAX_READ_SINGLY &&
        members?.member(identity)?.uid !== undefined &&
        ++stretch.reads > patience
      const listed = isWorthAList ? yield* listOf(ref, members, !needsBody(target)) : undefined
      const object = begun === stretch && !stretch.used.has(identity) && listed?.get(identity)
      if (object) live.set(identity, object)
      stretch.used.add(identity)
    }
    const rest = targets.filter(({ identity }) => !live.has(identity))
    if (rest.length > 0) for (const entry of yield* direct.fresh(rest, reading)) live.set(...entry)
    return live
  })
  return {
    ...direct,
    recent,
    forgetLists,
    forgetSource: (identity) => void stretch.used.add(identity),
    // A deletion can take other objects along.
    deleted: forgetLists,
  }
}
