// Dynamic resource allocation: DeviceClasses, whose selectors and configuration claims also have.
import { isRecord } from "#core"
import { compile } from "../../cel/Program.ts"
import { BOOL, DYN, mapOf, objectOf, STRING } from "../../cel/types.ts"
import type { KindRules } from "../../rest/Call.ts"
import type { Field } from "../../validation/Field.ts"
import type { NameRule } from "../../validation/names.ts"
import { checking, dropsDisabled, specChanged } from "../common.ts"
import { validateDriverName } from "../storage/sources.ts"

const BY_DOMAIN = mapOf(STRING, mapOf(STRING, DYN))
const DEVICE = objectOf("kubernetes.DRADevice", [
  ["driver", STRING],
  ["attributes", BY_DOMAIN],
  ["capacity", BY_DOMAIN],
])

const deviceExpression: NameRule = (source) => {
  // Only device selectors may use `cel.bind`. The fake cannot parse it, so it accepts them
  // unchecked.
  if (source.includes("cel.bind(")) return []
  const program = compile(source, new Map([["device", DEVICE]]))
  if (typeof program === "string") return [`compilation failed: ${program}`]
  return [BOOL.name, DYN.name].includes(program.type.name)
    ? []
    : ["must evaluate to bool or the unknown type"]
}

export function validateSelectors(holder: Field): void {
  holder.at("selectors").maxItems(32)
  for (const selector of holder.items("selectors")) {
    selector.require("cel")
    const expression = selector.given("cel")?.at("expression")
    if (expression?.passes(() => expression.maxLength(10_240))) expression.check(deviceExpression)
  }
}

export function validateConfiguration(configuration: Field): void {
  const opaque = configuration.at("opaque")
  if (!opaque.isSet) return opaque.required()
  validateDriverName(opaque.at("driver"))
  const parameters = opaque.at("parameters")
  if (!parameters.isSet) parameters.required()
  else if (!isRecord(parameters.value))
    parameters.holding("<value omitted>").invalid("must be a valid JSON object")
}

export const deviceClassRules: KindRules = {
  prepare: dropsDisabled("spec.extendedResourceName"),
  validate: checking((object) => {
    const spec = object.at("spec")
    validateSelectors(spec)
    spec.at("config").maxItems(32)
    spec.items("config").forEach(validateConfiguration)
  }),
  isNewGeneration: specChanged,
  returnsDeleted: true,
}
