import { mostDecisive, persistenceOf, tagOf } from "../errors/classify.ts"
import { TaskFailed } from "../errors/engine.ts"
import { pathOf } from "../plan/model.ts"
import type { RunOptions } from "./options.ts"
import type { PassResult } from "./pass.ts"

/** Long enough for a CRD or a right that was granted a moment ago to take effect. */
const BLOCKED_GRACE_MS = 2500

/** The current error of each failing task. A task that is backing off reports none in its pass. */
export class Failures {
  readonly #current = new Map<string, { readonly error: unknown; readonly since: number }>()
  readonly #waitForKinds: boolean

  constructor(options: Pick<RunOptions, "waitForKinds">) {
    this.#waitForKinds = options.waitForKinds ?? false
  }

  get recurring(): unknown {
    return mostDecisive(Array.from(this.#current.values(), ({ error }) => error))
  }

  /** The error that ends the run, if there is one. */
  fatalAfter({ status, errors }: PassResult, now: number): { readonly error: unknown } | undefined {
    let fatal: { readonly error: unknown } | undefined
    for (const { groups, name, state, message = "" } of status.tasks) {
      const task = pathOf(groups, name)
      if (state === "Failed")
        return { error: errors.get(task) ?? new TaskFailed({ task, detail: message }) }
      if (state !== "Retrying") this.#current.delete(task)
      if (!errors.has(task)) continue
      const error = errors.get(task)
      const earlier = this.#current.get(task)
      const since = earlier && tagOf(earlier.error) === tagOf(error) ? earlier.since : now
      this.#current.set(task, { error, since })
      const isAwaited = this.#waitForKinds && tagOf(error) === "UnknownKind"
      if (persistenceOf(error) === "blocked" && !isAwaited && now - since >= BLOCKED_GRACE_MS)
        fatal ??= { error }
    }
    return fatal
  }
}
