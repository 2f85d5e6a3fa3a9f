import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import type * as Scope from "effect/Scope"
import type { ClusterError, ClusterService, KubeObject, ListQuery, ObjectRef } from "kubeplan"
import {
  describeRef,
  identityOf,
  Informer,
  Interval,
  type ObjectChange,
  persistenceOf,
  refOf,
} from "#core"
import { parseLabelSelector } from "../model/labelSelector.ts"
import type { Log } from "../model/log.ts"

const RESTART_MS = 5000

/** All objects of one kind in some namespaces. Its watches start again after whatever ends them. */
export class Collection {
  readonly query: ListQuery
  /** By namespace, or one under `undefined` for all. */
  readonly #informers: ReadonlyMap<string | undefined, Informer>
  readonly #isSelected: (object: KubeObject) => boolean
  readonly #changed = Latch.makeUnsafe(false)
  readonly #synced = new Set<Informer>()

  constructor(query: ListQuery, namespaces: ReadonlyArray<string | undefined>) {
    this.query = query
    this.#informers = new Map(namespaces.map((namespace) => [namespace, new Informer()]))
    this.#isSelected = parseLabelSelector(query.labelSelector) ?? (() => false)
  }

  /** Why the objects may be out of date, if they may. */
  get problem(): string | undefined {
    const down = [...this.#informers.values()].find(({ isLive }) => !isLive)
    if (!down) return undefined
    return down.failure?.message ?? `${describeRef(this.query)}: the watch is not connected`
  }

  /** It answers while its watch is disconnected too. */
  get(ref: ObjectRef): KubeObject | undefined {
    return this.#informerOf(ref.namespace)?.store.get(identityOf(ref))
  }

  covers(namespace: string | undefined): boolean {
    return this.#informerOf(namespace) !== undefined
  }

  *objects(): Iterable<KubeObject> {
    for (const { store } of this.#informers.values())
      for (const [, object] of store.entries()) yield object
  }

  /** Takes in our own write ahead of the watch. */
  offer(object: KubeObject): void {
    const ref = refOf(object)
    if (this.#isSelected(object))
      this.#informerOf(ref.namespace)?.store.offer(identityOf(ref), object)
  }

  onChange(onChange: (change: ObjectChange) => void): void {
    for (const informer of this.#informers.values()) informer.observe({ onChange, onState() {} })
  }

  /** Watches until the scope closes. */
  start(cluster: ClusterService, log: Log): Effect.Effect<void, never, Scope.Scope> {
    return Effect.forEach(
      this.#informers,
      ([namespace, informer]) => {
        informer.observe({ onChange() {}, onState: this.#reporter(informer, log) })
        const pause = Interval.use((sleep) => sleep(RESTART_MS))
        const watch = Effect.andThen(informer.run(cluster, { ...this.query, namespace }), pause)
        return Effect.forkScoped(Effect.forever(watch))
      },
      { discard: true },
    )
  }

  /** Waits through outages for the first lists, and fails with what waiting cannot mend. */
  readonly synced: Effect.Effect<void, ClusterError> = Effect.gen({ self: this }, function* () {
    while (this.#synced.size < this.#informers.size) {
      this.#changed.closeUnsafe()
      for (const { failure } of this.#informers.values())
        if (failure && persistenceOf(failure) !== "transient") return yield* failure
      yield* this.#changed.await
    }
  })

  #reporter(informer: Informer, log: Log): (state: string) => void {
    let reported: string | undefined
    return (state) => {
      if (state === "Synced") this.#synced.add(informer)
      this.#changed.openUnsafe()
      const problem = state === "Ended" ? informer.failure?.message : undefined
      if (!problem || problem === reported || !this.#synced.has(informer)) return
      reported = problem
      log("error", `a watch has ended, and is started again every few seconds: ${problem}`)
    }
  }

  #informerOf(namespace: string | undefined): Informer | undefined {
    return this.#informers.get(undefined) ?? this.#informers.get(namespace)
  }
}
