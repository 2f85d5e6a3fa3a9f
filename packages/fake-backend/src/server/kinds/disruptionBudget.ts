import type { KindRules } from "../rest/Call.ts"
import { validateConditions } from "../validation/conditions.ts"
import { checkSelector } from "../validation/metadata.ts"
import { pathSegment } from "../validation/names.ts"
import { checking, specChanged } from "./common.ts"
import { validateIntOrPercent } from "./workloads/shared.ts"

export const disruptionBudgetRules: KindRules = {
  name: pathSegment,
  checksMetadataLast: true,
  validate: checking((budget) => {
    const spec = budget.at("spec")
    if (spec.has("minAvailable") && spec.has("maxUnavailable"))
      spec.invalid("minAvailable and maxUnavailable cannot be both set")
    for (const key of ["minAvailable", "maxUnavailable"]) validateIntOrPercent(spec.at(key))
    checkSelector(spec.at("selector"))
    spec.given("unhealthyPodEvictionPolicy")?.oneOf(["AlwaysAllow", "IfHealthyBudget"])
  }),
  validateStatus: checking((budget) => {
    const status = budget.at("status")
    status.nonNegative("disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods")
    validateConditions(status.at("conditions"))
  }),
  isNewGeneration: specChanged,
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
}
