import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { Cluster, type ClusterError, Conflict, type KubeObject } from "kubeplan"
import { CurrentWatchCache, identifySet, identityOf, isWrite, numberAt, refOf } from "#core"
import type { PlanForm } from "../model/Definition.ts"
import { type Key, keyOf, refOfKey } from "../model/key.ts"
import { withoutRepeats } from "../model/log.ts"
import type { Memory, OwnerPass } from "../owner/OwnerPass.ts"
import { reconcileOwner } from "../owner/reconcileOwner.ts"
import type { Handler, PassEnd, PassStart } from "../queue/Loop.ts"
import { CurrentReads } from "../watch/Reads.ts"
import type { Watches } from "../watch/Watches.ts"
import { Dependencies, type OwnersSet } from "./Dependencies.ts"
import { isRenewed, ownerKeys, type Parts } from "./Parts.ts"
import { isLeftBehind, sweep } from "./sweep.ts"

/** How often an owner is looked at while something that it reads cannot be watched. */
const UNWATCHED_POLL_MS = 30_000

interface OwnerState {
  readonly uid: string | undefined
  readonly dependencies: Dependencies
  readonly memory: Memory
  warnings: ReadonlySet<string> | undefined
}

const needsWork = (owner: KubeObject): boolean =>
  owner.metadata.deletionTimestamp !== undefined ||
  numberAt(owner, "status", "observedGeneration") !== owner.metadata.generation

/** The passes of a controller that has a plan. */
export class PlanHandler implements Handler {
  readonly #parts: Parts<PlanForm>
  readonly #watches: Watches
  readonly #states = new Map<Key, OwnerState>()

  constructor(parts: Parts<PlanForm>, watches: Watches) {
    this.#parts = parts
    this.#watches = watches
    const { loop, owners } = parts
    owners.collection.onChange(({ before, after, isListed }) => {
      const object = after ?? before
      if (!object) return
      const key = keyOf(object.metadata)
      const dependencies = this.#states.get(key)?.dependencies
      if (isRenewed(before, after)) loop.forgetFailures(key)
      if (dependencies) dependencies.wake({ written: after, isListed })
      else loop.add(key, isListed ? "listed" : "changed")
    })
    watches.onRecord((record) => {
      for (const key of this.#keysToSweep(record)) loop.add(key, "changed")
    })
  }

  *keys(): ReturnType<Handler["keys"]> {
    for (const owner of this.#parts.owners.collection.objects())
      yield [keyOf(owner.metadata), { isUrgent: needsWork(owner) }]
    for (const record of this.#watches.cachedRecords())
      for (const key of this.#keysToSweep(record)) yield [key, { isUrgent: false }]
  }

  reset(): void {
    for (const key of this.#states.keys()) this.#forget(key)
  }

  pass(start: PassStart): Effect.Effect<PassEnd, never, Cluster> {
    const { key, log } = start
    const { owners } = this.#parts
    return Effect.flatMap(owners.current(key), (owner) =>
      owner ? this.#reconcile(start, owner) : this.#sweep(start),
    ).pipe(
      Effect.catch((error) => {
        // These two say only that a newer version of the owner is on its way here.
        const isNews = error._tag === "Conflict" || error._tag === "NotFound"
        if (isNews) owners.doubt(key)
        log(isNews ? "debug" : "error", error.message)
        return Effect.succeed<PassEnd>({ result: "error", backsOff: true })
      }),
      Effect.provideService(Cluster, this.#watches.cluster),
      Effect.provideService(CurrentWatchCache, this.#watches.cache),
    )
  }

  #reconcile(
    { key, isChanged, log }: PassStart,
    owner: KubeObject,
  ): Effect.Effect<PassEnd, ClusterError, Cluster> {
    const { definition, cluster, fieldManager, owners, loop } = this.#parts
    const state = this.#stateOf(key, owner)
    const { dependencies, memory } = state
    const reads = dependencies.begin(cluster, owner, isChanged)
    const warnings = withoutRepeats(log, state.warnings)
    let hasWrittenOwner = false
    const detail = "something that its plan has read has changed since"
    const pass: OwnerPass = {
      definition,
      cluster,
      fieldManager,
      log: warnings.log,
      memory,
      isRemembered: true,
      isChanged,
      save: (write) =>
        Effect.map(owners.writing(key, write), (written) => {
          hasWrittenOwner = true
          dependencies.wrote(written)
          return written
        }),
      checkReads: Effect.suspend(() =>
        reads.isOutdated ? new Conflict({ subject: refOf(owner), detail }) : Effect.void,
      ),
    }
    return Effect.gen(function* () {
      const result = yield* Effect.provideService(reconcileOwner(pass, owner), CurrentReads, reads)
      state.warnings = warnings.seen()
      const hasChanged =
        reads.hasWrittenRecord || (result.changes ?? []).some(({ action }) => isWrite(action))
      const settled = yield* dependencies.settle(reads, result, owner, { hasChanged })
      if (settled.needsAnotherPass) loop.add(key, "listed")
      const poll = settled.hasUnwatched ? UNWATCHED_POLL_MS : Infinity
      return {
        result: result.result,
        requeueAfter: Math.min(result.requeueAfter ?? Infinity, poll),
        backsOff: result.backsOff,
        hasWritten: hasChanged || hasWrittenOwner || settled.needsAnotherPass,
      }
    }).pipe(Effect.ensuring(Effect.sync(() => dependencies.end())))
  }

  #sweep(start: PassStart): Effect.Effect<PassEnd, ClusterError, Cluster> {
    this.#forget(start.key)
    const { record: ref } = this.#setOf(start.key)
    return Effect.flatMap(this.#watches.records(ref.namespace), ({ store }) => {
      const record = store.get(identityOf(ref))
      return record && isLeftBehind(record)
        ? sweep(this.#parts, start, record)
        : Effect.succeed({ result: "done" })
    })
  }

  #keysToSweep(record: KubeObject): ReadonlyArray<Key> {
    const { served, owners } = this.#parts
    if (!isLeftBehind(record)) return []
    return ownerKeys(record, served).filter((key) => {
      const ref = refOfKey(served, key)
      return owners.collection.covers(ref.namespace) && !owners.collection.get(ref)
    })
  }

  #stateOf(key: Key, { metadata: { uid } }: KubeObject): OwnerState {
    const known = this.#states.get(key)
    if (known && known.uid === uid) return known
    this.#forget(key)
    const dependencies = new Dependencies(this.#watches, this.#setOf(key), (reason) =>
      this.#parts.loop.add(key, reason),
    )
    const state = { uid, dependencies, memory: {}, warnings: undefined }
    this.#states.set(key, state)
    return state
  }

  #forget(key: Key): void {
    this.#states.get(key)?.dependencies.release()
    this.#states.delete(key)
  }

  /** It follows from the owner's name alone. */
  #setOf(key: Key): OwnersSet {
    const { served, cluster } = this.#parts
    const { apiVersion, kind, ...address } = refOfKey(served, key)
    const owner = { apiVersion, kind, metadata: { ...address, uid: "any" } }
    const set = Result.getOrThrow(identifySet({ owner }, cluster.defaultNamespace))
    if (!set) throw new Error(`${key} has no set`)
    return { id: set.id, record: set.record }
  }
}
