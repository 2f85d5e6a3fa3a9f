import type { Plan } from "kubeplan"
import { Rule, utf8Bytes } from "#core"
import type { OperatorPackage } from "../package/model.ts"
import { acceptParameters, checkParameters } from "../parameters/values.ts"
import type { PackageFailure } from "../plan/compile.ts"
import type { ObjectOptions } from "../plan/objectTasks.ts"
import type { RenderOptions } from "../render/renderPackage.ts"
import { renderPlan } from "../render/renderPlan.ts"
import { instancePlan } from "./children.ts"
import { TO_PLAN } from "./options.ts"

export interface ToPlanOptions extends RenderOptions, ObjectOptions {
  /** Keys the hashes that restart pods. Keep it secret, and the same from run to run. */
  readonly hashKey: string
}

/**
 * One plan of a package as an ordinary plan, for a host that keeps parameters and status itself.
 * Run it in the same namespace. Throws `PackageError`, `ParameterError` or `TemplateError`.
 */
export function toPlan(
  operator: OperatorPackage,
  options: ToPlanOptions,
): Plan.Plan<PackageFailure> {
  const { instance, namespace = "default", plan = "deploy", mapVersions } = options
  const supplied = acceptParameters(operator, options.parameters)
  checkParameters(operator, supplied)
  const rendered = renderPlan(operator, { instance, namespace, plan, supplied, mapVersions })
  const compiled = instancePlan(rendered, utf8Bytes(options.hashKey), options, {
    onEvent: () => {},
  })
  return { ...compiled, ...Rule.checkOptions(options, TO_PLAN) }
}
