import { isIP, type Socket } from "node:net"
import {
  checkServerIdentity,
  connect as connectTls,
  createSecureContext,
  type SecureContext,
} from "node:tls"
import { TransportFailure } from "#core"
import type { ClusterConfig } from "../config/ClusterConfig.ts"
import { hostOf, portOf } from "../config/proxyChoice.ts"
import type { TlsSettings } from "../credentials/Credentials.ts"
import { connectHost } from "./connectHost.ts"
import { tunnel } from "./tunnel.ts"

const TCP_KEEP_ALIVE_MS = 30_000

export type Protocol = "h2" | "http/1.1"

type Route = Pick<ClusterConfig, "server" | "proxy" | "systemAuthorities">

/**
 * Whether the peer refused our TLS, or does not speak TLS. An error within the peer counts as an
 * outage instead.
 */
export const isTlsRefusal = ({ code = "" }: NodeJS.ErrnoException): boolean =>
  code.startsWith("ERR_SSL") && !/INTERNAL_ERROR|UNEXPECTED_EOF|BAD_RECORD_MAC/.test(code)

/** OpenSSL's `reason` is its message without the file names and numbers. */
export const tlsFailure = (peer: URL, error: Error & { reason?: string }): TransportFailure =>
  new TransportFailure({
    reason: "tls",
    message: `the TLS handshake with ${peer.host} failed: ${error.reason ?? error.message}`,
  })

function handshake(socket: Socket): Promise<Socket> {
  return new Promise((resolve, reject) => {
    socket.once("secureConnect", () => resolve(socket)).once("error", reject)
    socket.once("close", () => reject(new Error("the connection was closed")))
  })
}

/** Opens every socket to the server, through its proxy if it has one, and can close them all. */
export class Dialer {
  readonly #route: Route
  readonly #timeoutMs: number
  readonly #sockets = new Set<Socket>()
  readonly #dialing = new Set<AbortController>()
  /**
   * The latest context for each peer is kept, since one with the system's authorities is slow to
   * build.
   */
  readonly #contexts = new Map<URL, { readonly key: string; readonly context: SecureContext }>()
  #closed = false

  constructor(route: Route, timeoutMs: number) {
    this.#route = route
    this.#timeoutMs = timeoutMs
  }

  async dial(tls: TlsSettings, protocols: ReadonlyArray<Protocol>): Promise<Socket> {
    if (this.#closed) throw new Error("the backend has been closed")
    const { server, proxy } = this.#route
    const first = proxy ?? server
    const dialing = new AbortController()
    this.#dialing.add(dialing)
    const timeout = () =>
      dialing.abort(new Error(`no connection within ${this.#timeoutMs / 1000} s`))
    const timer = setTimeout(timeout, this.#timeoutMs)
    try {
      const tcp = this.#track(await connectHost(hostOf(first), portOf(first), dialing.signal))
      dialing.signal.addEventListener("abort", () => tcp.destroy(dialing.signal.reason))
      let socket = tcp.setNoDelay(true).setKeepAlive(true, TCP_KEEP_ALIVE_MS)
      if (proxy?.protocol === "https:") {
        // As in kubectl, the cluster's authority vouches for its proxy too.
        const trust = { ca: tls.ca, insecure: tls.insecure }
        socket = await this.#secure(socket, proxy, trust, ["http/1.1"])
      }
      if (proxy) socket = await tunnel(socket, proxy, server)
      if (server.protocol === "https:") socket = await this.#secure(socket, server, tls, protocols)
      return socket
    } catch (error) {
      dialing.abort(error)
      throw error
    } finally {
      clearTimeout(timer)
      this.#dialing.delete(dialing)
    }
  }

  close(): void {
    this.#closed = true
    for (const dialing of this.#dialing) dialing.abort(new Error("the backend has been closed"))
    for (const socket of [...this.#sockets].reverse()) socket.destroy()
  }

  #contextFor(peer: URL, { ca, cert, key, insecure }: TlsSettings): SecureContext {
    const settings = JSON.stringify([ca, cert, key, insecure])
    const last = this.#contexts.get(peer)
    if (last?.key === settings) return last.context
    const context = createSecureContext({
      ca: ca ?? (insecure ? [] : this.#route.systemAuthorities()),
      cert,
      key,
      // As in kubectl, an intermediate authority or the server's own certificate can be trusted.
      allowPartialTrustChain: true,
    })
    this.#contexts.set(peer, { key: settings, context })
    return context
  }

  async #secure(
    socket: Socket,
    peer: URL,
    tls: TlsSettings,
    protocols: ReadonlyArray<Protocol>,
  ): Promise<Socket> {
    const { serverName = hostOf(peer), insecure } = tls
    const secured = connectTls({
      socket,
      secureContext: this.#contextFor(peer, tls),
      ALPNProtocols: [...protocols],
      // Stated outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot switch the check off.
      rejectUnauthorized: !insecure,
      checkServerIdentity: (_, certificate) => checkServerIdentity(serverName, certificate),
      ...(!isIP(serverName) && { servername: serverName }),
    })
    try {
      return await handshake(this.#track(secured))
    } catch (error) {
      if (!secured.authorizationError && !isTlsRefusal(error as Error)) throw error
      // The authority may be added to the machine's store before the next attempt.
      this.#contexts.delete(peer)
      throw tlsFailure(peer, error as Error)
    }
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket)
    // Whoever uses the socket learns of a failure from its closing.
    return socket.on("error", () => {}).once("close", () => this.#sockets.delete(socket))
  }
}
