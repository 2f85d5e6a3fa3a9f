import { isError, jsonEquals, messageOf, TransportFailure } from "#core"
import type { ClusterConfig } from "../config/ClusterConfig.ts"
import { CredentialCache, type Credentials, type Headers } from "../credentials/Credentials.ts"
import { Dialer, isTlsRefusal, tlsFailure } from "./Dialer.ts"
import type { Exchange, HttpRequest, HttpResponse } from "./Exchange.ts"
import { Pool } from "./Pool.ts"
import { MAX_REDIRECTS, pathToFollow } from "./redirects.ts"

/** Watches have connections of their own, so that however many are open, a write gets through. */
export type Lane = "requests" | "watches"

export interface ClientOptions {
  readonly userAgent: string
  readonly timeoutMs: number
}

export interface AuthorizedResponse extends HttpResponse {
  readonly credentials: Credentials
  /** The URL of the last request. A redirect's target is relative to it. */
  readonly url?: string
}

/** Sends HTTP requests to an API server as the configured user. */
export class ApiClient {
  readonly config: ClusterConfig
  readonly options: ClientOptions
  readonly credentials: CredentialCache
  readonly dialer: Dialer
  /** The server URL's own path. */
  readonly basePath: string
  #pools: ({ tls: Credentials["tls"] } & Readonly<Record<Lane, Pool>>) | undefined

  constructor(config: ClusterConfig, options: ClientOptions) {
    this.config = config
    this.options = options
    this.credentials = new CredentialCache(config.credentials)
    this.dialer = new Dialer(config, options.timeoutMs)
    this.basePath = config.server.pathname.replace(/\/+$/, "")
  }

  /** After a 401 the credentials are refreshed, and if they changed the request is sent again. */
  async send(lane: Lane, request: HttpRequest, exchange: Exchange): Promise<AuthorizedResponse> {
    const response = await this.#sendAs(await this.credentials.get(), lane, request, exchange)
    if (response.status !== 401) return response
    const next = await this.credentials.replace(response.credentials).catch((error: unknown) => {
      response.body.resume()
      throw error
    })
    if (!next) return response
    response.body.resume()
    return this.#sendAs(next, lane, request, exchange)
  }

  headersFor(credentials: Credentials): Headers {
    return Object.assign({ "user-agent": this.options.userAgent }, credentials.headers)
  }

  failureFrom(error: unknown): TransportFailure {
    const failure = this.#explain(error)
    if (failure.reason === "tls") this.credentials.expire()
    return failure
  }

  #explain(error: unknown): TransportFailure {
    if (error instanceof TransportFailure) return error
    // In TLS 1.3, a server refuses a client's certificate after the client's side of the handshake.
    for (let cause = error; isError(cause); cause = cause.cause) {
      if (isTlsRefusal(cause)) return tlsFailure(this.config.server, cause)
    }
    const detail = `no answer from ${this.config.server.origin}: ${messageOf(error)}`
    return new TransportFailure({ reason: "network", message: detail })
  }

  close(): void {
    this.credentials.close()
    this.dialer.close()
  }

  async #sendAs(
    credentials: Credentials,
    lane: Lane,
    { method, path, headers, body }: HttpRequest,
    exchange: Exchange,
  ): Promise<AuthorizedResponse> {
    const request = {
      method,
      path: this.basePath + path,
      headers: Object.assign(this.headersFor(credentials), headers),
      body,
    }
    const { server } = this.config
    for (let redirects = 0; ; redirects++) {
      const response = await this.#poolFor(credentials, lane).send(request, exchange)
      const next = redirects < MAX_REDIRECTS && pathToFollow(response, server, request.path)
      if (!next) return Object.assign(response, { credentials, url: server.origin + request.path })
      response.body.resume()
      request.path = next
    }
  }

  /** A connection keeps the certificate it was opened with, so a new one needs new connections. */
  #poolFor({ tls }: Credentials, lane: Lane): Pool {
    if (!this.#pools || !jsonEquals(this.#pools.tls, tls)) {
      this.#pools?.requests.retire()
      this.#pools?.watches.retire()
      const open = () => new Pool(this.config.server, this.dialer, tls, this.options.timeoutMs)
      this.#pools = { tls, requests: open(), watches: open() }
    }
    this.#pools.tls = tls
    return this.#pools[lane]
  }
}
