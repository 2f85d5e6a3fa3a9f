import type { Aimed } from "./aimed.ts"

function least(cases: ReadonlyArray<Aimed>, rankOf: (aimed: Aimed) => number): Aimed[] {
  const ranks = cases.map(rankOf)
  const lowest = ranks.reduce((low, rank) => Math.min(low, rank), Infinity)
  return cases.filter((_, index) => ranks[index] === lowest)
}

/**
 * The aimed cases of one family. The case whose target has been tried least comes first. Among
 * equals, the groups take turns, and within a group the oldest case comes first.
 */
export class Queue {
  readonly #cases: Aimed[] = []
  readonly #targeted = new Map<string, number>()
  readonly #turns = new Map<string, number>()

  get size(): number {
    return this.#cases.length
  }

  get hasNewTarget(): boolean {
    return this.#cases.some((it) => this.#timesTargeted(it) === 0)
  }

  add(aimed: Aimed): void {
    this.#cases.push(aimed)
  }

  take(): Aimed | undefined {
    const turnOf = ({ group, weight }: Aimed): number =>
      ((this.#turns.get(group) ?? 0) + 1) / weight
    const [next] = least(
      least(this.#cases, (it) => this.#timesTargeted(it)),
      turnOf,
    )
    if (!next) return undefined
    this.#cases.splice(this.#cases.indexOf(next), 1)
    this.#turns.set(next.group, (this.#turns.get(next.group) ?? 0) + 1)
    for (const target of new Set(next.targets))
      this.#targeted.set(target, (this.#targeted.get(target) ?? 0) + 1)
    return next
  }

  #timesTargeted({ targets }: Aimed): number {
    return Math.min(...targets.map((target) => this.#targeted.get(target) ?? 0))
  }
}
