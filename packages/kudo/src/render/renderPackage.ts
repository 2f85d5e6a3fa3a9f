import type { KubeObject } from "kubeplan"
import { PackageError } from "../errors.ts"
import type { OperatorPackage } from "../package/model.ts"
import { acceptParameters, checkParameters, type GivenParameters } from "../parameters/values.ts"
import { describeMapping, type MappedVersion, renderPlan, type VersionMap } from "./renderPlan.ts"

export interface RenderOptions {
  /** The instance's name: `.Name`. */
  readonly instance: string
  /** Default: `default`. */
  readonly namespace?: string | undefined
  /** Default: `deploy`. */
  readonly plan?: string | undefined
  readonly parameters?: GivenParameters | undefined
  /** Sends objects under another `apiVersion`: `{ "policy/v1beta1": "policy/v1" }`. */
  readonly mapVersions?: VersionMap | undefined
}

export interface RenderedPackage {
  /** What the plan and its children would apply, in order, as the templates wrote it. */
  readonly objects: ReadonlyArray<KubeObject>
  readonly mapped: ReadonlyArray<MappedVersion>
  /** Each use of the mapping, and each child that was not found and so is missing from `objects`. */
  readonly warnings: ReadonlyArray<string>
}

/** Needs no cluster. Throws `PackageError`, `ParameterError` or `TemplateError`. */
export function renderPackage(operator: OperatorPackage, options: RenderOptions): RenderedPackage {
  const { instance, namespace = "default", plan = "deploy", mapVersions } = options
  const supplied = acceptParameters(operator, options.parameters)
  checkParameters(operator, supplied)
  const { tasks, mapped } = renderPlan(operator, {
    instance,
    namespace,
    plan,
    supplied,
    mapVersions,
  })
  const parts = tasks.map((task): Partial<RenderedPackage> => {
    if (task.kind !== "KudoOperator")
      return "applies" in task && task.applies ? { objects: task.objects } : {}
    const { child, instance, parameters } = task
    if (child instanceof PackageError) return { warnings: [child.message] }
    return renderPackage(child, { instance, namespace, parameters, mapVersions })
  })
  return {
    objects: parts.flatMap((part) => part.objects ?? []),
    mapped: [...mapped, ...parts.flatMap((part) => part.mapped ?? [])],
    warnings: [...mapped.map(describeMapping), ...parts.flatMap((part) => part.warnings ?? [])],
  }
}
