import type { Change } from "../task/Change.ts"
import type { FieldChange } from "./fields.ts"

export interface ObjectDiff extends Change {
  readonly fields: ReadonlyArray<FieldChange>
  /** Why the server could not check this change. The fields are then our estimate. */
  readonly unchecked?: string
}

export interface PlanDiff {
  readonly changes: ReadonlyArray<ObjectDiff>
  /** Tasks that were not run, so that their effects are missing. */
  readonly uncheckedTasks: ReadonlyArray<string>
  /** Those of them that need a value which is not yet known. The others are custom tasks. */
  readonly notYetKnown?: ReadonlyArray<{ readonly task: string; readonly reason: string }>
  readonly hasChanges: boolean
}
