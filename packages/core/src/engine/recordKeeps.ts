import * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import type { RecordError } from "../inventory/RecordStore.ts"
import { TORN_DOWN } from "../inventory/teardown.ts"
import type { InvalidPlan } from "../model/errors/engine.ts"
import type { ReconcileOptions } from "../model/options.ts"
import type { AnyPlan, Plan } from "../plan/model.ts"
import { realExecution } from "./Execution.ts"

/** Records which members a plan keeps, without running it. A teardown that follows spares them. */
export const recordKeeps = Effect.fnUntraced(function* (
  plan: AnyPlan,
  options: ReconcileOptions,
): Effect.fn.Return<void, InvalidPlan | RecordError, Cluster> {
  const execution = yield* realExecution(plan as Plan, options)
  const inventory = yield* execution.inventory.open
  const last = execution.tasks.at(-1)
  if (last && inventory.latestRevision() !== TORN_DOWN && inventory.hasNewKeeps())
    yield* inventory.recordStart(last.path)
})
