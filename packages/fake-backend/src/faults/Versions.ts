/** At least this many points in time are remembered, and at most twice as many. */
const MOMENTS = 5000

/** Which version the store had at which time, for reads that lag. */
export class Versions {
  readonly #moments: Array<{ readonly time: number; readonly before: number }> = []

  /** Call it for every write, with the version that it made. */
  note(time: number, version: number): void {
    if (this.#moments.at(-1)?.time === time) return
    if (this.#moments.push({ time, before: version - 1 }) > 2 * MOMENTS)
      this.#moments.splice(0, MOMENTS)
  }

  clear(): void {
    this.#moments.length = 0
  }

  /** Returns the store's version at that time, or `undefined` if nothing has been written since. */
  at(time: number): number | undefined {
    return this.#moments[this.#moments.findLastIndex((it) => it.time <= time) + 1]?.before
  }
}
