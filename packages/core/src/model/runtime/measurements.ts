import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Metric from "effect/Metric"

/** A counter, or with `boundaries` a histogram. */
export interface Instrument {
  readonly name: string
  readonly description: string
  /** As OpenTelemetry writes units: `s`, or `{request}` for a count. */
  readonly unit: string
  readonly boundaries?: ReadonlyArray<number>
  /** A counter that also takes negative values, such as the length of a queue. */
  readonly goesDown?: boolean
}

export type Attributes = Readonly<Record<string, string>>

export type Recorder = (
  instrument: Instrument,
  value: number,
  attributes: Attributes | undefined,
  context: Context.Context<never>,
) => void

type Series = Metric.Metric<number, unknown>

// Attaching attributes costs more than an update, so each series is built once.
const seriesByKey = new Map<string, Series>()

function seriesOf(instrument: Instrument, attributes?: Attributes): Series {
  const { name, description, boundaries, goesDown } = instrument
  const key = name + JSON.stringify(attributes)
  let series = seriesByKey.get(key)
  if (!series) {
    series = boundaries
      ? Metric.histogram(name, { description, boundaries })
      : Metric.counter(name, { description, incremental: !goesDown })
    if (attributes) series = Metric.withAttributes(series, attributes)
    seriesByKey.set(key, series)
  }
  return series
}

/** Receives each value as it is measured. By default it updates Effect's metric of that name. */
export const Measurements = Context.Reference<Recorder>("kubeplan/Measurements", {
  defaultValue: () => (instrument, value, attributes, context) =>
    seriesOf(instrument, attributes).updateUnsafe(value, context),
})

export const measure = (
  instrument: Instrument,
  value: number,
  attributes?: Attributes,
): Effect.Effect<void> =>
  Effect.withFiber((fiber) => {
    fiber.getRef(Measurements)(instrument, value, attributes, fiber.context)
    return Effect.void
  })
