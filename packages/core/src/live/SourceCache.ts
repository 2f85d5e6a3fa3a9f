import * as Effect from "effect/Effect"
import type { ClusterService } from "../cluster/Cluster.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { identityOf, refOf, type Target } from "../model/object/ref.ts"
import type { Informer } from "./Informer.ts"

/** An object that a value reads. */
export interface SourceRead {
  /** `undefined` if it does not exist. */
  readonly object: KubeObject | undefined
  /** It comes from a cache, which can lag. */
  readonly isCached: boolean
}

/** Beyond this, the objects that were read longest ago are forgotten. */
const MAX_ENTRIES = 50_000

interface Entry {
  /** Missing while the read is under way. */
  read?: SourceRead
  readonly stopListening: () => void
}

/**
 * Remembers the objects that values have read, until a watch tells of a change. They have no label
 * to select them by, and holding their whole kinds would cost as much as the cluster has Secrets.
 */
export class SourceCache {
  readonly #cluster: ClusterService
  readonly #entries = new Map<string, Entry>()

  constructor(cluster: ClusterService) {
    this.#cluster = cluster
  }

  forget(identity: string): void {
    this.#entries.get(identity)?.stopListening()
    this.#entries.delete(identity)
  }

  read({ ref, identity }: Target, informer: Informer): Effect.Effect<SourceRead, ClusterError> {
    return Effect.suspend(() => {
      // Listening starts before the read, so that no change can fall between the two.
      const entry = informer.isLive ? this.#entryFor({ ref, identity }, informer) : undefined
      if (entry?.read) return Effect.succeed(entry.read)
      return Effect.map(this.#cluster.get(ref), (object) => {
        if (entry) entry.read = { object, isCached: true }
        return { object, isCached: false }
      })
    })
  }

  #entryFor({ ref, identity }: Target, informer: Informer): Entry {
    const entry = this.#entries.get(identity) ?? {
      stopListening: informer.listenFor(ref.name, (event) => {
        // A watch that resumes delivers all that it has missed.
        if (event.type === "Interrupted" || event.type === "Resumed") return
        if (!("object" in event) || identityOf(refOf(event.object)) === identity)
          this.forget(identity)
      }),
    }
    this.#entries.delete(identity)
    this.#entries.set(identity, entry)
    const [oldest = identity] = this.#entries.keys()
    if (this.#entries.size > MAX_ENTRIES) this.forget(oldest)
    return entry
  }
}
