import * as Effect from "effect/Effect"
import { groupBy } from "../model/object/order.ts"
import { type Instrument, measure } from "../model/runtime/measurements.ts"
import type { TaskState } from "../model/status/model.ts"
import type { Change } from "../model/task/Change.ts"

const taskPasses: Instrument = {
  name: "kubeplan_task_passes_total",
  description: "Passes of a task, by the state in which each ended",
  unit: "{pass}",
}

const changes: Instrument = {
  name: "kubeplan_changes_total",
  description: "Objects handled, by action",
  unit: "{object}",
}

export const countTaskPass = (state: TaskState): Effect.Effect<void> =>
  measure(taskPasses, 1, { state })

export const countChanges = (all: ReadonlyArray<Change>): Effect.Effect<void> =>
  Effect.forEach(
    groupBy(all, ({ action }) => action),
    ([action, group]) => measure(changes, group.length, { action }),
    { discard: true },
  )
