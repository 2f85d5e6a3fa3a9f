import * as Effect from "effect/Effect"
import * as Metric from "effect/Metric"
import type { TaskState } from "../status/model.ts"
import type { Change } from "../task/Change.ts"
import { groupBy } from "../object/order.ts"

const taskPasses = Metric.counter("kubeplan_task_passes_total", {
  description: "Passes of a task, by the state in which each ended",
  incremental: true,
})

const changes = Metric.counter("kubeplan_changes_total", {
  description: "Objects handled, by action",
  incremental: true,
})

export const countTaskPass = (state: TaskState): Effect.Effect<void> =>
  Metric.update(Metric.withAttributes(taskPasses, { state }), 1)

export const countChanges = (all: ReadonlyArray<Change>): Effect.Effect<void> =>
  Effect.forEach(
    groupBy(all, ({ action }) => action),
    ([action, group]) => Metric.update(Metric.withAttributes(changes, { action }), group.length),
    { discard: true },
  )
