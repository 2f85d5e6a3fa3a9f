import * as Effect from "effect/Effect"
import { Cluster } from "../../cluster/Cluster.ts"
import { inNamespace } from "../../cluster/inNamespace.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { TimedOut } from "../../model/errors/engine.ts"
import { stringAt, valueAt } from "../../model/object/json.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { CUSTOM } from "../../model/options/table.ts"
import { millisecondsOf, timeoutProblem } from "../../model/runtime/duration.ts"
import { SecretSeen, Watchdog } from "../../model/runtime/references.ts"
import { isSetRecord } from "../../model/secret/values.ts"
import type { TaskOf } from "../../model/task/model.ts"
import type { CustomOptions, TaskOptions } from "../../model/task/options.ts"
import { done, type Outcome, type Waiting } from "../../model/task/Outcome.ts"
import { NO_READS } from "../../model/task/Settings.ts"
import { nodeOf, type Value } from "../../model/value/nodes.ts"
import type { HasResult } from "../../model/value/Value.ts"
import { invalidTask } from "../shared/invalidTask.ts"
import type { Needs } from "../shared/Needs.ts"
import { notYetKnown } from "../shared/notYetKnown.ts"
import type { PlanContext, TaskKind, TaskScope } from "../TaskKind.ts"
import { Calls } from "./Calls.ts"
import { contextOf, type TaskContext, type WithInput } from "./context.ts"
import { saveResult } from "./result.ts"
import { settleWants } from "./settleWants.ts"

export interface CustomTask<E, R> extends TaskOf<"Custom", CustomOptions> {
  readonly run: (context: TaskContext) => Effect.Effect<Outcome | void, E, R | Cluster>
}

type Body<A, E, R, Context> =
  | Effect.Effect<A, E, R>
  | ((context: Context) => Effect.Effect<A, E, R>)

/** A task of your own that gets what a value holds. It runs on every pass, unless it is run-once. */
export function custom<Input, E = never, R = never>(
  name: string,
  body: (context: TaskContext & WithInput<Input>) => Effect.Effect<Outcome | void, E, R>,
  options: CustomOptions & WithInput<Value<Input>>,
): CustomTask<E, Exclude<R, Cluster>>
/** A task of your own. It runs at least once, so it must be idempotent. No result means done. */
export function custom<E = never, R = never>(
  name: string,
  body: Body<Outcome | void, E, R, TaskContext>,
  options?: CustomOptions,
): CustomTask<E, Exclude<R, Cluster>>
export function custom(
  name: string,
  body: Body<Outcome | void, unknown, unknown, never>,
  options: CustomOptions = {},
): CustomTask<unknown, unknown> {
  const run = typeof body === "function" ? body : () => body
  return { _tag: "Custom", name, options, run } as CustomTask<unknown, unknown>
}

/** A custom task whose result other tasks read with `Value.resultOf`. */
export interface ComputeTask<A, E, R> extends CustomTask<E, R>, HasResult<A> {}

/** A custom task with an input, that returns JSON or `Task.waiting`. */
export function compute<Input, A, E = never, R = never>(
  name: string,
  body: (context: TaskContext & WithInput<Input>) => Effect.Effect<A, E, R>,
  options: CustomOptions & WithInput<Value<Input>>,
): ComputeTask<Exclude<A, Waiting>, E, Exclude<R, Cluster>>
/** A custom task that returns JSON, or `Task.waiting`. The set's record keeps the result. */
export function compute<A, E = never, R = never>(
  name: string,
  body: Body<A, E, R, TaskContext>,
  options?: CustomOptions,
): ComputeTask<Exclude<A, Waiting>, E, Exclude<R, Cluster>>
export function compute(
  name: string,
  body: Body<unknown, unknown, unknown, never>,
  options: CustomOptions = {},
): ComputeTask<unknown, unknown, unknown> {
  const withResult = (context: TaskContext): Effect.Effect<Outcome, unknown, unknown> =>
    Effect.map(typeof body === "function" ? body(context as never) : body, (result) =>
      isWaiting(result) ? result : { ...done, result },
    )
  return { ...custom(name, withResult, options), resultKey: {} }
}

const isWaiting = (result: unknown): result is Waiting =>
  stringAt(result, "_tag") === "Waiting" && Array.isArray(valueAt(result, "watch"))

export const hasResult = (task: object): task is HasResult<unknown> => "resultKey" in task

