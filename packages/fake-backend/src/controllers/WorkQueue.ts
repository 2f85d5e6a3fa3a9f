/** More rounds than this on one piece of work are a controller that undoes another, or itself. */
const MOST_ROUNDS = 1000

/** Work that a write gave rise to. It is done after the write, and before anyone else's. */
export class WorkQueue {
  readonly #waiting = new Map<string, () => void>()
  #draining = false

  /** Work already waiting under the key is replaced. The key names the work in errors. */
  add(key: string, work: () => void): void {
    this.#waiting.set(key, work)
  }

  /** False when called from within the work, which leaves the rest to the outer call. */
  drain(): boolean {
    if (this.#draining) return false
    this.#draining = true
    const rounds = new Map<string, number>()
    try {
      for (const [key, work] of this.#waiting) {
        this.#waiting.delete(key)
        const round = (rounds.get(key) ?? 0) + 1
        if (round > MOST_ROUNDS)
          throw new Error(`${key} still changes something after ${MOST_ROUNDS} rounds`)
        rounds.set(key, round)
        work()
      }
    } finally {
      this.#draining = false
    }
    return true
  }
}
