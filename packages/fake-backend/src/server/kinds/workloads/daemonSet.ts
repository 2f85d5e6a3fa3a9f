import { jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, metaOf, optional, specOf, type Tree } from "../../tree.ts"
import type { Problems } from "../../validation/Problems.ts"
import { fill, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import {
  validateWorkload,
  keepSelector,
  validateAmount,
  validateCounts,
  defaultStrategy,
} from "./shared.ts"

const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation"

const templateGenerationOf = (object: Tree): number =>
  Number(child(metaOf(object), "annotations")[TEMPLATE_GENERATION]) || 0

function setTemplateGeneration(object: Tree, generation: number): void {
  ensure(ensure(object, "metadata"), "annotations")[TEMPLATE_GENERATION] = String(generation)
}

function validateDaemonSetStrategy(problems: Problems, strategy: Tree): void {
  const [rolling, path] = [child(strategy, "rollingUpdate"), "spec.updateStrategy.rollingUpdate"]
  problems.oneOf("spec.updateStrategy", strategy["type"], ["RollingUpdate", "OnDelete"])
  if (strategy["type"] !== "RollingUpdate") return
  const unavailable = validateAmount(
    problems,
    `${path}.maxUnavailable`,
    rolling["maxUnavailable"],
    true,
  )
  const surge = validateAmount(problems, `${path}.maxSurge`, rolling["maxSurge"], true)
  if (unavailable && surge)
    problems.invalid(`${path}.maxSurge`, surge, "may not be set when maxUnavailable is non-zero")
  if (!unavailable && !surge)
    problems.required(`${path}.maxUnavailable`, "cannot be 0 when maxSurge is 0")
}

export const daemonSetRules: KindRules = {
  defaults: (object) => {
    const spec = ensure(object, "spec")
    fill(spec, { revisionHistoryLimit: 10 })
    defaultStrategy(ensure(spec, "updateStrategy"), { maxUnavailable: 1, maxSurge: 0 })
    fill(optional(child(spec, "updateStrategy"), "rollingUpdate"), {
      maxUnavailable: 0,
      maxSurge: 0,
    })
    defaultTemplateOf(object)
    setTemplateGeneration(object, templateGenerationOf(object))
  },
  prepare: (object, old) => {
    if (!old) return setTemplateGeneration(object, Math.max(1, templateGenerationOf(object)))
    const isSame = jsonEquals(specOf(object)["template"], specOf(old)["template"])
    setTemplateGeneration(object, templateGenerationOf(old) + (isSame ? 0 : 1))
  },
  validate: (problems, object, old) => {
    const spec = specOf(object)
    validateWorkload(problems, spec, "DaemonSet")
    validateDaemonSetStrategy(problems, child(spec, "updateStrategy"))
    problems.nonNegative("spec.revisionHistoryLimit", spec["revisionHistoryLimit"])
    keepSelector(problems, spec, old)
  },
  prepareStatus: (object, old) => setTemplateGeneration(object, templateGenerationOf(old)),
  validateStatus: validateCounts({}),
  isNewGeneration: specChanged,
}
