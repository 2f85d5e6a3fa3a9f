import type { PackageError } from "../errors.ts"

export interface Parameter {
  readonly name: string
  /** Scalar types only validate: in a template, all but `array` and `map` are strings. */
  readonly type: string | undefined
  /** As text, like every stored value. */
  readonly default: string | undefined
  readonly required: boolean
  readonly immutable: boolean
  readonly enum: ReadonlyArray<string> | undefined
  readonly trigger: string | undefined
  readonly displayName: string | undefined
  readonly description: string | undefined
  readonly hint: string | undefined
  readonly group: string | undefined
  readonly advanced: boolean
}

export type ParameterGroup = Pick<Parameter, "name" | "displayName" | "description">

export interface PipeEntry {
  readonly file: string | undefined
  readonly envFile: string | undefined
  readonly kind: string | undefined
  readonly key: string
}

interface TaskOf<Kind extends string> {
  readonly kind: Kind
  readonly name: string
}

export interface PipeTask extends TaskOf<"Pipe"> {
  readonly pod: string | undefined
  readonly pipe: ReadonlyArray<PipeEntry>
}

export interface DummyTask extends TaskOf<"Dummy"> {
  readonly done: boolean
  readonly wantErr: boolean
  readonly fatal: boolean
}

export interface ChildTask extends TaskOf<"KudoOperator"> {
  readonly package: string
  readonly operatorVersion: string | undefined
  readonly appVersion: string | undefined
  readonly instanceName: string | undefined
  readonly parameterFile: string | undefined
}

export type PackageTask =
  | (TaskOf<"Apply" | "Delete"> & { readonly resources: ReadonlyArray<string> })
  | (TaskOf<"Toggle"> & { readonly resources: ReadonlyArray<string>; readonly parameter: string })
  | PipeTask
  | DummyTask
  | ChildTask

export interface Step {
  readonly name: string
  readonly tasks: ReadonlyArray<string>
}

export interface Phase {
  readonly name: string
  /** As written. Anything but `serial` runs in parallel. */
  readonly strategy: string | undefined
  readonly steps: ReadonlyArray<Step>
}

export interface PackagePlan {
  readonly strategy: string | undefined
  readonly phases: ReadonlyArray<Phase>
}

export interface OperatorPackage {
  /** The folder or archive, as errors name it. */
  readonly location: string
  readonly name: string
  readonly operatorVersion: string
  readonly appVersion: string | undefined
  readonly kubernetesVersion: string | undefined
  readonly kudoVersion: string | undefined
  readonly namespaceManifest: string | undefined
  readonly parameters: ReadonlyArray<Parameter>
  readonly groups: ReadonlyArray<ParameterGroup>
  readonly tasks: ReadonlyMap<string, PackageTask>
  readonly plans: ReadonlyMap<string, PackagePlan>
  /** By path under `templates/`. */
  readonly templates: ReadonlyMap<string, string>
  /** By task. An error stands for a child named without a folder of packages to find it in. */
  readonly children: ReadonlyMap<string, OperatorPackage | PackageError>
}

export const operatorFile = ({ location }: Pick<OperatorPackage, "location">): string =>
  `${location}/operator.yaml`

export const templateFile = (operator: Pick<OperatorPackage, "location">, name: string): string =>
  `${operator.location}/templates/${name}`

export function templatesOf(task: PackageTask): ReadonlyArray<string> {
  if ("resources" in task) return task.resources
  const name =
    task.kind === "Pipe" ? task.pod : task.kind === "Dummy" ? undefined : task.parameterFile
  return name === undefined ? [] : [name]
}

export interface Place {
  readonly plan: string
  readonly phase: string
  readonly step: string
  readonly task: string
}

/** Every use of a task in a plan, in the order written. */
export const placesIn = (operator: OperatorPackage, plan: string): ReadonlyArray<Place> =>
  (operator.plans.get(plan)?.phases ?? []).flatMap((phase) =>
    phase.steps.flatMap((step) =>
      step.tasks.map((task) => ({ plan, phase: phase.name, step: step.name, task })),
    ),
  )

/** Whether a child's `package` is a path, rather than a name to look up. */
export const isPath = (reference: string): boolean => /[\\/]|^\.\.?$|\.tgz$/.test(reference)
