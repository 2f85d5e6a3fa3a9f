import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { KindRef, KubeObject, Manifest, ObjectRef, PlanStatus, PodExec, Rbac } from "kubeplan"
import {
  type ClusterClient,
  createEngine,
  type Engine,
  type EngineOptions,
  type Plan,
} from "kubeplan/promise"
import { isRecord, Rule } from "#core"
import {
  type Abortable,
  type Awaitable,
  callBack,
  type Caller,
  callerOf,
  ENGINE_OPTIONS,
  makeClusterClient,
} from "#promise"
import { type Adapter, define, definitionsOf } from "../model/define.ts"
import type {
  Cache,
  CommonOptions,
  Controller as Described,
  OwnStatus,
  PlanSettings,
} from "../model/Definition.ts"
import { InvalidController } from "../model/InvalidController.ts"
import type { LogEntry, Logger } from "../model/log.ts"
import {
  PASS,
  type PassOptions as LoopPassOptions,
  START,
  type StartOptions as LoopOptions,
} from "../model/options.ts"
import { rbac as deriveRbac, RBAC, type RbacOptions as RightsOptions } from "../rights/rbac.ts"
import { STARTING } from "../runtime/health.ts"
import { type HealthAddress, healthAddress, serveHealth } from "../runtime/healthServer.ts"
import { formatEntry } from "../runtime/logger.ts"
import { pass as singlePass, type PassResult } from "../runtime/pass.ts"
import { start as startAll, type Started } from "../runtime/start.ts"
import type { OwnerFor } from "../schema/model.ts"

export type { PassResult }

/** What `make` returns. */
export type Controller = Described<PodExec>

export interface StatusContext {
  /** In the owner's namespace. What is read through it is watched. */
  readonly cluster: ClusterClient
  /** Where the plan stands after this pass. */
  readonly plan: PlanStatus
  readonly signal: AbortSignal
}

export interface ReconcileContext {
  /** In the object's namespace. */
  readonly cluster: ClusterClient
  readonly cache: Cache
  /** Aborted when the pass is stopped: by its timeout, the loss of the Lease, or `close()`. */
  readonly signal: AbortSignal
}

export interface PlanOptions<Owner, For = Manifest> extends CommonOptions<For>, PlanSettings {
  /** What the owner should consist of. */
  readonly plan: (owner: Owner) => Awaitable<Plan.Plan>
  /** Runs when the owner is deleted, before its objects are torn down. */
  readonly finalize?: ((owner: Owner) => Awaitable<Plan.Plan>) | undefined
  /** Your own status fields and conditions, after each pass of the plan. */
  readonly status?:
    | ((owner: Owner, context: StatusContext) => Awaitable<OwnStatus<NoInfer<Owner>>>)
    | undefined
}

export interface ReconcileOptions<Owner, For = Manifest> extends CommonOptions<For> {
  /** Kinds that are cached. A change of such an object requeues its owners. */
  readonly owns?: ReadonlyArray<KindRef | Manifest> | undefined
  /** It may give the milliseconds until the next pass. A rejection is retried with backoff. */
  readonly reconcile: (
    object: Owner,
    context: ReconcileContext,
  ) => Awaitable<number | undefined | void>
}

export interface StartOptions extends EngineOptions, LoopOptions {
  /** Stops the start, or closes the controllers once they run. */
  readonly signal?: AbortSignal | undefined
}

export interface RunOptions extends StartOptions {
  /** Where to answer `/healthz`, `/livez` and `/readyz`, also while the start waits. */
  readonly health?: HealthAddress | undefined
}

export interface PassOptions extends LoopPassOptions, Abortable {}

export interface RbacOptions extends EngineOptions, RightsOptions, Abortable {}

export interface Running extends Started {
  /** Lets the passes under way end, for up to 3 seconds, and releases Leases, watches and connections. */
  close(): Promise<void>
  /** Resolves once it has been closed, by `close()` or by the signal. */
  readonly closed: Promise<void>
  [Symbol.asyncDispose](): Promise<void>
}

const adapt: Adapter = (call, context) =>
  context
    ? callBack((calls, signal) => call({ ...context, cluster: makeClusterClient(calls), signal }))
    : Effect.suspend(() => {
        // Most plans are built at once, and need no turn of the event loop.
        const plan = call({})
        return isThenable(plan) ? Effect.promise(() => plan) : Effect.succeed(plan)
      })

const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  isRecord(value) && typeof value["then"] === "function"

/**
 * Describes a controller. It makes no request.
 *
 * @throws `InvalidController`
 */
export function make<For extends Manifest, Owner = KubeObject>(
  options: PlanOptions<OwnerFor<For, Owner>, For> | ReconcileOptions<OwnerFor<For, Owner>, For>,
): Controller {
  return define(options, adapt)
}

const SIGNAL: Rule.Rules<Abortable> = {
  signal: Rule.rule("an AbortSignal", (it) => isRecord(it) && "throwIfAborted" in it),
}

/** `createEngine` checks these itself. */
const ENGINE = Object.fromEntries(ENGINE_OPTIONS.map((name) => [name, Rule.checkedLater]))

