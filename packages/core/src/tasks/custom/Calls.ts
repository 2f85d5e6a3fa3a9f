import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type { ClusterService } from "../../cluster/Cluster.ts"
import { type KubeplanError, persistenceOf } from "../../model/errors/classify.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { identityOf, refOf } from "../../model/object/ref.ts"
import { type Outcome, type Waiting } from "../../model/task/Outcome.ts"

/** These errors tell the state of the cluster. After any other, the task does not know it. */
const ANSWERS: ReadonlySet<string> = new Set(["NotFound", "AlreadyExists", "UnknownKind"])

/** What came of a custom task's calls in one pass, whatever the task did with the results. */
export class Calls {
  /** A call failed or was cut short, so the task may not have said all that it wants. */
  hasFailed = false
  /** One of those failures may be over by the next pass. */
  hadOutage = false
  usedInventory = false
  #waits: ReadonlyArray<{ readonly identities: ReadonlySet<string>; readonly outcome: Waiting }> =
    []

  /** Follows a call of `apply`, `delete` or `toggle`. */
  step(
    objects: ReadonlyArray<KubeObject>,
    call: Effect.Effect<Outcome, KubeplanError>,
  ): Effect.Effect<Outcome, KubeplanError> {
    this.usedInventory = true
    const identities = new Set(objects.map((it) => identityOf(refOf(it))))
    return Effect.onExit(call, (exit) =>
      Effect.sync(() => {
        if (Exit.isFailure(exit))
          return this.#failed(Option.getOrUndefined(Exit.findErrorOption(exit)))
        // A task may poll, so a later call for the same objects replaces the earlier outcome.
        const others = this.#waits.filter(
          (it) => ![...it.identities].every((one) => identities.has(one)),
        )
        this.#waits =
          exit.value._tag === "Waiting" ? [...others, { identities, outcome: exit.value }] : others
      }),
    )
  }

  /** The outcome of the calls that still wait, if any does. */
  get waiting(): Waiting | undefined {
    const outcomes = this.#waits.map(({ outcome }) => outcome)
    if (outcomes.length <= 1) return outcomes[0]
    return {
      _tag: "Waiting",
      reason: outcomes
        .map(({ reason }) => reason)
        .sort()
        .join("; "),
      watch: outcomes.flatMap(({ watch }) => watch),
      after: outcomes.find(({ after }) => after !== undefined)?.after,
    }
  }

  /** The cluster for the task's own requests, which notes those that fail. */
  observing(cluster: ClusterService): ClusterService {
    const observe = <A, E extends ClusterError>(call: Effect.Effect<A, E>): Effect.Effect<A, E> =>
      call.pipe(
        Effect.tapError((error) =>
          Effect.sync(() => ANSWERS.has(error._tag) || this.#failed(error)),
        ),
        Effect.onInterrupt(() => Effect.sync(() => this.#failed(undefined))),
      )
    return {
      ...cluster,
      resolve: (...args) => observe(cluster.resolve(...args)),
      get: (...args) => observe(cluster.get(...args)),
      list: (...args) => observe(cluster.list(...args)),
      apply: (...args) => observe(cluster.apply(...args)),
      patch: (...args) => observe(cluster.patch(...args)),
      delete: (...args) => observe(cluster.delete(...args)),
      create: (...args) => observe(cluster.create(...args)),
      update: (...args) => observe(cluster.update(...args)),
      serverVersion: observe(cluster.serverVersion),
    }
  }

  /** A call that was cut short has no error. */
  #failed(error: KubeplanError | undefined): void {
    this.hasFailed = true
    this.hadOutage ||= error === undefined || persistenceOf(error) === "transient"
  }
}
