import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/**
 * Sleeps until a deadline. It is apart from the clock because virtual time jumps to the next
 * sleeper whenever all is idle, and must not jump to a deadline while real work is in flight.
 */
export const Watchdog = Context.Reference<(milliseconds: number) => Effect.Effect<void>>(
  "kubeplan/Watchdog",
  { defaultValue: () => (milliseconds) => Effect.sleep(milliseconds) },
)

/** Unguessable bytes. The fake seeds them, so that a run can be replayed. */
export const Entropy = Context.Reference<(length: number) => Uint8Array>("kubeplan/Entropy", {
  defaultValue: () => (length) => crypto.getRandomValues(new Uint8Array(length)),
})

/** Receives the server's warnings. By default they are logged. */
export const Warnings = Context.Reference<(message: string) => Effect.Effect<void>>(
  "kubeplan/Warnings",
  { defaultValue: () => (message) => Effect.logWarning(message) },
)
