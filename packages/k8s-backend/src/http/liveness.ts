const CHECKS_PER_TIMEOUT = 4

export interface Liveness {
  /** To be called whenever the peer shows a sign of life. */
  readonly heard: () => void
  readonly stop: () => void
}

/**
 * Notices, within `timeoutMs`, a connection that died without closing. It counts checks and not
 * time, so that a blocked event loop does not condemn a healthy peer.
 */
export function monitorLiveness(
  timeoutMs: number,
  peer: { readonly ping: () => void; readonly drop: () => void },
): Liveness {
  let quietChecks = 0
  const timer = setInterval(() => {
    quietChecks++
    if (quietChecks === 2) peer.ping()
    else if (quietChecks === CHECKS_PER_TIMEOUT) peer.drop()
  }, timeoutMs / CHECKS_PER_TIMEOUT).unref()
  return {
    heard: () => {
      quietChecks = 0
    },
    stop: () => clearInterval(timer),
  }
}
