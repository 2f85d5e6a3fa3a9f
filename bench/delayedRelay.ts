import { connect, createServer, type Socket } from "node:net"
import { serve, type Serving } from "../test/support/loopback.ts"

/** A relay to a loopback port that adds half of this round trip in each direction. */
export function startDelayedRelay(port: number, roundTripMs: number): Promise<Serving> {
  const forward = (from: Socket, to: Socket): void => {
    const later = (action: () => unknown): unknown => setTimeout(action, roundTripMs / 2)
    from.on("data", (chunk) => later(() => to.write(chunk)))
    from.on("close", () => later(() => to.end())).on("error", () => to.destroy())
  }
  return serve(
    createServer({ noDelay: true }, (near) => {
      const far = connect({ port, host: "127.0.0.1", noDelay: true })
      forward(near, far)
      forward(far, near)
    }),
  )
}
