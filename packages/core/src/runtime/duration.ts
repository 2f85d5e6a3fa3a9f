import * as Duration from "effect/Duration"
import * as Option from "effect/Option"

/** Milliseconds, or text such as `"90 seconds"` or `"10 minutes"`. */
export type Timeout =
  | number
  | `${number} ${"millis" | "second" | "seconds" | "minute" | "minutes" | "hour" | "hours"}`

/** `undefined` when it is not a duration above zero. */
export function millisecondsOf(timeout: Timeout): number | undefined {
  const milliseconds = Option.getOrUndefined(
    Option.map(Duration.fromInput(timeout), Duration.toMillis),
  )
  return milliseconds !== undefined && milliseconds > 0 ? Math.ceil(milliseconds) : undefined
}
