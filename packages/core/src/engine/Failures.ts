import { type KubeplanError, mostDecisive, persistenceOf, tagOf } from "../model/errors/classify.ts"
import { TaskFailed } from "../model/errors/engine.ts"
import type { RunOptions } from "../model/options.ts"
import { pathOf } from "../model/task/model.ts"
import type { PassResult } from "./pass.ts"

/** Long enough for a CRD or a right that was granted a moment ago to take effect. */
const BLOCKED_GRACE_MS = 2500

/** An outage and a refusal can share a tag, and the refusal gets a grace period of its own. */
const isSameTrouble = (one: unknown, other: unknown): boolean =>
  tagOf(one) === tagOf(other) && persistenceOf(one) === persistenceOf(other)

/** The current error of each failing task. A task that is backing off reports none in its pass. */
export class Failures<E> {
  readonly #current = new Map<
    string,
    { readonly error: E | KubeplanError; readonly since: number }
  >()
  readonly #waitForKinds: boolean

  constructor(options: Pick<RunOptions, "waitForKinds">) {
    this.#waitForKinds = options.waitForKinds ?? false
  }

  get recurring(): E | KubeplanError | undefined {
    return mostDecisive(Array.from(this.#current.values(), ({ error }) => error))
  }

  /** The error that ends the run, if there is one. */
  fatalAfter(
    { status, errors }: PassResult<E>,
    now: number,
  ): { readonly error: E | KubeplanError } | undefined {
    let fatal: { readonly error: E | KubeplanError } | undefined
    for (const { groups, name, state, message = "" } of status.tasks) {
      const task = pathOf(groups, name)
      if (state === "Failed")
        return { error: errors.get(task) ?? new TaskFailed({ task, detail: message }) }
      if (state !== "Retrying") this.#current.delete(task)
      const error = errors.get(task)
      if (error === undefined) continue
      const earlier = this.#current.get(task)
      const since = earlier && isSameTrouble(earlier.error, error) ? earlier.since : now
      this.#current.set(task, { error, since })
      const isAwaited = this.#waitForKinds && tagOf(error) === "UnknownKind"
      if (persistenceOf(error) === "blocked" && !isAwaited && now - since >= BLOCKED_GRACE_MS)
        fatal ??= { error }
    }
    return fatal
  }
}
