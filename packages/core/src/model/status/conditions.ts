import * as DateTime from "effect/DateTime"
import { pathOf } from "../task/model.ts"
import type { PlanState, PlanStatus, TaskState } from "./model.ts"

export interface Condition {
  readonly type: "Ready" | "Reconciling" | "Stalled"
  readonly status: "True" | "False"
  readonly reason: string
  readonly message: string
  readonly lastTransitionTime: string
  readonly observedGeneration?: number
}

const CONDITION_STATES: ReadonlyArray<readonly [Condition["type"], PlanState]> = [
  ["Ready", "Complete"],
  ["Reconciling", "Running"],
  ["Stalled", "Failed"],
]

const MOST_TELLING_FIRST: ReadonlyArray<TaskState> = ["Failed", "Retrying", "Waiting"]

/** The three conditions that kstatus reads. An equal status gives equal conditions. */
export function toConditions(
  status: PlanStatus,
  options: { readonly observedGeneration?: number | undefined } = {},
): Array<Condition> {
  const { observedGeneration } = options
  const [task] = MOST_TELLING_FIRST.flatMap((state) =>
    status.tasks.filter((it) => it.state === state),
  )
  // The API allows only letters, digits and a little punctuation in a reason.
  const reason = task?.error?.replaceAll(/^[^A-Za-z]+|\W/g, "") || (task?.state ?? status.state)
  const message = task
    ? `${pathOf(task.groups, task.name)}: ${task.message}`
    : `plan "${status.plan}" is ${status.state.toLowerCase()}`
  return CONDITION_STATES.map(([type, state]) => ({
    type,
    status: status.state === state ? "True" : "False",
    reason,
    message,
    lastTransitionTime: wholeSeconds(status.since[state]),
    ...(observedGeneration === undefined ? {} : { observedGeneration }),
  }))
}

const wholeSeconds = (milliseconds: number): string =>
  DateTime.formatIso(DateTime.makeUnsafe(milliseconds)).replace(/\.\d+Z$/, "Z")
