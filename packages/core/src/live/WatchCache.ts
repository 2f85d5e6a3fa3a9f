import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import { Cluster, type ClusterService } from "../cluster/Cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { identityOf, type ObjectRef, refOf } from "../model/object/ref.ts"
import { type Informer, type InformerQuery, sharedInformer } from "./Informer.ts"
import { SourceCache } from "./SourceCache.ts"

/** How long a kind that could not be watched is read directly, before watching is tried again. */
const MAX_RETRY_MS = 300_000
/** A refusal of a watch that has worked is often brief, as when a role is replaced. */
const FIRST_RETRY_MS = 10_000

const REFUSALS = new Set<string | undefined>(["Forbidden", "Rejected"])

type Collection = Omit<ObjectRef, "name">

export interface CacheView {
  /** A label that every object of interest has. */
  readonly label: string | undefined
  readonly metadataOnly: boolean
  readonly changesOnly?: boolean
}

export interface WatchCacheOptions {
  /** Watches each namespace by itself, for a host that works in only a few. */
  readonly perNamespace?: boolean | undefined
  /** Is told of each informer that the cache begins to use, possibly more than once. */
  readonly onInformer?: ((informer: Informer, query: InformerQuery) => void) | undefined
}

/** Objects that are no members have no label to select them by, so none of them is held. */
const SOURCES: CacheView = { label: undefined, metadataOnly: true, changesOnly: true }

interface Held {
  readonly informer: Informer
  readonly scope: Scope.Closeable
  readonly startedAt: number
  /** How long after its start a refusal of this watch is believed. */
  readonly retryMs: number
}

const retryMsAfter = (last: Held | undefined): number =>
  last?.informer.hasSynced
    ? FIRST_RETRY_MS
    : Math.min(2 * (last?.retryMs ?? MAX_RETRY_MS), MAX_RETRY_MS)

function isUsable({ informer, startedAt, retryMs }: Held, now: number): boolean {
  if (!informer.failure) return true
  const waitMs = informer.hasSynced ? FIRST_RETRY_MS : retryMs
  return REFUSALS.has(informer.failure._tag) && now - startedAt < waitMs
}

/** One watch per kind for all sets, or per kind and namespace where rights reach no further. */
export class WatchCache {
  readonly cluster: ClusterService
  readonly sources: SourceCache
  readonly #scope: Scope.Scope
  readonly #options: WatchCacheOptions
  readonly #held = new Map<string, Held>()

  constructor(cluster: ClusterService, scope: Scope.Scope, options: WatchCacheOptions = {}) {
    this.#options = options
    this.cluster = cluster
    this.sources = new SourceCache(cluster)
    this.#scope = scope
  }

  /** The informer that holds objects of this one's kind and namespace. */
  informerFor(ref: Collection, view: CacheView): Effect.Effect<Informer> {
    if (this.#options.perNamespace) return this.#started(queryOf(ref, view, ref.namespace))
    return Effect.flatMap(this.#started(queryOf(ref, view, undefined)), (informer) =>
      informer.failure?._tag === "Forbidden" && ref.namespace
        ? this.#started(queryOf(ref, view, ref.namespace))
        : Effect.succeed(informer),
    )
  }

  /** The informer that hears of every object of this one's kind and namespace, member or not. */
  sourceInformerFor(ref: Collection): Effect.Effect<Informer> {
    return this.informerFor(ref, SOURCES)
  }

  offer(object: KubeObject, label: string): void {
    const ref = refOf(object)
    this.sources.forget(identityOf(ref))
    for (const metadataOnly of [true, false]) {
      const { apiVersion, kind, metadata } = object
      for (const namespace of [undefined, ref.namespace]) {
        this.#held
          .get(keyOf(queryOf(ref, { label, metadataOnly }, namespace)))
          ?.informer.store.offer(
            identityOf(ref),
            metadataOnly ? { apiVersion, kind, metadata } : object,
          )
      }
    }
  }

  /** Hides an object that we have just deleted, at whichever version it is cached. */
  evict(ref: ObjectRef, uid: string | undefined): void {
    this.sources.forget(identityOf(ref))
    for (const { informer } of this.#held.values()) informer.store.evict(identityOf(ref), uid)
  }

  #started(query: InformerQuery): Effect.Effect<Informer> {
    const start = Effect.gen({ self: this }, function* () {
      const now = yield* Clock.currentTimeMillis
      const known = this.#held.get(keyOf(query))
      if (known && isUsable(known, now)) return known.informer
      const scope = yield* Scope.fork(this.#scope)
      const informer = yield* Scope.provide(sharedInformer(this.cluster, query), scope)
      this.#options.onInformer?.(informer, query)
      // A parallel task may have got here first, so the entry is looked up again.
      const replaced = this.#held.get(keyOf(query))
      this.#held.set(keyOf(query), {
        informer,
        scope,
        startedAt: now,
        retryMs: retryMsAfter(known),
      })
      if (replaced) yield* Scope.close(replaced.scope, Exit.void)
      return informer
    })
    return Effect.tap(Effect.uninterruptible(start), (informer) => informer.settled)
  }
}

const queryOf = (
  ref: Collection,
  view: CacheView,
  namespace: string | undefined,
): InformerQuery => ({
  apiVersion: ref.apiVersion,
  kind: ref.kind,
  namespace,
  labelSelector: view.label,
  metadataOnly: view.metadataOnly,
  ...(view.changesOnly && { changesOnly: true }),
})

const keyOf = ({
  apiVersion,
  kind,
  namespace,
  labelSelector,
  metadataOnly,
}: InformerQuery): string =>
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
