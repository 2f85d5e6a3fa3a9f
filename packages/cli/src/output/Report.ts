import type { Change } from "kubeplan"
import type { Line } from "./Terminal.ts"

/** What a command has to say. */
export interface Report {
  /** Default: those that the session's `Progress` saw. */
  readonly changes?: ReadonlyArray<Change>
  /** The text form. Default: a line for each change, and their tally. */
  readonly lines?: ReadonlyArray<Line>
  /** More fields for `-o json`. */
  readonly fields?: Readonly<Record<string, unknown>>
  /** Printed with `-o json` in place of the usual object. */
  readonly document?: object
  /** For a command that has something to report although it failed. */
  readonly error?: unknown
  /** For a success that does not exit 0. */
  readonly exitCode?: number
}
