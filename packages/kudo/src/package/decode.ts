import { posix } from "node:path"
import { didYouMean } from "#core"
import { parameterText } from "../parameters/text.ts"
import type { Fields } from "./Fields.ts"
import type { OperatorPackage, PackagePlan, PackageTask, Parameter } from "./model.ts"

const KINDS = ["Apply", "Delete", "Toggle", "Dummy", "Pipe", "KudoOperator"]

const templateName = (name: string | undefined): string | undefined => name && posix.normalize(name)

/** A task, or why there is none. */
function decodeTask(task: Fields): PackageTask | string {
  const [name, kind, spec] = [task.name(), task.text("kind"), task.map("spec")]
  const resources = (): string[] => spec.texts("resources").map((path) => posix.normalize(path))
  switch (kind) {
    case "Apply":
    case "Delete":
      return { kind, name, resources: resources() }
    case "Toggle": {
      const parameter = spec.text("parameter")
      if (parameter === undefined) return `task "${name}" is a Toggle without spec.parameter`
      return { kind, name, parameter, resources: resources() }
    }
    case "Dummy":
      return {
        kind,
        name,
        done: spec.flag("done"),
        wantErr: spec.flag("wantErr"),
        fatal: spec.flag("fatal"),
      }
    case "Pipe": {
      const pipe = spec.maps("pipe").map((entry) => ({
        file: entry.text("file"),
        envFile: entry.text("envFile"),
        kind: entry.text("kind"),
        key: entry.text("key") ?? "",
      }))
      if (pipe.length === 0) return `task "${name}" is a Pipe without spec.pipe`
      return { kind, name, pod: templateName(spec.text("pod")), pipe }
    }
    case "KudoOperator": {
      const reference = spec.text("package")
      if (reference === undefined) return `task "${name}" is a KudoOperator without spec.package`
      return {
        kind,
        name,
        package: reference,
        operatorVersion: spec.text("operatorVersion"),
        appVersion: spec.text("appVersion"),
        instanceName: spec.text("instanceName"),
        parameterFile: templateName(spec.text("parameterFile")),
      }
    }
    default:
      return `task "${name}" has the unknown kind "${kind ?? ""}"${didYouMean(kind ?? "", KINDS)}`
  }
}

const decodePlan = (plan: Fields): PackagePlan => ({
  strategy: plan.text("strategy"),
  phases: plan.maps("phases").map((phase) => ({
    name: phase.name(),
    strategy: phase.text("strategy"),
    steps: phase.maps("steps").map((step) => ({ name: step.name(), tasks: step.texts("tasks") })),
  })),
})

function decodeParameter(parameter: Fields): Parameter {
  const type = parameter.text("type")
  const fallback = parameter.value("default")
  const allowed = parameter.value("enum") === undefined ? undefined : parameter.list("enum")
  return {
    name: parameter.name(),
    type,
    default: fallback === undefined ? undefined : parameterText(fallback, type),
    required: parameter.flag("required", true),
    immutable: parameter.flag("immutable"),
    enum: allowed?.map((value) => parameterText(value ?? "", type)),
    trigger: parameter.text("trigger"),
    displayName: parameter.text("displayName"),
    description: parameter.text("description"),
    hint: parameter.text("hint"),
    group: parameter.text("group"),
    advanced: parameter.flag("advanced"),
  }
}

/** What the two root files say. A task that makes no sense is left out, and added to `problems`. */
export function decodePackage(
  operator: Fields,
  params: Fields,
): Omit<OperatorPackage, "location" | "templates" | "children"> & { problems: string[] } {
  const problems: string[] = []
  const tasks = new Map<string, PackageTask>()
  for (const task of operator.maps("tasks").map(decodeTask)) {
    if (typeof task === "string") problems.push(task)
    else if (!tasks.has(task.name)) tasks.set(task.name, task)
  }
  const plans = operator.map("plans")
  return {
    name: operator.name(),
    operatorVersion: operator.text("operatorVersion") ?? "",
    appVersion: operator.text("appVersion"),
    kubernetesVersion: operator.text("kubernetesVersion"),
    kudoVersion: operator.text("kudoVersion"),
    namespaceManifest: templateName(operator.text("namespaceManifest")),
    parameters: params.maps("parameters").map(decodeParameter),
    groups: params.maps("groups").map((group) => ({
      name: group.name(),
      displayName: group.text("displayName"),
      description: group.text("description"),
    })),
    tasks,
    plans: new Map(plans.keys().map((name) => [name, decodePlan(plans.map(name))])),
    problems,
  }
}
