import type { FakeRequest } from "../gateway/FakeRequest.ts"
import { checkMatch, matches, toList } from "../gateway/matching.ts"
import { toMilliseconds } from "../time/duration.ts"
import type { Fault } from "./Fault.ts"
import { canStrike, isDelay, type Strike, strikeOf } from "./Strike.ts"

export interface FaultEntry {
  readonly fault: Fault
  readonly strikes: ReadonlyArray<Strike>
  readonly endsAt: number
  seen: number
  hits: number
}

function checkFault(fault: Fault): void {
  checkMatch(fault, "A fault", ["as", "after", "times", "for", "probability"])
  const { after = 0, times = 0, probability = 1 } = fault
  for (const [field, count] of Object.entries({ after, times })) {
    if (!(count >= 0 && Math.floor(count) === count)) {
      throw new TypeError(`A fault's "${field}" must be a whole number, not ${count}`)
    }
  }
  if (!(probability >= 0 && probability <= 1)) {
    throw new TypeError(`A fault's "probability" must be from 0 to 1, not ${probability}`)
  }
  const failures = toList(fault.as)
  if (failures.length === 0) throw new TypeError(`A fault's "as" must not be empty`)
  if (failures.includes("stale") && fault.group === undefined) {
    throw new TypeError(`A "stale" fault must name the group`)
  }
}

/** Decides which requests fail, and how. */
export class FaultTable {
  readonly entries = new Set<FaultEntry>()
  readonly #now: () => number
  readonly #random: () => number

  constructor(now: () => number, random: () => number) {
    this.#now = now
    this.#random = random
  }

  add(fault: Fault): FaultEntry {
    checkFault(fault)
    const lasts = fault.for === undefined ? Infinity : toMilliseconds(fault.for, `A fault's "for"`)
    const strikes = toList(fault.as).map(strikeOf)
    const entry = { fault: { ...fault }, strikes, endsAt: this.#now() + lasts, seen: 0, hits: 0 }
    this.entries.add(entry)
    return entry
  }

  /** Every delay that applies, and at most one other failure: that of the oldest fault. */
  strikesFor(request: FakeRequest): Strike[] {
    const strikes: Strike[] = []
    for (const entry of this.entries) {
      const failed = !strikes.every(isDelay)
      const strike = this.roll(entry, request, (candidate) => !failed || isDelay(candidate))
      if (strike) strikes.push(strike)
    }
    return strikes
  }

  /** Aggregated discovery cannot fail for one group: it answers, and marks that group stale. */
  staleGroups(root: FakeRequest): string[] {
    const refuses = ({ type }: Strike): boolean => type === "stale" || type === "status"
    return [...this.entries].flatMap((entry) =>
      toList(entry.fault.group ?? []).filter(
        (group) => group !== "" && this.roll(entry, { ...root, group }, refuses),
      ),
    )
  }

  roll(
    entry: FaultEntry,
    request: FakeRequest,
    wanted: (strike: Strike) => boolean,
  ): Strike | undefined {
    const { after = 0, times = Infinity, probability = 1 } = entry.fault
    if (entry.hits >= times || this.#now() >= entry.endsAt) {
      this.entries.delete(entry)
      return undefined
    }
    const candidates = entry.strikes.filter(
      (strike) => canStrike(strike, request) && wanted(strike),
    )
    if (candidates.length === 0 || !matches(entry.fault, request)) return undefined
    if (entry.seen++ < after || (probability < 1 && this.#random() >= probability)) return undefined
    entry.hits++
    return candidates[candidates.length === 1 ? 0 : Math.floor(this.#random() * candidates.length)]
  }
}
