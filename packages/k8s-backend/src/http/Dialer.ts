import { connect as connectTcp, isIP, type Socket } from "node:net"
import { checkServerIdentity, connect as connectTls } from "node:tls"
import { TransportFailure } from "#core"
import type { ClusterConfig } from "../config/ClusterConfig.ts"
import { hostOf, portOf } from "../config/proxyChoice.ts"
import type { TlsSettings } from "../credentials/Credentials.ts"
import { tunnel } from "./tunnel.ts"

const TCP_KEEP_ALIVE_MS = 30_000

export type Protocol = "h2" | "http/1.1"

function reached(socket: Socket, event: "connect" | "secureConnect"): Promise<Socket> {
  return new Promise((resolve, reject) => {
    socket.once(event, () => resolve(socket)).once("error", reject)
    socket.once("close", () => reject(new Error("the connection was closed")))
  })
}

/** Opens every socket to the server, through its proxy if it has one, and can close them all. */
export class Dialer {
  readonly #config: Pick<ClusterConfig, "server" | "proxy">
  readonly #timeoutMs: number
  readonly #sockets = new Set<Socket>()
  #closed = false

  constructor(config: Pick<ClusterConfig, "server" | "proxy">, timeoutMs: number) {
    this.#config = config
    this.#timeoutMs = timeoutMs
  }

  async dial(tls: TlsSettings, protocols: ReadonlyArray<Protocol>): Promise<Socket> {
    if (this.#closed) throw new Error("the backend has been closed")
    const { server, proxy } = this.#config
    const first = proxy ?? server
    const tcp = this.#track(connectTcp({ host: hostOf(first), port: portOf(first) }))
    const timeout = () => tcp.destroy(new Error(`no connection within ${this.#timeoutMs / 1000} s`))
    const timer = setTimeout(timeout, this.#timeoutMs)
    try {
      let socket = await reached(tcp, "connect")
      socket.setNoDelay(true).setKeepAlive(true, TCP_KEEP_ALIVE_MS)
      if (proxy?.protocol === "https:") {
        // As in kubectl, the cluster's authority vouches for its proxy too.
        const trust = { ca: tls.ca, insecure: tls.insecure }
        socket = await this.#secure(socket, proxy, trust, ["http/1.1"])
      }
      if (proxy) socket = await tunnel(socket, proxy, server)
      if (server.protocol === "https:") socket = await this.#secure(socket, server, tls, protocols)
      return socket
    } catch (error) {
      tcp.destroy()
      throw error
    } finally {
      clearTimeout(timer)
    }
  }

  close(): void {
    this.#closed = true
    for (const socket of [...this.#sockets].reverse()) socket.destroy()
  }

  async #secure(
    socket: Socket,
    peer: URL,
    { ca, cert, key, serverName = hostOf(peer), insecure }: TlsSettings,
    protocols: ReadonlyArray<Protocol>,
  ): Promise<Socket> {
    const secured = connectTls({
      socket,
      ca,
      cert,
      key,
      ALPNProtocols: [...protocols],
      // Stated outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot switch the check off.
      rejectUnauthorized: !insecure,
      checkServerIdentity: (_, certificate) => checkServerIdentity(serverName, certificate),
      ...(!isIP(serverName) && { servername: serverName }),
    })
    try {
      return await reached(this.#track(secured), "secureConnect")
    } catch (error) {
      const { code = "", message } = error as NodeJS.ErrnoException
      if (!secured.authorizationError && !code.startsWith("ERR_SSL")) throw error
      const detail = `the TLS handshake with ${peer.host} failed: ${message}`
      throw new TransportFailure({ reason: "tls", message: detail })
    }
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket)
    // Whoever uses the socket learns of a failure from its closing.
    return socket.on("error", () => {}).once("close", () => this.#sockets.delete(socket))
  }
}
