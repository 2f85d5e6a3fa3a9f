import { Findings } from "kubeplan"
import { didYouMean } from "#core"
import { isKudoError, PackageError } from "../errors.ts"
import {
  type OperatorPackage,
  type PackageTask,
  type Place,
  placesIn,
  templateFile,
  templatesOf,
} from "../package/model.ts"
import { isCollection } from "../parameters/text.ts"
import { acceptParameters } from "../parameters/values.ts"
import { renderNamespace } from "../render/namespace.ts"
import { artifactsIn } from "../render/pipe.ts"
import { Renderer, type StepVariables } from "../render/Renderer.ts"
import { renderParameterFile, renderPipePod, stepVariables } from "../render/renderPlan.ts"
import { errorAt } from "../template/TemplateError.ts"
import { parseTemplate } from "../template/text.ts"
import { type Reference, referencesIn } from "./references.ts"

const VARIABLES =
  "Name Namespace OperatorName OperatorVersion AppVersion PlanName PhaseName StepName Params Pipes".split(
    " ",
  )
const STRAY_NAMESPACE = "it holds a Namespace, which belongs in namespaceManifest"
const MOST_PROBLEMS_PER_FILE = 100
const PLACEHOLDERS = { instance: "instance", namespace: "namespace" }

function failureOf(attempt: () => void): string[] {
  try {
    attempt()
    return []
  } catch (error) {
    if (isKudoError(error)) return [error.message]
    throw error
  }
}

function referenceProblem(
  { path: [variable, name], strict }: Reference,
  declared: ReadonlyArray<string>,
) {
  if (!strict || variable === undefined) return undefined
  if (!VARIABLES.includes(variable)) {
    return `there is no variable .${variable}${didYouMean(variable, VARIABLES)}`
  }
  if (variable !== "Params" || name === undefined || declared.includes(name)) return undefined
  return `the parameter ${name} is not declared in params.yaml${didYouMean(name, declared)}`
}

/** Reads every branch of every template, which rendering does not. */
function scan(operator: OperatorPackage) {
  const declared = operator.parameters.map(({ name }) => name)
  const used = new Set<string>()
  const errors: string[] = []
  const broken = new Set<string>()
  for (const [name, text] of operator.templates) {
    const source = { file: templateFile(operator, name), text }
    const problems: string[] = []
    const failure = failureOf(() => {
      for (const reference of referencesIn(parseTemplate(source))) {
        const [variable = "Params", parameter] = reference.path
        if (variable === "Params")
          for (const one of parameter ? [parameter] : declared) used.add(one)
        if (problems.length >= MOST_PROBLEMS_PER_FILE) continue
        const problem = referenceProblem(reference, declared)
        if (problem !== undefined) problems.push(errorAt(source, reference.at, problem).message)
      }
    })
    if (name !== operator.namespaceManifest && /^kind: *["']?Namespace\b/m.test(text)) {
      problems.push(`${source.file}: ${STRAY_NAMESPACE}`)
    }
    errors.push(...failure, ...problems)
    if (failure.length + problems.length > 0) broken.add(name)
  }
  return { used, errors, broken }
}

/** Renders each template as each plan would, with defaults and made-up names. */
function trialErrors(operator: OperatorPackage, skipped: (template: string) => boolean): string[] {
  // A required parameter is never empty when the package runs, and "1" suits every scalar type.
  const samples = operator.parameters
    .filter(
      ({ type, required, default: fallback }) =>
        required && fallback === undefined && !isCollection(type),
    )
    .map(({ name, enum: allowed }) => [name, allowed?.[0] ?? "1"] as const)
  const renderer = new Renderer(operator, PLACEHOLDERS, new Map(samples))

  function trial(task: PackageTask, variables: StepVariables): string[] {
    const templates = templatesOf(task).filter((template) => !skipped(template))
    return templates.flatMap((template) =>
      failureOf(() => {
        // The template that used the budget up has been reported, and the others are not at fault.
        if (renderer.isExhausted) return
        if (task.kind === "Pipe")
          renderPipePod(operator, renderer, task, { name: "pod", variables })
        else if (task.kind === "KudoOperator") {
          const child = operator.children.get(task.name)
          const parameters = renderParameterFile(operator, renderer, task)
          if (child !== undefined && !(child instanceof PackageError))
            acceptParameters(child, parameters)
        } else if (renderer.objects(template, variables).some(({ kind }) => kind === "Namespace")) {
          throw new PackageError({
            file: templateFile(operator, template),
            detail: STRAY_NAMESPACE,
          })
        }
      }),
    )
  }

  function trialOf(places: ReadonlyArray<Place>, plans: ReadonlyArray<string>): string[] {
    const pipes = Object.fromEntries(
      plans.flatMap((plan) => artifactsIn(operator, "instance", plan)),
    )
    return places.flatMap((place) => {
      const task = operator.tasks.get(place.task)
      return task === undefined ? [] : trial(task, stepVariables(place, pipes))
    })
  }

  const plans = [...operator.plans.keys()]
  const planned = new Set(plans.flatMap((plan) => placesIn(operator, plan).map(({ task }) => task)))
  const unplanned = [...operator.tasks.keys()].filter((task) => !planned.has(task))
  const manifest = operator.namespaceManifest
  return [
    ...plans.flatMap((plan) => trialOf(placesIn(operator, plan), [plan])),
    ...trialOf(
      unplanned.map((task) => ({ plan: "plan", phase: "phase", step: "step", task })),
      plans,
    ),
    ...(manifest === undefined || skipped(manifest)
      ? []
      : failureOf(() => renderNamespace(operator, renderer, "namespace"))),
  ]
}

export function templateFindings(operator: OperatorPackage): Findings.Findings {
  const { used, errors, broken } = scan(operator)
  const tasks = [...operator.tasks.values()]
  for (const task of tasks) if (task.kind === "Toggle") used.add(task.parameter)
  const referenced = new Set([operator.namespaceManifest, ...tasks.flatMap(templatesOf)])
  const skipped = (name: string): boolean => broken.has(name) || !operator.templates.has(name)
  return {
    errors: [...errors, ...trialErrors(operator, skipped)],
    warnings: [
      ...[...operator.templates.keys()]
        .filter((name) => !referenced.has(name))
        .map((name) => `${templateFile(operator, name)}: no task uses this template`),
      ...operator.parameters
        .filter(({ name, trigger }) => !used.has(name) && trigger === undefined)
        .map(({ name }) => `${operator.location}/params.yaml: parameter ${name} is not used`),
    ],
  }
}
