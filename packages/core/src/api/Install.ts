export { check } from "../install/check.ts"
export * as Checks from "../install/Checks.ts"
export type { Account } from "../install/checks/access.ts"
export type { KindRequirement } from "../install/checks/kinds.ts"
export { plan, type PlanOptions } from "../install/compile.ts"
export type { Check, CheckContext, Step, StepContext, StepOptions } from "../install/model.ts"
export {
  type InstallOptions,
  type InstallResult,
  run,
  verify,
  type VerifyOptions,
} from "../install/run.ts"
export { step } from "../install/step.ts"
export * as Steps from "../install/Steps.ts"
