import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Semaphore from "effect/Semaphore"
import { type ClusterService, DEFAULT_FIELD_MANAGER } from "../cluster/Cluster.ts"
import { readLive } from "../live/read.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import { InvalidRecord } from "../model/errors/engine.ts"
import { withMetadata, withPrecondition } from "../model/object/edit.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { targetOf } from "../model/object/ref.ts"
import { Entropy } from "../model/runtime/references.ts"
import { refOfOwner, type SetIdentity } from "../model/set/identity.ts"
import { decodeRecord, encodeRecord, noteStored } from "./recordFormat.ts"
import { RECORD_FORMAT, SetRecord } from "./SetRecord.ts"

export type RecordError = ClusterError | InvalidRecord
export type RecordEdit = (draft: SetRecord) => void

export interface RecordStoreOptions {
  /** Edits are seen by later reads of this store. The cluster makes dry runs, and only the first edit is tried on it. */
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
  /** Someone may still compare with `#known`, so a note has to go to a copy. */
  #isLent = true
  readonly #deferred: Array<{ readonly edit: RecordEdit; readonly canWait: boolean }> = []
  #mustWrite = false
  #hasTriedWrite = false
  /** The run is deleting its own rights, and may be refused from now on. */
  expectsLockout = false

  constructor(cluster: ClusterService, set: SetIdentity, options: RecordStoreOptions) {
    this.set = set
    this.#cluster = cluster
    this.#inMemory = options.inMemory
    this.#onSeen = options.onSeen
  }

  /** The record as last read or written, with the notes since. Later notes may change it. */
  get known(): SetRecord | undefined {
    return this.#known
  }

  /** The same, but later notes leave it as it is. */
  snapshot(): SetRecord | undefined {
    this.#isLent = true
    return this.#known
  }

  /** Whether `known` can stand for the stored record when a task says what it wants. */
  get isSettled(): boolean {
    return !this.#isStale && !this.#mustWrite
  }

  get hasNotes(): boolean {
    return this.#deferred.length > 0
  }

