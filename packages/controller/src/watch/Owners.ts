import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { ClusterError, ClusterService, KubeObject } from "kubeplan"
import { isLaterVersion, jsonEquals, type ObjectChange } from "#core"
import { type Key, keyOf, refOfKey } from "../model/key.ts"
import { CurrentPass } from "../model/PassObserver.ts"
import type { Collection } from "./Collection.ts"

/** The write that removes an object's last finalizer is answered with the version from before it. */
const isAhead = ({ metadata: ours }: KubeObject, { metadata: cached }: KubeObject): boolean =>
  ours.resourceVersion === cached.resourceVersion
    ? !jsonEquals(ours.finalizers, cached.finalizers)
    : isLaterVersion(ours.resourceVersion, cached.resourceVersion)

/** The objects that a controller reconciles, and never as they were before its own last write. */
export class Owners {
  readonly collection: Collection
  readonly #cluster: ClusterService
  /** What we have written or read, for as long as the watch has not caught up with it. */
  readonly #ahead = new Map<Key, KubeObject>()
  /** A write has failed, and may have been carried out or may have met a newer version. */
  readonly #doubted = new Set<Key>()

  constructor(collection: Collection, cluster: ClusterService) {
    this.collection = collection
    this.#cluster = cluster
    collection.onChange((change) => this.#catchUp(change))
  }

  /** `undefined` once the object has left the cache. */
  current(key: Key): Effect.Effect<KubeObject | undefined, ClusterError> {
    return Effect.tap(this.#current(key), (object) =>
      CurrentPass.useSync((pass) => object && pass?.saw(object)),
    )
  }

  #current(key: Key): Effect.Effect<KubeObject | undefined, ClusterError> {
    return Effect.suspend(() => {
      const ref = refOfKey(this.collection.query, key)
      const cached = this.collection.get(ref)
      if (!cached || !this.#doubted.has(key))
        return Effect.succeed(cached && (this.#ahead.get(key) ?? cached))
      return this.#cluster.get(ref).pipe(
        // A hand-written controller may have been given the rights to list and watch alone.
        Effect.catchTag("Forbidden", () => Effect.succeed(this.#ahead.get(key) ?? cached)),
        Effect.tap((live) => Effect.sync(() => live && this.saw(key, live))),
      )
    })
  }

  /** Follows a write whose result is the object of this key. */
  writing<E>(key: Key, write: Effect.Effect<KubeObject, E>): Effect.Effect<KubeObject, E> {
    return Effect.onExit(write, (exit) =>
      Effect.sync(() => (Exit.isSuccess(exit) ? this.saw(key, exit.value) : this.doubt(key))),
    )
  }

  /** The key's next pass asks the server. */
  doubt(key: Key): void {
    if (this.collection.get(refOfKey(this.collection.query, key))) this.#doubted.add(key)
  }

  /** Takes in what the server has answered. */
  saw(key: Key, object: KubeObject): void {
    const cached = this.collection.get(refOfKey(this.collection.query, key))
    this.#doubted.delete(key)
    if (cached && isAhead(object, cached)) this.#ahead.set(key, object)
    else this.#ahead.delete(key)
  }

  #catchUp({ before, after, isListed }: ObjectChange): void {
    const object = after ?? before
    if (!object) return
    const key = keyOf(object.metadata)
    const ours = this.#ahead.get(key)
    if (!after) this.#doubted.delete(key)
    if (!ours || !after || !isAhead(ours, after)) this.#ahead.delete(key)
    // The list may be from before our write, or from after a restore of etcd that has undone it.
    else if (isListed) this.#doubted.add(key)
  }
}
