import { cpus } from "node:os"
import { setTimeout as sleep } from "node:timers/promises"

export interface Row {
  readonly work: string
  readonly goal: string
  readonly measured: string
  /** It is missing from a row that is only for comparison. */
  readonly isMet?: boolean
}

export function percentile(values: ReadonlyArray<number>, percent: number): number {
  const sorted = values.toSorted((left, right) => left - right)
  return sorted[Math.floor((sorted.length * percent) / 100)] ?? NaN
}

export const median = (values: ReadonlyArray<number>): number => percentile(values, 50)

/** In milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export const milliseconds = (value: number): string => `${value.toFixed(1)} ms`
export const seconds = (value: number): string => `${(value / 1000).toFixed(2)} s`
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`

/** Compares two times, of which ours may be at most `goal` times theirs. */
export const atMost = (
  goal: number,
  { work, than }: { readonly work: string; readonly than: string },
  [ours, theirs]: readonly [number, number],
  unit = seconds,
): Row => ({
  work,
  goal: `≤ ${goal}× ${than}`,
  measured: `${times(ours / theirs)} (${unit(ours)} to ${unit(theirs)})`,
  isMet: ours <= goal * theirs,
})

export const peakMegabytes = (): number => Math.round(process.resourceUsage().maxRSS / 1024)

const QUIET_SHARE = 0.8
const MAX_WAITS = 240

/** Waits until the controllers have digested the last round, so that the next is not charged for it. */
export async function untilQuiet(): Promise<void> {
  const idle = (): number => cpus().reduce((sum, cpu) => sum + cpu.times.idle, 0) / cpus().length
  for (let waits = 0; waits < MAX_WAITS; waits++) {
    const before = idle()
    await sleep(250)
    if (idle() - before >= 250 * QUIET_SHARE) return
  }
}
