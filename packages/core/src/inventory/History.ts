import * as Effect from "effect/Effect"
import type { RecordError } from "./RecordStore.ts"
import type { TaskResult } from "./SetRecord.ts"

/** What tasks have done that no object shows: run-once keys, results and generated keys. */
export interface History {
  /** The `once` key with which a task last finished, as the record was last seen. */
  readonly finishedKey: (path: string) => string | undefined
  /** Whether the task was last begun with another key, which may have undone what this one did. */
  readonly hasBegunOther: (path: string, key: string) => boolean
  /**
   * Writes, before a run-once task begins with a new key, that the earlier key no longer counts as
   * finished. If the saved status wrongly calls the task done, the record goes on contradicting it.
   * It says whether it has written that. A run that has been superseded fails with `Conflict` instead.
   */
  readonly recordBegun: (
    path: string,
    key: string,
    options: { readonly isStatusWrong: boolean },
  ) => Effect.Effect<boolean, RecordError>
  /** Notes that a task has applied a Job under its first key, so that a second key can tell. */
  readonly noteFirstKey: (path: string, key: string) => void
  /** Notes that a task has changed objects, which undoes what it has meanwhile done under another key. */
  readonly noteWrites: (path: string, key: string) => void
  /**
   * Writes at once that a run-once task has finished, unless a later run has gone on to another key.
   * After an outage, the note is kept for later. A task with objects has not finished if an earlier
   * run has come in between, and then this gives `false`.
   */
  readonly recordFinished: (
    path: string,
    key: string,
    options: { readonly hasObjects: boolean; readonly entryAtStart: string | undefined },
  ) => Effect.Effect<boolean>
  /** Copies finished keys from a status, for the tasks that the record knows nothing of. */
  readonly seedFinished: (keys: ReadonlyMap<string, string>) => Effect.Effect<void>

  /** What a task last returned, as the record was last seen. */
  readonly resultOf: (path: string) => TaskResult | undefined
  /** Writes a task's result at once, and gives the one that counts. Under a `once` key, the first does. */
  readonly recordResult: (
    path: string,
    result: TaskResult,
  ) => Effect.Effect<TaskResult, RecordError>
  /** The keys that a generated Secret is known to have had. */
  readonly generatedKeys: (identity: string) => ReadonlyArray<string>
  /** Adds to the keys that are known. Only deleting the Secret forgets one. */
  readonly recordGenerated: (
    identity: string,
    keys: ReadonlyArray<string>,
  ) => Effect.Effect<void, RecordError>
}

/** Without a set, only the status remembers. */
export const NO_HISTORY: History = {
  finishedKey: () => undefined,
  hasBegunOther: () => false,
  recordBegun: () => Effect.succeed(false),
  noteFirstKey: () => {},
  noteWrites: () => {},
  recordFinished: () => Effect.succeed(true),
  seedFinished: () => Effect.void,
  resultOf: () => undefined,
  recordResult: (_, result) => Effect.succeed(result),
  generatedKeys: () => [],
  recordGenerated: () => Effect.void,
}
