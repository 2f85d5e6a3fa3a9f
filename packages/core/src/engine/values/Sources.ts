import * as Effect from "effect/Effect"
import type { InventorySource } from "../../inventory/Inventory.ts"
import type { TaskResult } from "../../inventory/SetRecord.ts"
import { locate, unknownKind } from "../../live/kinds.ts"
import type { Reader } from "../../live/Reader.ts"
import type { SourceRead } from "../../live/SourceCache.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import type { DiscoveryUnavailable } from "../../model/errors/cluster.ts"
import { kindDefinedBy } from "../../model/object/kinds.ts"
import {
  groupKindOf,
  identityOf,
  kindKey,
  type KindRef,
  type ObjectRef,
  type Target,
  targetOf,
} from "../../model/object/ref.ts"
import type { Round } from "./Round.ts"

export interface Freshness {
  /** The server is asked, whatever is known already. */
  readonly fresh: boolean
  readonly round?: Round | undefined
}

/** Reads what values are made from. Each object and kind is read once in a pass, unless we write it. */
export class Sources {
  /** By identity, the objects that this pass has read. */
  readonly watched = new Map<string, ObjectRef>()
  readonly #reader: Reader
  readonly #inventory: InventorySource
  readonly #namespace: string
  readonly #objects = new Map<string, SourceRead>()
  readonly #kinds = new Map<string, boolean>()
  /** How often this run has written each object or result, by identity or task path. */
  readonly #writes = new Map<string, number>()
  /** By task path, what this run's own tasks have returned. */
  readonly #results = new Map<string, TaskResult>()

  constructor(reader: Reader, inventory: InventorySource, namespace: string) {
    this.#reader = reader
    this.#inventory = inventory
    this.#namespace = namespace
  }

  beginPass(): void {
    for (const map of [this.watched, this.#objects, this.#kinds]) map.clear()
  }

  writesTo(identity: string): number {
    return this.#writes.get(identity) ?? 0
  }

  /** Call it after each of our writes, also one that failed, since it may have been carried out. */
  wrote(ref: ObjectRef): void {
    for (const identity of [identityOf(ref), identityOf({ ...ref, namespace: undefined })]) {
      this.#writes.set(identity, this.writesTo(identity) + 1)
      this.#objects.delete(identity)
      this.#reader.forgetSource(identity)
    }
    if (ref.kind === "CustomResourceDefinition") this.#kinds.clear()
  }

  locate(ref: ObjectRef): Effect.Effect<Target, KubeplanError> {
    const { apiVersion, kind } = ref
    const crd = this.#reader.plannedCrds.get(groupKindOf(ref))
    if (crd)
      return Effect.succeed(locate(ref, { apiVersion, ...kindDefinedBy(crd) }, this.#namespace))
    return Effect.flatMap(this.#reader.resolve({ apiVersion, kind }), (resolution) =>
      resolution._tag === "Served"
        ? Effect.succeed(locate(ref, resolution.served, this.#namespace))
        : Effect.fail(unknownKind(ref, resolution)),
    )
  }

  object(
    { ref, identity }: Target,
    { fresh, round }: Freshness,
  ): Effect.Effect<SourceRead, KubeplanError> {
    if (round) {
      // A read from before our own write must not be given again.
      const key = `${ref.apiVersion} ${identity} ${this.writesTo(identity)}`
      return round.share(key, this.object({ ref, identity }, { fresh }))
    }
    return Effect.suspend(() => {
      this.watched.set(identity, ref)
      const known = this.#objects.get(identity)
      const isSameVersion = (known?.object?.apiVersion ?? ref.apiVersion) === ref.apiVersion
      if (known && isSameVersion && !fresh) return Effect.succeed(known)
      if (fresh || !isSameVersion) this.#reader.forgetSource(identity)
      const writes = this.writesTo(identity)
      return Effect.flatMap(this.#reader.source(targetOf(ref)), (read) => {
        // A parallel task has written the object during this read.
        if (this.writesTo(identity) !== writes) return this.object({ ref, identity }, { fresh })
        if (read.object && read.object.apiVersion !== ref.apiVersion && read.isCached)
          return this.object({ ref, identity }, { fresh: true })
        this.#objects.set(identity, read)
        return Effect.succeed(read)
      })
    })
  }

  isServed(
    kind: KindRef,
    { fresh, round }: Freshness,
  ): Effect.Effect<boolean, DiscoveryUnavailable> {
    if (round) return round.share(kindKey(kind), this.isServed(kind, { fresh }))
    const crd = this.#reader.plannedCrds.get(groupKindOf(kind))
    if (crd) return Effect.succeed(kindDefinedBy(crd).served.includes(kind.apiVersion))
    const key = kindKey(kind)
    const known = fresh ? undefined : this.#kinds.get(key)
    if (known !== undefined) return Effect.succeed(known)
    return Effect.map(this.#reader.resolve(kind, { fresh: true }), ({ _tag }) => {
      this.#kinds.set(key, _tag === "Served")
      return _tag === "Served"
    })
  }

  publish(path: string, result: TaskResult): void {
    this.#results.set(path, result)
    this.#writes.set(path, this.writesTo(path) + 1)
  }

  /** The record that holds a result from an earlier pass may have come from the watch cache. */
  result(
    path: string,
    { fresh, round }: Freshness,
  ): Effect.Effect<
    { readonly result: TaskResult | undefined; readonly isCached: boolean },
    KubeplanError
  > {
    return Effect.gen({ self: this }, function* () {
      const own = this.#results.get(path)
      if (own) return { result: own, isCached: false }
      const inventory = yield* this.#inventory.open
      if (fresh) yield* round?.share("the record", inventory.refresh) ?? inventory.refresh
      return { result: inventory.history.resultOf(path), isCached: !fresh }
    })
  }
}
