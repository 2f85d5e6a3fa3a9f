import { Findings } from "kubeplan"
import { PackageError } from "../errors.ts"
import { type LoadOptions, readPackageTree } from "../package/load.ts"
import { type OperatorPackage, operatorFile, placesIn } from "../package/model.ts"
import { planProblems, taskProblems } from "../package/planProblems.ts"
import { isVersion } from "../package/version.ts"
import { type ParameterCheck, parameterErrors, styleWarnings } from "./parameters.ts"
import { templateFindings } from "./templates.ts"

export interface VerifyOptions extends LoadOptions {
  /** Adds warnings about the parameters' labels, hints, descriptions, types and groups. */
  readonly parameterChecks?: ReadonlyArray<ParameterCheck> | undefined
}

const inFile = (file: string, { errors, warnings }: Findings.Findings): Findings.Findings => ({
  errors: errors.map((error) => `${file}: ${error}`),
  warnings: warnings.map((warning) => `${file}: ${warning}`),
})

function operatorFindings(operator: OperatorPackage): Findings.Findings {
  const plans = [...operator.plans.keys()]
  const planned = new Set(plans.flatMap((plan) => placesIn(operator, plan).map(({ task }) => task)))
  const strategies = [...operator.plans].flatMap(([name, { strategy, phases }]) => [
    { owner: `plan "${name}"`, strategy },
    ...phases.map((phase) => ({
      owner: `plan "${name}", phase "${phase.name}"`,
      strategy: phase.strategy,
    })),
  ])
  return {
    errors: [
      ...(["appVersion", "kudoVersion"] as const)
        .filter((field) => !isVersion(operator[field] ?? "0"))
        .map((field) => `${field} "${operator[field]}" is not a version`),
      ...["deploy", ...plans].flatMap((plan) => planProblems(operator, plan)),
      ...[...operator.tasks.values()].flatMap((task) => taskProblems(operator, task)),
    ],
    warnings: [
      ...[...operator.tasks.keys()]
        .filter((task) => !planned.has(task))
        .map((task) => `no plan uses the task "${task}"`),
      ...strategies
        .filter(({ strategy = "parallel" }) => strategy !== "serial" && strategy !== "parallel")
        .map(
          ({ owner, strategy }) => `${owner}: the unknown strategy "${strategy}" acts as parallel`,
        ),
    ],
  }
}

function findingsOf(operator: OperatorPackage, options: VerifyOptions): Findings.Findings {
  return Findings.merge([
    inFile(operatorFile(operator), operatorFindings(operator)),
    inFile(`${operator.location}/params.yaml`, {
      errors: parameterErrors(operator),
      warnings: styleWarnings(operator, options.parameterChecks ?? []),
    }),
    templateFindings(operator),
    ...[...operator.children.values()].map((child) =>
      child instanceof PackageError ? Findings.warning(child.message) : findingsOf(child, options),
    ),
  ])
}

/**
 * All that is wrong with a package and its children, without a cluster. It rejects with
 * `PackageError` only when the package cannot be read at all.
 */
export async function verifyPackage(
  path: string,
  options: VerifyOptions = {},
): Promise<Findings.Findings> {
  const { operator, problems } = await readPackageTree(path, options)
  const { errors, warnings } = findingsOf(operator, options)
  return {
    errors: [...new Set([...problems.map(({ message }) => message), ...errors])],
    warnings: [...new Set(warnings)],
  }
}
