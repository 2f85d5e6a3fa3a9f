import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { ClusterService, WatchEvent } from "../cluster/Cluster.ts"
import type { ObjectRef } from "../object/ref.ts"

/** `Ended` follows an error that waiting cannot mend, such as a missing right to watch. */
export type Listener = (event: WatchEvent | { readonly type: "Ended" }) => void

export interface SharedWatch {
  readonly isLive: boolean
  /** Succeeds once the watch has started, or has failed to. */
  readonly settled: Effect.Effect<void>
}

class Watch implements SharedWatch {
  isLive = false
  fiber: Fiber.Fiber<void> | undefined
  readonly listeners = new Map<string, Set<Listener>>()
  readonly #settled = Deferred.makeUnsafe<void>()
  readonly settled = Deferred.await(this.#settled)

  readonly publish: Listener = (event) => {
    if ("object" in event) {
      for (const listener of this.listeners.get(event.object.metadata.name) ?? []) listener(event)
      return
    }
    this.isLive = event.type === "Synced" || event.type === "Resumed"
    for (const listeners of this.listeners.values())
      for (const listener of listeners) listener(event)
    Deferred.doneUnsafe(this.#settled, Effect.void)
  }
}

// Keyed by the service, so that all runs on one cluster share, and nothing outlives them.
const watchesByCluster = new WeakMap<ClusterService, Map<string, Watch>>()

/** Follows one object until the scope closes, over one watch per kind and namespace. */
export const follow = Effect.fnUntraced(function* (
  cluster: ClusterService,
  { apiVersion, kind, namespace, name }: ObjectRef,
  listener: Listener,
): Effect.fn.Return<SharedWatch, never, Scope.Scope> {
  const watches = watchesByCluster.get(cluster) ?? new Map<string, Watch>()
  watchesByCluster.set(cluster, watches)
  const key = `${apiVersion}/${kind}/${namespace ?? ""}`
  const existing = watches.get(key)
  const watch = existing ?? new Watch()
  watches.set(key, watch)
  const listeners = watch.listeners.get(name) ?? new Set()
  watch.listeners.set(name, listeners.add(listener))
  const release = (): void => {
    if (watches.get(key) === watch) watches.delete(key)
  }

  if (!existing) {
    watch.fiber = yield* cluster.watch({ apiVersion, kind, namespace }, { changesOnly: true }).pipe(
      Stream.runForEach((event) => Effect.sync(() => watch.publish(event))),
      Effect.ignore,
      Effect.andThen(Effect.sync(() => (release(), watch.publish({ type: "Ended" })))),
      Effect.interruptible,
      Effect.forkDetach,
    )
  }
  yield* Effect.addFinalizer(() => {
    listeners.delete(listener)
    if (listeners.size === 0) watch.listeners.delete(name)
    if (watch.listeners.size > 0 || !watch.fiber) return Effect.void
    release()
    return Fiber.interrupt(watch.fiber)
  })
  return watch
}, Effect.uninterruptible)
