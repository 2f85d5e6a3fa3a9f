import type { Timeline } from "../time/Timeline.ts"

/** The conditions that tests are waiting for. */
export class Conditions {
  readonly #timeline: Timeline
  readonly #checks = new Set<() => void>()
  #checking = false

  constructor(timeline: Timeline) {
    this.#timeline = timeline
  }

  until<A>(condition: () => A): Promise<NonNullable<A>> {
    return new Promise((resolve, reject) => {
      const release = this.#timeline.demand("background")
      const check = (): void => {
        try {
          const value = condition()
          if (!value) return
          resolve(value)
        } catch (error) {
          reject(error)
        }
        this.#checks.delete(check)
        release()
      }
      this.#checks.add(check)
      this.check()
    })
  }

  /** A condition reads the cluster, which would otherwise lead back here. */
  check(): void {
    if (this.#checking) return
    this.#checking = true
    for (const check of this.#checks) check()
    this.#checking = false
  }
}
