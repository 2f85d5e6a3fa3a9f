import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"

/** One call to the Kubernetes REST API, with its body not yet serialised. */
export interface ApiRequest {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE"
  /** Percent-encoded, without the query. */
  readonly path: string
  readonly query?: Readonly<Record<string, string>>
  /** Names are in lower case. */
  readonly headers?: Readonly<Record<string, string>>
  /** JSON. The transport neither changes nor keeps it. */
  readonly body?: unknown
}

export interface ApiResponse {
  readonly status: number
  /** Names are in lower case. */
  readonly headers?: Readonly<Record<string, string>>
  /** The texts of the `Warning` headers. */
  readonly warnings?: ReadonlyArray<string>
  /** Parsed JSON, which the receiver may keep, or the text of a body that is not JSON. */
  readonly body: unknown
}

export interface RawWatchEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK" | "ERROR"
  readonly object: unknown
}

export type WatchReply =
  | { readonly _tag: "Refused"; readonly response: ApiResponse }
  | { readonly _tag: "Open"; readonly events: Stream.Stream<RawWatchEvent, TransportFailure> }

/** No HTTP answer came. */
export class TransportFailure extends Data.TaggedError("TransportFailure")<{
  readonly reason: "network" | "tls" | "credentials"
  readonly message: string
}> {}

export interface ServerAddress {
  /** What comes before a request's path. It holds no credentials. */
  readonly url: string
  readonly host: string
  readonly port: number
}

/**
 * How requests reach an API server. The real and the fake backend differ only in this, so they
 * share discovery, error mapping, paging, retries and deadlines.
 */
export interface Transport {
  /** Interrupting the effect abandons the request. */
  readonly send: (request: ApiRequest) => Effect.Effect<ApiResponse, TransportFailure>
  /** Succeeds once the response headers are in. Closing the scope ends the watch. */
  readonly watch: (request: ApiRequest) => Effect.Effect<WatchReply, TransportFailure, Scope.Scope>
  /** A server in memory has none. */
  readonly server?: ServerAddress
  /** The time spent so far on getting credentials. A login does not count against a deadline. */
  readonly credentialWaitMs?: () => number
}
