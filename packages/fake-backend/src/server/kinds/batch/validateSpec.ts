import { specOf } from "../../tree.ts"
import { CONDITION_STATUSES } from "../../validation/conditions.ts"
import { type Field, repeats } from "../../validation/Field.ts"
import { domainPrefixedPath, qualifiedName } from "../../validation/names.ts"
import { containersOf } from "../pod/defaults.ts"
import { validateTemplate } from "../pod/validateSpec.ts"
import { countIndexes, INDEX_FORMAT } from "./indexes.ts"

const COUNTS = [
  "parallelism",
  "completions",
  "activeDeadlineSeconds",
  "backoffLimit",
  "ttlSecondsAfterFinished",
  "backoffLimitPerIndex",
  "maxFailedIndexes",
]
const MANY_COMPLETIONS = 100_000
const NEEDS_INDEXES = "requires indexed completion mode"

function atMost(field: Field, limit: number): void {
  if (field.isSet && field.int > limit) field.invalid(`must be less than or equal to ${limit}`)
}

function validateIndexed(spec: Field): void {
  const [completions, failures] = [spec.at("completions"), spec.at("maxFailedIndexes")]
  if (completions.isSet) atMost(failures, completions.int)
  else completions.required("when completion mode is Indexed")
  const isLarge = completions.int > MANY_COMPLETIONS && spec.has("backoffLimitPerIndex")
  for (const field of [spec.at("parallelism"), failures]) atMost(field, isLarge ? 10_000 : 100_000)
  if (isLarge && !failures.isSet)
    failures.required(`must be specified when completions is above ${MANY_COMPLETIONS}`)
}

function validateExitCodes(requirement: Field, spec: Field): void {
  const values = requirement.at("values")
  const codes = values.items()
  requirement.at("operator").requiredOneOf(["In", "NotIn"])
  const container = requirement.given("containerName")
  if (
    container &&
    !containersOf(specOf(spec.at("template").tree)).some(({ name }) => name === container.value)
  )
    container.invalid("must be one of the container or initContainer names in the pod template")
  if (codes.length === 0) values.invalid("at least one value is required")
  values.maxItems(255)
  for (const code of repeats(codes)) code.duplicate()
  for (const code of codes)
    if (code.int === 0 && requirement.get("operator") === "In")
      code.invalid("must not be 0 for the In operator")
  if (codes.some((code, index) => code.int < (codes[index - 1] ?? code).int))
    values.invalid("must be ordered")
}

function validateFailureRule(rule: Field, spec: Field): void {
  const action = rule.at("action")
  action.requiredOneOf(["Count", "FailIndex", "FailJob", "Ignore"])
  if (action.value === "FailIndex" && !spec.has("backoffLimitPerIndex"))
    action.invalid("requires the backoffLimitPerIndex to be set")
  if (rule.has("onExitCodes")) validateExitCodes(rule.at("onExitCodes"), spec)
  rule.at("onPodConditions").maxItems(20)
  for (const pattern of rule.items("onPodConditions")) {
    pattern.at("type").check(qualifiedName)
    pattern.at("status").requiredOneOf(CONDITION_STATUSES)
  }
  if (rule.has("onExitCodes") === rule.has("onPodConditions"))
    rule.invalid("specifying one of OnExitCodes and OnPodConditions is required")
}

function validateSuccessPolicy(rules: Field, completions: number): void {
  if (!rules.isSet)
    rules.required("at least one rules must be specified when the successPolicy is specified")
  rules.maxItems(20)
  for (const rule of rules.items()) {
    const [count, indexes] = [rule.at("succeededCount"), rule.given("succeededIndexes")]
    if (!count.isSet && !indexes)
      rule.required("at least one of succeededCount or succeededIndexes must be specified")
    const named = indexes ? countIndexes(indexes.text, completions) : completions
    indexes?.maxLength(65_536)
    if (named === undefined) indexes?.invalid(INDEX_FORMAT)
    rule.nonNegative("succeededCount")
    atMost(count, named ?? 0)
  }
}

/** For a Job, or a template of one. */
export function validateJobSpec(spec: Field): void {
  spec.nonNegative(...COUNTS)
  if (spec.has("maxFailedIndexes") && !spec.has("backoffLimitPerIndex"))
    spec.at("backoffLimitPerIndex").required("when maxFailedIndexes is specified")
  spec.given("managedBy")?.requiredAs(domainPrefixedPath)
  spec.given("managedBy")?.maxLength(63)
  const mode = spec.get("completionMode") ?? "NonIndexed"
  spec.given("completionMode")?.oneOf(["NonIndexed", "Indexed"])
  if (mode === "Indexed") validateIndexed(spec)
  if (mode === "NonIndexed")
    for (const key of ["backoffLimitPerIndex", "maxFailedIndexes"])
      spec.given(key)?.invalid(NEEDS_INDEXES)
  const [onFailure, onSuccess] = [spec.given("podFailurePolicy"), spec.given("successPolicy")]
  onFailure?.at("rules").maxItems(20)
  for (const rule of onFailure?.items("rules") ?? []) validateFailureRule(rule, spec)
  if (mode !== "Indexed") onSuccess?.invalid(NEEDS_INDEXES)
  else if (onSuccess) validateSuccessPolicy(onSuccess.at("rules"), spec.at("completions").int)
  spec
    .given("podReplacementPolicy")
    ?.oneOf(onFailure ? ["Failed"] : ["Failed", "TerminatingOrFailed"])
  validateTemplate(spec.at("template"))
  const restart = spec.at("template").at("spec").at("restartPolicy")
  if (restart.value === "Always") restart.required('valid values: "OnFailure", "Never"')
  else restart.oneOf(["OnFailure", "Never"])
  if (onFailure && restart.value === "OnFailure")
    restart.invalid('only "Never" is supported when podFailurePolicy is specified')
}
