import type { IncomingHttpHeaders } from "node:http"
import type { Readable } from "node:stream"
import type { Headers } from "../credentials/Credentials.ts"

export interface HttpRequest {
  readonly method: string
  /** With the query. */
  readonly path: string
  readonly headers: Headers
  readonly body: string | undefined
}

export interface HttpResponse {
  readonly status: number
  readonly headers: IncomingHttpHeaders
  readonly body: Readable
  /** To be asked once the body has ended: a cut connection can look like a clean end. */
  readonly isWhole: () => boolean
}

/** Why a request failed before any response, and whether sending it again can do harm. */
export class ConnectionLost extends Error {
  /** `unsent`: the server did nothing. `stale`: a kept connection had died, perhaps earlier. */
  readonly circumstance: "unsent" | "stale" | "unknown"

  constructor(circumstance: ConnectionLost["circumstance"], cause?: Error) {
    super(cause?.message ?? "the connection was closed", { cause })
    this.circumstance = circumstance
  }
}

/** Lets the caller give a request up. An `AbortController` would cost more than the rest of it. */
export class Exchange {
  #abandoned = false
  #stop: (() => void) | undefined

  abandon(): void {
    this.#abandoned = true
    this.#stop?.()
  }

  /** Called right before each attempt is sent. */
  assertWanted(): void {
    if (this.#abandoned) throw new Error("the request was abandoned")
  }

  stopWith(stop: () => void): void {
    this.#stop = stop
  }
}
