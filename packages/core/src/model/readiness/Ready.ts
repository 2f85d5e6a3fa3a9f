// One-line builders of readiness rules.
import { InvalidPlan } from "../errors/engine.ts"
import { conditionRule, fieldRule } from "./oneLine.ts"
import type { ReadinessRule } from "./Readiness.ts"
import { ready } from "./verdicts.ts"

function orThrow(builder: string, rule: ReadinessRule | string): ReadinessRule {
  if (typeof rule === "string") throw new InvalidPlan({ message: `Ready.${builder}: ${rule}` })
  return rule
}

/**
 * Ready when the condition of this type has this status, for the current generation.
 *
 * @throws `InvalidPlan` if an argument is malformed.
 */
export const condition = (
  type: string,
  status: "True" | "False" | "Unknown" = "True",
): ReadinessRule => orThrow("condition", conditionRule(type, status))

/**
 * Ready when the field at a JSON pointer, such as `/status/phase`, has one of these values. Without
 * values, it must be present, and neither empty nor `false`.
 *
 * @throws `InvalidPlan` if an argument is malformed.
 */
export const field = (
  pointer: string,
  ...values: ReadonlyArray<string | number | boolean>
): ReadinessRule => orThrow("field", fieldRule(pointer, values))

/** Ready as soon as the object exists, whatever its status says. */
export const exists = (): ReadinessRule => () => ready
