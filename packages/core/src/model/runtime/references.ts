import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/**
 * Sleeps until a deadline. It does not use the clock directly, because virtual time jumps to the
 * next sleeper whenever all fibers are idle, and must not jump to a deadline while real work is in
 * flight.
 */
export const Watchdog = Context.Reference<(milliseconds: number) => Effect.Effect<void>>(
  "kubeplan/Watchdog",
  { defaultValue: () => (milliseconds) => Effect.sleep(milliseconds) },
)

/**
 * Sleeps between the rounds of work that never ends, such as renewing a Lease. Virtual time passes
 * for it only while a test waits, since it would otherwise never stand still.
 */
export const Interval = Context.Reference<(milliseconds: number) => Effect.Effect<void>>(
  "kubeplan/Interval",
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

export const warnOf = (messages: ReadonlyArray<string> = []): Effect.Effect<void> =>
  Warnings.use((warn) => Effect.forEach(messages, warn, { discard: true }))

/** Receives each Secret that is read or written singly, to keep its values out of later messages. */
export const SecretSeen = Context.Reference<(secret: unknown) => void>("kubeplan/SecretSeen", {
  defaultValue: () => () => {},
})

/**
 * A plan with more tasks than this is large: its tasks share reads and writes of the record. Tests
 * lower it, so that their small plans take the same paths.
 */
export const SmallPlanLimit = Context.Reference<number>("kubeplan/SmallPlanLimit", {
  defaultValue: () => 50,
})
