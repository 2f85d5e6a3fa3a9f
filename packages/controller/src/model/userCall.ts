import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type { Cluster, KubeObject } from "kubeplan"
import { messageOf, MIN_REDACTED_LENGTH, redact, SecretSeen, secretValues } from "#core"
import type { UserCall } from "./Definition.ts"
import { CurrentPass } from "./PassObserver.ts"

export interface Thrown {
  readonly error: unknown
  /** Without the values of the Secrets that the function has read or written. */
  readonly message: string
}

/** Calls the user's function, which may fail or throw anything. `onSecret` takes Secrets from a cache. */
export function callUser<A>(
  call: (onSecret: (secret: unknown) => void) => UserCall<A>,
): Effect.Effect<A, Thrown, Cluster> {
  return Effect.suspend(() => {
    const secrets: Array<unknown> = []
    const onSecret = (secret: unknown): void => void secrets.push(secret)
    return Effect.suspend(() => call(onSecret)).pipe(
      Effect.provideService(SecretSeen, onSecret),
      Effect.catchCause((cause) => {
        const error = Cause.squash(cause)
        const values = secrets
          .flatMap((secret) => secretValues(secret as KubeObject))
          .filter((value) => value.length >= MIN_REDACTED_LENGTH)
        const message = redact(messageOf(error), values)
        const told = CurrentPass.useSync((pass) => pass?.threw(error, message))
        return Effect.andThen(told, Effect.fail({ error, message }))
      }),
    )
  })
}
