/**
 * Work that runs more often than this in one drain means that controllers are undoing each other.
 */
const MOST_ROUNDS = 1000

/** Holds the controllers' reactions to a write. They run after it, and before the next request. */
export class WorkQueue {
  readonly #waiting = new Map<string, () => void>()
  readonly #last = new Map<string, () => void>()
  #extraRounds = 0
  #draining = false

  /**
   * Replaces any work that already waits under the key. The key names the work in errors. With
   * `last`, the work waits until no other work is left.
   */
  add(key: string, work: () => void, { last = false } = {}): void {
    const queue = last && !this.#waiting.has(key) ? this.#last : this.#waiting
    if (queue === this.#waiting) this.#last.delete(key)
    queue.set(key, work)
  }

  /** Raises the limit until the queue is empty, for work that rightly takes many rounds. */
  allowRounds(count: number): void {
    this.#extraRounds = Math.max(this.#extraRounds, count)
  }

  /** Runs all the work. A call from within the work returns false, and the outer call goes on. */
  drain(): boolean {
    if (this.#draining) return false
    this.#draining = true
    const rounds = new Map<string, number>()
    const run = (queue: Map<string, () => void>, key: string, work: () => void): void => {
      queue.delete(key)
      const [round, most] = [(rounds.get(key) ?? 0) + 1, MOST_ROUNDS + this.#extraRounds]
      if (round > most) throw new Error(`${key} still changes something after ${most} rounds`)
      rounds.set(key, round)
      work()
    }
    const runWaiting = (): void => {
      for (const [key, work] of this.#waiting) run(this.#waiting, key, work)
    }
    try {
      runWaiting()
      for (const [key, work] of this.#last) {
        run(this.#last, key, work)
        runWaiting()
      }
    } finally {
      this.#draining = false
      this.#extraRounds = 0
    }
    return true
  }
}
