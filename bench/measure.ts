import { cpus } from "node:os"
import { setTimeout as sleep } from "node:timers/promises"

export interface Row {
  readonly work: string
  readonly goal: string
  readonly measured: string
  readonly isMet: boolean
}

export function median(values: ReadonlyArray<number>): number {
  const sorted = values.toSorted((left, right) => left - right)
  return sorted[Math.floor(sorted.length / 2)] ?? NaN
}

/** In milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`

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
