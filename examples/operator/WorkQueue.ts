/** Works on a few keys at a time, and never twice at once on the same. */
export class WorkQueue {
  readonly #due = new Set<string>()
  readonly #busy = new Set<string>()
  readonly #timers = new Map<string, NodeJS.Timeout>()
  readonly #concurrency: number
  readonly #work: (key: string) => Promise<number | undefined>

  /** `work` never rejects. It gives the milliseconds until the key is due again, if it ever is. */
  constructor(concurrency: number, work: (key: string) => Promise<number | undefined>) {
    this.#concurrency = concurrency
    this.#work = work
  }

  add(key: string): void {
    this.#due.add(key)
    this.#startDue()
  }

  #startDue(): void {
    for (const key of this.#due) {
      if (this.#busy.size === this.#concurrency) return
      if (!this.#busy.has(key)) void this.#workOn(key)
    }
  }

  async #workOn(key: string): Promise<void> {
    clearTimeout(this.#timers.get(key))
    this.#timers.delete(key)
    this.#due.delete(key)
    this.#busy.add(key)
    const delay = await this.#work(key)
    if (delay !== undefined) this.#timers.set(key, setTimeout(() => this.add(key), delay).unref())
    this.#busy.delete(key)
    this.#startDue()
  }
}
