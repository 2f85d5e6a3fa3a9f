import { canonicalJson, digest } from "#core"
import { PackageError } from "../errors.ts"
import { isPath, type OperatorPackage } from "./model.ts"

/** Changes with anything that can change what the package installs. A child found by name counts by its pins. */
export function contentDigest(operator: OperatorPackage): string {
  const children = [...operator.tasks.values()].map((task) => {
    const child = operator.children.get(task.name)
    const isPart = task.kind === "KudoOperator" && isPath(task.package)
    return isPart && child !== undefined && !(child instanceof PackageError)
      ? [child.operatorVersion, contentDigest(child)]
      : null
  })
  const parameters = operator.parameters.map(({ name, type, default: fallback }) => [
    name,
    type,
    fallback,
  ])
  // Git on Windows checks the same templates out with other line endings.
  const templates = [...operator.templates].map(([name, text]) => [
    name,
    text.replaceAll("\r\n", "\n"),
  ])
  const { appVersion, tasks, plans } = operator
  return digest(
    canonicalJson([appVersion, [...tasks], [...plans], templates, parameters, children]),
  )
}
