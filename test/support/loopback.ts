import { once } from "node:events"
import { type AddressInfo, createServer, type Server, type Socket } from "node:net"

/** Starts a server on a free loopback port, and gives the port. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening")
  return (server.address() as AddressInfo).port
}

export interface Serving {
  readonly port: number
  /** The connections that are open now. */
  readonly sockets: ReadonlySet<Socket>
  /** Closes them too. */
  readonly stop: () => Promise<void>
}

export async function serve(server: Server): Promise<Serving> {
  const sockets = new Set<Socket>()
  server.on("connection", (socket) => {
    sockets.add(socket)
    socket.on("error", () => {}).on("close", () => sockets.delete(socket))
  })
  async function stop(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve))
    for (const socket of sockets) socket.destroy()
    await closed
  }
  return { port: await listen(server), sockets, stop }
}

/**
 * A port for a server that binds it later, or again after a restart. It lies below the range
 * that the system hands to outgoing connections, which could otherwise take it meanwhile.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = 15_000 + Math.floor(Math.random() * 15_000)
    const server = createServer()
    try {
      await once(server.listen(port, "127.0.0.1"), "listening")
      await once(server.close(), "close")
      return port
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error
    }
  }
}
