// Decides whether an object is within the scopes of a ResourceQuota.
import { containersOf } from "../../kinds/pod/defaults.ts"
import { child, items, specOf, text, texts, type Tree } from "../../tree.ts"
import { resourcesOf } from "../amounts.ts"

const isBestEffort = (spec: Tree): boolean =>
  [spec, ...containersOf(spec)].every((holder) =>
    [...resourcesOf(holder, "requests"), ...resourcesOf(holder, "limits")].every(
      ([name, { nanos }]) => nanos === 0n || (name !== "cpu" && name !== "memory"),
    ),
  )

const crossesNamespaces = (spec: Tree): boolean =>
  ["podAffinity", "podAntiAffinity"]
    .map((key) => child(child(spec, "affinity"), key))
    .flatMap((affinity) => [
      ...items(affinity, "requiredDuringSchedulingIgnoredDuringExecution"),
      ...items(affinity, "preferredDuringSchedulingIgnoredDuringExecution").map((one) =>
        child(one, "podAffinityTerm"),
      ),
    ])
    .some((term) => term["namespaces"] ?? term["namespaceSelector"])

function selectsName(requirement: Tree, name: string): boolean {
  const { operator } = requirement
  if (operator === "Exists" || operator === "DoesNotExist")
    return (name !== "") === (operator === "Exists")
  return texts(requirement, "values").includes(name) === (operator === "In")
}

function meets(requirement: Tree, object: Tree): boolean {
  const spec = specOf(object)
  switch (`${text(object, "kind")} ${text(requirement, "scopeName")}`) {
    case "Pod Terminating":
      return spec["activeDeadlineSeconds"] !== undefined
    case "Pod NotTerminating":
      return spec["activeDeadlineSeconds"] === undefined
    case "Pod BestEffort":
      return isBestEffort(spec)
    case "Pod NotBestEffort":
      return !isBestEffort(spec)
    case "Pod PriorityClass":
      return selectsName(requirement, text(spec, "priorityClassName"))
    case "Pod CrossNamespacePodAffinity":
      return crossesNamespaces(spec)
    case "PersistentVolumeClaim VolumeAttributesClass":
      return selectsName(requirement, text(spec, "volumeAttributesClassName"))
    default:
      return false
  }
}

export function isInScope(quota: Tree, object: Tree): boolean {
  const spec = specOf(quota)
  return [
    ...texts(spec, "scopes").map((scopeName) => ({ scopeName, operator: "Exists" })),
    ...items(child(spec, "scopeSelector"), "matchExpressions"),
  ].every((requirement) => meets(requirement, object))
}
