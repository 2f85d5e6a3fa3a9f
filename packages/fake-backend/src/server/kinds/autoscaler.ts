import type { KindRules } from "../rest/Call.ts"
import { nanosOf } from "../shape/quantity.ts"
import { child, ensure, int, items, optional, specOf, text, type Tree } from "../tree.ts"
import { pathSegment } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { fill } from "./common.ts"

const METRIC_TYPES = ["ContainerResource", "External", "Object", "Pods", "Resource"]

function validateMetric(problems: Problems, path: string, metric: Tree): void {
  const type = text(metric, "type")
  if (!type) problems.required(`${path}.type`, "must specify a metric source type")
  problems.oneOf(`${path}.type`, type, METRIC_TYPES)
  const key = type.replace(/^./, (letter) => letter.toLowerCase())
  if (METRIC_TYPES.includes(type) && !metric[key]) {
    problems.required(`${path}.${key}`, "must populate information for the given metric source")
  }
  const resource = optional(metric, "resource")
  if (!resource) return
  const [target, at] = [child(resource, "target"), `${path}.resource.target`]
  if (!resource["name"]) problems.required(`${path}.resource.name`, "must specify a resource name")
  if (!target["type"]) problems.required(`${at}.type`, "must specify a metric target type")
  if (!["Utilization", "Value", "AverageValue"].includes(text(target, "type"))) {
    problems.invalid(
      `${at}.type`,
      target["type"],
      "must be either Utilization, Value, or AverageValue",
    )
  }
  const { averageValue, averageUtilization } = target
  if (averageValue !== undefined && nanosOf(averageValue) <= 0n)
    problems.invalid(`${at}.averageValue`, averageValue, "must be positive")
  if ((averageValue ?? averageUtilization) === undefined) {
    problems.required(
      `${at}.averageUtilization`,
      "must set either a target raw value or a target utilization",
    )
  }
}

function validateAutoscaler(problems: Problems, autoscaler: Tree): void {
  const spec = specOf(autoscaler)
  const [least, most] = [int(spec, "minReplicas"), int(spec, "maxReplicas")]
  if (least < 1) problems.invalid("spec.minReplicas", least, "must be greater than or equal to 1")
  if (most < 1) problems.invalid("spec.maxReplicas", most, "must be greater than 0")
  if (most < least)
    problems.invalid("spec.maxReplicas", most, "must be greater than or equal to `minReplicas`")
  items(spec, "metrics").forEach((metric, index) =>
    validateMetric(problems, `spec.metrics[${index}]`, metric),
  )
  if (
    least === 0 &&
    !items(spec, "metrics").some(({ type }) => type === "Object" || type === "External")
  ) {
    problems.forbidden(
      "spec.metrics",
      "must specify at least one Object or External metric to support scaling to zero replicas",
    )
  }
  for (const way of ["scaleUp", "scaleDown"]) {
    const window = child(child(spec, "behavior"), way)["stabilizationWindowSeconds"]
    problems.between(`spec.behavior.${way}.stabilizationWindowSeconds`, window, 0, 3600)
    items(child(child(spec, "behavior"), way), "policies").forEach((one, index) => {
      const at = `spec.behavior.${way}.policies[${index}]`
      problems.oneOf(`${at}.type`, one["type"], ["Percent", "Pods"])
      problems.between(`${at}.value`, one["value"], 1, 2 ** 31 - 1)
      problems.between(`${at}.periodSeconds`, one["periodSeconds"], 1, 1800)
    })
  }
  const { apiVersion = "", kind } = child(spec, "scaleTargetRef")
  if (kind !== "ReplicationController" && !(apiVersion as string).includes("/")) {
    problems.invalid(
      "spec.scaleTargetRef.apiVersion",
      apiVersion,
      "apiVersion must specify API group",
    )
  }
  for (const key of ["kind", "name"]) {
    problems.requiredAs(
      `spec.scaleTargetRef.${key}`,
      text(child(spec, "scaleTargetRef"), key),
      pathSegment,
    )
  }
}

function validateStatus(problems: Problems, autoscaler: Tree): void {
  for (const key of ["currentReplicas", "desiredReplicas"])
    problems.nonNegative(`status.${key}`, child(autoscaler, "status")[key])
}

export const autoscalerV1Rules: KindRules = {
  defaults: (autoscaler) => fill(ensure(autoscaler, "spec"), { minReplicas: 1 }),
  validate: validateAutoscaler,
  validateStatus,
}

const policy = (type: string, value: number): Tree => ({ type, value, periodSeconds: 15 })

export const autoscalerRules: KindRules = {
  defaults: (autoscaler) => {
    const spec = ensure(autoscaler, "spec")
    const target = { type: "Utilization", averageUtilization: 80 }
    fill(spec, {
      minReplicas: 1,
      metrics: [{ type: "Resource", resource: { name: "cpu", target } }],
    })
    if (!spec["behavior"]) return
    const behavior = child(spec, "behavior")
    const up = [policy("Pods", 4), policy("Percent", 100)]
    fill(ensure(behavior, "scaleUp"), {
      stabilizationWindowSeconds: 0,
      selectPolicy: "Max",
      policies: up,
    })
    fill(ensure(behavior, "scaleDown"), { selectPolicy: "Max", policies: [policy("Percent", 100)] })
  },
  validate: validateAutoscaler,
  validateStatus,
}
