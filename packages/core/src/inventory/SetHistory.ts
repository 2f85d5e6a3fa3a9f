import * as Effect from "effect/Effect"
import { persistenceOf } from "../model/errors/classify.ts"
import { Conflict } from "../model/errors/cluster.ts"
import type { Owner } from "../model/set/identity.ts"
import type { History } from "./History.ts"
import { currentRecord, isBehind, type Parts } from "./Parts.ts"
import type { RecordError } from "./RecordStore.ts"
import { finishedId, sameResult, type SetRecord, type TaskResult } from "./SetRecord.ts"
import { TORN_DOWN } from "./teardown.ts"

/** Stands in the place of a finished key. No task has it as its own, so every release runs the task again. */
const unfinished = (key: string): string => `\0begun ${key}`

/** The same, while the saved status calls the task done. It counts as another key's beginning. */
const contradicting = (key: string): string => `\0again ${key}`

/** The key of which the record's entry speaks, finished or begun. */
export function keyIn(entry: string): string {
  const mark = [unfinished(""), contradicting("")].find((it) => entry.startsWith(it))
  return entry.slice(mark?.length)
}

const isOfOther = (known: string | undefined, key: string): boolean =>
  known !== undefined && keyIn(known) !== key

/** The history that a set's record keeps. */
export class SetHistory implements History {
  readonly #parts: Parts
  readonly #owner: Owner | undefined

  constructor(parts: Parts) {
    this.#parts = parts
    this.#owner = parts.store.set.owner
  }

  finishedKey(path: string): string | undefined {
    return this.#ownRecord?.finished.get(finishedId(this.#parts.settings.plan, path))
  }

  resultOf(path: string): TaskResult | undefined {
    return this.#ownRecord?.results.get(finishedId(this.#parts.settings.plan, path))
  }

