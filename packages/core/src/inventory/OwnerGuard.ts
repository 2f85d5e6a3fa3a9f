import * as Effect from "effect/Effect"
import type { Reader } from "../live/Reader.ts"
import { ageOfOwner } from "../model/decisions/owner.ts"
import { type ClusterError, Conflict } from "../model/errors/cluster.ts"
import { type Owner, refOfOwner, type SetIdentity } from "../model/set/identity.ts"
import type { InventorySource } from "./Inventory.ts"
import type { SetRecord } from "./SetRecord.ts"

/** Keeps a run whose owner is out of date away from the set, and the record's owner current. */
export class OwnerGuard {
  readonly #owner: Owner | undefined
  readonly #source: Pick<InventorySource, "staleOwner">
  /** The UID of the live owner, if it had to be read. */
  readonly #liveUid: string | undefined

  private constructor(
    owner: Owner | undefined,
    source: Pick<InventorySource, "staleOwner">,
    liveUid: string | undefined,
  ) {
    this.#owner = owner
    this.#source = source
    this.#liveUid = liveUid
  }

  static make(
    { owner }: SetIdentity,
    record: SetRecord,
    reader: Reader,
    source: Pick<InventorySource, "staleOwner">,
  ): Effect.Effect<OwnerGuard, ClusterError> {
    if (!owner || ageOfOwner(owner.state, record.owner) !== "unknown")
      return Effect.succeed(new OwnerGuard(owner, source, undefined))
    return reader.get(refOfOwner(owner), { metadataOnly: true }).pipe(
      // A run needs no right to read its owner.
      Effect.catchTag(["Forbidden", "UnknownKind"], () => Effect.undefined),
      Effect.map((live) => new OwnerGuard(owner, source, live?.metadata.uid)),
    )
  }

  isStale(record: SetRecord): boolean {
    return this.#staleness(record) !== undefined
  }

  check(record: SetRecord): Effect.Effect<void, Conflict> {
    const detail = this.#staleness(record)
    if (!this.#owner || detail === undefined) return Effect.void
    this.#source.staleOwner = new Conflict({ subject: refOfOwner(this.#owner), detail })
    return Effect.fail(this.#source.staleOwner)
  }

  /** Brings the draft's owner up to date. Call it only if ours is not stale. */
  record(draft: SetRecord): void {
    if (!this.#owner) return
    const { state, isTerminating, isOrphaning } = this.#owner
    const known = draft.owner
    if (known && known.uid !== state.uid) {
      // A namesake starts anew, unless it takes over objects that were orphaned or restored.
      if (!draft.isOrphaned && !draft.isRestored) draft.forgetHistory()
      draft.isOrphaned = draft.hasLostReference = false
      draft.owner = state
      draft.changed = true
      return
    }
    if (isTerminating && (isOrphaning || draft.hasLostReference) && !draft.isOrphaned) {
      draft.isOrphaned = draft.changed = true
    }
    const generation = state.generation ?? known?.generation
    if (known && generation === known.generation && !known.hasFinalizer === !state.hasFinalizer)
      return
    draft.owner = { ...state, generation }
    // This alone is no reason to take a record out of format 1.
    if (draft.format > 1) draft.changed = true
  }

  #staleness({ owner: recorded }: SetRecord): string | undefined {
    if (!this.#owner || !recorded) return undefined
    const { state } = this.#owner
    const age = ageOfOwner(state, recorded)
    if (age === "olderGeneration") {
      return `the owner has changed: this copy has generation ${state.generation}, and its set has seen ${recorded.generation}`
    }
    const isReplaced = age === "replaced" || (age === "unknown" && this.#liveUid === recorded.uid)
    return isReplaced
      ? "the owner has changed: another of the same name has replaced it, and has the set now"
      : undefined
  }
}
