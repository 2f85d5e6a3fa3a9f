import { type Field, uniqueBy } from "./Field.ts"
import { qualifiedName } from "./names.ts"

export const CONDITION_STATUSES = ["False", "True", "Unknown"]

const REASON = /^[A-Za-z]([\w,:]*\w)?$/

/** For the kinds whose conditions have the API's common type. */
export function validateConditions(conditions: Field): void {
  uniqueBy(conditions.items(), "type")
  for (const condition of conditions.items()) {
    condition.at("type").check(qualifiedName)
    condition.at("status").oneOf(CONDITION_STATUSES)
    condition.nonNegative("observedGeneration")
    condition.require("lastTransitionTime")
    const detail = "a condition reason must start with alphabetic character, and be one word"
    condition.at("reason").requiredAs((reason) => (REASON.test(reason) ? [] : [detail]))
    condition.at("reason").maxLength(1024)
    condition.at("message").maxLength(32_768)
  }
}
