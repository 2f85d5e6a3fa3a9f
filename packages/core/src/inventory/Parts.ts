import type { Reader } from "../live/Reader.ts"
import type { Settings } from "../model/task/Settings.ts"
import type { InventorySource } from "./Inventory.ts"
import type { OwnerGuard } from "./OwnerGuard.ts"
import type { RecordStore } from "./RecordStore.ts"
import type { SetRecord } from "./SetRecord.ts"

/** What one run's use of a set's record is made of. */
export interface Parts {
  readonly store: RecordStore
  /** The record as it was loaded. */
  readonly record: SetRecord
  readonly reader: Reader
  readonly settings: Settings
  readonly source: InventorySource
  readonly owner: OwnerGuard
}

/** The record as it was last read or written, with the notes since. */
export const currentRecord = ({ store, record }: Parts): SetRecord => store.known ?? record

/** Whether this record shows that a later run, or a later owner, has taken over. */
export const isBehind = ({ settings, owner }: Parts, record: SetRecord): boolean =>
  record.isSuperseded(settings) || owner.isStale(record)
