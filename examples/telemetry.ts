// Sends the spans and metrics of one run to the OpenTelemetry collector at
// OTEL_EXPORTER_OTLP_ENDPOINT (default: http://localhost:4318).
import * as openTelemetry from "@opentelemetry/api"
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks"
import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-http"
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http"
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics"
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"

// The usual set-up of the SDK. A host that has one already needs none of this.
const traces = new BasicTracerProvider({
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
})
const metrics = new MeterProvider({
  readers: [new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter() })],
})
openTelemetry.context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable())
openTelemetry.trace.setGlobalTracerProvider(traces)
openTelemetry.metrics.setGlobalMeterProvider(metrics)

const engine = createEngine({ cluster: fakeCluster(), openTelemetry })
const tracer = openTelemetry.trace.getTracer("shop")

const plan = Plan.make("deploy", [
  Task.apply("settings", [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "shop" } }]),
  // Spans that a task starts are children of the task's.
  Task.custom("notify", () => tracer.startSpan("notify the team").end()),
])

// The plan's span is a child of whichever is active.
await tracer.startActiveSpan("release", (span) => engine.run(plan).finally(() => span.end()))

await engine.close()
await Promise.all([traces.shutdown(), metrics.shutdown()])
