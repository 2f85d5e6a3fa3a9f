import * as Clock from "effect/Clock"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Tracer from "effect/Tracer"
import { type Instrument, Measurements } from "../../model/runtime/measurements.ts"
import type { ApiRequest, ServerAddress } from "../Transport.ts"

const requests: Instrument = {
  name: "kubeplan_requests_total",
  description: "Requests to the API server, by method and status",
  unit: "{request}",
}

const duration: Instrument = {
  name: "kubeplan_request_duration_seconds",
  description: "Time until the API server answered, or until a watch was open",
  unit: "s",
  boundaries: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30],
}

/** A client span must name a server, also when that is in memory. */
const NO_ADDRESS: ServerAddress = { url: "https://fake.invalid", host: "fake.invalid", port: 443 }

/** "It is not there" and "it has changed" are answers that the engine asks for. */
const isError = (status: number): boolean => status >= 400 && status !== 404 && status !== 409

/** OpenTelemetry's `error.type` for an HTTP answer is its status code. */
class ErrorStatus extends Data.Error<{ readonly _tag: string; readonly message: string }> {}

function endAsFailed(span: Tracer.Span, status: number, clock: Clock.Clock): void {
  const error = new ErrorStatus({ _tag: String(status), message: `the server answered ${status}` })
  span.attribute("error.type", error._tag)
  span.end(clock.currentTimeNanosUnsafe(), Exit.fail(error))
}

export type Observe = <A, E, R>(
  method: ApiRequest["method"] | "WATCH",
  path: string,
  request: Effect.Effect<A, E, R>,
  statusOf: (reply: A) => number,
) => Effect.Effect<A, E, R>

/** Gives each request a span, a count and a duration. No body, header or query is recorded. */
export function makeObserver(server: ServerAddress = NO_ADDRESS): Observe {
  return (method, path, request, statusOf) =>
    Effect.withFiber((fiber) => {
      const clock = fiber.getRef(Clock.Clock)
      const record = fiber.getRef(Measurements)
      const start = clock.monotonicTimeNanosUnsafe()
      const measured = (span?: Tracer.Span) =>
        Effect.onExit(request, (exit) => {
          const status = exit._tag === "Success" ? statusOf(exit.value) : 0
          if (status) span?.attribute("http.response.status_code", status)
          if (span && isError(status)) endAsFailed(span, status, clock)
          record(requests, 1, { method, status: String(status || "none") }, fiber.context)
          const seconds = Number(clock.monotonicTimeNanosUnsafe() - start) / 1e9
          record(duration, seconds, undefined, fiber.context)
          return Effect.void
        })
      // The default tracer shows its spans to nobody.
      if (fiber.getRef(Tracer.Tracer) === Tracer.nativeTracer) return measured()
      const isWatch = method === "WATCH"
      const attributes = {
        "http.request.method": isWatch ? "GET" : method,
        "server.address": server.host,
        "server.port": server.port,
        "url.full": server.url + path,
        "url.path": path,
      }
      const name = isWatch ? "kubeplan.watch" : "kubeplan.request"
      return Effect.useSpan(name, { kind: "client", attributes }, measured)
    })
}
