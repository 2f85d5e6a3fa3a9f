export interface HeapEntry {
  readonly due: number
  /** Breaks ties, so that timers due together fire in the order they were set. */
  readonly sequence: number
  /** Kept by the heap; -1 when the entry is not in it. */
  position: number
}

const before = (left: HeapEntry, right: HeapEntry): boolean =>
  left.due < right.due || (left.due === right.due && left.sequence < right.sequence)

/** A min-heap that can remove any entry: most deadlines are cancelled and must not pile up. */
export class TimerHeap<Entry extends HeapEntry> {
  readonly #entries: Entry[] = []

  get first(): Entry | undefined {
    return this.#entries[0]
  }

  /** In no particular order. */
  get all(): ReadonlyArray<Entry> {
    return this.#entries
  }

  add(entry: Entry): void {
    entry.position = this.#entries.push(entry) - 1
    this.#reorder(entry)
  }

  /** False when the entry had already left. */
  remove(entry: Entry): boolean {
    if (entry.position < 0) return false
    const last = this.#entries.at(-1) ?? entry
    this.#swap(entry, last)
    this.#entries.pop()
    entry.position = -1
    if (last !== entry) this.#reorder(last)
    return true
  }

  #reorder(entry: Entry): void {
    for (;;) {
      const parent = this.#entries[(entry.position - 1) >> 1]
      const left = this.#entries[entry.position * 2 + 1]
      const right = this.#entries[entry.position * 2 + 2]
      const child = left && right && before(right, left) ? right : left
      if (parent && before(entry, parent)) this.#swap(entry, parent)
      else if (child && before(child, entry)) this.#swap(entry, child)
      else return
    }
  }

  #swap(left: Entry, right: Entry): void {
    ;[left.position, right.position] = [right.position, left.position]
    this.#entries[left.position] = left
    this.#entries[right.position] = right
  }
}
