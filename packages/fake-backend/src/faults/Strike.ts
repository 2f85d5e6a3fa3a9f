import { type ApiResponse, cloneJson, isRecord } from "#core"
import type { FakeRequest } from "../gateway/FakeRequest.ts"
import { failure, textResponse, withRetryAfter } from "../gateway/status.ts"
import { toMilliseconds } from "../time/duration.ts"
import type { Failure } from "./Fault.ts"

const NAMED = [
  "connection-refused",
  "response-lost",
  "hang",
  "watch-broken",
  "watch-closed",
  "watch-silent",
  "watch-expired",
] as const

/** A failure, checked and in one shape. */
export type Strike =
  | { readonly type: (typeof NAMED)[number] }
  | { readonly type: "status" | "stale"; readonly respond: () => ApiResponse }
  | { readonly type: "latency" | "lag"; readonly milliseconds: number }

type StatusFailure = Extract<Failure, { readonly status: number }>

function statusStrike({ status, message, body, retryAfterSeconds }: StatusFailure): Strike {
  if (!Number.isInteger(status) || status < 200 || status > 599) {
    throw new TypeError(`A fault's status must be from 200 to 599, not ${status}`)
  }
  const respond = (): ApiResponse => {
    const usual = failure(status, message ?? `injected fault: status ${status}`)
    const response =
      typeof body === "string"
        ? textResponse(status, body)
        : { ...usual, body: cloneJson(body) ?? usual.body }
    return retryAfterSeconds === undefined ? response : withRetryAfter(response, retryAfterSeconds)
  }
  return { type: "status", respond }
}

export function strikeOf(as: Failure): Strike {
  if (typeof as === "number") return statusStrike({ status: as })
  if (as === "stale") return { type: as, respond: () => textResponse(503, "service unavailable\n") }
  if (typeof as === "string" && NAMED.includes(as)) return { type: as }
  if (isRecord(as)) {
    if ("status" in as) return statusStrike(as)
    if ("lag" in as) return { type: "lag", milliseconds: toMilliseconds(as.lag, "A fault's lag") }
    if ("latency" in as) {
      return { type: "latency", milliseconds: toMilliseconds(as.latency, "A fault's latency") }
    }
  }
  throw new TypeError(
    `A fault's "as" must be a status, { latency }, { lag } or one of stale, ${NAMED.join(", ")}, not ${JSON.stringify(as)}`,
  )
}

export const strikesOpenWatches = ({ type }: Strike): boolean =>
  type === "lag" || type.startsWith("watch-")

export function canStrike(strike: Strike, { verb }: FakeRequest): boolean {
  if (strike.type === "lag" && verb === "discovery") return true
  return verb === "watch" || !strikesOpenWatches(strike)
}

/** Delays add to one another and to one other failure. */
export const isDelay = ({ type }: Strike): boolean => type === "latency" || type === "lag"

export const delayOf = (strikes: ReadonlyArray<Strike>, type: "latency" | "lag"): number =>
  strikes.reduce((sum, strike) => sum + (strike.type === type ? strike.milliseconds : 0), 0)
