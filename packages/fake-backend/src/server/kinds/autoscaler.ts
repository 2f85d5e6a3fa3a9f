import type { KindRules } from "../rest/Call.ts"
import { emptiesOf } from "../shape/empties.ts"
import { child, ensure, type Tree } from "../tree.ts"
import type { Field } from "../validation/Field.ts"
import { dnsLabel, pathSegment } from "../validation/names.ts"
import { containerResourceName, validatePositiveQuantity } from "../validation/resources.ts"
import { checking, dropsDisabled, fill } from "./common.ts"

function validateReference(reference: Field, { needsGroup = false } = {}): void {
  for (const key of ["kind", "name"]) reference.at(key).requiredAs(pathSegment)
  const version = reference.at("apiVersion")
  if (version.text.split("/").length > 2) version.invalid("unexpected GroupVersion string")
  else if (needsGroup && !/^[^/]+\//.test(version.text))
    version.invalid("apiVersion must specify API group")
}

function validateTarget(target: Field): void {
  target.require("type")
  if (!["Utilization", "Value", "AverageValue"].includes(target.at("type").text))
    target.at("type").invalid("must be either Utilization, Value, or AverageValue")
  for (const key of ["value", "averageValue"])
    if (target.has(key)) validatePositiveQuantity(target.at(key))
  target.given("averageUtilization")?.positive()
}

/** Requires one of two fields. If both are missing, the error is reported under the first. */
function requireEither(target: Field, first: string, second: string): void {
  if (!target.has(first) && !target.has(second))
    target.at(first).required(`must set either ${first} or ${second}`)
}

function validateResource(source: Field): void {
  const target = source.at("target")
  source.require("name")
  requireEither(target, "averageUtilization", "averageValue")
  if (target.has("averageUtilization"))
    target.forbid(["averageValue"], "may not set both a target raw value and a target utilization")
}

/** In the order in which the server looks at them. */
const SOURCES: Readonly<Record<string, (source: Field) => void>> = {
  object: (source) => {
    validateReference(source.at("describedObject"))
    requireEither(source.at("target"), "averageValue", "value")
  },
  external: (source) => {
    const target = source.at("target")
    requireEither(target, "averageValue", "value")
    if (target.has("averageValue"))
      target.forbid(["value"], "may not set both a target value for metric and a per-pod target")
  },
  pods: (source) => source.at("target").require("averageValue"),
  resource: validateResource,
  containerResource: (source) => {
    validateResource(source)
    source.filled("name")?.check(containerResourceName)
    source.at("container").requiredAs(dnsLabel)
  },
}

const METRIC_TYPES = ["ContainerResource", "External", "Object", "Pods", "Resource"]

function validateMetric(metric: Field): void {
  const type = metric.at("type")
  if (!type.text) type.required("must specify a metric source type")
  type.oneOf(METRIC_TYPES)
  const sources = metric.givenOf(Object.keys(SOURCES))
  const [first] = sources
  if (first) {
    SOURCES[first.name]?.(first)
    validateTarget(first.at("target"))
    first.given("metric")?.at("name").requiredAs(pathSegment)
  }
  const wanted =
    METRIC_TYPES.includes(type.text) && type.text.replace(/^./, (letter) => letter.toLowerCase())
  if (wanted && !metric.has(wanted))
    metric.at(wanted).required("must populate information for the given metric source")
  for (const source of sources.length > 1 ? sources : [])
    if (source.name !== wanted) source.forbidden("must populate the given metric source only")
}

function validateScaling(rules: Field): void {
  rules.given("stabilizationWindowSeconds")?.between(0, 3600)
  if (rules.isSet) rules.require("policies")
  rules.given("selectPolicy")?.oneOf(["Disabled", "Max", "Min"])
  for (const policy of rules.items("policies")) {
    policy.at("type").oneOf(["Percent", "Pods"])
    policy.at("value").positive()
    policy.at("periodSeconds").between(1, 1800)
  }
}

const validate = checking((autoscaler, old) => {
  const spec = autoscaler.at("spec")
  const [least, most, target] = [
    spec.at("minReplicas"),
    spec.at("maxReplicas"),
    spec.at("scaleTargetRef"),
  ]
  if (least.int < (child(old, "spec")["minReplicas"] === 0 ? 0 : 1))
    least.invalid("must be greater than or equal to 1")
  most.positive()
  if (most.int < least.int) most.invalid("must be greater than or equal to `minReplicas`")
  const before = child(child(old, "spec"), "scaleTargetRef")
  const isKept = ["apiVersion", "kind"].every((key) => old && target.get(key) === before[key])
  validateReference(target, {
    needsGroup: !isKept && target.get("kind") !== "ReplicationController",
  })
  const metrics = spec.items("metrics")
  metrics.forEach(validateMetric)
  if (least.int === 0 && !metrics.some((one) => /^(Object|External)$/.test(one.at("type").text)))
    spec
      .at("metrics")
      .forbidden(
        "must specify at least one Object or External metric to support scaling to zero replicas",
      )
  for (const way of ["scaleUp", "scaleDown"]) validateScaling(spec.at("behavior").at(way))
  // An error in the CPU target of `autoscaling/v1` is reported under its path in `v2`.
  const utilization = spec.get("targetCPUUtilizationPercentage")
  if (utilization !== undefined)
    spec.at("metrics[0].resource.target.averageUtilization").holding(utilization).positive()
})

const validateStatus = checking((autoscaler) =>
  autoscaler.at("status").nonNegative("currentReplicas", "desiredReplicas"),
)

export const autoscalerV1Rules: KindRules = {
  defaults: (autoscaler) =>
    fill(ensure(autoscaler, "spec"), { minReplicas: 1, targetCPUUtilizationPercentage: 80 }),
  validate,
  validateStatus,
}

const policy = (type: string, value: number): Tree => ({ type, value, periodSeconds: 15 })

function defaultScaling(rules: Tree, policies: ReadonlyArray<Tree>): void {
  fill(rules, { selectPolicy: "Max" })
  // An empty list is not an absent one, and is refused.
  if (!emptiesOf(rules)?.includes("policies")) fill(rules, { policies })
}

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
    fill(ensure(behavior, "scaleUp"), { stabilizationWindowSeconds: 0 })
    defaultScaling(ensure(behavior, "scaleUp"), up)
    defaultScaling(ensure(behavior, "scaleDown"), [policy("Percent", 100)])
  },
  prepare: dropsDisabled("spec.behavior.scaleUp.tolerance", "spec.behavior.scaleDown.tolerance"),
  validate,
  validateStatus,
}
