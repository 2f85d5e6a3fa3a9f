import * as Effect from "effect/Effect"
import { InvalidPlan } from "../model/errors/engine.ts"
import type { DiffOptions, PlanEvent } from "../model/options.ts"
import { type AnyRules, checkOptions, knownOptions } from "../model/options/rules.ts"
import { observer } from "../model/runtime/observer.ts"
import { Warnings, warnOf } from "../model/runtime/references.ts"

/** Makes an observer harmless. Its failure becomes a warning where this effect's warnings go. */
export const guarded = <A>(
  name: string,
  observe: (value: A) => unknown,
): Effect.Effect<(value: A) => void> =>
  Effect.map(Effect.context<never>(), (context) =>
    observer(name, observe, (message) => void Effect.runForkWith(context)(warnOf([message]))),
  )

/**
 * The way into every call that takes options. It refuses wrong values and warns of unknown keys.
 * `use` gets only the known options, with an `onEvent` that cannot throw. If the caller listens for
 * events, warnings become events, each once.
 */
export const withOptions = Effect.fnUntraced(function* <Options extends object, A, E, R>(
  given: Options,
  rules: AnyRules,
  use: (options: Options) => Effect.Effect<A, E, R>,
): Effect.fn.Return<A, E | InvalidPlan, R> {
  const { problem, warnings } = checkOptions(given, rules)
  if (problem) return yield* new InvalidPlan({ message: problem })
  const options: Options & Pick<DiffOptions, "onEvent"> = knownOptions(given, rules)
  if (!options.onEvent) return yield* Effect.andThen(warnOf(warnings), () => use(options))

  const onEvent = yield* guarded<PlanEvent>("onEvent", options.onEvent)
  const seen = new Set<string>()
  function report(message: string): void {
    if (!seen.has(message)) onEvent({ type: "Warning", message })
    seen.add(message)
  }
  warnings?.forEach(report)
  return yield* Effect.provideService(use({ ...options, onEvent }), Warnings, (message) =>
    Effect.sync(() => report(message)),
  )
})
