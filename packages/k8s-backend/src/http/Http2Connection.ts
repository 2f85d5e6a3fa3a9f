import { type ClientHttp2Session, type ClientHttp2Stream, connect, constants } from "node:http2"
import type { Socket } from "node:net"
import { ConnectionLost, type Exchange, type HttpRequest, type HttpResponse } from "./Exchange.ts"
import { type Liveness, monitorLiveness } from "./liveness.ts"

const MAX_STREAMS = 100
/** The default windows of 64 kB would cost a round trip for every 64 kB of a list. */
const STREAM_WINDOW_BYTES = 4 << 20
const CONNECTION_WINDOW_BYTES = 64 << 20
const SESSION_MEMORY_MB = 1024

/** One HTTP/2 session. While it is idle it does not keep the process alive. */
export class Http2Connection {
  readonly #session: ClientHttp2Session
  readonly #liveness: Liveness
  #capacity: number
  #streams = 0
  #hasAnswered = false

  /** `capacity` is assumed until the server states its limit. */
  constructor(socket: Socket, server: URL, timeoutMs: number, capacity = MAX_STREAMS) {
    this.#capacity = capacity
    const session = connect(server.origin, {
      createConnection: () => socket,
      maxSessionMemory: SESSION_MEMORY_MB,
      settings: { enablePush: false, initialWindowSize: STREAM_WINDOW_BYTES },
    })
    this.#session = session
    this.#liveness = monitorLiveness(timeoutMs, {
      ping: () => session.destroyed || session.ping((error) => error ?? this.#liveness.heard()),
      drop: () => {
        session.destroy(new Error("the connection went silent"))
        socket.destroy()
      },
    })
    session.on(
      "connect",
      () => session.destroyed || session.setLocalWindowSize(CONNECTION_WINDOW_BYTES),
    )
    session.on("remoteSettings", ({ maxConcurrentStreams = MAX_STREAMS }) => {
      this.#capacity = Math.max(1, Math.min(maxConcurrentStreams, MAX_STREAMS))
    })
    // Each open stream gets the error too.
    session.on("error", () => {})
    session.on("close", () => {
      this.#liveness.stop()
      socket.destroy()
    })
    session.unref()
  }

  /** False after GOAWAY too, while the last streams finish. */
  get isOpen(): boolean {
    return !this.#session.closed && !this.#session.destroyed
  }

  get capacity(): number {
    return this.#capacity
  }

  /** Beyond the server's limit, Node would queue a request without a word. */
  get hasRoom(): boolean {
    return this.isOpen && this.#streams < this.#capacity
  }

  send({ method, path, headers, body }: HttpRequest, exchange: Exchange): Promise<HttpResponse> {
    const wasInUse = this.#hasAnswered
    const stream = this.#session.request(
      Object.assign({ ":method": method, ":path": path }, headers),
      { endStream: body === undefined },
    )
    if (this.#streams++ === 0) this.#session.ref()
    // A stream that the server has closed lives on until it is read to its end, or destroyed.
    exchange.stopWith(() =>
      stream.closed ? stream.destroy() : stream.close(constants.NGHTTP2_CANCEL),
    )
    if (body !== undefined) stream.end(body)
    return new Promise((resolve, reject) => {
      let cause: Error | undefined
      let isAnswered = false
      stream.on("response", (received) => {
        isAnswered = this.#hasAnswered = true
        this.#liveness.heard()
        const status = received[":status"] ?? 0
        resolve({ status, headers: received, body: stream, isWhole: () => !stream.rstCode })
      })
      stream.on("error", (error) => (cause = error))
      stream.on("close", () => {
        if (--this.#streams === 0) this.#session.unref()
        if (!isAnswered) reject(lost(stream, wasInUse, cause))
      })
    })
  }

  /** Lets open streams finish. */
  retire(): void {
    this.#session.close()
  }
}

function lost(stream: ClientHttp2Stream, wasInUse: boolean, cause?: Error): ConnectionLost {
  if (stream.rstCode === constants.NGHTTP2_REFUSED_STREAM)
    return new ConnectionLost("unsent", cause)
  return new ConnectionLost(wasInUse ? "stale" : "unknown", cause)
}
