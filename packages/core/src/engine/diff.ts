import * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import { type PlanDiff, Preview } from "../diff/Preview.ts"
import type { KubeplanError } from "../errors/classify.ts"
import { type Plan, runsLast } from "../plan/model.ts"
import { decodeStatus } from "../status/decode.ts"
import { resumed } from "../status/transitions.ts"
import { isWrite } from "../task/Change.ts"
import { execute, startTask } from "./execute.ts"
import { openSession, reportingWarnings } from "./openSession.ts"
import type { DiffOptions } from "./options.ts"
import { inPlanSpan } from "./reconcile.ts"

/** What a run would change, by server dry run. It writes nothing, and fails where the run would. */
export function diff<E, R>(
  plan: Plan<E, R>,
  options: DiffOptions = {},
): Effect.Effect<PlanDiff, E | KubeplanError, Cluster | R> {
  const whole = Effect.gen(function* () {
    const preview = new Preview()
    const session = yield* openSession(plan, options, { preview })
    const { tasks, log } = session
    const statuses = resumed(tasks, yield* decodeStatus(options.status), {
      startOver: true,
      retryFailed: true,
    })
    for (const placed of tasks.toSorted(
      (a, b) => Number(runsLast(a.task)) - Number(runsLast(b.task)),
    )) {
      if (statuses.get(placed.path)?.state === "Done") continue
      yield* execute(startTask(session, placed, {}), placed) as Effect.Effect<
        unknown,
        E | KubeplanError
      >
    }
    const changes = Array.from(log.entries(), ({ task, identity, change }) => ({
      ...change,
      ...(preview.details.get(`${task} ${identity}`) ?? { fields: [] }),
    }))
    return {
      changes,
      uncheckedTasks: preview.uncheckedTasks,
      hasChanges: changes.some(({ action }) => isWrite(action)),
    }
  })
  return inPlanSpan(reportingWarnings(whole, options), "diff", plan)
}
