import type { RequestMatch } from "../request/FakeRequest.ts"
import type { DurationInput } from "../time/duration.ts"

export type Failure =
  /** The answer has this status, and the request is not carried out. */
  | number
  | {
      readonly status: number
      readonly message?: string
      /** Takes the place of the whole Status. A string is sent as plain text. */
      readonly body?: unknown
      readonly retryAfterSeconds?: number
    }
  /** The request never arrives. */
  | "connection-refused"
  /** The request is carried out, and then the connection drops. */
  | "response-lost"
  /** Nothing happens and no answer comes. */
  | "hang"
  /** The request is carried out this much later. */
  | { readonly latency: DurationInput }
  /**
   * Watch events come this much later, and discovery is this much out of date. So is a `get` or a
   * `list`, if the fault names that verb.
   */
  | { readonly lag: DurationInput }
  /** The `group` is marked stale in discovery and answers 503, like a dead aggregated API. */
  | "stale"
  /** A watch loses its connection. */
  | "watch-broken"
  /** A watch ends cleanly. */
  | "watch-closed"
  /** A watch stays open and says nothing more. */
  | "watch-silent"
  /** A watch gets 410, and the history that it could resume from is gone. */
  | "watch-expired"

export interface Fault extends RequestMatch {
  /** Of several, the seed picks one each time. */
  readonly as: Failure | ReadonlyArray<Failure>
  /** Lets this many matching requests through first. Default: 0. */
  readonly after?: number | undefined
  /** Default: no limit. */
  readonly times?: number | undefined
  /** How long the fault lasts. Default: until it is cleared. */
  readonly for?: DurationInput | undefined
  /** The seeded chance that a matching request fails. Default: 1. */
  readonly probability?: number | undefined
}

export interface ActiveFault {
  /** How many requests it has affected. */
  readonly hits: number
  clear(): void
}
