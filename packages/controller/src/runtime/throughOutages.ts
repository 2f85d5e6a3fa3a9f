import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ClusterError } from "kubeplan"
import { persistenceOf } from "#core"
import { monotonicMs } from "../election/Lease.ts"
import type { Log } from "../model/log.ts"

const FIRST_PAUSE_MS = 100
const MAX_PAUSE_MS = 5000
/** A CRD or a role that was applied just before the start takes a moment to count. */
const SETTLING_MS = 500
/** A server that has just restarted refuses everyone, even discovery, until it has loaded its roles. */
const SERVER_START_MS = 20_000
const LOG_EVERY_MS = 60_000

/** A process that starts during an outage waits for its end, and says so. */
export const throughOutages = Effect.fnUntraced(function* <A>(
  attempt: Effect.Effect<A, ClusterError>,
  log: Log,
): Effect.fn.Return<A, ClusterError> {
  const began = yield* monotonicMs
  let lastOutage: number | undefined
  let loggedAt = -Infinity
  for (let failures = 0; ; failures++) {
    const result = yield* Effect.result(attempt)
    if (Result.isSuccess(result)) return result.success
    const error = result.failure
    const now = yield* monotonicMs
    if (persistenceOf(error) === "transient") lastOutage = now
    else if (error._tag === "DiscoveryUnavailable") lastOutage ??= now
    const mayBeStarting = lastOutage !== undefined && now <= lastOutage + SERVER_START_MS
    if (!mayBeStarting && now > began + SETTLING_MS) return yield* error
    if (mayBeStarting && now > loggedAt + LOG_EVERY_MS) {
      log("warn", `waiting to start: ${error.message}`)
      loggedAt = now
    }
    yield* Effect.sleep(Math.min(FIRST_PAUSE_MS * 2 ** failures, MAX_PAUSE_MS))
  }
})
