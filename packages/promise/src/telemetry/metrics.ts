import * as Context from "effect/Context"
import type * as Metric from "effect/Metric"
import { INSTRUMENTATION_NAME, type OpenTelemetry } from "./OpenTelemetry.ts"

type Series = Metric.Metric.Metadata<number, unknown>

function recorderFor(api: OpenTelemetry, series: Series): ((value: number) => void) | undefined {
  const { id, type, description = "", attributes, hooks } = series
  const meter = api.metrics.getMeter(INSTRUMENTATION_NAME)
  if (type === "Counter") {
    const counter = meter.createCounter(id, { description })
    return (value) => counter.add(value, attributes)
  }
  if (type !== "Histogram") return undefined
  const { buckets } = hooks.get(Context.empty()) as Metric.HistogramState
  const explicitBucketBoundaries = buckets.map(([limit]) => limit).filter(Number.isFinite)
  const histogram = meter.createHistogram(id, { description, advice: { explicitBucketBoundaries } })
  return (value) => histogram.record(value, attributes)
}

/** Passes on each value as it is measured, since OpenTelemetry cannot observe a histogram later. */
export function forwardingRegistry(api: OpenTelemetry): Metric.MetricRegistry {
  const registry: Metric.MetricRegistry = new Map()
  const store = registry.set.bind(registry)
  registry.set = (key, series: Series) => {
    const record = recorderFor(api, series)
    // The measurement that creates a series goes through these very hooks, so they change in place.
    if (record) Object.assign(series.hooks, { update: record })
    return store(key, series)
  }
  return registry
}
