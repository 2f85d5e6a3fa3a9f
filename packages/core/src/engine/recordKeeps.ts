import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Cluster } from "../cluster/Cluster.ts"
import { TORN_DOWN } from "../inventory/teardown.ts"
import { isKept } from "../model/apply/keep.ts"
import { type KubeplanError, leavesDoubt } from "../model/errors/classify.ts"
import type { Manifest } from "../model/object/KubeObject.ts"
import { refOf } from "../model/object/ref.ts"
import type { ReconcileOptions } from "../model/options.ts"
import { copied } from "../model/task/model.ts"
import type { TaskSummary } from "../model/task/Settings.ts"
import { likelyObjects } from "../model/value/standIns.ts"
import type { AnyPlan, Plan } from "../plan/model.ts"
import { type Execution, realExecution } from "./Execution.ts"

/** Records which members a plan keeps, without running it. A teardown that follows spares them. */
export const recordKeeps = Effect.fnUntraced(function* (
  plan: AnyPlan,
  options: ReconcileOptions,
): Effect.fn.Return<void, KubeplanError, Cluster> {
  const execution = yield* realExecution(plan as Plan, options)
  const inventory = yield* execution.inventory.open
  const last = execution.tasks.at(-1)
  if (!last || inventory.latestRevision() === TORN_DOWN) return
  if (inventory.hasNewKeeps()) yield* inventory.recordStart(last.path)
  const doubt = yield* noteKeepsOfValues(execution, execution.settings.tasks)
  yield* inventory.flush
  if (doubt) return yield* doubt
})

/**
 * Notes what these tasks would keep if they ran now, where only their values can tell. It gives
 * the outage or refusal that has hidden one of those, if any has.
 */
export const noteKeepsOfValues = Effect.fnUntraced(function* (
  { inventory: source, values, log, settings }: Execution,
  tasks: ReadonlyArray<TaskSummary>,
): Effect.fn.Return<KubeplanError | undefined, KubeplanError> {
  if (settings.speaksForSet || !tasks.some(({ reads }) => reads.objects)) return undefined
  const inventory = yield* source.open
  let doubt: KubeplanError | undefined
  for (const { path, reads, options } of tasks) {
    if (!reads.objects) continue
    const read = yield* Effect.result(values.readAhead(path, reads.objects))
    // A refusal may last for ever, so it must not hold a deletion for a task that has applied nothing.
    const matters = options.keep || inventory.heldBy(path).length > 0
    if (matters && Result.isFailure(read) && leavesDoubt(read.failure))
      doubt ??= log.withoutSecrets(read.failure, path)
    const known = Result.getOrUndefined(read)
    const objects =
      known?._tag === "Known"
        ? copied(known.value as ReadonlyArray<Manifest>).objects
        : likelyObjects(reads.objects)
    inventory.noteKept(objects.filter((it) => options.keep || isKept(it)).map(refOf))
  }
  return doubt
})
