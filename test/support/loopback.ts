import { once } from "node:events"
import { type AddressInfo, createServer, type Server } from "node:net"

/** Starts a server on a free loopback port, and gives the port. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening")
  return (server.address() as AddressInfo).port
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
