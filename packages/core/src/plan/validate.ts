import * as Result from "effect/Result"
import { stringAt } from "../model/object/json.ts"
import { isTask, optionFindings, taskProblem } from "../tasks/table.ts"
import type { PlanContext } from "../tasks/TaskKind.ts"
import { dependenciesOf } from "./dependencies.ts"
import { sharedSecretProblem } from "./generatedSecrets.ts"
import { type AnyItem, type AnyPlan, placedTasks } from "./model.ts"

/** All that can be wrong with a plan before the cluster is asked anything. */
export function planProblem(plan: AnyPlan, context: PlanContext): string | undefined {
  if (stringAt(plan, "_tag") !== "Plan") return "this is not a plan: build one with Plan.make"
  const structure = plan.problem ?? structureProblem(plan)
  if (structure) return `plan "${plan.name}": ${structure}`
  const paths = new Set<string>()
  for (const { task, path } of placedTasks(plan)) {
    const problem = paths.has(path) ? "another task has the same name" : taskProblem(task, context)
    if (problem) return `plan "${plan.name}", task "${path}": ${problem}`
    paths.add(path)
  }
  const shared = sharedSecretProblem(placedTasks(plan), context.namespace)
  if (shared) return `plan "${plan.name}", ${shared}`
  const dependencies = dependenciesOf(plan, context.namespace)
  return Result.isFailure(dependencies) ? `plan "${plan.name}", ${dependencies.failure}` : undefined
}

/** The unknown options of a plan that has no problem. */
export const planWarnings = (plan: AnyPlan): ReadonlyArray<string> => [
  ...(plan.warnings ?? []).map((warning) => `plan "${plan.name}": ${warning}`),
  ...placedTasks(plan).flatMap(({ task, path }) =>
    (optionFindings(task).warnings ?? []).map(
      (warning) => `plan "${plan.name}", task "${path}": ${warning}`,
    ),
  ),
]

function structureProblem(node: AnyPlan | AnyItem): string | undefined {
  if (!stringAt(node, "name")) return "every plan, group and task needs a name"
  if (node._tag !== "Plan" && node._tag !== "Group") return undefined
  if (node.strategy !== "serial" && node.strategy !== "parallel") {
    return `the strategy of "${node.name}" must be "serial" or "parallel"`
  }
  const items: unknown = node.items
  if (!Array.isArray(items)) return `the items of "${node.name}" must be an array`
  for (const [index, item] of node.items.entries()) {
    const problem =
      isTask(item) || stringAt(item, "_tag") === "Group"
        ? structureProblem(item)
        : `item ${index + 1} of "${node.name}" is neither a task nor a group`
    if (problem) return problem
  }
  return undefined
}
