import * as Duration from "effect/Duration"
import * as Option from "effect/Option"

/** Milliseconds, or text such as `"90 seconds"`, `"5m"` or `"1h30m"`. */
export type Timeout =
  | number
  | `${number} ${"millis" | "second" | "seconds" | "minute" | "minutes" | "hour" | "hours"}`
  | `${number}${"ms" | "s" | "m" | "h"}`
  | `${number}${"h" | "m" | "s"}${number}${"m" | "s" | "ms"}`
  | `${number}h${number}m${number}s`

export const DURATION_FORMS = 'a positive number of milliseconds, or text like "5m" or "5 minutes"'

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }
const TERM = /(\d+(?:\.\d+)?)(ms|s|m|h)/gy

/** Milliseconds, from a duration as kubectl writes it: `90s`, `1h30m`. */
export function compactMilliseconds(text: string): number | undefined {
  if (text === "" || text.replace(TERM, "") !== "") return undefined
  return [...text.matchAll(TERM)].reduce(
    (sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  )
}

/** `undefined` when it is not given, or is not a duration above zero. */
export function millisecondsOf(timeout: Timeout | undefined): number | undefined {
  if (timeout === undefined) return undefined
  const milliseconds =
    (typeof timeout === "string" ? compactMilliseconds(timeout) : undefined) ??
    Option.getOrUndefined(
      Option.map(Duration.fromInput(timeout as Duration.Input), Duration.toMillis),
    )
  return milliseconds !== undefined && milliseconds > 0 ? Math.ceil(milliseconds) : undefined
}

export const timeoutProblem = (timeout: Timeout | undefined): string | undefined =>
  timeout === undefined || millisecondsOf(timeout) !== undefined
    ? undefined
    : `the timeout "${timeout}" must be ${DURATION_FORMS}`
