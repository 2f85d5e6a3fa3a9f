import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { ClusterService } from "../cluster/Cluster.ts"
import { type ClusterError, Conflict } from "../errors/cluster.ts"
import { valueAt } from "../object/json.ts"
import type { Manifest } from "../object/KubeObject.ts"
import type { ObjectRef } from "../object/ref.ts"

/** What a plan can depend on. A write of the status, the labels or the finalizers leaves it alone. */
const versionOf = (owner: Manifest | undefined): string =>
  JSON.stringify([
    valueAt(owner, "metadata", "uid"),
    valueAt(owner, "metadata", "generation"),
    Boolean(valueAt(owner, "metadata", "deletionTimestamp")),
  ])

/**
 * Stops a plan that was built from an outdated owner, such as a replica's whose watch lags. The
 * set's record cannot tell: to it, the run that started last is the newest.
 */
export class OwnerCheck {
  /** Each of its writes waits for a read of the owner that began after the write was decided. */
  readonly cluster: ClusterService
  readonly #outdated = Deferred.makeUnsafe<never, Conflict>()
  readonly #turn = Semaphore.makeUnsafe(1)
  readonly #read: Effect.Effect<void, ClusterError>
  #readsBegun = 0
  #lastPassed = 0

  constructor(cluster: ClusterService, subject: ObjectRef, owner: Manifest | undefined) {
    const expected = versionOf(owner)
    const detail = "the owner has changed since it was read, so its plan is out of date"
    this.#read = Effect.flatMap(cluster.get(subject, { metadataOnly: true }), (live) =>
      versionOf(live) === expected
        ? Effect.void
        : // As the failure of one write, it would be retried, and its siblings would go on.
          Effect.andThen(
            Deferred.fail(this.#outdated, new Conflict({ subject, detail })),
            Effect.never,
          ),
    )
    const checked =
      <Args extends ReadonlyArray<unknown>, A>(
        write: (...args: Args) => Effect.Effect<A, ClusterError>,
      ) =>
      (...args: Args): Effect.Effect<A, ClusterError> =>
        Effect.flatMap(this.#check(), () => write(...args))
    this.cluster = {
      ...cluster,
      apply: checked(cluster.apply),
      patch: checked(cluster.patch),
      delete: checked(cluster.delete),
      create: checked(cluster.create),
      update: checked(cluster.update),
    }
  }

  /** Ends the work, as a crash would, once the owner turns out to have changed. */
  guard<A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E | Conflict, R> {
    return Effect.raceFirst(work, Deferred.await(this.#outdated))
  }

  /** Writes that wait at the same time share a read. */
  #check(): Effect.Effect<void, ClusterError> {
    return Effect.suspend(() => {
      const tooEarly = this.#readsBegun
      const readIfNeeded = Effect.suspend(() => {
        if (this.#lastPassed > tooEarly) return Effect.void
        const number = ++this.#readsBegun
        return Effect.map(this.#read, () => void (this.#lastPassed = number))
      })
      return this.#turn.withPermit(readIfNeeded)
    })
  }
}
