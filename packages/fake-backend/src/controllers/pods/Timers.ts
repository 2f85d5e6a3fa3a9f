import type { Cancel } from "../../time/Timeline.ts"
import type { World } from "../World.ts"

interface Batch {
  readonly uids: Set<string>
  readonly cancel: Cancel
}

/**
 * One timer for each object. Those that are due together fire together, so that a thousand Pods which
 * end in the same second cost their owner one sync and not a thousand.
 */
export class Timers {
  readonly #world: World
  readonly #fire: (uid: string) => void
  readonly #dueOf = new Map<string, number>()
  readonly #batches = new Map<number, Batch>()

  constructor(world: World, fire: (uid: string) => void) {
    this.#world = world
    this.#fire = fire
  }

  /** Does nothing if the object already has a timer that is due no later. */
  set(uid: string, due: number): void {
    if (due >= (this.#dueOf.get(uid) ?? Infinity)) return
    this.cancel(uid)
    this.#dueOf.set(uid, due)
    const batch = this.#batches.get(due)
    if (batch) return void batch.uids.add(uid)
    const uids = new Set([uid])
    const cancel = this.#world.later(due - this.#world.timeline.now(), () => {
      for (const one of uids) {
        this.cancel(one)
        this.#fire(one)
      }
    })
    this.#batches.set(due, { uids, cancel })
  }

  cancel(uid: string): void {
    const due = this.#dueOf.get(uid) ?? Infinity
    const batch = this.#batches.get(due)
    this.#dueOf.delete(uid)
    if (!batch?.uids.delete(uid) || batch.uids.size > 0) return
    batch.cancel()
    this.#batches.delete(due)
  }
}
