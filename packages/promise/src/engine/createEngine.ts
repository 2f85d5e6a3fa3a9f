import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { Install, Plan, type PlanEvent, TaskFailed } from "kubeplan"
import { messageOf, printable } from "#core"
import { Calls } from "../bridge/Calls.ts"
import { makeClusterClient } from "../cluster/makeClusterClient.ts"
import type { DiffOptions, Engine, Pass } from "./Engine.ts"
import { EngineClosed } from "./errors.ts"
import { type EngineOptions, optionsProblem } from "./options.ts"
import { openServices } from "./services.ts"
import { trackRun } from "./trackRun.ts"

const warnOnConsole = (message: string): void => console.warn(`kubeplan: ${printable(message)}`)

const checkThrew = (cause: unknown): Effect.Effect<never, TaskFailed> =>
  Effect.fail(new TaskFailed({ task: "verify", detail: messageOf(cause), cause }))

/**
 * An engine with connections, caches and metrics of its own. It sends nothing until it is called.
 * If no cluster can be configured, each call rejects with `NoClusterConfigured` or `KubeconfigError`.
 */
export function createEngine(options: EngineOptions = {}): Engine {
  const problem = optionsProblem(options)
  if (problem) throw new TypeError(`createEngine: ${problem}`)
  const { fieldManager, onWarning = warnOnConsole } = options
  const scope = Scope.makeUnsafe()
  const services = openServices({ ...options }, onWarning, scope)
  const calls = new Calls(services)

  function onlyWarnings(event: PlanEvent): void {
    if (event.type === "Warning") onWarning(event.message)
  }
  const withDefaults = <Options extends DiffOptions>(given: Options): Options => ({
    ...given,
    fieldManager: given.fieldManager ?? fieldManager,
    onEvent: given.onEvent ?? onlyWarnings,
  })

  async function release(): Promise<void> {
    await Effect.runPromise(calls.end(() => new EngineClosed()))
    await Promise.allSettled([services])
    await Effect.runPromise(Scope.close(scope, Exit.void))
  }
  let closed: Promise<void> | undefined
  const close = (): Promise<void> => (closed ??= release())

  return {
    cluster: makeClusterClient(calls),
    reconcile: (plan, given = {}) =>
      calls.run(Plan.reconcile(plan, withDefaults(given)), given) as Promise<Pass>,
    run: (plan, given = {}) => trackRun(calls, withDefaults(given), (it) => Plan.run(plan, it)),
    diff: (plan, given = {}) => calls.run(Plan.diff(plan, withDefaults(given)), given),
    teardown: ({ pruneData, propagation, ...given }) =>
      trackRun(calls, withDefaults(given), (it) =>
        Plan.run(Plan.teardown({ pruneData, propagation }), it),
      ),
    inspect: (given) => calls.run(Plan.inspect(given), given),
    rbac: (plan, given = {}) => calls.run(Plan.rbac(plan, given), given),
    install: (name, steps, given = {}) =>
      trackRun(calls, withDefaults(given), (it) => Install.run(name, steps, it)),
    verify: (steps, given = {}) =>
      calls.run(Effect.catchDefect(Install.verify(steps, given), checkThrew), given),
    close,
    [Symbol.asyncDispose]: close,
  }
}
