import { type HeapEntry, TimerHeap } from "./TimerHeap.ts"

/**
 * Every timer fires when time passes it. They differ in when they make time pass:
 * - `sleep`: whenever all is idle, since somebody is waiting for it;
 * - `deadline`: only while a request hangs, since real work may be in flight;
 * - `background`: the cluster's own, only while a test waits for a condition.
 */
export type TimerKind = "sleep" | "deadline" | "background"

export type Cancel = () => void

interface Timer extends HeapEntry {
  readonly kind: TimerKind
  readonly fire: () => void
}

/** A chain of fibers can go one turn of the event loop without running any of them. */
const QUIET_TURNS = 2
/** This many jumps without a write count as an endless loop, which is then slowed to real time. */
const RUNAWAY_JUMPS = 10_000
const LONGEST_TIMEOUT = 2 ** 31 - 1

const nextTurn: (run: () => void) => unknown =
  typeof setImmediate === "function" ? setImmediate : (run) => setTimeout(run, 0)

/** The fake's time. Virtual time stands still until all is idle, and then jumps to the next timer. */
export class Timeline {
  readonly #real: boolean
  readonly #timers = new TimerHeap<Timer>()
  readonly #counts: Record<TimerKind, number> = { sleep: 0, deadline: 0, background: 0 }
  readonly #demand: Record<TimerKind, number> = { sleep: 1, deadline: 0, background: 0 }
  /** The time itself, or with a real clock how far `advance` has moved ahead of it. */
  #offset: number
  #sequence = 0
  #quietTurns = 0
  #turning = false
  #jumps = 0
  #paces = 0
  #isDriven = false
  /** Time may jump up to this point even while it is paced or driven. */
  #granted = -Infinity
  #alarm: { readonly due: number; readonly handle: ReturnType<typeof setTimeout> } | undefined

  constructor(start: number | "real") {
    this.#real = start === "real"
    this.#offset = start === "real" ? 0 : start
  }

  now(): number {
    return Math.floor(this.#exactNow())
  }

  schedule(kind: TimerKind, milliseconds: number, fire: () => void): Cancel {
    if (milliseconds === Infinity) return () => {}
    const due = this.#exactNow() + Math.max(milliseconds, 0)
    const timer: Timer = { kind, fire, due, sequence: this.#sequence++, position: -1 }
    this.#timers.add(timer)
    this.#counts[kind]++
    this.#review()
    return () => {
      if (this.#remove(timer)) this.#review()
    }
  }

  /** Moves time on, and lets everything that wakes on the way run until it is idle. */
  async advance(milliseconds: number): Promise<void> {
    this.progressed()
    await new Promise<void>((resolve) => {
      // The second timer fires only once those due together with the first have done their work.
      this.schedule("sleep", milliseconds, () => this.schedule("sleep", 0, resolve))
      this.#granted = Math.max(this.#granted, this.#exactNow() + milliseconds)
    })
  }

  /** Until it is cancelled, timers of this kind make time pass. */
  demand(kind: "deadline" | "background"): Cancel {
    return this.#counted((change) => (this.#demand[kind] += change))
  }

  /** Until it is cancelled, a sleep takes as long as it would in reality. */
  pace(): Cancel {
    return this.#counted((change) => (this.#paces += change))
  }

  /** From now on, time passes only in `advance`. */
  drive(): void {
    this.#isDriven = true
  }

  /** When the timers of this kind are due, in no particular order. */
  dues(kind: TimerKind): number[] {
    return this.#timers.all.filter((timer) => timer.kind === kind).map(({ due }) => due)
  }

  /** Something is running, so time must not jump yet. */
  busy(): void {
    this.#quietTurns = 0
  }

  /**
   * Resets the count of jumps. The cluster changed or the test acted, so this is not an endless
   * loop.
   */
  progressed(): void {
    const slowed = this.#jumps >= RUNAWAY_JUMPS
    this.#jumps = 0
    if (slowed) this.#review()
  }

  #exactNow(): number {
    return this.#real ? Date.now() + this.#offset : this.#offset
  }

  #counted(count: (change: number) => void): Cancel {
    let active = true
    count(1)
    this.#review()
    return () => {
      if (!active) return
      active = false
      count(-1)
      this.#review()
    }
  }

  #remove(timer: Timer): boolean {
    const removed = this.#timers.remove(timer)
    if (removed) this.#counts[timer.kind]--
    return removed
  }

  #awaited(): boolean {
    const pulls = (kind: TimerKind): boolean => this.#counts[kind] > 0 && this.#demand[kind] > 0
    return pulls("sleep") || pulls("deadline") || pulls("background")
  }

  #review(): void {
    this.busy()
    if (!this.#real && !this.#awaited()) return this.#disarm()
    if (this.#turning) return
    this.#turning = true
    nextTurn(this.#turn)
  }

  readonly #turn = (): void => {
    const jumping = !this.#real || this.#granted > this.#exactNow()
    if (jumping && this.#quietTurns++ < QUIET_TURNS) return void nextTurn(this.#turn)
    this.#turning = false
    const next = this.#timers.first
    if (!next || !(this.#real || this.#awaited())) return this.#disarm()
    const slow = this.#real || this.#paces > 0 || this.#jumps >= RUNAWAY_JUMPS
    const reached = next.due <= Math.max(this.#granted, this.#exactNow())
    if (this.#isDriven && !reached) return
    if (slow && !reached) this.#arm(next.due)
    else this.#fireAt(next.due)
  }

  #fireAt(due: number): void {
    this.#disarm()
    this.#jumps++
    this.#offset = this.#real
      ? this.#offset + Math.max(due - this.#exactNow(), 0)
      : Math.max(due, this.#offset)
    const newest = this.#sequence
    try {
      for (let timer = this.#timers.first; timer; timer = this.#timers.first) {
        if (timer.due > due || timer.sequence >= newest) break
        this.#remove(timer)
        timer.fire()
      }
    } finally {
      this.#review()
    }
  }

  #arm(due: number): void {
    if (this.#alarm?.due !== due) {
      this.#disarm()
      const ring = (): void => {
        this.#alarm = undefined
        if (!this.#real) this.#granted = Math.max(this.#granted, due)
        this.#review()
      }
      const delay = Math.min(due - this.#exactNow(), LONGEST_TIMEOUT)
      this.#alarm = { due, handle: setTimeout(ring, delay) }
    }
    const { handle } = this.#alarm
    if (typeof handle !== "object") return
    // Only a caller who is waiting keeps the process alive; the cluster by itself never does.
    if (this.#awaited() && (this.#real || this.#jumps < RUNAWAY_JUMPS)) handle.ref()
    else handle.unref()
  }

  #disarm(): void {
    if (this.#alarm) clearTimeout(this.#alarm.handle)
    this.#alarm = undefined
  }
}
