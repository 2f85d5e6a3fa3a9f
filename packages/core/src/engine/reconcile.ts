import * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import type { KubeplanError } from "../errors/classify.ts"
import type { Conflict } from "../errors/cluster.ts"
import type { InvalidPlan, InvalidStatus } from "../errors/engine.ts"
import type { ObjectRef } from "../object/ref.ts"
import type { AnyPlan, Plan } from "../plan/model.ts"
import { decodeStatus } from "../status/decode.ts"
import type { PlanStatus } from "../status/model.ts"
import type { Change } from "../task/Change.ts"
import { countChanges } from "./metrics.ts"
import { openSession, reportingWarnings } from "./openSession.ts"
import type { ReconcileOptions } from "./options.ts"
import { makePass } from "./pass.ts"

export interface Pass<E = never> {
  /** Store it, and give it to the next pass. */
  readonly status: PlanStatus
  readonly changes: ReadonlyArray<Change>
  /** Milliseconds until the next pass is due; `undefined` when none is. */
  readonly requeueAfter: number | undefined
  /** The objects awaited. A host that watches them can come back sooner. */
  readonly watch: ReadonlyArray<ObjectRef>
  /** What failed in this pass, by task path. The status holds the same, as text. */
  readonly errors: ReadonlyArray<{ readonly task: string; readonly error: E | KubeplanError }>
}

/** Makes one pass and never waits for readiness. A task's failure is part of the result. */
export function reconcile<E, R>(
  plan: Plan<E, R>,
  options: ReconcileOptions = {},
): Effect.Effect<Pass<E>, InvalidPlan | InvalidStatus | Conflict, Cluster | R> {
  const pass = Effect.gen(function* () {
    const session = yield* openSession(plan, options)
    const work = makePass(session, yield* decodeStatus(options.status), options)
    const { status, requeueAfter, errors, waits } = yield* session.ownerCheck?.guard(work) ?? work
    const { changes } = session.log
    yield* countChanges(changes)
    return {
      status,
      changes,
      requeueAfter,
      watch: [...waits.values()].flatMap(({ watch }) => watch),
      errors: Array.from(errors, ([task, error]) => ({ task, error: error as E | KubeplanError })),
    }
  })
  return inPlanSpan(reportingWarnings(pass, options), "reconcile", plan)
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
