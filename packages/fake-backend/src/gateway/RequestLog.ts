import type { FakeRequest, LoggedRequest, RequestMatch } from "../request/FakeRequest.ts"
import { checkMatch, matches } from "../request/matching.ts"

export type LogEntry = { -readonly [Field in keyof LoggedRequest]: LoggedRequest[Field] }

/** The latest requests, in the order they arrived. */
export class RequestLog {
  readonly #capacity: number
  #entries: LogEntry[] = []
  #sequence = 0

  constructor(capacity: number) {
    this.#capacity = capacity
  }

  /** The caller fills in the outcome once it is known. */
  add(request: FakeRequest, time: number): LogEntry {
    // On Node 20, adding fields after a spread costs several times as much.
    const entry = Object.assign(
      { sequence: ++this.#sequence, time, status: 0, changed: false, changes: [] },
      request,
    )
    if (this.#entries.push(entry) > 2 * this.#capacity) this.#entries = this.#kept()
    return entry
  }

  read(match: RequestMatch = {}): LoggedRequest[] {
    checkMatch(match, "A request filter")
    return this.#kept()
      .filter((entry) => matches(match, entry))
      .map((entry) => ({ ...entry }))
  }

  clear(): void {
    this.#entries = []
  }

  #kept(): LogEntry[] {
    return this.#entries.slice(Math.max(this.#entries.length - this.#capacity, 0))
  }
}
