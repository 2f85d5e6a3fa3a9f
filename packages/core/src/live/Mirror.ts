import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { ClusterService, ListQuery, WatchEvent } from "../cluster/Cluster.ts"
import type { ClusterError } from "../errors/cluster.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { identityOf, refOf } from "../object/ref.ts"

const versionOf = (object: KubeObject): number => Number(object.metadata.resourceVersion)

/** A collection kept current by a watch. It answers only while that watch is connected. */
export class Mirror {
  readonly #objects = new Map<string, KubeObject>()
  /** By identity, the UIDs of held objects that we have deleted, until the watch says so too. */
  readonly #evicted = new Map<string, string | undefined>()
  readonly #settled = Deferred.makeUnsafe<void>()
  #isLive = false
  #newestVersion = 0
  /** Why the watch ended, once it has. */
  failure: ClusterError | undefined

  /** Succeeds once the first list is in, or has failed. */
  readonly settled: Effect.Effect<void> = Deferred.await(this.#settled)

  run(cluster: ClusterService, query: ListQuery): Effect.Effect<void> {
    return cluster.watch(query).pipe(
      Stream.runForEach((event) => Effect.sync(() => this.#take(event))),
      Effect.catch((error) => Effect.sync(() => void (this.failure = error))),
      Effect.ensuring(Effect.sync(() => this.#take({ type: "Interrupted" }))),
    )
  }

  get(identity: string): KubeObject | undefined {
    const held = this.#isLive ? this.#objects.get(identity) : undefined
    return held?.metadata.uid === this.#evicted.get(identity) ? undefined : held
  }

  /** Takes in our own delete early. */
  evict(identity: string, uid: string | undefined): void {
    if (this.#objects.has(identity)) this.#evicted.set(identity, uid)
  }

  /** Takes in our own write early. One that the watch has passed may already be deleted again. */
  offer(identity: string, object: KubeObject): void {
    if (versionOf(object) > this.#newestVersion && !this.#holdsNewer(identity, object))
      this.#objects.set(identity, object)
  }

  #take(event: WatchEvent): void {
    if ("object" in event) return this.#store(event.object, event.type === "Deleted")
    this.#isLive = event.type !== "Interrupted"
    if (event.type === "Synced") {
      this.#objects.clear()
      this.#evicted.clear()
      for (const object of event.objects) this.#store(object, false)
    }
    Deferred.doneUnsafe(this.#settled, Effect.void)
  }

  #store(object: KubeObject, isDeleted: boolean): void {
    const identity = identityOf(refOf(object))
    this.#newestVersion = Math.max(this.#newestVersion, versionOf(object))
    if (isDeleted && this.#evicted.get(identity) === object.metadata.uid)
      this.#evicted.delete(identity)
    if (this.#holdsNewer(identity, object)) return
    if (isDeleted) this.#objects.delete(identity)
    else this.#objects.set(identity, object)
  }

  #holdsNewer(identity: string, object: KubeObject): boolean {
    const held = this.#objects.get(identity)
    return held !== undefined && versionOf(held) > versionOf(object)
  }
}
