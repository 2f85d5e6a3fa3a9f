export interface ControllerHealth {
  readonly name: string
  /** It works, and does not stand by. Without an election, that holds until it is closed. */
  readonly isLeader: boolean
  /** Objects that wait for a worker. */
  readonly queued: number
  /** Passes under way. */
  readonly active: number
  /** Why it is not ready. */
  readonly problems: ReadonlyArray<string>
}

export interface Health {
  /** False once the controllers have stopped. An outage is no reason to restart a process. */
  readonly isLive: boolean
  /** Its watches are connected and its Lease can be read. A standby is ready too. */
  readonly isReady: boolean
  readonly controllers: ReadonlyArray<ControllerHealth>
}

/** A start may wait through an outage, and a restart would not shorten that. */
export const STARTING: Health = { isLive: true, isReady: false, controllers: [] }

/** A listener for `http.createServer`, typed by the little that it uses. */
export type HealthHandler = (
  request: { readonly url?: string | undefined },
  response: {
    writeHead(status: number, headers: Record<string, string>): unknown
    end(body: string): unknown
  },
) => void

const PROBES = new Map<string | undefined, "isLive" | "isReady">([
  ["/healthz", "isLive"],
  ["/livez", "isLive"],
  ["/readyz", "isReady"],
])

export const healthHandler =
  (health: () => Health): HealthHandler =>
  ({ url = "" }, response) => {
    const probe = PROBES.get(url.split("?")[0])
    const body = probe ? health() : { paths: [...PROBES.keys()] }
    const status = !probe ? 404 : Reflect.get(body, probe) ? 200 : 503
    response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" })
    response.end(`${JSON.stringify(body)}\n`)
  }
