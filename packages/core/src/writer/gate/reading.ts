import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Inventory } from "../../inventory/Inventory.ts"
import { FAN_OUT, type LiveObjects } from "../../live/read.ts"
import type { Reader, Reading } from "../../live/Reader.ts"
import type { ClusterError, Forbidden } from "../../model/errors/cluster.ts"
import { isBinding, isClaim, isStatefulSet, isVolume } from "../../model/object/kinds.ts"
import type { KindRef, ObjectRef, Target } from "../../model/object/ref.ts"
import { addressProblem } from "../../model/object/segments.ts"

/** Whether the record lists the object, but no run has yet reported that it exists. */
export function isIntended(inventory: Inventory, identity: string): boolean {
  const member = inventory.member(identity)
  return member !== undefined && member.uid === undefined
}

/** No URL can hold such a name, so the object cannot exist. Older records may still list one. */
export const hasImpossibleName = ({ name, namespace }: ObjectRef): boolean =>
  [name, namespace ?? name].some((segment) => addressProblem(segment) !== undefined)

/** For these kinds, metadata does not tell what would go with the object. */
export const gateNeedsBody = (ref: KindRef): boolean =>
  isClaim(ref) || isVolume(ref) || isStatefulSet(ref) || isBinding(ref)

interface Tolerance<T> {
  /** A refusal to read such a target does not fail the whole read. */
  readonly isOptional: (target: T) => boolean
  readonly onForbidden?: (target: T, error: Forbidden) => void
}

/** Reads fresh, and passes over the optional targets that the run has no right to read. */
export const readAllowed = Effect.fnUntraced(function* <T extends Target>(
  reader: Reader,
  targets: ReadonlyArray<T>,
  reading: Reading<T>,
  { isOptional, onForbidden }: Tolerance<T>,
): Effect.fn.Return<LiveObjects, ClusterError> {
  const whole = yield* Effect.result(reader.fresh(targets, reading))
  if (Result.isSuccess(whole)) return whole.success
  if (whole.failure._tag !== "Forbidden" || !targets.some(isOptional)) return yield* whole.failure

  const live = yield* reader.fresh(
    targets.filter((it) => !isOptional(it)),
    reading,
  )
  const readOne = (target: T): Effect.Effect<void, ClusterError> =>
    reader.fresh([target], reading).pipe(
      Effect.map((found) => found.forEach((object, identity) => live.set(identity, object))),
      Effect.catchTag("Forbidden", (error) => Effect.sync(() => onForbidden?.(target, error))),
    )
  yield* Effect.forEach(targets.filter(isOptional), readOne, {
    concurrency: FAN_OUT,
    discard: true,
  })
  return live
})

/** The gate looks beyond the set only where the run's rights allow. An outage still stops it. */
export const whereAllowed = <A>(
  look: Effect.Effect<A, ClusterError>,
): Effect.Effect<A | undefined, ClusterError> =>
  Effect.catchTag(look, ["Forbidden", "UnknownKind"], () => Effect.undefined)
