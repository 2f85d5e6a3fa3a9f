import { compactMilliseconds } from "#core"
import { UsageError } from "./UsageError.ts"

/** A timer cannot be set for longer than about 596 hours. */
const MAX_HOURS = 500

/** Milliseconds, from a duration as kubectl writes it: `90s`, `1h30m`. */
export function parseTimeout(text: string): number {
  const total = compactMilliseconds(text) ?? 0
  if (total > 0 && total <= MAX_HOURS * 3_600_000) return total
  throw new UsageError({
    message: `--timeout needs a duration above 0 and up to ${MAX_HOURS}h, such as 90s or 5m, not "${text}"`,
  })
}
