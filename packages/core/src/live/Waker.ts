import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import * as Scope from "effect/Scope"
import type { ClusterService } from "../cluster/Cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { identityOf, type ObjectRef } from "../model/object/ref.ts"
import { type Informer, type Listener, sharedInformer } from "./Informer.ts"

const POLL_WITHOUT_WATCH_MS = 1000
const LATE_EVENT_MS = 100
const LATE_EVENT_ATTEMPTS = 30

/** What a task has heard of the objects that it waits for, since an earlier pass. */
export interface Follower {
  /** Subscribes before a write, for an object that may be gone again by the next read. */
  readonly followFromNow: (ref: ObjectRef) => Effect.Effect<void>
  readonly remember: (identity: string, object: KubeObject) => void
  /** The newest known state; `undefined` if the object has to be read. */
  readonly latest: (identity: string) => KubeObject | undefined
  /** How an object that is gone looked last. */
  readonly finalState: (identity: string) => Effect.Effect<KubeObject | undefined>
}

/** For a single pass, which hears nothing. */
export const NO_FOLLOWER: Follower = {
  followFromNow: () => Effect.void,
  remember: () => {},
  latest: () => undefined,
  finalState: () => Effect.undefined,
}

/** Wakes one run when an awaited object changes, and saves the next pass from reading it again. */
export class Waker implements Follower {
  readonly #cluster: ClusterService
  readonly #scope: Scope.Scope
  readonly #changed = Latch.makeUnsafe(false)
  readonly #watches = new Map<string, Informer>()
  readonly #read = new Map<string, KubeObject>()
  readonly #heard = new Map<string, KubeObject>()
  readonly #deleted = new Map<string, KubeObject>()
  /** Raised by every gap in what was heard. What was read before a gap says nothing after it. */
  #gaps = 0
  #gapsAtPassStart = 0

  constructor(cluster: ClusterService, scope: Scope.Scope) {
    this.#cluster = cluster
    this.#scope = scope
  }

  /** Call before each pass, so that a change during the pass wakes the next one. */
  reset(options: { readonly forget: boolean }): void {
    this.#changed.closeUnsafe()
    if (options.forget || this.#gaps !== this.#gapsAtPassStart) {
      this.#read.clear()
      this.#heard.clear()
    }
    this.#gapsAtPassStart = this.#gaps
  }

  /** Sleeps until something changed, at most this long. It polls what it cannot watch. */
  sleep(
    awaited: ReadonlyArray<ObjectRef>,
    milliseconds: number,
  ): Effect.Effect<"changed" | "timer"> {
    return Effect.gen({ self: this }, function* () {
      let isWatched = true
      for (const ref of awaited) {
        const isNew = !this.#watches.has(identityOf(ref))
        const { isLive } = yield* this.#follow(ref)
        // It may have changed between the pass's read and this subscription.
        if (isNew && isLive) this.#gap()
        isWatched &&= isLive
      }
      const limit = isWatched ? milliseconds : Math.min(milliseconds, POLL_WITHOUT_WATCH_MS)
      return yield* Effect.raceFirst(
        Effect.as(this.#changed.await, "changed" as const),
        Effect.as(Effect.sleep(limit), "timer" as const),
      )
    })
  }

  followFromNow(ref: ObjectRef): Effect.Effect<void> {
    return Effect.flatMap(this.#follow(ref), (watch) => watch.settled)
  }

  remember(identity: string, object: KubeObject): void {
    this.#read.set(identity, object)
  }

  /** An event counts only if it is not from before our own read or write. */
  latest(identity: string): KubeObject | undefined {
    const read = this.#read.get(identity)
    if (!read || this.#deleted.get(identity)?.metadata.uid === read.metadata.uid) return undefined
    const heard = this.#heard.get(identity)
    if (!heard) return read
    const isCurrent =
      heard.metadata.uid === read.metadata.uid &&
      (heard.metadata.generation ?? 0) >= (read.metadata.generation ?? 0)
    return isCurrent ? heard : undefined
  }

  /** The event may trail the read that missed it. */
  finalState(identity: string): Effect.Effect<KubeObject | undefined> {
    return Effect.gen({ self: this }, function* () {
      for (let attempt = 0; attempt < LATE_EVENT_ATTEMPTS; attempt++) {
        if (this.#deleted.has(identity) || !this.#watches.get(identity)?.isLive) break
        yield* Effect.sleep(LATE_EVENT_MS)
      }
      return this.#deleted.get(identity)
    })
  }

  #gap(): void {
    this.#gaps++
    this.#changed.openUnsafe()
  }

  #follow(ref: ObjectRef): Effect.Effect<Informer> {
    const identity = identityOf(ref)
    const existing = this.#watches.get(identity)
    if (existing) return Effect.succeed(existing)
    const listener: Listener = (event) => {
      if (!("object" in event)) return this.#gap()
      if (event.type === "Deleted") this.#deleted.set(identity, event.object)
      else {
        this.#deleted.delete(identity)
        this.#heard.set(identity, event.object)
      }
      this.#changed.openUnsafe()
    }
    const { apiVersion, kind, namespace, name } = ref
    return sharedInformer(this.#cluster, { apiVersion, kind, namespace, changesOnly: true }).pipe(
      Effect.tap((informer) => informer.subscribe(name, listener)),
      Effect.tap((informer) => Effect.sync(() => this.#watches.set(identity, informer))),
      Scope.provide(this.#scope),
    )
  }
}
