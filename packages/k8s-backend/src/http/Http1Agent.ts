import { Agent, type IncomingMessage } from "node:http"
import type { Socket } from "node:net"
import { ConnectionLost, type Exchange, type HttpRequest, type HttpResponse } from "./Exchange.ts"
import { http1Request } from "./http1Request.ts"

/** Shorter than the idle limit of common load balancers. */
const IDLE_MS = 50_000

export const responseOf = (message: IncomingMessage): HttpResponse => ({
  status: message.statusCode ?? 0,
  headers: message.headers,
  body: message,
  isWhole: () => message.complete,
})

/** Keep-alive HTTP/1.1 over sockets that `dial` has already tunnelled and secured. */
export class Http1Agent extends Agent {
  readonly #server: URL
  readonly #dial: () => Promise<Socket>

  constructor(server: URL, dial: () => Promise<Socket>) {
    super({ keepAlive: true, timeout: IDLE_MS })
    this.#server = server
    this.#dial = dial
  }

  createConnection(_: unknown, done?: (error: Error | null, socket: Socket) => void): undefined {
    this.#dial().then((socket) => done?.(null, socket), done as (error: Error) => void)
  }

  send({ method, path, headers, body }: HttpRequest, exchange: Exchange): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) }
      const sent = http1Request(this.#server, {
        agent: this,
        method,
        path,
        headers: { ...headers, ...length, host: this.#server.host },
      })
      let isAnswered = false
      exchange.stopWith(() => {
        sent.destroy()
        // The others may have gone silent too, and HTTP/1.1 has no ping to tell.
        if (!isAnswered) this.#dropIdle()
      })
      sent.on("response", (message) => {
        isAnswered = true
        resolve(responseOf(message.on("error", () => {})))
      })
      sent.on("error", (error) => {
        reject(sent.reusedSocket ? new ConnectionLost("stale", error) : error)
      })
      sent.end(body)
    })
  }

  /** Lets requests under way finish, and keeps no socket afterwards. */
  retire(): void {
    this.maxFreeSockets = 0
    this.#dropIdle()
  }

  #dropIdle(): void {
    for (const socket of Object.values(this.freeSockets).flat()) socket?.destroy()
  }
}
