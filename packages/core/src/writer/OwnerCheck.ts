import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { ClusterService } from "../cluster/Cluster.ts"
import { type ClusterError, Conflict, Unavailable } from "../model/errors/cluster.ts"
import { valueAt } from "../model/object/json.ts"
import type { Manifest } from "../model/object/KubeObject.ts"
import type { ObjectRef } from "../model/object/ref.ts"

const IsExempt = Context.Reference<boolean>("kubeplan/IsExemptFromOwnerCheck", {
  defaultValue: () => false,
})

/** For the closing write of the record: even an outdated pass must say what it has created. */
export const withoutOwnerCheck = <A, E>(write: Effect.Effect<A, E>): Effect.Effect<A, E> =>
  Effect.provideService(write, IsExempt, true)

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
  #outdated: Conflict | undefined
  readonly #turn = Semaphore.makeUnsafe(1)
  readonly #read: Effect.Effect<void, ClusterError>
  #readsBegun = 0
  #lastAnswered = 0

  constructor(cluster: ClusterService, subject: ObjectRef, owner: Manifest | undefined) {
    const expected = versionOf(owner)
    const detail = "the owner has changed since it was read, so its plan is out of date"
    this.#read = Effect.flatMap(cluster.get(subject, { metadataOnly: true }), (live) => {
      if (versionOf(live) !== expected) this.#outdated = new Conflict({ subject, detail })
      return Effect.void
    })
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

  /** Fails a pass in which the owner turned out to have changed. */
  guard<A, E, R>(pass: Effect.Effect<A, E, R>): Effect.Effect<A, E | Conflict, R> {
    return Effect.tap(pass, () => (this.#outdated ? Effect.fail(this.#outdated) : Effect.void))
  }

  /** Writes that wait at the same time share a read. */
  #check(): Effect.Effect<void, ClusterError> {
    return Effect.gen({ self: this }, function* () {
      if (yield* IsExempt) return
      const tooEarly = this.#readsBegun
      // The other writes of this stage are about to be decided too.
      yield* Effect.yieldNow
      const readIfNeeded = Effect.suspend(() => {
        if (this.#outdated || this.#lastAnswered > tooEarly) return Effect.void
        const number = ++this.#readsBegun
        return Effect.map(this.#read, () => void (this.#lastAnswered = number))
      })
      yield* this.#turn.withPermit(readIfNeeded)
      if (!this.#outdated) return
      // A write that meets a Conflict is tried again at once.
      const { subject, detail } = this.#outdated
      return yield* new Unavailable({ subject, detail })
    })
  }
}
