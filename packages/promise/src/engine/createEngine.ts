import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { type Cluster, Install, Plan, type PlanEvent, type PodExec, TaskFailed } from "kubeplan"
import { isRecord, messageOf, observer, printable, type Rule, withOptions } from "#core"
import { type Abortable, Calls } from "../bridge/Calls.ts"
import { makeClusterClient } from "../cluster/makeClusterClient.ts"
import { abortableBy, CALLS } from "./callOptions.ts"
import type { DiffOptions, Engine, Pass } from "./Engine.ts"
import { EngineClosed } from "./errors.ts"
import { type EngineOptions, optionsProblem } from "./options.ts"
import { openServices } from "./services.ts"
import { trackRun } from "./trackRun.ts"

const warnOnConsole = (message: string): void => console.warn(`kubeplan: ${printable(message)}`)

const checkThrew = (cause: unknown): Effect.Effect<never, TaskFailed> =>
  Effect.fail(new TaskFailed({ task: "verify", detail: messageOf(cause), cause }))

/** The internals of an engine, for sibling packages that run calls of their own on it. */
export interface Caller {
  readonly calls: Calls<Cluster | PodExec>
  /** Checks the options, and runs the effect until it ends or their signal fires. */
  readonly call: <Options extends Abortable, A>(
    given: Options,
    rules: Rule.AnyRules,
    use: (options: Omit<Options, "signal">) => Effect.Effect<A, unknown, Cluster | PodExec>,
  ) => Promise<A>
  /** Adds the engine's field manager, and sends warnings to its `onWarning`. */
  readonly withDefaults: <Options extends DiffOptions>(given: Options) => Options
}

const callers = new WeakMap<Engine, Caller>()

/** Gives `undefined` for an object that `createEngine` did not return. */
export const callerOf = (engine: Engine): Caller | undefined => callers.get(engine)

/**
 * An engine with connections, caches and metrics of its own. It sends nothing until it is called.
 * If no cluster can be configured, each call rejects with `NoClusterConfigured` or `KubeconfigError`.
 */
export function createEngine(options: EngineOptions = {}): Engine {
  const problem = optionsProblem(options)
  if (problem) throw new TypeError(`createEngine: ${problem}`)
  const { fieldManager } = options
  const onWarning = observer("onWarning", options.onWarning ?? warnOnConsole, warnOnConsole)
  const scope = Scope.makeUnsafe()
  const services = openServices({ ...options }, onWarning, scope)
  const calls = new Calls(services)

  function onlyWarnings(event: PlanEvent): void {
    if (event.type === "Warning") onWarning(event.message)
  }
  // What is not an object is left as it is, for the check of the options to report.
  const withDefaults = <Options extends DiffOptions>(given: Options): Options =>
    isRecord(given as unknown)
      ? {
          ...given,
          fieldManager: given.fieldManager ?? fieldManager,
          onEvent: given.onEvent ?? onlyWarnings,
        }
      : given

  const call: Caller["call"] = (given, rules, use) =>
    calls.run(
      withOptions(given, rules, ({ signal: _signal, ...rest }) => use(rest)),
      abortableBy(given),
    )

  async function release(): Promise<void> {
    await Effect.runPromise(calls.end(() => new EngineClosed()))
    await Promise.allSettled([services])
    await Effect.runPromise(Scope.close(scope, Exit.void))
  }
  let closed: Promise<void> | undefined
  const close = (): Promise<void> => (closed ??= release())

  const engine: Engine = {
    cluster: makeClusterClient(calls),
    reconcile: (plan, given = {}) =>
      call(withDefaults(given), CALLS.reconcile, (it) => Plan.reconcile(plan, it)) as Promise<Pass>,
    run: (plan, given = {}) =>
      trackRun(calls, withDefaults(given), CALLS.run, (it) => Plan.run(plan, it)),
    diff: (plan, given = {}) => call(withDefaults(given), CALLS.diff, (it) => Plan.diff(plan, it)),
    teardown: (given) =>
      trackRun(calls, withDefaults(given), CALLS.teardown, ({ pruneData, propagation, ...it }) =>
        Plan.run(Plan.teardown({ pruneData, propagation }), it),
      ),
    inspect: (given) => call(given, CALLS.inspect, Plan.inspect),
    rbac: (plan, given = {}) => call(given, CALLS.rbac, (it) => Plan.rbac(plan, it)),
    install: (name, steps, given = {}) =>
      trackRun(calls, withDefaults(given), CALLS.install, (it) => Install.run(name, steps, it)),
    verify: (steps, given = {}) =>
      call(given, CALLS.verify, (it) => Effect.catchDefect(Install.verify(steps, it), checkThrew)),
    close,
    [Symbol.asyncDispose]: close,
  }
  callers.set(engine, { calls, call, withDefaults })
  return engine
}
