import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { ClusterService, KubeObject, ObjectRef } from "kubeplan"
import {
  groupKindOf,
  identityOf,
  type Informer,
  type InformerQuery,
  Interval,
  type ObjectChange,
  PART_OF,
  SET_ID,
  WatchCache,
} from "#core"
import type { Log } from "../model/log.ts"
import { answerOf, type Interest, Interests, type Subscriber } from "./Interests.ts"
import { trackedCluster } from "./Reads.ts"

export const DISCOVERY_CHECK_MS = 20_000
const SECRETS = { apiVersion: "v1", kind: "Secret" }

type Where = Omit<ObjectRef, "name">

/** The watch cache of all plan controllers that were started together, and whom its events concern. */
export class Watches {
  /** The service that passes must use, for the cache to serve them and for their reads to count. */
  readonly cluster: ClusterService
  readonly cache: WatchCache
  readonly interests = new Interests()
  /** By the id of their set. */
  readonly owners = new Map<string, Subscriber>()
  readonly #log: Log
  readonly #informers = new Map<Informer, InformerQuery>()
  readonly #recordListeners: Array<(record: KubeObject) => void> = []
  readonly #unwatchable = new Set<string>()

  constructor(
    cluster: ClusterService,
    scope: Scope.Scope,
    { perNamespace, log }: { readonly perNamespace: boolean; readonly log: Log },
  ) {
    this.#log = log
    this.cluster = trackedCluster(cluster)
    const onInformer = (informer: Informer, query: InformerQuery): void =>
      this.#observe(informer, query)
    this.cache = new WatchCache(this.cluster, scope, { perNamespace, onInformer })
  }

  /** The informer of the sets' records in a namespace, or in all. */
  records(namespace: string | undefined): Effect.Effect<Informer> {
    return this.cache.informerFor({ ...SECRETS, namespace }, { label: SET_ID, metadataOnly: false })
  }

  *cachedRecords(): Iterable<KubeObject> {
    for (const [{ store }, { labelSelector }] of this.#informers)
      if (labelSelector === SET_ID) for (const [, record] of store.entries()) yield record
  }

  onRecord(listener: (record: KubeObject) => void): void {
    this.#recordListeners.push(listener)
  }

  /** Whether the cache holds the object as a member of this set. */
  holds(ref: ObjectRef, setId: string): boolean {
    return this.#ofMembers(ref).some(
      ({ store }) => store.get(identityOf(ref))?.metadata.labels?.[PART_OF] === setId,
    )
  }

  /** An informer that hears of these objects. One for members costs the server and us much less. */
  informerFor(where: Where, { isMember }: { readonly isMember: boolean }): Effect.Effect<Informer> {
    const [running] = isMember ? this.#ofMembers(where) : []
    if (running) return Effect.succeed(running)
    const started = isMember
      ? this.cache.informerFor(where, { label: PART_OF, metadataOnly: false })
      : this.cache.sourceInformerFor(where)
    return Effect.tap(started, (informer) => Effect.sync(() => this.#warnIfRefused(informer)))
  }

  /** No watch tells of a kind without the right to watch CRDs, so discovery is asked, once for all owners. */
  readonly checkKinds: Effect.Effect<never> = Effect.forever(
    Effect.gen({ self: this }, function* () {
      yield* (yield* Interval)(DISCOVERY_CHECK_MS)
      yield* Effect.forEach(this.interests.inKinds(), (asked) => this.#checkKind(asked), {
        concurrency: "unbounded",
        discard: true,
      })
    }),
  )

  #checkKind(asked: ReadonlySet<Interest>): Effect.Effect<void> {
    const [first] = asked
    if (!first) return Effect.void
    const answer = Effect.map(this.cluster.resolve(first.subject.ref, { fresh: true }), answerOf)
    const wake = (now: string): void => {
      for (const { subscriber, subject } of asked)
        if (subject._tag === "Kind" && subject.answer !== now) subscriber.wake({ isListed: true })
    }
    // Not finding out is no news.
    return Effect.ignore(Effect.map(answer, wake))
  }

  #ofMembers(where: Where): ReadonlyArray<Informer> {
    const found: Array<Informer> = []
    for (const [informer, query] of this.#informers) {
      const covers =
        query.kind === where.kind &&
        query.labelSelector === PART_OF &&
        (query.namespace ?? where.namespace) === where.namespace &&
        groupKindOf(query) === groupKindOf(where)
      if (covers) found.push(informer)
    }
    return found
  }

  #observe(informer: Informer, query: InformerQuery): void {
    if (this.#informers.has(informer) || informer.failure) return
    this.#informers.set(informer, query)
    const wakeReaders = (): void => {
      for (const subscriber of this.interests.inCollection(query))
        subscriber.wake({ isListed: true })
    }
    const wakeAll = (): void => {
      wakeReaders()
      for (const [, before] of informer.store.entries())
        this.#onChange({ before, after: undefined, isListed: true })
    }
    informer.observe({
      onChange: (change) => this.#onChange(change),
      onState: (state) => {
        if (state === "Synced") wakeReaders()
        if (state !== "Ended") return
        this.#informers.delete(informer)
        // A refusal for all namespaces is followed by a try in one.
        if (query.namespace) this.#warnIfRefused(informer)
        if (informer.hasSynced) wakeAll()
      },
    })
    if (informer.isLive) wakeAll()
  }

  #onChange({ before, after, isListed }: ObjectChange): void {
    const concerned = new Set<Subscriber | undefined>()
    for (const object of [before, after]) {
      if (!object) continue
      const labels = object.metadata.labels ?? {}
      for (const label of [PART_OF, SET_ID]) concerned.add(this.owners.get(labels[label] ?? ""))
      for (const subscriber of this.interests.inObject(object)) concerned.add(subscriber)
    }
    for (const subscriber of concerned) subscriber?.wake({ written: after, isListed })
    if (after?.metadata.labels?.[SET_ID]) for (const listen of this.#recordListeners) listen(after)
  }

  #warnIfRefused({ failure }: Informer): void {
    if (failure?._tag !== "Forbidden" || this.#unwatchable.has(groupKindOf(failure.subject))) return
    this.#unwatchable.add(groupKindOf(failure.subject))
    this.#log("warn", `a kind cannot be watched, so its changes are seen late: ${failure.message}`)
  }
}