  recordResult(path: string, result: TaskResult): Effect.Effect<TaskResult, RecordError> {
    const id = finishedId(this.#parts.settings.plan, path)
    const note = (draft: SetRecord): TaskResult => {
      const stored = draft.results.get(id)
      if (stored && result.once !== undefined && stored.once === result.once) return stored
      // What a run that is behind has worked out must not replace a later run's result.
      if (isBehind(this.#parts, draft) || (stored && sameResult(stored, result))) return result
      this.#parts.owner.record(draft)
      draft.setLatestRevision(this.#parts.settings.plan, this.#parts.settings.revision)
      draft.results.set(id, result)
      draft.changed = true
      return result
    }
    return Effect.suspend(() => {
      const stored = this.#parts.store.isSettled ? this.resultOf(path) : undefined
      if (stored && sameResult(stored, result)) return Effect.succeed(result)
      return Effect.map(this.#parts.store.edit(note), ([counted]) => counted)
    })
  }

  generatedKeys(identity: string): ReadonlyArray<string> {
    return this.#ownRecord?.generated.get(identity) ?? []
  }

  recordGenerated(identity: string, keys: ReadonlyArray<string>): Effect.Effect<void, RecordError> {
    const areAmong = (known: ReadonlyArray<string>): boolean =>
      keys.every((it) => known.includes(it))
    const note = (draft: SetRecord): void => {
      const known = draft.generated.get(identity) ?? []
      if (areAmong(known) || isBehind(this.#parts, draft) || !draft.members.has(identity)) return
      draft.generated.set(identity, [...new Set([...known, ...keys])].sort())
      draft.changed = true
    }
    if (areAmong(this.generatedKeys(identity))) return Effect.void
    return Effect.asVoid(this.#parts.store.edit(note))
  }

  /** Until we have recorded our owner, the record's history is that of its predecessor. */
  get #ownRecord(): SetRecord | undefined {
    const record = currentRecord(this.#parts)
    const { owner, isOrphaned, isRestored } = record
    const isAnothers = owner && owner.uid !== this.#owner?.state.uid && !isOrphaned && !isRestored
    return isAnothers ? undefined : record
  }

  /** Whether the record has passed to a later owner of the same name. */
  #isNamesakes(record: SetRecord): boolean {
    return this.#parts.owner.isStale(record) && record.owner?.uid !== this.#owner?.state.uid
  }

  hasBegunOther(path: string, key: string): boolean {
    const known = this.finishedKey(path)
    return known !== undefined && known !== key && known !== unfinished(key)
  }

  recordBegun(
    path: string,
    key: string,
    { isStatusWrong }: { readonly isStatusWrong: boolean },
  ): Effect.Effect<boolean, RecordError> {
    if (!this.hasBegunOther(path, key)) return Effect.succeed(false)
    const { store, settings, owner, source } = this.#parts
    const applier = { plan: settings.plan, task: path }
    const id = finishedId(applier.plan, path)
    const note = (draft: SetRecord): boolean | "overtaken" => {
      if (this.#isOvertaken(draft, path, key)) return "overtaken"
      // Another replica may have finished it meanwhile.
      const known = draft.finished.get(id)
      if (owner.isStale(draft) || known === undefined || known === key) return false
      if (isOfOther(known, key)) draft.markJobsSpent(applier)
      draft.finished.set(id, isStatusWrong ? contradicting(key) : unfinished(key))
      draft.changed = true
      return true
    }
    const detail = `a run of another revision has started since, so the once task "${path}" is left to it`
    return store.edit(note).pipe(
      Effect.flatMap(([outcome]) => {
        if (outcome !== "overtaken") return Effect.succeed(outcome)
        source.overtaken = new Conflict({ subject: store.set.record, detail })
        return Effect.fail(source.overtaken)
      }),
      // Where the record cannot be written at all, the status alone has to remember.
      Effect.catchIf(
        (error) => persistenceOf(error) !== "transient",
        () => Effect.succeed(false),
      ),
    )
  }

  /** Until a run has recorded its own revision, the one in the record is an earlier run's. */
  #isOvertaken(record: SetRecord, path: string, key: string): boolean {
    const { settings, source, owner } = this.#parts
    return (
      isOfOther(record.finished.get(finishedId(settings.plan, path)), key) &&
      ((source.hasRecordedRevision && record.isSuperseded(settings)) || owner.isStale(record))
    )
  }

  noteWrites(path: string, key: string): void {
    const { store, settings } = this.#parts
    const id = finishedId(settings.plan, path)
    const note = (draft: SetRecord): void => {
      const later = draft.finished.get(id)
      if (later === undefined || this.#isNamesakes(draft) || !this.#isOvertaken(draft, path, key))
        return
      // The later key stays, so that its Jobs do not count as spent.
      draft.finished.set(id, contradicting(keyIn(later)))
      draft.changed = true
    }
    store.defer(note, { canWait: true })
  }

  noteFirstKey(path: string, key: string): void {
    const id = finishedId(this.#parts.settings.plan, path)
    // This alone is no reason to take a record out of format 1.
    const isDue = (record: SetRecord): boolean =>
      record.format > 1 && !record.finished.has(id) && !isBehind(this.#parts, record)
    const note = (draft: SetRecord): void => {
      if (!isDue(draft)) return
      draft.finished.set(id, unfinished(key))
      draft.changed = true
    }
    if (isDue(currentRecord(this.#parts))) this.#parts.store.defer(note, { canWait: true })
  }

  recordFinished(
    path: string,
    key: string,
    { hasObjects, entryAtStart }: Parameters<History["recordFinished"]>[2],
  ): Effect.Effect<boolean> {
    const { store, settings, owner, source } = this.#parts
    const id = finishedId(settings.plan, path)
    const note = (draft: SetRecord): boolean => {
      const isTornDown = source.hasRecordedRevision && !draft.latestRevisions.get(settings.plan)
      if (isTornDown || this.#isNamesakes(draft) || this.#isOvertaken(draft, path, key)) return true
      const known = draft.finished.get(id)
      const hasOtherRun =
        known !== entryAtStart && (isOfOther(known, key) || known === contradicting(key))
      if (hasObjects && hasOtherRun && source.hasRecordedRevision) return false
      if (!owner.isStale(draft)) owner.record(draft)
      draft.finished.set(id, key)
      draft.changed = true
      return true
    }
    // Where the record cannot be written at all, the status alone has to remember.
    return Effect.match(store.edit(note), {
      onSuccess: ([isFinished]) => isFinished,
      onFailure(error) {
        if (persistenceOf(error) === "transient") store.defer(note, { canWait: false })
        return true
      },
    })
  }

  seedFinished(keys: ReadonlyMap<string, string>): Effect.Effect<void> {
    const { store, settings, owner } = this.#parts
    const unknownTo = ({ finished }: SetRecord): ReadonlyArray<readonly [string, string]> =>
      Array.from(keys, ([path, key]) => [finishedId(settings.plan, path), key] as const).filter(
        ([id]) => !finished.has(id),
      )
    const seed = (draft: SetRecord): void => {
      const isTornDown = draft.latestRevisions.get(settings.plan) === TORN_DOWN
      if (isTornDown || this.#owner?.isTerminating || owner.isStale(draft)) return
      owner.record(draft)
      for (const [id, key] of unknownTo(draft)) {
        draft.finished.set(id, key)
        draft.mustBeWritten = true
      }
    }
    // The status still knows, so after a failure the next pass tries again.
    return unknownTo(currentRecord(this.#parts)).length === 0
      ? Effect.void
      : Effect.ignore(store.edit(seed))
  }
}
