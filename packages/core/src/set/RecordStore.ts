import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Semaphore from "effect/Semaphore"
import { type ClusterService, DEFAULT_FIELD_MANAGER } from "../cluster/Cluster.ts"
import type { ClusterError } from "../errors/cluster.ts"
import { InvalidRecord } from "../errors/engine.ts"
import { readLive, targetOf } from "../live/read.ts"
import { withMetadata, withPrecondition } from "../object/edit.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { Entropy } from "../runtime/references.ts"
import type { SetIdentity } from "./identity.ts"
import { decodeRecord, encodeRecord } from "./recordFormat.ts"
import { SetRecord } from "./SetRecord.ts"

export type RecordError = ClusterError | InvalidRecord
export type RecordEdit = (draft: SetRecord) => void

export interface RecordStoreOptions {
  /** Edits are seen by later reads of this store, and never written. */
  readonly inMemory: boolean
  /** Gets every version that is read or written, so that a lagging cache cannot hide it. */
  readonly onSeen?: ((secret: KubeObject) => void) | undefined
}

const MAX_CONFLICTS = 8
const KEY_BYTES = 32

/** Reads and writes one set's record. Every write is a compare-and-swap, so no lock is needed. */
export class RecordStore {
  readonly set: SetIdentity
  readonly #cluster: ClusterService
  readonly #inMemory: boolean
  readonly #onSeen: RecordStoreOptions["onSeen"]
  readonly #turn = Semaphore.makeUnsafe(1)
  #known: SetRecord | undefined
  /** `#known` has to be read again. It stays meanwhile, since parallel tasks need its key. */
  #isStale = false
  #deferred: Array<RecordEdit> = []

  constructor(cluster: ClusterService, set: SetIdentity, options: RecordStoreOptions) {
    this.set = set
    this.#cluster = cluster
    this.#inMemory = options.inMemory
    this.#onSeen = options.onSeen
  }

  /** The record as last read or written. */
  get known(): SetRecord | undefined {
    return this.#known
  }

  /** Starts from a copy that came some cheaper way. If it is stale, the first write finds out. */
  assume(record: SetRecord): void {
    this.#known ??= record
  }

  /** Queues an edit for the next write. It must still be right on a record that has moved on. */
  defer(edit: RecordEdit): void {
    this.#deferred.push(edit)
  }

  readonly flush: Effect.Effect<unknown, RecordError> = Effect.suspend(() =>
    this.#deferred.length > 0 ? this.edit(() => {}) : Effect.void,
  )

  /**
   * Applies an edit, again on the newer record after each conflict, and writes only if it changed
   * something. With `confirm`, an edit that changes nothing has also seen the stored record.
   */
  edit<A>(
    edit: (draft: SetRecord) => A,
    options: { readonly confirm?: boolean } = {},
  ): Effect.Effect<readonly [A, SetRecord], RecordError> {
    const attempt = Effect.gen({ self: this }, function* () {
      const deferred = this.#deferred.slice()
      for (let conflicts = 0; ;) {
        const trusted = this.#isStale ? undefined : this.#known
        const draft = new SetRecord(trusted ?? (yield* this.#read()))
        for (const earlier of deferred) earlier(draft)
        const wasRemoved = this.#known?.uid !== undefined && draft.uid === undefined
        if (wasRemoved) yield* this.#forgetAbsent(draft)
        const result = edit(draft)
        const isSettled = draft.changed || !trusted || !options.confirm || this.#inMemory
        const written = isSettled ? yield* Effect.result(this.#write(draft)) : undefined
        if (written && Result.isSuccess(written)) {
          this.#deferred.splice(0, deferred.length)
          this.#known = draft
          this.#isStale = false
          return [result, draft] as const
        }
        this.#isStale = true
        if (written && (written.failure._tag !== "Conflict" || ++conflicts > MAX_CONFLICTS)) {
          return yield* written.failure
        }
      }
    })
    return this.#turn.withPermit(attempt)
  }

  /** Fails with `Conflict` if another run has written the record since. */
  remove({ resourceVersion }: SetRecord): Effect.Effect<unknown, RecordError> {
    if (this.#inMemory || resourceVersion === undefined) return Effect.void
    this.#isStale = true
    return this.#cluster.delete(this.set.record, { resourceVersion })
  }

  decode(secret: KubeObject): Effect.Effect<SetRecord, InvalidRecord> {
    return this.#orInvalid(decodeRecord(this.set, secret))
  }

  #read(): Effect.Effect<SetRecord, RecordError> {
    return Effect.flatMap(this.#cluster.get(this.set.record), (secret) => {
      if (!secret) return Effect.map(Entropy, (bytes) => new SetRecord({ key: bytes(KEY_BYTES) }))
      this.#onSeen?.(secret)
      return this.decode(secret)
    })
  }

  /** A teardown has overtaken this run. Only what outlived it is worth a new record. */
  #forgetAbsent(draft: SetRecord): Effect.Effect<void, ClusterError> {
    const targets = Array.from(draft.members.values(), ({ ref }) => targetOf(ref))
    return Effect.map(readLive(this.#cluster, targets, { needsBody: () => false }), (live) => {
      for (const { identity } of targets) if (!live.has(identity)) draft.forget(identity)
    })
  }

  #write(draft: SetRecord): Effect.Effect<void, RecordError> {
    const isPointless = draft.resourceVersion === undefined && draft.members.size === 0
    if (!draft.changed || isPointless) return Effect.void
    return Effect.gen({ self: this }, function* () {
      const secret = yield* this.#orInvalid(encodeRecord(this.set, draft))
      if (this.#inMemory) return
      // A version alone would not stop the apply from creating a record that has been removed.
      const guarded = draft.uid === undefined ? secret : withMetadata(secret, { uid: draft.uid })
      const { object } = yield* this.#cluster.apply(
        withPrecondition(guarded, draft.resourceVersion),
        {
          fieldManager: DEFAULT_FIELD_MANAGER,
          force: true,
        },
      )
      draft.resourceVersion = object.metadata.resourceVersion
      draft.uid = object.metadata.uid
      this.#onSeen?.(object)
    })
  }

  #orInvalid<A>(result: Result.Result<A, string>): Effect.Effect<A, InvalidRecord> {
    return Result.isSuccess(result)
      ? Effect.succeed(result.success)
      : Effect.fail(new InvalidRecord({ subject: this.set.record, detail: result.failure }))
  }
}
