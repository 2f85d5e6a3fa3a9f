import { createServer } from "node:http"
import { json } from "node:stream/consumers"
import * as openTelemetry from "@opentelemetry/api"
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base"
import { expect, it, onTestFinished, vi } from "vitest"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { serve } from "../test/support/loopback.ts"

function resetOpenTelemetry() {
  for (const api of [openTelemetry.context, openTelemetry.trace, openTelemetry.metrics])
    api.disable()
}

it("exports one trace and the metrics to a collector", async () => {
  const received = {}
  const collector = await serve(
    createServer(async (request, response) => {
      received[request.url] = await json(request)
      response.end("{}")
    }),
  )
  onTestFinished(() => (resetOpenTelemetry(), vi.unstubAllEnvs(), collector.stop()))
  for (const signal of ["traces", "metrics"]) {
    const variable = `OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_ENDPOINT`
    vi.stubEnv(variable, `http://127.0.0.1:${collector.port}/${signal}`)
  }
  await import("./telemetry.ts")

  const spans = received["/traces"].resourceSpans[0].scopeSpans.flatMap((it) => it.spans)
  const lineage = (span) => {
    const parent = spans.find(({ spanId }) => spanId === span.parentSpanId)
    return parent ? `${lineage(parent)} > ${span.name}` : span.name
  }
  expect(new Set(spans.map(lineage))).toEqual(
    new Set([
      "release",
      "release > kubeplan.run",
      "release > kubeplan.run > kubeplan.task",
      "release > kubeplan.run > kubeplan.task > kubeplan.request",
      "release > kubeplan.run > kubeplan.task > notify the team",
    ]),
  )
  expect(spans.flatMap(({ attributes }) => attributes)).toEqual(
    expect.arrayContaining([
      { key: "plan", value: { stringValue: "deploy" } },
      { key: "task", value: { stringValue: "settings" } },
      { key: "http.response.status_code", value: { intValue: 201 } },
    ]),
  )

  const { metrics } = received["/metrics"].resourceMetrics[0].scopeMetrics[0]
  const points = Object.fromEntries(
    metrics.map((it) => [it.name, (it.sum ?? it.histogram).dataPoints]),
  )
  const requests = spans.filter(({ name }) => name === "kubeplan.request").length
  expect(points.kubeplan_requests_total.reduce((sum, it) => sum + it.asDouble, 0)).toBe(requests)
  expect(points).toMatchObject({
    kubeplan_request_duration_seconds: [
      { count: requests, explicitBounds: expect.arrayContaining([0.001, 30]) },
    ],
    kubeplan_changes_total: [{ asDouble: 1, attributes: [{ value: { stringValue: "created" } }] }],
    kubeplan_task_passes_total: [{ asDouble: 2, attributes: [{ value: { stringValue: "Done" } }] }],
  })
})

it("marks a failure by its tag alone, and nests spans even with no context manager", async () => {
  const exporter = new InMemorySpanExporter()
  const spanProcessors = [new SimpleSpanProcessor(exporter)]
  openTelemetry.trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors }))
  const engine = createEngine({ cluster: fakeCluster(), openTelemetry })
  onTestFinished(() => (resetOpenTelemetry(), engine.close()))
  const task = Task.custom("login", async ({ cluster }) => {
    await cluster.serverVersion()
    throw new Error("the password hunter2 was refused")
  })
  await expect(engine.run(Plan.make("p", [task]))).rejects.toThrow("refused")

  const [request, failed, run] = exporter.getFinishedSpans()
  expect(request.parentSpanContext.spanId).toBe(failed.spanContext().spanId)
  for (const { status, attributes, events } of [failed, run]) {
    expect(status).toEqual({ code: openTelemetry.SpanStatusCode.ERROR })
    expect(attributes["error.type"]).toBe("TaskFailed")
    expect(JSON.stringify([attributes, events])).not.toContain("hunter2")
  }
})
