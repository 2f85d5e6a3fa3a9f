import type { FakeRequest } from "../request/FakeRequest.ts"
import { checkMatch, matches, toList } from "../request/matching.ts"
import { toMilliseconds } from "../time/duration.ts"
import type { Fault } from "./Fault.ts"
import { appliesTo, isDelay, type InjectedFault, toInjectedFault } from "./InjectedFault.ts"

export interface FaultEntry {
  readonly fault: Fault
  readonly injections: ReadonlyArray<InjectedFault>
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
    const injections = toList(fault.as).map(toInjectedFault)
    const entry = { fault: { ...fault }, injections, endsAt: this.#now() + lasts, seen: 0, hits: 0 }
    this.entries.add(entry)
    return entry
  }

  /**
   * Returns every delay that applies. Of the other failures, it returns only that of the oldest
   * fault.
   */
  faultsFor(request: FakeRequest): InjectedFault[] {
    const injections: InjectedFault[] = []
    for (const entry of this.entries) {
      const failed = !injections.every(isDelay)
      const injected = this.draw(entry, request, (candidate) => !failed || isDelay(candidate))
      if (injected) injections.push(injected)
    }
    return injections
  }

  /** Aggregated discovery cannot fail for one group: it answers, and marks that group stale. */
  staleGroups(root: FakeRequest): string[] {
    const refuses = ({ type }: InjectedFault): boolean => type === "stale" || type === "status"
    return [...this.entries].flatMap((entry) =>
      toList(entry.fault.group ?? []).filter(
        (group) => group !== "" && this.draw(entry, { ...root, group }, refuses),
      ),
    )
  }

  draw(
    entry: FaultEntry,
    request: FakeRequest,
    wanted: (injected: InjectedFault) => boolean,
  ): InjectedFault | undefined {
    const { after = 0, times = Infinity, probability = 1 } = entry.fault
    if (entry.hits >= times || this.#now() >= entry.endsAt) {
      this.entries.delete(entry)
      return undefined
    }
    const candidates = entry.injections.filter(
      (injected) => appliesTo(injected, request, entry.fault) && wanted(injected),
    )
    if (candidates.length === 0 || !matches(entry.fault, request)) return undefined
    if (entry.seen++ < after || (probability < 1 && this.#random() >= probability)) return undefined
    entry.hits++
    return candidates[candidates.length === 1 ? 0 : Math.floor(this.#random() * candidates.length)]
  }
}
