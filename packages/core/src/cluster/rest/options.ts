const MAX_TIMER_MS = 2 ** 31 - 1

export interface RestLimits {
  /** Requests in flight, over all plans; watches do not count. Default: 32. */
  readonly concurrency?: number | undefined
  /** For one attempt at one request, not counting its wait for a turn. Default: 30 s. */
  readonly requestTimeoutMs?: number | undefined
  /** How long one connection of a watch lasts. Default: 2 minutes. */
  readonly watchTimeoutMs?: number | undefined
}

export interface RestOptions extends RestLimits {
  /** For objects and runs that name none. Default: `default`. */
  readonly defaultNamespace?: string | undefined
}

export function checkLimits(limits: RestLimits): void {
  for (const name of ["concurrency", "requestTimeoutMs", "watchTimeoutMs"] as const) {
    const value = limits[name]
    if (value !== undefined && !(Number.isInteger(value) && value > 0 && value <= MAX_TIMER_MS)) {
      throw new RangeError(`${name} must be a whole number from 1 to ${MAX_TIMER_MS}, not ${value}`)
    }
  }
}
