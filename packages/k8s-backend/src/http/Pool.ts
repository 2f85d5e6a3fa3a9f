import type { Socket } from "node:net"
import { TLSSocket } from "node:tls"
import type { TlsSettings } from "../credentials/Credentials.ts"
import type { Dialer } from "./Dialer.ts"
import { ConnectionLost, type Exchange, type HttpRequest, type HttpResponse } from "./Exchange.ts"
import { Http1Agent } from "./Http1Agent.ts"
import { Http2Connection } from "./Http2Connection.ts"

const MAX_ATTEMPTS = 5

const isRepeatable = (error: unknown, { method }: HttpRequest): boolean =>
  error instanceof ConnectionLost &&
  (error.circumstance === "unsent" || (error.circumstance === "stale" && method === "GET"))

/** Connections under one TLS identity: HTTP/2 where the server offers it, else HTTP/1.1. */
export class Pool {
  readonly #server: URL
  readonly #dialer: Dialer
  readonly #tls: TlsSettings
  readonly #timeoutMs: number
  #connections: Array<Http2Connection> = []
  #connecting: Promise<void> | undefined
  #http1: Http1Agent | undefined
  #isRetired = false

  constructor(server: URL, dialer: Dialer, tls: TlsSettings, timeoutMs: number) {
    this.#server = server
    this.#dialer = dialer
    this.#tls = tls
    this.#timeoutMs = timeoutMs
  }

  async send(request: HttpRequest, exchange: Exchange): Promise<HttpResponse> {
    for (let attempts = 0; ;) {
      exchange.assertWanted()
      const channel = this.#http1 ?? this.#connections.find(({ hasRoom }) => hasRoom)
      if (!channel) {
        await (this.#connecting ??= this.#connect().finally(() => (this.#connecting = undefined)))
        continue
      }
      try {
        return await channel.send(request, exchange)
      } catch (error) {
        if (++attempts === MAX_ATTEMPTS || !isRepeatable(error, request)) throw error
      } finally {
        // This request may have opened a connection since.
        if (this.#isRetired) this.retire()
      }
    }
  }

  /** Closes each connection as soon as it has no request left. */
  retire(): void {
    this.#isRetired = true
    for (const connection of this.#connections) connection.retire()
    this.#http1?.retire()
  }

  async #connect(): Promise<void> {
    const socket = await this.#dialer.dial(this.#tls, ["h2", "http/1.1"])
    if (socket instanceof TLSSocket && socket.alpnProtocol === "h2") {
      const capacity = this.#connections.at(-1)?.capacity
      this.#connections = this.#connections.filter(({ isOpen }) => isOpen)
      this.#connections.push(new Http2Connection(socket, this.#server, this.#timeoutMs, capacity))
      return
    }
    let spare: Socket | undefined = socket.unref()
    this.#http1 = new Http1Agent(this.#server, async () => {
      const first = spare
      spare = undefined
      return first?.writable ? first.ref() : this.#dialer.dial(this.#tls, ["http/1.1"])
    })
  }
}
