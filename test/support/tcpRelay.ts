import { connect, createServer, type Socket } from "node:net"
import { serve, type Serving } from "./loopback.ts"

export interface TcpRelay extends Serving {
  /** Resets the open connections. */
  readonly cut: () => void
  /** The open connections stay open and carry nothing more. New ones work. */
  readonly silence: () => void
}

/** Joins two sockets, so that each ends with the other. */
export function splice(near: Socket, port: number): Socket {
  const far = connect(port, "127.0.0.1").setNoDelay(true)
  for (const [from, to] of [
    [near, far],
    [far, near],
  ] as const) {
    from.on("error", () => {}).on("close", () => to.destroy())
    from.pipe(to)
  }
  return far
}

/** A network that can fail, in front of a loopback port. */
export async function startTcpRelay(port: number): Promise<TcpRelay> {
  const upstreams = new WeakMap<Socket, Socket>()
  const server = createServer({ noDelay: true }, (near) => upstreams.set(near, splice(near, port)))
  const serving = await serve(server)
  return {
    ...serving,
    cut: () => serving.sockets.forEach((socket) => socket.resetAndDestroy()),
    silence: () => {
      for (const near of serving.sockets) {
        near.unpipe().resume()
        upstreams.get(near)?.unpipe().resume()
      }
    },
  }
}
