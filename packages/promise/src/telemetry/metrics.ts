import type { Attributes, Instrument, Recorder } from "#core"
import { INSTRUMENTATION_NAME, type OpenTelemetry } from "./OpenTelemetry.ts"

type Update = (value: number, attributes: Attributes | undefined) => void

function create(api: OpenTelemetry, instrument: Instrument): Update {
  const { name, description, unit, boundaries, goesDown } = instrument
  const meter = api.metrics.getMeter(INSTRUMENTATION_NAME)
  if (!boundaries) {
    const counter = goesDown
      ? meter.createUpDownCounter?.(name, { description, unit })
      : meter.createCounter(name, { description, unit })
    return (value, attributes) => counter?.add(value, attributes)
  }
  const advice = { explicitBucketBoundaries: [...boundaries] }
  const histogram = meter.createHistogram(name, { description, unit, advice })
  return (value, attributes) => histogram.record(value, attributes)
}

/** Passes each measurement to OpenTelemetry's instrument of the same name. */
export function openTelemetryRecorder(api: OpenTelemetry): Recorder {
  const created = new Map<string, Update>()
  return (instrument, value, attributes) => {
    let record = created.get(instrument.name)
    if (!record) created.set(instrument.name, (record = create(api, instrument)))
    record(value, attributes)
  }
}
