import * as openTelemetry from "@opentelemetry/api"
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics"
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { expect, it, onTestFinished } from "vitest"
import { startMockServer, writeKubeconfig } from "../support/mockServer.ts"
import { configMap } from "../support/objects.ts"

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

function observed(options) {
  const [exporter, reader] = [new InMemorySpanExporter(), new Reader()]
  const spanProcessors = [new SimpleSpanProcessor(exporter)]
  openTelemetry.trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors }))
  openTelemetry.metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }))
  const engine = createEngine({ ...options, openTelemetry })
  onTestFinished(
    () => (openTelemetry.trace.disable(), openTelemetry.metrics.disable(), engine.close()),
  )
  return { engine, reader, spans: () => exporter.getFinishedSpans() }
}

it.each([
  [200, false],
  [404, false],
  [409, false],
  [403, true],
  [503, true],
])("a client span names its server, and a %i is an error: %j", async (status, isError) => {
  const server = await startMockServer({
    answer: (response) => response.writeHead(status).end("{}"),
  })
  const cluster = { ...server.cluster, server: `https://ann:CANARY@127.0.0.1:${server.port}/k8s/` }
  const { engine, spans } = observed(writeKubeconfig(cluster))
  await expect(engine.cluster.serverVersion()).rejects.toThrow()
  expect(spans().map((span) => [span.kind, span.status.code, span.attributes])).toEqual([
    [
      openTelemetry.SpanKind.CLIENT,
      openTelemetry.SpanStatusCode[isError ? "ERROR" : "UNSET"],
      {
        "http.request.method": "GET",
        "http.response.status_code": status,
        "server.address": "127.0.0.1",
        "server.port": server.port,
        "url.full": `${server.url}/k8s/version`,
        "url.path": "/version",
        ...(isError && { "error.type": String(status) }),
      },
    ],
  ])
})

it("every metric has a unit", async () => {
  const { engine, reader } = observed({ cluster: fakeCluster() })
  await engine.run(Plan.make("p", [Task.apply("settings", [configMap("a")])]))
  const { metrics } = (await reader.collect()).resourceMetrics.scopeMetrics[0]
  expect(Object.fromEntries(metrics.map(({ descriptor: it }) => [it.name, it.unit]))).toEqual({
    kubeplan_changes_total: "{object}",
    kubeplan_request_duration_seconds: "s",
    kubeplan_requests_total: "{request}",
    kubeplan_task_passes_total: "{pass}",
  })
})
