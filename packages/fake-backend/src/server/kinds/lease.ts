import type { KindRules } from "../rest/Call.ts"
import { checking, dropsDisabled } from "./common.ts"

export const leaseRules: KindRules = {
  prepare: dropsDisabled("spec.strategy", "spec.preferredHolder"),
  validate: checking((lease) => {
    lease.at("spec").given("leaseDurationSeconds")?.positive()
    lease.at("spec").nonNegative("leaseTransitions")
  }),
  createsOnUpdate: true,
  needsVersionOnUpdate: true,
  takesPlainFinalizers: true,
}
