import * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import type { Conflict } from "../model/errors/cluster.ts"
import type { InvalidPlan, InvalidStatus } from "../model/errors/engine.ts"
import { identityOf, type ObjectRef } from "../model/object/ref.ts"
import type { ReconcileOptions } from "../model/options.ts"
import { RECONCILE } from "../model/options/table.ts"
import { decodeStatus } from "../model/status/decode.ts"
import type { PlanStatus } from "../model/status/model.ts"
import type { Change } from "../model/task/Change.ts"
import type { AnyPlan, Plan } from "../plan/model.ts"
import { realExecution } from "./Execution.ts"
import { countChanges } from "./metrics.ts"
import { makePass } from "./pass.ts"
import { withOptions } from "./warnings.ts"

export interface Pass<E = never> {
  /** Store it, and give it to the next pass. */
  readonly status: PlanStatus
  readonly changes: ReadonlyArray<Change>
  /** Milliseconds until the next pass is due; `undefined` when none is. */
  readonly requeueAfter: number | undefined
  /** The objects awaited, and those that values were read from. A host that watches them can come back sooner. */
  readonly watch: ReadonlyArray<ObjectRef>
  /** What failed in this pass, by task path. The status holds the same, as text. */
  readonly errors: ReadonlyArray<{ readonly task: string; readonly error: E | KubeplanError }>
}

/** Makes one pass and never waits for readiness. A task's failure is part of the result. */
export function reconcile<E, R>(
  plan: Plan<E, R>,
  options: ReconcileOptions = {},
): Effect.Effect<Pass<E>, InvalidPlan | InvalidStatus | Conflict, Cluster | R> {
  const pass = Effect.fnUntraced(function* (options: ReconcileOptions) {
    const execution = yield* realExecution(plan, options)
    const work = makePass(execution, yield* decodeStatus(options.status), options)
    const { status, requeueAfter, errors, waits } = yield* execution.guard(work)
    const { changes } = execution.log
    yield* countChanges(changes)
    const awaited = [...waits.values()].flatMap(({ watch }) => watch)
    const named = new Set(awaited.map(identityOf))
    return {
      status,
      changes,
      requeueAfter,
      watch: [...awaited, ...execution.values.watch.filter((it) => !named.has(identityOf(it)))],
      errors: Array.from(errors, ([task, error]) => ({ task, error })),
    }
  })
  return inPlanSpan(withOptions(options, RECONCILE, pass), "reconcile", plan)
}

export const inPlanSpan = <A, E, R>(
  effect: Effect.Effect<A, E, R>,
  operation: string,
  plan: AnyPlan | undefined,
): Effect.Effect<A, E, R> =>
  Effect.withSpan(effect, `kubeplan.${operation}`, {
    attributes: { plan: plan?.name },
    captureStackTrace: false,
  })
