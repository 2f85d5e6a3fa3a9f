import type { WatchEvent } from "../cluster/Cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { identityOf, refOf } from "../model/object/ref.ts"
import { isLaterVersion } from "../model/object/versions.ts"
import { Compactor } from "./Compactor.ts"

const versionOf = (object: KubeObject | undefined): string | undefined =>
  object?.metadata.resourceVersion

/** The objects of a watch, together with our own writes that the watch has not delivered yet. */
export class ObjectStore {
  readonly #objects = new Map<string, KubeObject>()
  /** By identity, the UIDs of held objects that we have deleted, until the watch says so too. */
  readonly #evicted = new Map<string, string | undefined>()
  #newestVersion: string | undefined = "0"
  readonly #compactor: Compactor

  constructor(compactor = new Compactor()) {
    this.#compactor = compactor
  }

  /** For each item of a list as it arrives. A whole list as parsed would take several times the memory. */
  readonly compact = (object: KubeObject): KubeObject =>
    this.#compactor.compact(object, this.#objects.get(identityOf(refOf(object))))

  get(identity: string): KubeObject | undefined {
    const held = this.#objects.get(identity)
    return held?.metadata.uid === this.#evicted.get(identity) ? undefined : held
  }

  /** By identity, with those that we have deleted and the watch has not yet reported. */
  entries(): Iterable<readonly [string, KubeObject]> {
    return this.#objects
  }

  /** Takes in our own delete early. */
  evict(identity: string, uid: string | undefined): void {
    if (this.#objects.has(identity)) this.#evicted.set(identity, uid)
  }

  /** Takes in our own write early. One that the watch has passed may already be deleted again. */
  offer(identity: string, object: KubeObject): void {
    if (
      isLaterVersion(versionOf(object), this.#newestVersion) &&
      !this.#holdsNewer(identity, object)
    )
      this.#objects.set(identity, this.compact(object))
  }

  take(event: WatchEvent): void {
    if (event.type === "Deleted") return this.#store(event.object, true)
    if ("object" in event) return this.#store(this.compact(event.object), false)
    if (event.type !== "Synced") return
    this.#objects.clear()
    this.#evicted.clear()
    // After a restore of etcd, the list is older than what was held.
    this.#newestVersion = "0"
    for (const object of event.objects) this.#store(object, false)
  }

  #store(object: KubeObject, isDeleted: boolean): void {
    const identity = identityOf(refOf(object))
    if (isLaterVersion(versionOf(object), this.#newestVersion))
      this.#newestVersion = versionOf(object)
    if (isDeleted && this.#evicted.get(identity) === object.metadata.uid)
      this.#evicted.delete(identity)
    if (this.#holdsNewer(identity, object)) return
    if (isDeleted) this.#objects.delete(identity)
    else this.#objects.set(identity, object)
  }

  #holdsNewer(identity: string, object: KubeObject): boolean {
    return isLaterVersion(versionOf(this.#objects.get(identity)), versionOf(object))
  }
}
