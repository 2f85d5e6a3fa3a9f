import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import {
  type ApiRequest,
  type ApiResponse,
  type RawWatchEvent,
  type Transport,
  TransportFailure,
} from "#core"
import type { Caller, Gateway } from "./Gateway.ts"

type Resume = (outcome: Effect.Effect<ApiResponse, TransportFailure>) => void

const dropped = (message: string): TransportFailure =>
  new TransportFailure({ reason: "network", message })

const callerOf = (resume: Resume): Caller => ({
  answer: (response) => resume(Effect.succeed(response)),
  drop: (why) => resume(Effect.fail(dropped(why))),
  crash: (error) => resume(Effect.die(error)),
})

/** Each request yields first, so that concurrent callers interleave as they would over a network. */
export const exchange = (
  gateway: Gateway,
  request: ApiRequest,
  overrides?: Pick<Caller, "serve">,
): Effect.Effect<ApiResponse, TransportFailure> =>
  Effect.andThen(
    Effect.yieldNow,
    Effect.callback<ApiResponse, TransportFailure>((resume) =>
      Effect.sync(gateway.send(request, Object.assign(callerOf(resume), overrides))),
    ),
  )

export function memoryTransport(
  gateway: Gateway,
  headers: Readonly<Record<string, string>>,
): Transport {
  const addsNothing = Object.keys(headers).length === 0
  const signed = (request: ApiRequest): ApiRequest =>
    addsNothing ? request : { ...request, headers: { ...request.headers, ...headers } }
  return {
    send: (request) => exchange(gateway, signed(request)),
    watch: Effect.fnUntraced(function* (request) {
      const queue = yield* Queue.unbounded<RawWatchEvent, TransportFailure | Cause.Done>()
      const watcher: Caller["watcher"] = {
        event: (event) => Queue.offerUnsafe(queue, event),
        end: (how) =>
          how === "closed"
            ? Queue.endUnsafe(queue)
            : Queue.failCauseUnsafe(queue, Cause.fail(dropped("connection reset during a watch"))),
      }
      let stop = (): void => {}
      yield* Effect.addFinalizer(() => Effect.sync(() => stop()))
      yield* Effect.yieldNow
      const watching = signed({ ...request, query: { ...request.query, watch: "true" } })
      const response = yield* Effect.callback<ApiResponse, TransportFailure>((resume) => {
        stop = gateway.send(watching, { ...callerOf(resume), watcher })
        return Effect.sync(stop)
      })
      if (response.status !== 200) return { _tag: "Refused", response } as const
      return { _tag: "Open", events: Stream.fromQueue(queue) } as const
    }),
  }
}
