import * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import type { ObjectDiff, PlanDiff } from "../model/diff/PlanDiff.ts"
import { withoutValues } from "../model/diff/visible.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import { isSecret } from "../model/object/ref.ts"
import type { DiffOptions } from "../model/options.ts"
import { READ_ONLY } from "../model/options/table.ts"
import { decodeStatus } from "../model/status/decode.ts"
import { resumed } from "../model/status/transitions.ts"
import { isWrite } from "../model/task/Change.ts"
import type { Placed } from "../model/task/model.ts"
import { resumeProgress } from "../model/task/Progress.ts"
import type { Plan } from "../plan/model.ts"
import { Preview } from "../writer/Preview.ts"
import { execute } from "./execute.ts"
import { dryRunExecution } from "./Execution.ts"
import { inPlanSpan } from "./reconcile.ts"
import { releaseUnwanted } from "./releaseUnwanted.ts"
import { openIfUsed, takeFinished } from "./resume.ts"
import { withOptions } from "./warnings.ts"

const ONLY_MARKS = "only kubeplan's marks and field ownership change"

/** What a run would change, by server dry run. It writes nothing, and fails where the run would. */
export function diff<E, R>(
  plan: Plan<E, R>,
  options: DiffOptions = {},
): Effect.Effect<PlanDiff, E | KubeplanError, Cluster | R> {
  const whole = Effect.fnUntraced(function* (options: DiffOptions) {
    const preview = new Preview()
    const execution = yield* dryRunExecution(plan, options, preview)
    const { tasks, log } = execution
    const statuses = resumed(tasks, yield* decodeStatus(options.status), {
      startOver: true,
      retryFailed: true,
    })
    // A plan of custom tasks may have no right to the record, and then the status alone counts.
    const inventory = yield* Effect.catchTag(
      openIfUsed(execution, undefined),
      "Forbidden",
      () => Effect.undefined,
    )
    if (inventory) takeFinished(tasks, inventory, statuses)
    const turns = new Map(execution.dependencies.order.map((path, index) => [path, index]))
    // Prunes have no turn there, and come last.
    const turnOf = ({ path }: Placed): number => turns.get(path) ?? turns.size
    const tryAll = Effect.fnUntraced(function* (all: typeof tasks) {
      for (const placed of all) {
        const { state, once } = statuses.get(placed.path) ?? {}
        const isUndone = once !== undefined && inventory?.history.hasBegunOther(placed.path, once)
        if (state === "Done" && !isUndone) continue
        const isOnce = !!placed.task.options.once
        const progress = resumeProgress({}, { isRetry: isOnce && options.retryFailed === true })
        yield* execute(execution, placed, progress)
        if (isOnce && inventory)
          releaseUnwanted(inventory, placed, { progress, namespace: execution.settings.namespace })
        if (log.uncheckedTasks.at(-1) === placed.path) execution.values.skip(placed.path)
      }
    })
    const ordered = tasks.toSorted((a, b) => turnOf(a) - turnOf(b))
    yield* tryAll(ordered.filter(({ path }) => turns.has(path)))
    // As in a run, a Toggle that had to guess what a later task wants gets a second turn.
    yield* tryAll(ordered.filter(({ path }) => execution.values.hasGuessed(path)))
    yield* tryAll(ordered.filter(({ path }) => !turns.has(path)))
    const changes = Array.from(log.entries(), ({ task, identity, change }): ObjectDiff => {
      const details = preview.details.get(`${task} ${identity}`) ?? { fields: [] }
      const isInvisible = change.action === "configured" && details.fields.length === 0
      const shown =
        (log.makesFromSecrets(task) || execution.values.isFromSecret(identity)) && !isSecret(change)
          ? log.withoutSecrets({ ...details, fields: details.fields.map(withoutValues) }, task)
          : details
      return { ...(isInvisible && { reason: ONLY_MARKS }), ...change, ...shown }
    })
    return {
      changes,
      uncheckedTasks: log.uncheckedTasks,
      ...(log.notYetKnown.length > 0 && { notYetKnown: log.notYetKnown }),
      hasChanges: changes.some(({ action }) => isWrite(action)),
    }
  })
  return inPlanSpan(withOptions(options, READ_ONLY, whole), "diff", plan)
}
