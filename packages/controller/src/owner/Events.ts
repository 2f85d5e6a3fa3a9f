import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ClusterError, ClusterService, KubeObject } from "kubeplan"
import { Entropy } from "#core"
import { clipped, timestamp } from "./text.ts"

export interface Notice {
  readonly type: "Normal" | "Warning"
  readonly reason: string
  readonly message: string
}

// The limits are those of client-go's event recorder.
const BURST = 25
const REFILL_MS = 300_000
const MESSAGES_BEFORE_COMBINING = 10
const SERIES_MS = 600_000
const MAX_MESSAGE_LENGTH = 1024
/** With a dot and the suffix, a name stays within 253 characters. */
const MAX_NAME_PREFIX = 230

interface Series {
  readonly reason: string
  readonly name: string
  readonly count: number
  readonly lastAt: number
}

/** The Events of one owner. A repeated one raises a count, and too many are dropped. */
export class Events {
  readonly #series = new Map<string, Series>()
  #tokens = BURST
  #refilledAt = 0

  record(
    { cluster, controller }: { readonly cluster: ClusterService; readonly controller: string },
    owner: KubeObject,
    { type, reason, message: text }: Notice,
  ): Effect.Effect<void, ClusterError> {
    return Effect.gen({ self: this }, function* () {
      const now = yield* Clock.currentTimeMillis
      if (!this.#takeToken(now)) return
      const isCombined = this.#isCombined(reason, text, now)
      const key = isCombined ? reason : `${reason} ${text}`
      const whole = isCombined ? `(combined from similar events): ${text}` : text
      const latest = { message: clipped(whole, MAX_MESSAGE_LENGTH), lastTimestamp: timestamp(now) }
      const { apiVersion, kind } = owner
      const { name, namespace, uid, resourceVersion } = owner.metadata
      // The server wants the Events of cluster-scoped objects in `default`.
      const place = { apiVersion: "v1", kind: "Event", namespace: namespace ?? "default" }
      const options = { fieldManager: controller }

      const known = this.#series.get(key)
      if (known) {
        const count = known.count + 1
        const patch = { type: "merge", body: { ...latest, count } } as const
        const raised = yield* cluster
          .patch({ ...place, name: known.name }, patch, options)
          .pipe(Effect.catchTag("NotFound", () => Effect.undefined))
        if (raised) return void this.#series.set(key, { ...known, count, lastAt: now })
      }
      const eventName = `${prefixOf(name)}.${now.toString(16)}${hex((yield* Entropy)(3))}`
      const event = {
        apiVersion: place.apiVersion,
        kind: place.kind,
        metadata: { name: eventName, namespace: place.namespace },
        involvedObject: { apiVersion, kind, name, namespace, uid, resourceVersion },
        type,
        reason,
        ...latest,
        firstTimestamp: latest.lastTimestamp,
        count: 1,
        source: { component: controller },
        reportingComponent: controller,
      }
      yield* cluster.create(event, options)
      this.#series.set(key, { reason, name: eventName, count: 1, lastAt: now })
    })
  }

  #takeToken(now: number): boolean {
    this.#tokens = Math.min(BURST, this.#tokens + Math.max(now - this.#refilledAt, 0) / REFILL_MS)
    this.#refilledAt = now
    if (this.#tokens < 1) return false
    this.#tokens--
    return true
  }

  #isCombined(reason: string, message: string, now: number): boolean {
    let alike = 0
    for (const [key, series] of this.#series) {
      if (now - series.lastAt > SERIES_MS) this.#series.delete(key)
      else if (series.reason === reason) alike++
    }
    return alike >= MESSAGES_BEFORE_COMBINING && !this.#series.has(`${reason} ${message}`)
  }
}

const prefixOf = (name: string): string => name.slice(0, MAX_NAME_PREFIX).replace(/[.-]+$/, "")

const hex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")
