import { groupBy } from "../object/order.ts"
import type { PlanState, PlanStatus, TaskState, TaskStatus } from "./model.ts"

/** The state of a step, a phase or a plan, from those of its tasks. */
export function foldStates(states: ReadonlyArray<TaskState>): TaskState {
  if (states.includes("Failed")) return "Failed"
  if (states.every((state) => state === "Done")) return "Done"
  if (states.every((state) => state === "Pending")) return "Pending"
  return states.includes("Retrying") ? "Retrying" : "Waiting"
}

export function planStateOf(tasks: ReadonlyArray<TaskStatus>): PlanState {
  const state = foldStates(tasks.map((task) => task.state))
  return state === "Done" ? "Complete" : state === "Failed" ? "Failed" : "Running"
}

export interface StatusNode {
  readonly name: string
  readonly state: TaskState
  readonly message?: string
  /** Empty for a task. */
  readonly children: ReadonlyArray<StatusNode>
}

/** The status in the shape of its plan. */
export const statusTree = (status: PlanStatus): StatusNode =>
  groupNode(status.plan, status.tasks, 0)

function groupNode(name: string, tasks: ReadonlyArray<TaskStatus>, depth: number): StatusNode {
  const branches = groupBy(tasks, (task) => task.groups?.[depth] ?? task)
  const children = [...branches].map(([key, members]) =>
    typeof key === "string" ? groupNode(key, members, depth + 1) : taskNode(key),
  )
  return { name, state: foldStates(tasks.map((task) => task.state)), children }
}

const taskNode = ({ name, state, message }: TaskStatus): StatusNode =>
  message === undefined ? { name, state, children: [] } : { name, state, message, children: [] }
