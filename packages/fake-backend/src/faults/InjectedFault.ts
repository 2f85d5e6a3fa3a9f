import { type ApiResponse, cloneJson, isRecord } from "#core"
import type { FakeRequest } from "../request/FakeRequest.ts"
import { failure, textResponse, withRetryAfter } from "../request/status.ts"
import { toMilliseconds } from "../time/duration.ts"
import type { Failure, Fault } from "./Fault.ts"

const NAMED = [
  "connection-refused",
  "response-lost",
  "hang",
  "watch-broken",
  "watch-closed",
  "watch-silent",
  "watch-expired",
] as const

/** A `Failure` after it has been validated and normalized. */
export type InjectedFault =
  | { readonly type: (typeof NAMED)[number] }
  | { readonly type: "status" | "stale"; readonly respond: () => ApiResponse }
  | { readonly type: "latency" | "lag"; readonly milliseconds: number }

type StatusFailure = Extract<Failure, { readonly status: number }>

function statusFault({ status, message, body, retryAfterSeconds }: StatusFailure): InjectedFault {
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

export function toInjectedFault(as: Failure): InjectedFault {
  if (typeof as === "number") return statusFault({ status: as })
  if (as === "stale") return { type: as, respond: () => textResponse(503, "service unavailable\n") }
  if (typeof as === "string" && NAMED.includes(as)) return { type: as }
  if (isRecord(as)) {
    if ("status" in as) return statusFault(as)
    if ("lag" in as) return { type: "lag", milliseconds: toMilliseconds(as.lag, "A fault's lag") }
    if ("latency" in as) {
      return { type: "latency", milliseconds: toMilliseconds(as.latency, "A fault's latency") }
    }
  }
  throw new TypeError(
    `A fault's "as" must be a status, { latency }, { lag } or one of stale, ${NAMED.join(", ")}, not ${JSON.stringify(as)}`,
  )
}

export const affectsOpenWatches = ({ type }: InjectedFault): boolean =>
  type === "lag" || type.startsWith("watch-")

export function appliesTo(injected: InjectedFault, { verb }: FakeRequest, fault: Fault): boolean {
  if (injected.type === "lag" && verb === "discovery") return true
  // A real server answers a read from etcd, so a stale one must be asked for by its verb.
  if (injected.type === "lag" && (verb === "get" || verb === "list"))
    return fault.verb !== undefined
  return verb === "watch" || !affectsOpenWatches(injected)
}

/** Delays add to one another and to one other failure. */
export const isDelay = ({ type }: InjectedFault): boolean => type === "latency" || type === "lag"

export const delayOf = (
  injections: ReadonlyArray<InjectedFault>,
  type: "latency" | "lag",
): number =>
  injections.reduce(
    (sum, injected) => sum + (injected.type === type ? injected.milliseconds : 0),
    0,
  )
