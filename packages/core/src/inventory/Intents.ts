import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import { utf8Bytes } from "../model/object/encoding.ts"
import { holdsData } from "../model/object/kinds.ts"
import { isSecret, type Target } from "../model/object/ref.ts"
import type { Applier } from "../model/set/Member.ts"
import { holdsMembers, type Settings } from "../model/task/Settings.ts"
import type { IntentFacts } from "./Inventory.ts"
import { withNewKeeps } from "./keeps.ts"
import { currentRecord, type Parts } from "./Parts.ts"
import { recordRevision, recordSteps, wantedAfter } from "./planned.ts"
import type { RecordEdit, RecordError } from "./RecordStore.ts"
import type { SetRecord, Unlisted } from "./SetRecord.ts"
import { closing, covers, queryFor } from "./unlisted.ts"

export const applierOf = (path: string, { plan, index }: Settings): Applier =>
  holdsMembers(index.task(path)) ? { plan, task: path } : { plan }

/** The record is written whole, so a large plan cannot write it for each task that makes up its objects. */
export const mayCreateUnlisted = (path: string, { isLarge, index }: Settings): boolean =>
  isLarge && index.task(path)?.isDynamic === true

/** A Secret's own values are hidden anyway. */
const copiesSecret = ({ isFromSecret }: IntentFacts, { ref }: Target): boolean =>
  isFromSecret && !isSecret(ref)

const NO_FACTS: IntentFacts = { absent: new Set(), isFromSecret: false }

/** More than an entry takes in the record, apart from its names. */
const BYTES_PER_ENTRY = 256

/** What one write records besides the targets. */
interface Extras {
  readonly isStart?: boolean
  readonly places?: ReadonlyArray<Unlisted>
  readonly secretCopies?: ReadonlyArray<Target>
}

/** Records what tasks want before they write it, in as few writes as the protocol allows. */
export class Intents {
  readonly #parts: Parts
  /** Tasks that run side by side wait here, and mostly find that the first has spoken for them. */
  readonly #turn = Semaphore.makeUnsafe(1)
  #hasBegun = false
  #canFindByLabel = true
  /** Where this run may create objects before the record lists them. */
  #places: Array<Unlisted> = []

  constructor(parts: Parts) {
    this.#parts = parts
  }

  get #record(): SetRecord {
    return currentRecord(this.#parts)
  }