  /** Reads the record, unless a cached copy is given. If that is stale, the first write finds out. */
  load(cached?: SetRecord): Effect.Effect<SetRecord, RecordError> {
    return Effect.suspend(() => {
      this.#known ??= cached
      return this.#known
        ? Effect.succeed(this.#known)
        : Effect.map(
            this.edit(() => {}),
            ([, it]) => it,
          )
    })
  }

  /**
   * Makes a note, which shows at once and is stored with the next write. It must still be right on a
   * record that has moved on. Only with `canWait` may another task write an object before it is stored.
   */
  defer(edit: RecordEdit, { canWait }: { readonly canWait: boolean }): void {
    this.#deferred.push({ edit, canWait })
    this.#show(edit, canWait)
  }

  #show(edit: RecordEdit, canWait: boolean): void {
    if (this.#isLent) this.#known = this.#known?.draft()
    this.#isLent = false
    this.#mustWrite ||= !canWait
    if (this.#known) edit(this.#known)
  }

  readonly flush: Effect.Effect<void, RecordError> = Effect.suspend(() =>
    this.hasNotes ? this.unlessLockedOut(this.edit(() => {})) : Effect.void,
  )

  /** The record as the server has it now. If it is as we know it, only its metadata is fetched. */
  readonly fresh: Effect.Effect<SetRecord, RecordError> = Effect.gen({ self: this }, function* () {
    if (this.isSettled && !this.#inMemory) {
      const secret = yield* this.#cluster.get(this.set.record, { metadataOnly: true })
      const known = this.isSettled ? this.#known : undefined
      if (known && known.resourceVersion === secret?.metadata.resourceVersion) return known
    }
    const [, record] = yield* this.edit(() => {}, { fresh: true })
    return record
  })

  unlessLockedOut(use: Effect.Effect<unknown, RecordError>): Effect.Effect<void, RecordError> {
    return Effect.catchTag(Effect.asVoid(use), ["Forbidden", "Unauthorized"], (error) =>
      this.expectsLockout ? Effect.void : Effect.fail(error),
    )
  }

  /**
   * Applies an edit, again on the newer record after each conflict, and writes only if it changed
   * something. With `fresh`, an edit that changes nothing has also seen the stored record.
   */
  edit<A>(
    edit: (draft: SetRecord) => A,
    options: { readonly fresh?: boolean } = {},
  ): Effect.Effect<readonly [A, SetRecord], RecordError> {
    const attempt = Effect.gen({ self: this }, function* () {
      for (let conflicts = 0; ;) {
        const trusted = this.#isStale ? undefined : this.#known
        const draft = (trusted ?? (yield* this.#read())).draft()
        const notes = this.#deferred.length
        if (!trusted) for (const note of this.#deferred) note.edit(draft)
        const wasRemoved = this.#known?.uid !== undefined && draft.uid === undefined
        if (wasRemoved) yield* this.#forgetAbsent(draft)
        const result = edit(draft)
        const isSettled =
          draft.changed || draft.mustBeWritten || !trusted || !options.fresh || this.#inMemory
        const written = isSettled ? yield* Effect.result(this.#write(draft)) : undefined
        if (written && Result.isSuccess(written)) {
          this.#deferred.splice(0, notes)
          this.#known = draft
          this.#isLent = true
          this.#isStale = this.#mustWrite = draft.changed = draft.mustBeWritten = false
          // Tasks beside this one have gone on during the write.
          for (const note of this.#deferred) this.#show(note.edit, note.canWait)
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
      if (!secret) return Effect.map(Entropy, (bytes) => new SetRecord(bytes(KEY_BYTES)))
      this.#onSeen?.(secret)
      return this.decode(secret)
    })
  }

  /** A teardown has removed the record during this run. Only what outlived it is worth a new record. */
  #forgetAbsent(draft: SetRecord): Effect.Effect<void, ClusterError> {
    const targets = Array.from(draft.members.values(), ({ ref }) => targetOf(ref))
    return Effect.map(readLive(this.#cluster, targets, { needsBody: () => false }), (live) => {
      for (const { identity } of targets) if (!live.has(identity)) draft.forget(identity)
    })
  }

  #write(draft: SetRecord): Effect.Effect<void, RecordError> {
    const isPointless =
      draft.resourceVersion === undefined && draft.members.size === 0 && !draft.hasHistory
    if (!draft.mustBeWritten && (!draft.changed || isPointless)) return Effect.void
    return Effect.gen({ self: this }, function* () {
      if (yield* this.#hasBeenOrphaned(draft)) draft.isOrphaned = draft.changed = true
      if (draft.changed) draft.format = RECORD_FORMAT
      const secret = yield* this.#orInvalid(encodeRecord(this.set, draft))
      if (this.#inMemory && this.#hasTriedWrite) return
      this.#hasTriedWrite = true
      // A version alone would not stop the apply from creating a record that has been removed.
      const guarded = draft.uid === undefined ? secret : withMetadata(secret, { uid: draft.uid })
      const { object } = yield* this.#cluster.apply(
        withPrecondition(guarded, draft.resourceVersion),
        {
          fieldManager: DEFAULT_FIELD_MANAGER,
          force: true,
        },
      )
      if (this.#inMemory) return
      noteStored(draft, object)
      draft.hasLostReference = draft.isRestored = false
      this.#onSeen?.(object)
    })
  }

  /**
   * An owner can orphan its dependents in the middle of a run. The record's missing reference is
   * the only trace of that, and a write puts it back. So the owner is asked first whether it is going.
   */
  #hasBeenOrphaned(draft: SetRecord): Effect.Effect<boolean, ClusterError> {
    const { owner } = this.set
    if (!owner || !draft.hasLostReference || draft.isOrphaned) return Effect.succeed(false)
    const { uid } = draft.owner ?? owner.state
    if (owner.isTerminating && uid === owner.state.uid) return Effect.succeed(true)
    return this.#cluster.get(refOfOwner(owner), { metadataOnly: true }).pipe(
      Effect.map((live) => live?.metadata.uid !== uid || !!live.metadata.deletionTimestamp),
      // A run needs no right to read its owner.
      Effect.catchTag(["Forbidden", "UnknownKind"], () => Effect.succeed(false)),
    )
  }

  #orInvalid<A>(result: Result.Result<A, string>): Effect.Effect<A, InvalidRecord> {
    return Result.isSuccess(result)
      ? Effect.succeed(result.success)
      : Effect.fail(new InvalidRecord({ subject: this.set.record, detail: result.failure }))
  }
}
