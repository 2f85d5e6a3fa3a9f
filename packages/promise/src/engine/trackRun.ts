import * as Effect from "effect/Effect"
import type * as Core from "kubeplan"
import type { Change, PlanEvent, PlanStatus } from "kubeplan"
import { identityOf } from "#core"
import { isTagged } from "../bridge/callBack.ts"
import type { Calls } from "../bridge/Calls.ts"
import type { RunOptions } from "./Engine.ts"
import type { RunProgress } from "./errors.ts"

/** Makes a run, and tells a caller who gets an error how far it came. */
export async function trackRun<A, R>(
  calls: Calls<R>,
  options: RunOptions,
  run: (options: Core.RunOptions) => Effect.Effect<A, unknown, R>,
): Promise<A> {
  const changes = new Map<string, Change>()
  let planStatus: PlanStatus | undefined

  function onEvent(event: PlanEvent): void {
    if (event.type === "Change") {
      changes.set(`${event.task} ${identityOf(event.change)}`, event.change)
    }
    options.onEvent?.(event)
  }
  function onStatus(status: PlanStatus): Effect.Effect<unknown> {
    planStatus = status
    return options.onStatus ? Effect.promise(async () => options.onStatus?.(status)) : Effect.void
  }

  try {
    return await calls.run(run({ ...options, onEvent, onStatus }), options)
  } catch (error) {
    // A signal's reason is the caller's own value, and other calls may share it.
    if (isTagged(error) && error !== options.signal?.reason) {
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
