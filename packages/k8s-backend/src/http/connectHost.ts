import { ADDRCONFIG, type LookupAddress } from "node:dns"
import { lookup } from "node:dns/promises"
import { connect, type Socket } from "node:net"

/** How long an address is tried alone, as RFC 8305 recommends. */
const HEAD_START_MS = 250

export interface Network {
  readonly lookup: (host: string) => Promise<ReadonlyArray<LookupAddress>>
  readonly connect: (address: string, port: number) => Socket
}

const systemNetwork: Network = {
  lookup: (host) =>
    lookup(host, { all: true, hints: process.platform === "win32" ? 0 : ADDRCONFIG }),
  connect: (host, port) => connect({ host, port }),
}

/** IPv4 and IPv6 take turns, so that a family with no route costs one head start. */
function interleaved(addresses: ReadonlyArray<LookupAddress>): Array<string> {
  const preferred = addresses.filter(({ family }) => family === addresses[0]?.family)
  const others = addresses.filter(({ family }) => family !== addresses[0]?.family)
  return addresses
    .flatMap((_, index) => [preferred[index], others[index]])
    .flatMap((entry) => entry?.address ?? [])
}

/**
 * Connects to whichever of a host's addresses answers first. Node's `autoSelectFamily` abandons an
 * address when it tries the next, so it never reaches a distant server whose last address has no
 * route.
 */
export function connectHost(
  host: string,
  port: number,
  signal: AbortSignal,
  network: Network = systemNetwork,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const attempts = new Set<Socket>()
    let untried: Array<string> = []
    let timer: NodeJS.Timeout | undefined
    let firstError: unknown

    function finish(outcome: { readonly socket: Socket } | { readonly error: unknown }): void {
      clearTimeout(timer)
      signal.removeEventListener("abort", abort)
      for (const socket of attempts) socket.destroy()
      attempts.clear()
      if ("socket" in outcome) resolve(outcome.socket)
      else reject(outcome.error)
    }
    const abort = (): void => finish({ error: signal.reason })

    function tryNext(): void {
      clearTimeout(timer)
      const address = untried.shift()
      if (address === undefined) {
        if (attempts.size === 0) finish({ error: firstError })
        return
      }
      const socket = network.connect(address, port)
      attempts.add(socket)
      socket.once("connect", () => attempts.delete(socket) && finish({ socket }))
      socket.on("error", (error) => {
        firstError ??= error
        if (attempts.delete(socket)) tryNext()
      })
      timer = setTimeout(tryNext, HEAD_START_MS)
    }

    signal.addEventListener("abort", abort)
    network
      .lookup(host)
      .then((addresses) => {
        untried = interleaved(addresses)
        if (!signal.aborted) tryNext()
      })
      .catch((error: unknown) => finish({ error }))
  })
}
