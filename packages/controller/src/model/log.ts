import type { ObjectRef } from "kubeplan"

export interface LogEntry {
  readonly level: "debug" | "info" | "warn" | "error"
  readonly message: string
  /** The name of the controller, unless the entry is about all that were started together. */
  readonly controller?: string | undefined
  /** The object whose pass the entry is about. */
  readonly object?: ObjectRef | undefined
}

export type Logger = (entry: LogEntry) => void

/** A logger that knows its controller, and perhaps its object. */
export type Log = (level: LogEntry["level"], message: string) => void

export const logAbout =
  (logger: Logger, about: Pick<LogEntry, "controller" | "object">): Log =>
  (level, message) =>
    logger({ level, message, ...about })

/** Passes on only the warnings that are not among those of the pass before, and collects them all. */
export function withoutRepeats(
  log: Log,
  before: ReadonlySet<string> | undefined,
): { readonly log: Log; readonly seen: () => ReadonlySet<string> | undefined } {
  let seen: Set<string> | undefined
  return {
    log(level, message) {
      if (level === "warn") (seen ??= new Set()).add(message)
      if (level !== "warn" || !before?.has(message)) log(level, message)
    },
    seen: () => seen,
  }
}
