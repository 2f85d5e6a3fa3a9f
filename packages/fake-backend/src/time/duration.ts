import * as Duration from "effect/Duration"
import * as Option from "effect/Option"

/** Milliseconds, or words such as `"10 minutes"`. */
export type DurationInput = number | `${number} ${Duration.Unit}`

export function toMilliseconds(input: DurationInput, what: string): number {
  const negative = typeof input === "number" && !(input >= 0)
  const duration = negative ? Option.none() : Duration.fromInput(input)
  const milliseconds = Option.isSome(duration) ? Duration.toMillis(duration.value) : -1
  if (milliseconds >= 0 && Number.isFinite(milliseconds)) return milliseconds
  throw new TypeError(
    `${what} must be milliseconds or words such as "10 minutes", not ${JSON.stringify(input)}`,
  )
}

/** A Kubernetes timestamp, which has whole seconds. */
export const formatTime = (milliseconds: number): string =>
  `${new Date(milliseconds).toISOString().slice(0, 19)}Z`
