import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import {
  type ApiRequest,
  type ApiResponse,
  type Transport,
  TransportFailure,
  type WatchReply,
} from "../Transport.ts"
import { Watchdog } from "../../model/runtime/references.ts"
import { Limiter } from "./Limiter.ts"
import { retryAfterMs } from "./response.ts"
import { makeObserver } from "./telemetry.ts"

const MAX_RETRIES = 4
const MAX_TOTAL_PAUSE_MS = 10_000
const FIRST_PAUSE_MS = 250

/** Interrupts the effect and fails, unless it ends in time. A wait for credentials is not counted. */
export const withDeadline = <A, E, R>(
  effect: Effect.Effect<A, E, R>,
  milliseconds: number,
  { credentialWaitMs = () => 0 }: Pick<Transport, "credentialWaitMs"> = {},
): Effect.Effect<A, E | TransportFailure, R> =>
  Effect.withFiber((fiber) => {
    const sleep = fiber.getRef(Watchdog)
    const expire = (leftMs: number, waitedBefore: number): Effect.Effect<never, TransportFailure> =>
      Effect.flatMap(sleep(leftMs), () => {
        const waited = credentialWaitMs()
        if (waited > waitedBefore) return expire(Math.ceil(waited - waitedBefore), waited)
        const message = `the API server did not answer within ${milliseconds / 1000} s`
        return Effect.fail(new TransportFailure({ reason: "network", message }))
      })
    const waitedBefore = credentialWaitMs()
    return Effect.raceFirst(
      effect,
      Effect.suspend(() => expire(milliseconds, waitedBefore)),
    )
  })

/** How long to wait before repeating a request, if the server asked for that. */
function pauseAskedBy(response: ApiResponse, request: ApiRequest, retries: number) {
  if (response.status === 429) return retryAfterMs(response) ?? FIRST_PAUSE_MS * 2 ** retries
  // After a 5xx, a POST may have created its object.
  return response.status >= 500 && request.method !== "POST" ? retryAfterMs(response) : undefined
}

const statusOf = (response: ApiResponse): number => response.status
const isThrottled = (response: ApiResponse): boolean => response.status === 429
const watchStatusOf = (reply: WatchReply): number =>
  reply._tag === "Open" ? 200 : reply.response.status

/** Adds deadlines, the shared limit, retries and telemetry to a transport. */
export function makeRequester(
  transport: Transport,
  options: { readonly concurrency: number; readonly requestTimeoutMs: number },
): Transport {
  const limiter = new Limiter(options.concurrency)
  const observe = makeObserver(transport.server)

  function send(
    request: ApiRequest,
    retries: number,
    pausedMs: number,
  ): Effect.Effect<ApiResponse, TransportFailure> {
    const sent = Effect.suspend(() => transport.send(request))
    const timed = withDeadline(sent, options.requestTimeoutMs, transport)
    const observed = observe(request.method, request.path, timed, statusOf)
    return Effect.flatMap(limiter.run(observed, isThrottled), (response) => {
      const pause = pauseAskedBy(response, request, retries)
      if (pause === undefined || retries === MAX_RETRIES || pausedMs + pause > MAX_TOTAL_PAUSE_MS) {
        return Effect.succeed(response)
      }
      return Effect.flatMap(Effect.sleep(pause), () => send(request, retries + 1, pausedMs + pause))
    })
  }

  function watch(request: ApiRequest): Effect.Effect<WatchReply, TransportFailure, Scope.Scope> {
    const timed = withDeadline(transport.watch(request), options.requestTimeoutMs, transport)
    return observe("WATCH", request.path, timed, watchStatusOf)
  }

  return { send: (request) => send(request, 0, 0), watch }
}
