import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Metric from "effect/Metric"
import * as Tracer from "effect/Tracer"
import type { ApiRequest } from "../cluster/Transport.ts"

const requests = Metric.counter("kubeplan_requests_total", {
  description: "Requests to the API server, by method and status",
  incremental: true,
})

const duration = Metric.histogram("kubeplan_request_duration_seconds", {
  description: "Time until the API server answered, or until a watch was open",
  boundaries: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30],
})

export type Observe = <A, E, R>(
  method: ApiRequest["method"] | "WATCH",
  path: string,
  request: Effect.Effect<A, E, R>,
  statusOf: (reply: A) => number,
) => Effect.Effect<A, E, R>

/** Gives each request a span, a count and a duration. No body, header or query is recorded. */
export function makeObserver(): Observe {
  // Attaching attributes costs more than an update, so each series is built once.
  const counters: Record<string, Map<number, Metric.Counter<number>>> = {}
  function counterFor(method: string, status: number): Metric.Counter<number> {
    const byStatus = (counters[method] ??= new Map())
    let counter = byStatus.get(status)
    if (!counter) {
      counter = Metric.withAttributes(requests, { method, status: String(status || "none") })
      byStatus.set(status, counter)
    }
    return counter
  }

  return (method, path, request, statusOf) =>
    Effect.withFiber((fiber) => {
      const clock = fiber.getRef(Clock.Clock)
      const start = clock.monotonicTimeNanosUnsafe()
      const measured = (span?: Tracer.Span) =>
        Effect.onExit(request, (exit) => {
          const status = exit._tag === "Success" ? statusOf(exit.value) : 0
          if (status) span?.attribute("http.response.status_code", status)
          counterFor(method, status).updateUnsafe(1, fiber.context)
          const seconds = Number(clock.monotonicTimeNanosUnsafe() - start) / 1e9
          duration.updateUnsafe(seconds, fiber.context)
          return Effect.void
        })
      // The default tracer shows its spans to nobody.
      if (fiber.getRef(Tracer.Tracer) === Tracer.nativeTracer) return measured()
      const isWatch = method === "WATCH"
      const attributes = { "http.request.method": isWatch ? "GET" : method, "url.path": path }
      const name = isWatch ? "kubeplan.watch" : "kubeplan.request"
      return Effect.useSpan(name, { kind: "client", attributes }, measured)
    })
}
