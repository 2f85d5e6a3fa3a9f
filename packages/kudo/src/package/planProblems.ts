import { didYouMean } from "#core"
import { artifactsIn, entryProblem } from "../render/pipe.ts"
import { LIMITS } from "./limits.ts"
import { type OperatorPackage, type PackageTask, placesIn } from "./model.ts"

export function taskProblems(operator: OperatorPackage, task: PackageTask): ReadonlyArray<string> {
  const problems: Array<string | undefined> = []
  if ("resources" in task && task.resources.length === 0) problems.push("spec.resources is empty")
  const declared = operator.parameters.map(({ name }) => name)
  if (task.kind === "Toggle" && !declared.includes(task.parameter)) {
    const hint = didYouMean(task.parameter, declared)
    problems.push(`its parameter ${task.parameter} is not declared in params.yaml${hint}`)
  }
  if (task.kind === "Pipe") {
    if (task.pod === undefined) problems.push("spec.pod is missing")
    problems.push(...task.pipe.map(entryProblem))
  }
  return problems.flatMap((problem) => (problem ? [`task "${task.name}": ${problem}`] : []))
}

function repeated(names: ReadonlyArray<string>): ReadonlyArray<string> {
  const seen = new Set<string>()
  return [...new Set(names.filter((name) => seen.size === seen.add(name).size))]
}

/** What stops a plan from running, whatever its parameters. */
export function planProblems(operator: OperatorPackage, plan: string): ReadonlyArray<string> {
  if (!operator.plans.has(plan)) {
    return [`there is no plan "${plan}"; the plans are: ${[...operator.plans.keys()].join(", ")}`]
  }
  const places = placesIn(operator, plan)
  if (places.length > LIMITS.tasks) {
    return [`plan "${plan}" has more than the limit of ${LIMITS.tasks} tasks`]
  }
  const problems = places.flatMap(({ step, task: name }) => {
    const task = operator.tasks.get(name)
    if (task !== undefined) return taskProblems(operator, task)
    const hint = didYouMean(name, operator.tasks.keys())
    return [`plan "${plan}", step "${step}": there is no task "${name}"${hint}`]
  })
  const artifacts = artifactsIn(operator, "NAME", plan)
  const keys = repeated(artifacts.map(([key]) => key))
  const names = keys.length > 0 ? [] : repeated(artifacts.map(([, name]) => name))
  return [
    ...new Set(problems),
    ...keys.map((key) => `plan "${plan}" uses the pipe key "${key}" twice`),
    ...names.map((name) => `plan "${plan}" has two pipe keys that both give the name ${name}`),
  ]
}
