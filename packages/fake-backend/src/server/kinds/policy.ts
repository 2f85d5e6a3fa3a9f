// The kinds that bound or steer other objects: budgets, autoscalers, priorities, quotas, leases.
import { conditionsOf } from "../custom/definition.ts"
import { forbidden } from "../rest/ApiError.ts"
import type { KindRules } from "../rest/Call.ts"
import { nanosOf } from "../shape/quantity.ts"
import { child, ensure, int, items, metaOf, specOf, text, type Tree } from "../tree.ts"
import { validateSelector } from "../validation/metadata.ts"
import { pathSegment, qualifiedName } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"
import { fill, specChanged } from "./common.ts"
import { roundResources } from "./pod/defaults.ts"
import { validateAmount } from "./workloads/shared.ts"

function validateConditions(problems: Problems, object: Tree): void {
  conditionsOf(object).forEach((condition, index) => {
    const at = `status.conditions[${index}]`
    problems.check(`${at}.type`, text(condition, "type"), qualifiedName)
    problems.oneOf(`${at}.status`, condition["status"], ["False", "True", "Unknown"])
    for (const key of ["lastTransitionTime", "reason"])
      if (!condition[key]) problems.required(`${at}.${key}`)
  })
}

export const disruptionBudgetRules: KindRules = {
  name: pathSegment,
  checksMetadataLast: true,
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
    validateConditions(problems, budget)
  },
  isNewGeneration: specChanged,
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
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

const STANDARD_RESOURCE =
  /^((requests\.|limits\.)?(cpu|memory|(ephemeral-)?storage|hugepages-.*)|pods|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$/

function validateAmounts(problems: Problems, path: string, amounts: Tree): void {
  for (const name in amounts) {
    if (name.includes("/") || STANDARD_RESOURCE.test(name)) continue
    problems.invalid(
      `${path}[${name}]`,
      name,
      "must be a standard resource type or fully qualified",
    )
  }
}

export const quotaRules: KindRules = {
  validate: (problems, quota) =>
    validateAmounts(problems, "spec.hard", child(specOf(quota), "hard")),
  validateStatus: (problems, quota) =>
    validateAmounts(problems, "status.hard", child(child(quota, "status"), "hard")),
  defaults: (quota) => {
    roundResources(specOf(quota), "hard")
    roundResources(child(quota, "status"), "hard", "used")
  },
  returnsDeleted: true,
}

/** A lesser and a greater amount, and under which of the two a breach is reported. */
const LIMIT_ORDER = [
  ["min", "max", "min"],
  ["min", "defaultRequest", "defaultRequest"],
  ["defaultRequest", "max", "defaultRequest"],
  ["defaultRequest", "default", "defaultRequest"],
  ["min", "default", "default"],
  ["default", "max", "default"],
] as const

function validateLimitOrder(problems: Problems, path: string, limit: Tree): void {
  for (const [lesser, greater, blamed] of LIMIT_ORDER) {
    for (const [name, amount] of Object.entries(child(limit, lesser))) {
      const bound = child(limit, greater)[name]
      if (bound === undefined || nanosOf(amount) <= nanosOf(bound)) continue
      problems.invalid(
        `${path}.${blamed}[${name}]`,
        amount,
        `${lesser} value is greater than ${greater} value`,
      )
    }
  }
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
  validate: (problems, range) =>
    items(specOf(range), "limits").forEach((limit, index) => {
      const at = `spec.limits[${index}]`
      const type = text(limit, "type")
      problems.check(`${at}.type`, type, qualifiedName)
      for (const key of ["max", "min", "default", "defaultRequest"])
        validateAmounts(problems, `${at}.${key}`, child(limit, key))
      validateLimitOrder(problems, at, limit)
    }),
  createsOnUpdate: true,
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
  takesPlainFinalizers: true,
}