const onConsole =
  (levels: ReadonlyArray<LogEntry["level"]>): Logger =>
  (entry) => {
    if (levels.includes(entry.level)) console.warn(`kubeplan: ${formatEntry(entry)}`)
  }

const PROBLEMS = ["warn", "error"] as const

function loggerFor({ logger, onWarning }: StartOptions, fallback: Logger): Logger {
  if (logger || !onWarning) return logger ?? fallback
  return (entry) =>
    PROBLEMS.some((it) => it === entry.level) ? onWarning(formatEntry(entry)) : undefined
}

type Controllers = Controller | ReadonlyArray<Controller>

/** The options are checked before a connection is chosen. */
async function checkOptions(
  controllers: Controllers,
  options: EngineOptions,
  rules: Rule.AnyRules,
): Promise<void> {
  await Effect.runPromise(definitionsOf(controllers, options, { ...ENGINE, ...rules, ...SIGNAL }))
}

function callsIn(engine: Engine): Caller["calls"] {
  const calls = callerOf(engine)?.calls
  if (calls) return calls
  throw new InvalidController({ message: "expected an engine that createEngine() returned" })
}

/**
 * Runs controllers on one connection until they are closed. It resolves once their caches have
 * synced, on a standby too. It waits through an outage, and rejects for a missing CRD or right.
 */
export async function start(
  controllers: Controllers,
  options: StartOptions = {},
): Promise<Running> {
  await checkOptions(controllers, options, START)
  const { signal } = options
  const logger = loggerFor(options, onConsole(PROBLEMS))
  const onWarning = options.onWarning ?? ((message) => logger({ level: "warn", message }))
  const engine = createEngine({ ...Rule.knownOptions(options, ENGINE), onWarning })
  const calls = callsIn(engine)
  const scope = Scope.makeUnsafe()

  let resolveClosed = (): void => {}
  const closed = new Promise<void>((resolve) => (resolveClosed = resolve))
  let closing: Promise<void> | undefined
  const onAbort = (): void => void close()
  async function release(): Promise<void> {
    signal?.removeEventListener("abort", onAbort)
    await Effect.runPromise(Scope.close(scope, Exit.void)).finally(() => engine.close())
  }
  const close = (): Promise<void> => (closing ??= release().finally(resolveClosed))

  try {
    const own = { ...Rule.knownOptions(options, START), logger }
    const started = await calls.run(Scope.provide(startAll(controllers, own), scope), { signal })
    signal?.throwIfAborted()
    signal?.addEventListener("abort", onAbort)
    return { ...started, close, closed, [Symbol.asyncDispose]: close }
  } catch (error) {
    await close()
    throw error
  }
}

/** The whole of a process: it starts the controllers, and resolves once SIGINT or SIGTERM has closed them. */
export async function run(controllers: Controllers, given: RunOptions = {}): Promise<void> {
  await checkOptions(controllers, given, { ...START, health: healthAddress })
  const { health: address, ...options } = given
  let running: Running | undefined
  const stopServing = address && (await serveHealth(address, () => running?.health() ?? STARTING))
  const stop = new AbortController()
  const abort = (): void => stop.abort()
  const signals = ["SIGINT", "SIGTERM"] as const
  // A second signal finds no listener, and ends the process at once.
  for (const name of signals) process.once(name, abort)
  options.signal?.addEventListener("abort", abort)
  if (options.signal?.aborted) abort()
  // A fake has no connection that would keep the process alive.
  const alive = setInterval(() => {}, 2 ** 30)
  try {
    const logger = loggerFor(options, onConsole(["info", ...PROBLEMS]))
    running = await start(controllers, { ...options, logger, signal: stop.signal })
    await running.closed
  } catch (error) {
    if (error !== stop.signal.reason || !stop.signal.aborted) throw error
  } finally {
    clearInterval(alive)
    for (const name of signals) process.off(name, abort)
    options.signal?.removeEventListener("abort", abort)
    await stopServing?.()
  }
}

/** One pass over one owner, for a host that has a loop of its own. It reads the owner anew. */
export async function pass(
  controller: Controller,
  owner: ObjectRef | Manifest,
  options: PassOptions & { readonly engine: Engine },
): Promise<PassResult> {
  const rules = { ...PASS, ...SIGNAL, engine: Rule.checkedLater }
  await Effect.runPromise(definitionsOf([controller], options, rules))
  const { engine, signal, fieldManager, logger = onConsole(PROBLEMS) } = options
  return callsIn(engine).run(singlePass(controller, owner, { fieldManager, logger }), { signal })
}

/** The rights under which the controllers run. It asks the cluster for discovery alone. */
export async function rbac(controllers: Controllers, options: RbacOptions = {}): Promise<Rbac> {
  await checkOptions(controllers, options, RBAC)
  const engine = createEngine(Rule.knownOptions(options, ENGINE))
  const derived = deriveRbac(controllers, Rule.knownOptions(options, RBAC))
  return callsIn(engine)
    .run(derived, { signal: options.signal })
    .finally(() => engine.close())
}
