import type { WatchEvent } from "../cluster/Cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { Packed } from "../model/object/Packed.ts"
import { identityOf, refOf } from "../model/object/ref.ts"
import { isLaterVersion } from "../model/object/versions.ts"
import { Compactor } from "./Compactor.ts"

const versionOf = (object: KubeObject | undefined): string | undefined =>
  object?.metadata.resourceVersion

/** The objects of a watch, together with our own writes that the watch has not delivered yet. */
export class ObjectStore {
  readonly #objects = new Map<string, KubeObject | Packed<KubeObject>>()
  /** By identity, the UIDs of held objects that we have deleted, until the watch says so too. */
  readonly #evicted = new Map<string, string | undefined>()
  #newestVersion: string | undefined = "0"
  readonly #compactor: Compactor

  constructor(compactor = new Compactor()) {
    this.#compactor = compactor
  }

  /** For each item of a list as it arrives. A whole list as parsed would take several times the memory. */
  readonly compact = (object: KubeObject): KubeObject => {
    const previous = this.#objects.get(identityOf(refOf(object)))
    return this.#compactor.compact(object, previous instanceof Packed ? undefined : previous)
  }

  get(identity: string): KubeObject | undefined {
    const held = this.#held(identity)
    return held?.metadata.uid === this.#evicted.get(identity) ? undefined : held
  }

  /** By identity, with those that we have deleted and the watch has not yet reported. */
  *entries(): Iterable<readonly [string, KubeObject]> {
    for (const [identity, held] of this.#objects)
      yield [identity, held instanceof Packed ? held.unpack() : held]
  }

  /** Takes in our own delete early. */
  evict(identity: string, uid: string | undefined): void {
    if (this.#objects.has(identity)) this.#evicted.set(identity, uid)
  }

  /** Takes in our own write early. One that the watch has passed may already be deleted again. */
  offer(identity: string, object: KubeObject): void {
    if (isLaterVersion(versionOf(object), this.#newestVersion)) this.#put(identity, object)
  }

  take(event: WatchEvent): void {
    if ("object" in event) {
      const { type, object } = event
      const identity = this.#note(object)
      return type === "Deleted" ? this.#remove(identity, object) : this.#put(identity, object)
    }
    if (event.type !== "Synced") return
    this.#objects.clear()
    this.#evicted.clear()
    // After a restore of etcd, the list is older than what was held.
    this.#newestVersion = "0"
    for (const object of event.objects)
      this.#objects.set(this.#note(object), this.#compactor.pack(object) ?? object)
  }

  /** Notes how far the watch has come, and gives the object's identity. */
  #note(object: KubeObject): string {
    if (isLaterVersion(versionOf(object), this.#newestVersion))
      this.#newestVersion = versionOf(object)
    return identityOf(refOf(object))
  }

  #put(identity: string, object: KubeObject): void {
    if (!this.#holdsNewer(identity, object))
      this.#objects.set(identity, this.#compactor.pack(object) ?? this.compact(object))
  }

  #remove(identity: string, object: KubeObject): void {
    if (this.#evicted.get(identity) === object.metadata.uid) this.#evicted.delete(identity)
    if (this.#holdsNewer(identity, object)) return
    this.#objects.delete(identity)
    this.#compactor.forget(object)
  }

  #held(identity: string): KubeObject | undefined {
    const held = this.#objects.get(identity)
    if (!(held instanceof Packed)) return held
    const object = held.unpack()
    if (!this.#compactor.keepsParsed(object)) return object
    // It came before the record that showed its set to be large.
    const compact = this.#compactor.compact(object)
    this.#objects.set(identity, compact)
    return compact
  }

  #holdsNewer(identity: string, object: KubeObject): boolean {
    return isLaterVersion(versionOf(this.#held(identity)), versionOf(object))
  }
}
