import { UsageError } from "./UsageError.ts"

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }
const TERM = /(\d+(?:\.\d+)?)(ms|s|m|h)/g

/** A timer cannot be set for longer than about 596 hours. */
const MAX_HOURS = 500

/** Milliseconds, from a duration as kubectl writes it: `90s`, `1h30m`. */
export function parseTimeout(text: string): number {
  const total = [...text.matchAll(TERM)].reduce(
    (sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  )
  if (text.replace(TERM, "") === "" && total > 0 && total <= MAX_HOURS * 3_600_000) return total
  throw new UsageError({
    message: `--timeout needs a duration above 0 and up to ${MAX_HOURS}h, such as 90s or 5m, not "${text}"`,
  })
}