/** Marks a task as the checks of an install. It only reads, and `reliesOn` must not be pruned. */
export const checkingTask = <E, R>(
  task: CustomTask<E, R>,
  reliesOn: ReadonlyArray<KubeObject>,
): CustomTask<E, R> & Checking => ({ ...task, reliesOn })

interface Checking {
  readonly reliesOn: ReadonlyArray<KubeObject>
}

const isChecking = (task: object): task is Checking => "reliesOn" in task

const execute = Effect.fnUntraced(function* <E, R>(
  task: CustomTask<E, R>,
  scope: TaskScope,
): Effect.fn.Return<Outcome, E | KubeplanError, R> {
  const { settings, reporter, writer } = scope
  if (settings.preview && !task.options.preview) {
    reporter.unchecked()
    return done
  }
  if (hasResult(task)) yield* (yield* scope.openInventory).recordIntent(reporter.path, [])
  const input = task.options.input && (yield* scope.values.read(nodeOf(task.options.input)))
  if (input?._tag === "Waiting") return notYetKnown(scope, input, () => [])
  let isSecret = input?.isSecret ?? false
  const calls = new Calls()
  const cluster = calls.observing(inNamespace(writer.cluster, settings.namespace))
  const onSeen = yield* SecretSeen
  const body = task.run(contextOf(scope, calls, input)).pipe(
    Effect.provideService(Cluster, cluster),
    Effect.provideService(SecretSeen, (secret) => {
      isSecret ||= !isSetRecord(secret)
      onSeen(secret)
    }),
    Effect.ensuring(Effect.sync(scope.reader.forgetLists)),
  )
  // The timeout of an install's checks says how long they are repeated, not how long one may take.
  const result = yield* isChecking(task) ? body : withinTimeout(body, reporter.path, task.options)
  if (result?._tag === "Waiting") {
    const problem = timeoutProblem(result.after)
    return problem ? yield* invalidTask(reporter.path, problem) : result
  }
  if (calls.waiting) return calls.waiting
  if (hasResult(task))
    yield* saveResult(scope, valueAt(result, "result"), { ...task.options, isSecret })
  if (isChecking(task)) return done
  if (calls.usedInventory || settings.index.mayDelete) yield* settleWants(scope, calls)
  // A run-once task does not run again before a later plan prunes, so its wants are recorded now.
  // The run may lack the right to write the record.
  else if (task.options.once && calls.hadOutage)
    yield* Effect.catchTag(
      settleWants(scope, calls),
      ["Forbidden", "NamespaceNotFound"],
      () => Effect.void,
    )
  return done
})

const withinTimeout = Effect.fnUntraced(function* <A, E, R>(
  body: Effect.Effect<A, E, R>,
  task: string,
  { timeout }: TaskOptions,
): Effect.fn.Return<A, E | TimedOut, R> {
  const limit = millisecondsOf(timeout) ?? Infinity
  if (limit === Infinity) return yield* body
  const timedOut = new TimedOut({ awaited: [{ task, reason: "its function did not return" }] })
  return yield* Effect.raceFirst(
    body,
    Effect.andThen((yield* Watchdog)(limit), Effect.fail(timedOut)),
  )
})

export const customKind = {
  isDynamic: true,
  prunes: false,
  isCustom: true,
  runsOnceInFinalize: false,
  optionRules: CUSTOM,
  problem: (task: object, { inSet }: PlanContext) =>
    hasResult(task) && !inSet
      ? "it needs a set or an owner, whose record keeps its result"
      : undefined,
  revisionInput: () => false,
  wants: () => [],
  switchesOn: () => [],
  drops: () => [],
  reliesOn: (task: object) => (isChecking(task) ? task.reliesOn : []),
  reads: ({ options: { input } }: Pick<CustomTask<unknown, unknown>, "options">) =>
    input ? { values: [nodeOf(input)] } : NO_READS,
  recordUse: (task: object) => (isChecking(task) ? "check" : hasResult(task) ? "revision" : "none"),
  names: () => [],
  members: () => [],
  // Only its author knows what else it needs, and declares that in the option `rights`.
  rights: (task: object, needs: Needs) =>
    hasResult(task) ? needs.onRecord("get", "create", "patch") : undefined,
  label: (task: object) => (hasResult(task) ? "compute" : "custom"),
  execute,
} satisfies TaskKind<CustomTask<unknown, unknown>, unknown, unknown>
