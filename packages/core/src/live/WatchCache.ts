import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { Cluster, type ClusterService, type ListQuery } from "../cluster/Cluster.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { identityOf, type ObjectRef, refOf } from "../object/ref.ts"
import { Mirror } from "./Mirror.ts"

/** How long a kind that could not be watched is read directly, before watching is tried again. */
const RETRY_WATCH_MS = 300_000

export interface CacheView {
  /** A label that every object of interest has. */
  readonly label: string
  readonly metadataOnly: boolean
}

/** One watch per kind for all sets, or per kind and namespace where rights reach no further. */
export class WatchCache {
  readonly cluster: ClusterService
  readonly #scope: Scope.Scope
  readonly #mirrors = new Map<string, { readonly mirror: Mirror; readonly startedAt: number }>()

  constructor(cluster: ClusterService, scope: Scope.Scope) {
    this.cluster = cluster
    this.#scope = scope
  }

  /** The mirror that holds objects of this one's kind and namespace. */
  mirrorFor(ref: ObjectRef, view: CacheView): Effect.Effect<Mirror> {
    return Effect.flatMap(this.#started(queryOf(ref, view, undefined)), (mirror) =>
      mirror.failure?._tag === "Forbidden" && ref.namespace
        ? this.#started(queryOf(ref, view, ref.namespace))
        : Effect.succeed(mirror),
    )
  }

  offer(object: KubeObject, label: string): void {
    const ref = refOf(object)
    for (const metadataOnly of [true, false]) {
      const { apiVersion, kind, metadata } = object
      for (const namespace of [undefined, ref.namespace]) {
        this.#mirrors
          .get(keyOf(queryOf(ref, { label, metadataOnly }, namespace)))
          ?.mirror.offer(identityOf(ref), metadataOnly ? { apiVersion, kind, metadata } : object)
      }
    }
  }

  /** Hides an object that we have just deleted, at whichever version it is mirrored. */
  evict(ref: ObjectRef, uid: string | undefined): void {
    for (const { mirror } of this.#mirrors.values()) mirror.evict(identityOf(ref), uid)
  }

  #started(query: ListQuery): Effect.Effect<Mirror> {
    const start = Effect.gen({ self: this }, function* () {
      const now = yield* Clock.currentTimeMillis
      const known = this.#mirrors.get(keyOf(query))
      const isRefused = known?.mirror.failure?._tag === "Forbidden"
      if (
        known &&
        (!known.mirror.failure || (isRefused && now - known.startedAt < RETRY_WATCH_MS))
      ) {
        return known.mirror
      }
      const mirror = new Mirror()
      this.#mirrors.set(keyOf(query), { mirror, startedAt: now })
      yield* Effect.forkIn(Effect.interruptible(mirror.run(this.cluster, query)), this.#scope)
      return mirror
    })
    return Effect.tap(Effect.uninterruptible(start), (mirror) => mirror.settled)
  }
}

const queryOf = (ref: ObjectRef, view: CacheView, namespace: string | undefined): ListQuery => ({
  apiVersion: ref.apiVersion,
  kind: ref.kind,
  namespace,
  labelSelector: view.label,
  metadataOnly: view.metadataOnly,
})

const keyOf = ({ apiVersion, kind, namespace, labelSelector, metadataOnly }: ListQuery): string =>
  `${apiVersion} ${kind} ${namespace ?? ""} ${labelSelector} ${metadataOnly}`

export const CurrentWatchCache = Context.Reference<WatchCache | undefined>("kubeplan/WatchCache", {
  defaultValue: () => undefined,
})

/** Keeps the members of all sets current by watches, so that an unchanged pass makes no request. */
export const watchCacheLayer: Layer.Layer<never, never, Cluster> = Layer.effect(
  CurrentWatchCache,
  Effect.gen(function* () {
    return new WatchCache(yield* Cluster, yield* Effect.scope)
  }),
)
