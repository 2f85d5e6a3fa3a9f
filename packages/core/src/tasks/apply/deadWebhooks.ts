import * as Effect from "effect/Effect"
import type { Desired } from "../../model/apply/Desired.ts"
import { deadWebhookIn, mayMend, type OwnWebhook } from "../../model/apply/webhooks.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"

/**
 * Lets one pass go on past the input's own webhook while that is down, with only the objects that
 * might mend it. The pass still fails in the end, and so is repeated.
 */
export class DeadWebhooks {
  /** The first write that such a webhook held back. */
  error: KubeplanError | undefined
  readonly #input: () => ReadonlyArray<KubeObject>
  readonly #namespace: string
  readonly #found = new Map<string, OwnWebhook>()

  constructor(desired: ReadonlyArray<Desired>, namespace: string) {
    this.#input = desired[0]?.input ?? (() => [])
    this.#namespace = namespace
  }

  tolerate(write: Effect.Effect<void, KubeplanError>): Effect.Effect<void, KubeplanError> {
    return Effect.catch(write, (error) => {
      const webhook = deadWebhookIn(error, this.#input, this.#namespace)
      if (!webhook) return Effect.fail(error)
      this.#found.set(webhook.name, webhook)
      this.error ??= error
      return Effect.void
    })
  }

  allows({ written }: Desired): boolean {
    return !this.error || [...this.#found.values()].some((webhook) => mayMend(webhook, written))
  }
}
