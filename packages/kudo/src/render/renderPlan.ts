import { type KubeObject, Task } from "kubeplan"
import { taskProblem, valueAt } from "#core"
import { PackageError, ParameterError } from "../errors.ts"
import {
  type ChildTask,
  type DummyTask,
  type OperatorPackage,
  operatorFile,
  type PackageTask,
  type PipeTask,
  type Place,
  placesIn,
  templateFile,
} from "../package/model.ts"
import { planProblems } from "../package/planProblems.ts"
import { parseSwitch, SWITCH_SPELLINGS } from "../parameters/text.ts"
import type { GivenParameters, Supplied } from "../parameters/values.ts"
import { artifactsIn, pipeObjectName, pipePod } from "./pipe.ts"
import { type InstanceName, Renderer, type StepVariables } from "./Renderer.ts"

/** From the `apiVersion` that a package names to the one to send. */
export type VersionMap = Readonly<Record<string, string>>

/** One use of a version mapping. */
export interface MappedVersion {
  readonly kind: string
  readonly name: string
  readonly from: string
  readonly to: string
}

export const describeMapping = ({ kind, name, from, to }: MappedVersion): string =>
  `${kind} ${name} is written as ${from}, and mapped to ${to}`

export interface ObjectsTask {
  readonly kind: "Apply" | "Delete" | "Toggle"
  /** False for Delete, and for a Toggle that is off. */
  readonly applies: boolean
  readonly objects: ReadonlyArray<KubeObject>
}

export interface RenderedPipe extends Pick<PipeTask, "kind" | "pipe"> {
  readonly pod: KubeObject
}

export interface RenderedChild {
  readonly kind: "KudoOperator"
  readonly child: OperatorPackage | PackageError
  readonly instance: string
  readonly parameters: GivenParameters
}

export type RenderedTask = { readonly place: Place } & (
  | ObjectsTask
  | RenderedPipe
  | RenderedChild
  | DummyTask
)

export interface RenderedPlan extends InstanceName {
  readonly operator: OperatorPackage
  readonly name: string
  /** In the order of `placesIn`. */
  readonly tasks: ReadonlyArray<RenderedTask>
  readonly mapped: ReadonlyArray<MappedVersion>
}

export interface PlanRequest extends InstanceName {
  readonly plan: string
  readonly supplied: Supplied
  readonly mapVersions?: VersionMap | undefined
}

/** With no namespace of its own, a namespaced object goes to the instance's. */
export function withoutNamespace(object: KubeObject): KubeObject {
  const { namespace: _, ...metadata } = object.metadata
  return { ...object, metadata }
}

export const stepVariables = (place: Place, Pipes: StepVariables["Pipes"]): StepVariables => ({
  PlanName: place.plan,
  PhaseName: place.phase,
  StepName: place.step,
  Pipes,
})

export function renderPipePod(
  operator: OperatorPackage,
  renderer: Renderer,
  { pod: template = "", pipe }: PipeTask,
  { name, variables }: { readonly name: string; readonly variables: StepVariables },
): KubeObject {
  const pod = pipePod(renderer.documents(template, variables), pipe, name)
  if (typeof pod !== "string") return pod
  throw new PackageError({ file: templateFile(operator, template), detail: pod })
}

export function renderParameterFile(
  operator: OperatorPackage,
  renderer: Renderer,
  { parameterFile }: ChildTask,
): GivenParameters {
  if (parameterFile === undefined) return {}
  const [parameters = {}, second] = renderer.documents(parameterFile)
  if (second === undefined) return parameters
  const detail = "a parameter file must hold one map"
  throw new PackageError({ file: templateFile(operator, parameterFile), detail })
}

/** Renders every task of a plan at once, so that a mistake anywhere shows before the first write. */
export function renderPlan(operator: OperatorPackage, request: PlanRequest): RenderedPlan {
  const { plan, instance, namespace } = request
  const [problem] = planProblems(operator, plan)
  if (problem !== undefined)
    throw new PackageError({ file: operatorFile(operator), detail: problem })
  const renderer = new Renderer(operator, request, request.supplied)
  const pipes = Object.fromEntries(artifactsIn(operator, instance, plan))
  const mapped = new Map<string, MappedVersion>()

  function mapVersion(object: KubeObject): KubeObject {
    const { apiVersion: from, kind, metadata } = object
    const to = valueAt(request.mapVersions, from)
    if (typeof to !== "string" || to === from) return object
    mapped.set(`${from} ${kind} ${metadata.name}`, { kind, name: metadata.name, from, to })
    return { ...object, apiVersion: to }
  }

  function render(task: PackageTask, place: Place): RenderedTask {
    const variables = stepVariables(place, pipes)
    if (task.kind === "Dummy") return { ...task, place }
    if (task.kind === "Pipe") {
      const name = pipeObjectName(instance, place, "pipepod")
      return { ...task, place, pod: renderPipePod(operator, renderer, task, { name, variables }) }
    }
    if (task.kind === "KudoOperator") {
      const detail = `task "${task.name}": its package was not loaded`
      const child =
        operator.children.get(task.name) ??
        new PackageError({ file: operatorFile(operator), detail })
      const name = child instanceof PackageError ? task.package : child.name
      const parameters = renderParameterFile(operator, renderer, task)
      return {
        kind: task.kind,
        place,
        child,
        parameters,
        instance: task.instanceName ?? `${instance}-${name}`,
      }
    }
    const applies = task.kind === "Toggle" ? isOn(task.parameter, task.name) : task.kind === "Apply"
    const objects = task.resources
      .flatMap((template) => renderer.objects(template, variables))
      .map(mapVersion)
    // The engine would object too, but only after the instance has been stored.
    const problem = taskProblem(Task.toggle(task.name, applies, objects.map(withoutNamespace)), {
      namespace,
      inSet: true,
    })
    if (problem === undefined) return { kind: task.kind, place, applies, objects }
    const detail = `task "${task.name}" (${task.resources.join(", ")}): ${problem}`
    throw new PackageError({ file: operatorFile(operator), detail })
  }

  function isOn(parameter: string, task: string): boolean {
    const on = parseSwitch(renderer.parameter(parameter))
    if (on !== undefined) return on
    const detail = `it switches the task "${task}", so it must be ${SWITCH_SPELLINGS}`
    throw new ParameterError({ parameter, detail })
  }

  const tasks = placesIn(operator, plan).flatMap((place) => {
    const task = operator.tasks.get(place.task)
    return task === undefined ? [] : [render(task, place)]
  })
  return { operator, name: plan, instance, namespace, tasks, mapped: [...mapped.values()] }
}
