import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ClusterService } from "../cluster/Cluster.ts"
import type { FieldPath } from "../model/apply/managedFields.ts"
import { type Extra, merged, mergePatchFor } from "../model/apply/merge.ts"
import { itemsInside, ownershipIn, suspectsFor } from "../model/apply/obstacles.ts"
import type { ClusterError, FieldCause } from "../model/errors/cluster.ts"
import { withMetadata } from "../model/object/edit.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { refOf } from "../model/object/ref.ts"

export interface Trial {
  readonly cluster: ClusterService
  readonly fieldManager: string
  /** The whole object, with the `managedFields` that the apply would meet. */
  readonly live: KubeObject
  readonly body: KubeObject
  /** What the server had against the plain apply. */
  readonly causes?: ReadonlyArray<FieldCause> | undefined
}

/**
 * Asks the server what the apply would give, with these fields removed too. An apply that follows
 * a change of `managedFields` has no dry run, so its result is worked out here and tried as a patch.
 */
export function tryApply(
  { cluster, fieldManager, live, body, causes }: Trial,
  removed: ReadonlyArray<FieldPath> = [],
): Effect.Effect<KubeObject, ClusterError> {
  const { object } = merged(live, body, ownershipIn(live, fieldManager, causes), removed)
  const { resourceVersion, managedFields } = live.metadata
  const patch = withMetadata(mergePatchFor(live, object) as KubeObject, {
    ...(resourceVersion && { resourceVersion }),
    ...(managedFields && { managedFields }),
  })
  return cluster.patch(refOf(live), { type: "merge", body: patch }, { fieldManager, dryRun: true })
}

/**
 * The fields that the manifest does not name and that make its apply invalid. None of them can be
 * spared. `undefined` means that no removal helps, so the manifest itself is at fault.
 */
export const findObstacles = Effect.fnUntraced(function* (
  trial: Trial,
): Effect.fn.Return<ReadonlyArray<FieldPath> | undefined, ClusterError> {
  const { live, body, fieldManager, causes = [] } = trial
  const ownership = ownershipIn(live, fieldManager, causes)
  const pathsOf = (extras: ReadonlyArray<Extra>): Array<FieldPath> => extras.map((it) => it.path)

  const isEnough = Effect.fnUntraced(function* (
    extras: ReadonlyArray<Extra>,
  ): Effect.fn.Return<boolean, ClusterError> {
    const result = yield* Effect.result(tryApply(trial, pathsOf(extras)))
    // A change to an immutable field is another matter, for which there is `recreate`.
    if (Result.isSuccess(result) || result.failure._tag === "ImmutableField") return true
    const isRefusal = ["InvalidObject", "Rejected", "Forbidden"].includes(result.failure._tag)
    return isRefusal ? false : yield* result.failure
  })

  /** Puts back ever smaller parts. One extra may need another, so the last round is repeated. */
  const fewest = Effect.fnUntraced(function* (
    suspects: ReadonlyArray<Extra>,
  ): Effect.fn.Return<ReadonlyArray<Extra>, ClusterError> {
    let needed = suspects
    for (let size = Math.ceil(needed.length / 2); needed.length > 1; size = Math.ceil(size / 2)) {
      const count = needed.length
      for (let start = 0; start < needed.length;) {
        const rest = [...needed.slice(0, start), ...needed.slice(start + size)]
        if (rest.length > 0 && (yield* isEnough(rest))) needed = rest
        else start += size
      }
      if (size === 1 && needed.length === count) break
    }
    return needed
  })

  if (yield* isEnough([])) return []
  for (const suspects of suspectsFor(merged(live, body, ownership).extras, causes)) {
    if (!(yield* isEnough(suspects))) continue
    let needed = yield* fewest(suspects)
    // An added container need not go whole because of one of its mounts.
    const unexamined = [...needed]
    for (const extra of unexamined) {
      const items = itemsInside(extra, ownership.all)
      const finer = [...needed.filter((it) => it !== extra), ...items]
      if (!needed.includes(extra) || items.length === 0 || !(yield* isEnough(finer))) continue
      needed = yield* fewest(finer)
      unexamined.push(...items)
    }
    return pathsOf(needed)
  }
  return undefined
})
