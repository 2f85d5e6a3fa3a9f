import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as RcMap from "effect/RcMap"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { ClusterService, ListQuery, WatchEvent } from "../cluster/Cluster.ts"
import { KeepListed } from "../cluster/rest/watch.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { identityOf, refOf } from "../model/object/ref.ts"
import { Compactor } from "./Compactor.ts"
import { ObjectStore } from "./ObjectStore.ts"

/** `Ended` follows an error that waiting cannot mend, such as a missing right to watch. */
export type InformerEvent = WatchEvent | { readonly type: "Ended" }
export type Listener = (event: InformerEvent) => void

/** One object as it was and as it is. With `changesOnly`, only a deletion has a `before`. */
export interface ObjectChange {
  readonly before: KubeObject | undefined
  readonly after: KubeObject | undefined
  /** It was found by comparing a new list with the store, and not heard from the watch. */
  readonly isListed: boolean
}

/** Hears of every object of an informer, after the store has taken the change in. */
export interface Observer {
  readonly onChange: (change: ObjectChange) => void
  readonly onState: (
    state: Exclude<InformerEvent["type"], "Added" | "Modified" | "Deleted">,
  ) => void
}

export interface InformerQuery extends ListQuery {
  /** Skips the first list and holds no objects, for listeners that only need waking. */
  readonly changesOnly?: boolean | undefined
}

/** One watch of a collection, the objects that it has seen, and those who listen to it. */
export class Informer {
  readonly store: ObjectStore
  /** False while the watch is disconnected. The store may then be out of date. */
  isLive = false
  /** Whether a list has ever succeeded. */
  hasSynced = false
  /** Why the watch ended, once it has. */
  failure: ClusterError | undefined
  /** By the name of the object that they listen for. */
  readonly #listeners = new Map<string, Set<Listener>>()
  readonly #observers: Array<Observer> = []
  readonly #settled = Deferred.makeUnsafe<void>()

  /** Succeeds once the watch has started, or has failed to. */
  readonly settled: Effect.Effect<void> = Deferred.await(this.#settled)

  constructor(compactor?: Compactor) {
    this.store = new ObjectStore(compactor)
  }

  /** `undefined` does not mean that the object is absent, only that the server must be asked. */
  get(identity: string): KubeObject | undefined {
    return this.isLive ? this.store.get(identity) : undefined
  }

  /** Until the scope closes, the listener hears of objects with this name and of every gap. */
  subscribe(name: string, listener: Listener): Effect.Effect<void, never, Scope.Scope> {
    return Effect.suspend(() => {
      const stop = this.listenFor(name, listener)
      return Effect.addFinalizer(() => Effect.sync(stop))
    })
  }

  /** The same, until the returned function is called. */
  listenFor(name: string, listener: Listener): () => void {
    const listeners = this.#listeners.get(name) ?? new Set()
    this.#listeners.set(name, listeners.add(listener))
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(name)
    }
  }

  /** The observer stays for as long as the informer does. */
  observe(observer: Observer): void {
    this.#observers.push(observer)
  }

  /** It may be run again once it has ended. Observers then hear of what the new list changed. */
  run(
    cluster: ClusterService,
    { changesOnly = false, ...query }: InformerQuery,
  ): Effect.Effect<void> {
    const take = (event: WatchEvent): void => {
      const changes = this.#observers.length > 0 ? this.#changesOf(event) : []
      if (!changesOnly) this.store.take(event)
      this.failure = undefined
      this.#publish(event)
      for (const change of changes) for (const { onChange } of this.#observers) onChange(change)
    }
    return cluster.watch(query, { changesOnly }).pipe(
      Stream.runForEach((event) => Effect.sync(() => take(event))),
      Effect.provideService(KeepListed, this.store.compact),
      Effect.catch((error) => Effect.sync(() => void (this.failure = error))),
      Effect.ensuring(Effect.sync(() => this.#publish({ type: "Ended" }))),
    )
  }

  #changesOf(event: WatchEvent): ReadonlyArray<ObjectChange> {
    if ("object" in event) {
      const { type, object } = event
      if (type === "Deleted") return [{ before: object, after: undefined, isListed: false }]
      return [{ before: this.store.get(identityOf(refOf(object))), after: object, isListed: false }]
    }
    if (event.type !== "Synced") return []
    const changes = new Map<string, ObjectChange>()
    for (const after of event.objects)
      changes.set(identityOf(refOf(after)), { before: undefined, after, isListed: true })
    // Only what has changed is kept, since the store may have to unpack each object.
    for (const [identity, before] of this.store.entries()) {
      const after = changes.get(identity)?.after
      if (after && after.metadata.resourceVersion === before.metadata.resourceVersion)
        changes.delete(identity)
      else changes.set(identity, { before, after, isListed: true })
    }
    return [...changes.values()]
  }

  #publish(event: InformerEvent): void {
    if ("object" in event) {
      for (const listener of this.#listeners.get(event.object.metadata.name) ?? []) listener(event)
      return
    }
    this.isLive = event.type === "Synced" || event.type === "Resumed"
    this.hasSynced ||= this.isLive
    for (const listeners of this.#listeners.values())
      for (const listener of listeners) listener(event)
    for (const { onState } of this.#observers) onState(event.type)
    Deferred.doneUnsafe(this.#settled, Effect.void)
  }
}

type Informers = RcMap.RcMap<InformerQuery, Informer>

// The key is the service, so that all runs on one cluster share their informers.
const informersByCluster = new WeakMap<ClusterService, Informers>()

function informersOf(cluster: ClusterService): Informers {
  const known = informersByCluster.get(cluster)
  if (known) return known
  const compactor = new Compactor({ packs: true })
  const lookup = Effect.fnUntraced(function* (query: InformerQuery) {
    const informer = new Informer(compactor)
    // Whoever asks after the watch has ended starts a new one.
    const watch = Effect.andThen(informer.run(cluster, query), RcMap.invalidate(informers, query))
    yield* Effect.forkScoped(watch)
    return informer
  })
  // The map's own scope is never closed: each informer stops when its last user has gone.
  const informers: Informers = Effect.runSync(
    Scope.provide(RcMap.make({ lookup }), Scope.makeUnsafe()),
  )
  informersByCluster.set(cluster, informers)
  return informers
}

/** The informer for a query, which runs for as long as some scope holds it. */
export const sharedInformer = (
  cluster: ClusterService,
  query: InformerQuery,
): Effect.Effect<Informer, never, Scope.Scope> => RcMap.get(informersOf(cluster), query)
