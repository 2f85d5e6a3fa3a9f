import type { KubeObject } from "kubeplan"
import { numberAt, refOf } from "#core"
import { formatTime } from "../../time/duration.ts"
import { uidOf, type World } from "../World.ts"
import { shortHash } from "./objects.ts"

// As in a real recorder, an object gets a burst of Events of each type, and then one at intervals.
const BURST = 25
const INTERVAL_MS = 300_000
const LONGEST_PREFIX = 240

type EventType = "Normal" | "Warning"

/** Records Events. One that the server refuses is dropped. */
export class Events {
  readonly #world: World
  /**
   * The time at which a whole burst is available again, by the object's UID and the Event's type.
   */
  readonly #refilledAt = new Map<string, number>()

  constructor(world: World) {
    this.#world = world
  }

  record(subject: KubeObject, reason: string, message: string, type: EventType = "Normal"): void {
    const world = this.#world
    const [uid, now] = [uidOf(subject), formatTime(world.timeline.now())]
    if (!this.#allows(`${uid} ${type}`)) return
    const prefix = subject.metadata.name.slice(0, LONGEST_PREFIX).replace(/[.-]+$/, "")
    const name = `${prefix}.${shortHash([uid, reason, message])}`
    const { namespace = "default" } = subject.metadata
    const kind = { apiVersion: "v1", kind: "Event" }
    const earlier = world.byRef({ ...kind, namespace, name })
    if (earlier) {
      // A repeated warning is not counted. Otherwise each failed retry would be a write, and the
      // cluster would never be idle.
      if (type === "Warning") return
      const count = (numberAt(earlier, "count") ?? 1) + 1
      return void world.patch(earlier, { count, lastTimestamp: now })
    }
    const component = `${subject.kind.toLowerCase()}-controller`
    world.create({
      ...kind,
      metadata: { namespace, name },
      involvedObject: { ...refOf(subject), uid },
      type,
      reason,
      message,
      source: { component },
      reportingComponent: component,
      count: 1,
      firstTimestamp: now,
      lastTimestamp: now,
    })
  }

  forget(uid: string): void {
    for (const type of ["Normal", "Warning"]) this.#refilledAt.delete(`${uid} ${type}`)
  }

  #allows(key: string): boolean {
    const now = this.#world.timeline.now()
    const refilledAt = Math.max(this.#refilledAt.get(key) ?? now, now) + INTERVAL_MS
    if (refilledAt - now > BURST * INTERVAL_MS) return false
    this.#refilledAt.set(key, refilledAt)
    return true
  }
}