  recordStart(path: string): Effect.Effect<void, RecordError> {
    return this.#turn.withPermit(
      Effect.suspend(() =>
        this.#isCurrent ? Effect.void : this.#write(path, [], { isStart: true }),
      ),
    )
  }

  record(
    path: string,
    targets: ReadonlyArray<Target>,
    facts: IntentFacts = NO_FACTS,
  ): Effect.Effect<void, RecordError> {
    const applier = applierOf(path, this.#parts.settings)
    const missing = (): ReadonlyArray<Target> =>
      targets.filter(
        (it) =>
          !this.#record.isWanted(it.identity, applier) ||
          (copiesSecret(facts, it) && !this.#record.members.get(it.identity)?.isFromSecret),
      )
    const unlessRecorded = (
      otherwise: () => Effect.Effect<void, RecordError>,
    ): Effect.Effect<void, RecordError> =>
      Effect.suspend(() =>
        this.#isCurrent && missing().length === 0
          ? this.#parts.owner.check(this.#record)
          : otherwise(),
      )
    return unlessRecorded(() =>
      this.#turn.withPermit(unlessRecorded(() => this.#add(path, targets, missing(), facts))),
    )
  }

  /** Admission has taken the set's label off an object, so a later run could not find it by that. */
  distrustLabels(): void {
    this.#canFindByLabel = false
  }

  /** Call it when no task is under way. The next write then lists all that this run has created. */
  endUnlisted(): void {
    if (this.#places.length > 0) this.#parts.store.defer(closing(this.#places), { canWait: false })
    this.#places = []
  }

  /** Whether the record lacks nothing about the run itself. A diff stores no revision. */
  get #isCurrent(): boolean {
    const { store, source, settings } = this.#parts
    return (
      this.#hasBegun &&
      store.isSettled &&
      (source.hasRecordedRevision || settings.preview) &&
      this.#record.latestRevisions.has(settings.plan)
    )
  }

  #add(
    path: string,
    targets: ReadonlyArray<Target>,
    missing: ReadonlyArray<Target>,
    facts: IntentFacts,
  ): Effect.Effect<void, RecordError> {
    const { store, settings, owner } = this.#parts
    return Effect.gen({ self: this }, function* () {
      const mayStayUnlisted = missing.length > 0 && this.#mayStayUnlisted(path, missing, facts)
      const isOpen = ({ ref }: Target): boolean =>
        [this.#places, this.#record.unlisted].every((all) => all.some((it) => covers(it, ref)))
      const size =
        utf8Bytes(JSON.stringify(missing.map(({ ref }) => [ref, settings.plan, path]))).length +
        missing.length * BYTES_PER_ENTRY
      // A set that has grown too large must be refused before its objects exist.
      if (mayStayUnlisted && this.#isCurrent && missing.every(isOpen) && size < this.#record.room) {
        const note: RecordEdit = (draft) => {
          this.#want(draft, path, missing)
          draft.room -= size
        }
        yield* owner.check(this.#record)
        return store.defer(note, { canWait: true })
      }
      const places = mayStayUnlisted ? yield* this.#placesFor(missing) : []
      this.#places.push(...places)
      yield* this.#write(path, targets, {
        places,
        secretCopies: missing.filter((it) => copiesSecret(facts, it)),
      })
    })
  }

  /** No other run can be about to delete an object that neither exists nor is listed. */
  #mayStayUnlisted(path: string, missing: ReadonlyArray<Target>, facts: IntentFacts): boolean {
    const { settings } = this.#parts
    const record = this.#record
    return (
      mayCreateUnlisted(path, settings) &&
      this.#canFindByLabel &&
      !missing.some((it) => copiesSecret(facts, it)) &&
      !record.isSuperseded(settings) &&
      [...record.latestRevisions.keys()].every((plan) => plan === settings.plan) &&
      missing.every(
        ({ identity, ref }) =>
          facts.absent.has(identity) && !record.members.has(identity) && !holdsData(ref),
      )
    )
  }

  /** A later run would have to list them, so this one tries whether it may. */
  #placesFor(targets: ReadonlyArray<Target>): Effect.Effect<ReadonlyArray<Unlisted>> {
    const { store, reader, settings } = this.#parts
    const { plan, fieldManager } = settings
    const places: Array<Unlisted> = []
    for (const { apiVersion, kind, namespace } of targets.map(({ ref }) => ref)) {
      const place = { plan, fieldManager, apiVersion, kind, ...(namespace && { namespace }) }
      if (!places.some((it) => covers(it, place))) places.push(place)
    }
    return Effect.forEach(places, (it) => reader.list(queryFor(it, store.set), { limit: 1 })).pipe(
      Effect.as(places),
      Effect.orElseSucceed(() => (this.distrustLabels(), [])),
    )
  }

  #want(draft: SetRecord, path: string, targets: ReadonlyArray<Target>): void {
    const { settings } = this.#parts
    const step = settings.index.task(path)?.step
    for (const { ref } of targets) draft.want(ref, applierOf(path, settings), step)
  }

  #write(
    path: string,
    targets: ReadonlyArray<Target>,
    { isStart = false, places = [], secretCopies = [] }: Extras,
  ): Effect.Effect<void, RecordError> {
    const { store, settings, source, owner } = this.#parts
    return Effect.gen({ self: this }, function* () {
      // One write covers the whole plan, so that no later step has to wait for its own.
      const isGrowing =
        targets.some(({ identity }) => !this.#record.members.has(identity)) ||
        (isStart && this.#record.latestRevisions.get(settings.plan) !== settings.revision)
      const later = isGrowing
        ? yield* wantedAfter(path, { ...this.#parts, record: this.#record })
        : []
      const [, record] = yield* store.edit((draft) => {
        if (owner.isStale(draft)) return
        owner.record(draft)
        if (!source.hasRecordedRevision || !draft.latestRevisions.has(settings.plan)) {
          const needsSteps = draft.format === 1 || draft.isSuperseded(settings)
          if (draft.latestRevisions.get(settings.plan) !== settings.revision)
            for (const member of withNewKeeps(draft, settings)) draft.put(member)
          recordRevision(draft, settings)
          if (needsSteps) recordSteps(draft, settings)
        }
        this.#want(draft, path, targets)
        for (const { identity } of secretCopies) draft.amend(identity, { isFromSecret: true })
        for (const it of later) draft.want(it.ref, applierOf(it.path, settings), it.step)
        for (const place of places) {
          if (draft.unlisted.some((it) => it.plan === place.plan && covers(it, place))) continue
          draft.unlisted = [...draft.unlisted, place]
          draft.changed = true
        }
        // Even a record with no members tells a later run that this one started first.
        if (isStart && draft.resourceVersion === undefined) draft.mustBeWritten = true
      })
      yield* owner.check(record)
      this.#hasBegun = true
      source.hasRecordedRevision ||= record.resourceVersion !== undefined
    })
  }
}
