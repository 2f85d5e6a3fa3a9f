// The kinds that bound or steer other objects: budgets, autoscalers, priorities, quotas, leases.
import { forbidden } from "../rest/ApiError.ts"
import type { KindRules } from "../rest/Call.ts"
import { child, ensure, int, items, metaOf, specOf, text, type Tree } from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import { pathSegment } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { fill, specChanged } from "./common.ts"
import { roundResources } from "./pod/defaults.ts"
import { validateAmount } from "./workloads.ts"

export const disruptionBudgetRules: KindRules = {
  name: pathSegment,
  validate: (problems, budget) => {
    const spec = specOf(budget)
    if (spec["minAvailable"] !== undefined && spec["maxUnavailable"] !== undefined) {
      problems.invalid("spec", spec, "minAvailable and maxUnavailable cannot be both set")
    }
    for (const key of ["minAvailable", "maxUnavailable"])
      validateAmount(problems, `spec.${key}`, spec[key], true)
    validateSelector(problems, "spec.selector", child(spec, "selector"))
    problems.oneOf("spec.unhealthyPodEvictionPolicy", spec["unhealthyPodEvictionPolicy"], [
      "AlwaysAllow",
      "IfHealthyBudget",
    ])
  },
  validateStatus: (problems, budget) => {
    for (const [key, count] of Object.entries(child(budget, "status"))) {
      if (key !== "observedGeneration") problems.nonNegative(`status.${key}`, count)
    }
  },
  isNewGeneration: specChanged,
  needsVersionOnUpdate: true,
}

function validateAutoscaler(problems: Problems, autoscaler: Tree): void {
  const spec = specOf(autoscaler)
  const [least, most] = [int(spec, "minReplicas"), int(spec, "maxReplicas")]
  if (least < 1) problems.invalid("spec.minReplicas", least, "must be greater than or equal to 1")
  if (most < 1) problems.invalid("spec.maxReplicas", most, "must be greater than 0")
  if (most < least)
    problems.invalid("spec.maxReplicas", most, "must be greater than or equal to `minReplicas`")
  for (const key of ["kind", "name"]) {
    problems.requiredAs(
      `spec.scaleTargetRef.${key}`,
      text(child(spec, "scaleTargetRef"), key),
      pathSegment,
    )
  }
}

export const autoscalerV1Rules: KindRules = {
  defaults: (autoscaler) => fill(ensure(autoscaler, "spec"), { minReplicas: 1 }),
  validate: validateAutoscaler,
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
}

const HIGHEST_USER_PRIORITY = 1_000_000_000
const SYSTEM_PRIORITIES = ["system-node-critical", "system-cluster-critical"]

export const priorityClassRules: KindRules = {
  defaults: (object) => fill(object, { preemptionPolicy: "PreemptLowerPriority" }),
  validate: (problems, object, old) => {
    const name = text(metaOf(object), "name")
    if (old) {
      if (object["value"] !== old["value"])
        problems.forbidden("value", "may not be changed in an update.")
      return problems.immutable(
        "preemptionPolicy",
        object["preemptionPolicy"],
        old["preemptionPolicy"],
      )
    }
    if (!name.startsWith("system-")) {
      if (int(object, "value") > HIGHEST_USER_PRIORITY) {
        problems.forbidden(
          "value",
          `maximum allowed value of a user defined priority is ${HIGHEST_USER_PRIORITY}`,
        )
      }
    } else if (!SYSTEM_PRIORITIES.includes(name)) {
      problems.forbidden(
        "metadata.name",
        "priority class names with 'system-' prefix are reserved for system use only",
      )
    }
    problems.oneOf("preemptionPolicy", object["preemptionPolicy"], [
      "PreemptLowerPriority",
      "Never",
    ])
  },
  approve: (object, old, { server, resource }) => {
    const other =
      object["globalDefault"] &&
      server.store.list(resource.groupKind).find((one) => one["globalDefault"])
    const [name, otherName] = [object, (other || {}) as Tree].map((one) =>
      text(metaOf(one), "name"),
    )
    if (!other || (old && name === otherName)) return
    throw forbidden(
      resource,
      name ?? "",
      `PriorityClass ${otherName} is already marked as default. Only one default can exist`,
    )
  },
  isNewGeneration: () => false,
}

export const quotaRules: KindRules = {
  defaults: (quota) => {
    roundResources(specOf(quota), "hard")
    roundResources(child(quota, "status"), "hard", "used")
  },
  needsFinalizerDomains: true,
  returnsDeleted: true,
}

export const limitRangeRules: KindRules = {
  defaults: (range) => {
    for (const limit of items(specOf(range), "limits")) {
      roundResources(limit, "max", "min", "default", "defaultRequest", "maxLimitRequestRatio")
      if (limit["type"] !== "Container") continue
      for (const [to, from] of [
        ["default", "max"],
        ["defaultRequest", "default"],
        ["defaultRequest", "min"],
      ] as const) {
        if (limit[from]) fill(ensure(limit, to), child(limit, from))
      }
    }
  },
  createsOnUpdate: true,
  needsFinalizerDomains: true,
}

export const leaseRules: KindRules = {
  validate: (problems, lease) => {
    const { leaseDurationSeconds: duration, leaseTransitions } = specOf(lease)
    if (typeof duration === "number" && duration <= 0)
      problems.invalid("spec.leaseDurationSeconds", duration, "must be greater than 0")
    problems.nonNegative("spec.leaseTransitions", leaseTransitions)
  },
  createsOnUpdate: true,
  needsVersionOnUpdate: true,
}
