import { policyProblem } from "../apply/policy.ts"
import { stringAt } from "../object/json.ts"
import { describeRef, identityOf, refOf } from "../object/ref.ts"
import { millisecondsOf, type Timeout } from "../runtime/duration.ts"
import { type AnyTask, wantedBy } from "../task/model.ts"
import { type AnyItem, type AnyPlan, placedTasks } from "./model.ts"

const ITEM_TAGS = new Set([
  "Group",
  "Apply",
  "Delete",
  "Toggle",
  "Wait",
  "Prune",
  "Teardown",
  "Custom",
])

/** All that can be wrong with a plan before the cluster is asked anything. */
export function planProblem(
  plan: AnyPlan,
  context: { readonly namespace: string; readonly inSet: boolean },
): string | undefined {
  if (stringAt(plan, "_tag") !== "Plan") return "this is not a plan: build one with Plan.make"
  const structure = structureProblem(plan)
  if (structure) return `plan "${plan.name}": ${structure}`
  const paths = new Set<string>()
  for (const { task, path } of placedTasks(plan)) {
    const needsSet = task._tag === "Prune" || task._tag === "Teardown"
    const problem = paths.has(path)
      ? "another task has the same name"
      : needsSet && !context.inSet
        ? "it needs a set or an owner, to know what is ours"
        : taskProblem(task, context.namespace)
    if (problem) return `plan "${plan.name}", task "${path}": ${problem}`
    paths.add(path)
  }
  return undefined
}

function structureProblem(node: AnyPlan | AnyItem): string | undefined {
  if (!stringAt(node, "name")) return "every plan, group and task needs a name"
  if (node._tag !== "Plan" && node._tag !== "Group") return undefined
  if (node.strategy !== "serial" && node.strategy !== "parallel") {
    return `the strategy of "${node.name}" must be "serial" or "parallel"`
  }
  const items: unknown = node.items
  if (!Array.isArray(items)) return `the items of "${node.name}" must be an array`
  for (const [index, item] of node.items.entries()) {
    const problem = ITEM_TAGS.has(stringAt(item, "_tag") ?? "")
      ? structureProblem(item)
      : `item ${index + 1} of "${node.name}" is neither a task nor a group`
    if (problem) return problem
  }
  return undefined
}

export function taskProblem(task: AnyTask, namespace: string): string | undefined {
  if ("problem" in task && task.problem) return task.problem
  const seen = new Set<string>()
  for (const object of wantedBy(task)) {
    const ref = refOf(object)
    const identity = identityOf({ namespace, ...ref })
    const problem = seen.has(identity)
      ? "it is listed twice"
      : policyProblem(object, "ignore" in task.options ? task.options.ignore : undefined)
    if (problem) return `${describeRef(ref)}: ${problem}`
    seen.add(identity)
  }
  return timeoutProblem(task.options.timeout)
}

export const timeoutProblem = (timeout: Timeout | undefined): string | undefined =>
  timeout === undefined || millisecondsOf(timeout) !== undefined
    ? undefined
    : `the timeout "${timeout}" is neither a positive number of milliseconds nor text like "5 minutes"`
