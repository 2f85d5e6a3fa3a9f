import * as Effect from "effect/Effect"
import type * as Core from "kubeplan"
import type { Change, PlanEvent, PlanStatus } from "kubeplan"
import { identityOf, type Rule, withOptions } from "#core"
import { isTagged } from "../bridge/callBack.ts"
import type { Calls } from "../bridge/Calls.ts"
import { abortableBy } from "./callOptions.ts"
import type { RunOptions } from "./Engine.ts"
import type { RunProgress } from "./errors.ts"

/** Makes a run, and tells a caller who gets an error how far it came. */
export async function trackRun<Options extends RunOptions, A, R>(
  calls: Calls<R>,
  given: Options,
  rules: Rule.AnyRules,
  run: (
    options: Omit<Options, "onStatus" | "signal"> & Core.RunOptions,
  ) => Effect.Effect<A, unknown, R>,
): Promise<A> {
  const changes = new Map<string, Change>()
  let planStatus: PlanStatus | undefined

  const tracked = ({ signal: _signal, onStatus: save, ...options }: Options) =>
    run({
      ...options,
      onEvent(event: PlanEvent): void {
        if (event.type === "Change") {
          changes.set(`${event.task} ${identityOf(event.change)}`, event.change)
        }
        options.onEvent?.(event)
      },
      onStatus(status: PlanStatus): Effect.Effect<unknown> {
        planStatus = status
        return save ? Effect.promise(async () => save(status)) : Effect.void
      },
    })

  const abortable = abortableBy(given)
  try {
    return await calls.run(withOptions(given, rules, tracked), abortable)
  } catch (error) {
    // A signal's reason is the caller's own value, and other calls may share it.
    if (isTagged(error) && error !== abortable.signal?.reason) {
      attach(error, { changes: [...changes.values()], planStatus })
    }
    throw error
  }
}

/** Not enumerable, so that a logged error stays short. */
function attach(error: Error, progress: RunProgress): void {
  for (const [key, value] of Object.entries(progress)) {
    Reflect.defineProperty(error, key, { value, configurable: true })
  }
}
