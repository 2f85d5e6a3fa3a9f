import type { KindRules } from "../rest/Call.ts"
import { forgetEmpties } from "../shape/empties.ts"
import { nanosOf, ONE } from "../shape/quantity.ts"
import { child, ensure, items, specOf } from "../tree.ts"
import { type Field, uniqueBy } from "../validation/Field.ts"
import { type NameRule, qualifiedName } from "../validation/names.ts"
import { canOvercommit, containerResourceName, resourceName } from "../validation/resources.ts"
import { checking, fill } from "./common.ts"
import { roundResources } from "./pod/defaults.ts"

const DEFAULTS = ["default", "defaultRequest"]
const LISTS = ["max", "min", ...DEFAULTS, "maxLimitRequestRatio"]

/**
 * Each entry names a lower amount, a higher amount, and the one under which a violation is
 * reported.
 */
const ORDER = [
  ["min", "max", "min"],
  ["min", "defaultRequest", "defaultRequest"],
  ["defaultRequest", "max", "defaultRequest"],
  ["defaultRequest", "default", "defaultRequest"],
  ["min", "default", "default"],
  ["default", "max", "default"],
] as const

const limitType: NameRule = (type) =>
  type.includes("/") || /^(Pod|Container|PersistentVolumeClaim)$/.test(type)
    ? qualifiedName(type)
    : ["must be a standard limit type or fully qualified"]

function validateOrder(limit: Field): void {
  for (const [lesser, greater, blamed] of ORDER) {
    for (const { name, value } of limit.entries(lesser)) {
      const bound = limit.at(greater).entry(name)
      if (bound.isSet && nanosOf(value) > nanosOf(bound.value))
        limit.at(blamed).entry(name).invalid(`${lesser} value is greater than ${greater} value`)
    }
  }
  for (const ratio of limit.entries("maxLimitRequestRatio")) {
    const [least, most] = [limit.at("min").entry(ratio.name), limit.at("max").entry(ratio.name)]
    if (nanosOf(ratio.value) < ONE) ratio.invalid(`ratio ${ratio.text} is less than 1`)
    const widest = Number(nanosOf(most.value)) / Number(nanosOf(least.value))
    if (least.isSet && most.isSet && Number(nanosOf(ratio.value)) / Number(ONE) > widest)
      ratio.invalid(`ratio ${ratio.text} is greater than max/min = ${widest}`)
  }
  for (const request of limit.entries("defaultRequest")) {
    const usual = limit.at("default").entry(request.name)
    if (
      usual.isSet &&
      !canOvercommit(request.name) &&
      nanosOf(usual.value) !== nanosOf(request.value)
    )
      request.invalid(
        `default value ${usual.text} must equal to defaultRequest value ${request.text}`,
      )
  }
}

function validateLimit(given: Field): void {
  const type = given.at("type")
  type.check(limitType)
  const isOfPods = type.value === "Pod"
  if (isOfPods) given.forbid(DEFAULTS, "may not be specified when `type` is 'Pod'")
  const limit = isOfPods
    ? given.holding({ ...given.tree, default: null, defaultRequest: null })
    : given
  const rule = isOfPods || type.value === "Container" ? containerResourceName : resourceName
  for (const amount of LISTS.flatMap((list) => limit.entries(list)))
    amount.holding(amount.name).check(rule)
  if (
    type.value === "PersistentVolumeClaim" &&
    !limit.at("min").has("storage") &&
    !limit.at("max").has("storage")
  )
    limit
      .at("limits")
      .required("either minimum or maximum storage value is required, but neither was provided")
  validateOrder(limit)
}

export const limitRangeRules: KindRules = {
  defaults: (range) => {
    for (const limit of items(specOf(range), "limits")) {
      roundResources(limit, ...LISTS)
      if (limit["type"] !== "Container") continue
      forgetEmpties(limit, DEFAULTS)
      for (const [to, from] of [
        ["default", "max"],
        ["defaultRequest", "default"],
        ["defaultRequest", "min"],
      ] as const) {
        if (limit[from]) fill(ensure(limit, to), child(limit, from))
      }
    }
  },
  validate: checking((range) => {
    const limits = range.at("spec").items("limits")
    uniqueBy(limits, "type")
    limits.forEach(validateLimit)
  }),
  createsOnUpdate: true,
}
