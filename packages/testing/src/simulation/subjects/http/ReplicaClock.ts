import { AsyncResource } from "node:async_hooks"
import { type Clock, createClock } from "@sinonjs/fake-timers"
import type { Internals } from "#fake"

export type Callback = (...parameters: unknown[]) => void

/** The timers of one replica. They follow the fake's time, and die with the replica. */
export class ReplicaClock {
  readonly #clock: Clock
  readonly #timeline: Internals["timeline"]
  /** For each time at which a timer is due, how to cancel the sleep that tells the simulation of it. */
  readonly #sleeps = new Map<number, () => void>()

  constructor(timeline: Internals["timeline"]) {
    this.#timeline = timeline
    this.#clock = createClock(timeline.now())
  }

  get now(): number {
    return this.#clock.now
  }

  get hasTimers(): boolean {
    return this.#clock.countTimers() > 0
  }

  set(method: "setTimeout" | "setInterval", callback: Callback, delay: unknown): unknown {
    // Node waits for a millisecond at least, so a loop of such waits lets time pass.
    return this.#clock[method](AsyncResource.bind(callback), Math.max(Number(delay) || 0, 1))
  }

  /** Says whether the timer was one of these. */
  clear(timer: unknown): boolean {
    const id = Number(timer)
    if (!this.#clock.timers?.has(id)) return false
    this.#clock.clearTimeout(id)
    return true
  }

  /** Fires the next timer that is due, and says whether there was one. */
  fireNext(): boolean {
    const now = this.#timeline.now()
    const isDue = this.#dues().some((due) => due <= now)
    if (isDue) this.#clock.next()
    else if (now > this.now) this.#clock.tick(now - this.now)
    return isDue
  }

  /** Tells the simulation until when the replica sleeps. */
  announce(): void {
    const dues = new Set(this.#dues())
    for (const [due, cancel] of this.#sleeps) {
      if (dues.delete(due)) continue
      cancel()
      this.#sleeps.delete(due)
    }
    const now = this.#timeline.now()
    for (const due of dues)
      this.#sleeps.set(
        due,
        this.#timeline.schedule("sleep", due - now, () => {}),
      )
  }

  stop(): void {
    for (const cancel of this.#sleeps.values()) cancel()
    this.#sleeps.clear()
  }

  #dues(): number[] {
    return [...(this.#clock.timers?.values() ?? [])].map(({ callAt = 0 }) => callAt)
  }
}
