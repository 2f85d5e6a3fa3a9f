import type { Inventory } from "../../inventory/Inventory.ts"
import type { Reader } from "../../live/Reader.ts"
import type { Progress } from "../../model/task/Progress.ts"
import type { Reporter } from "../../model/task/Reporter.ts"
import type { Settings } from "../../model/task/Settings.ts"

/** What the gate looks at. It writes nothing. */
export interface GateView {
  readonly reader: Reader
  readonly inventory: Inventory
  readonly settings: Settings
  readonly reporter: Reporter
  readonly progress: Progress
}
