import { jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, metaOf, optional, specOf, type Tree } from "../../tree.ts"
import type { Field } from "../../validation/Field.ts"
import { fill, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import { dropDisabledTemplateFields } from "../pod/featureGates.ts"
import {
  checkingWorkload,
  defaultStrategy,
  keepSelector,
  validateCounts,
  validateIntOrPercent,
  validateWorkload,
} from "./shared.ts"

const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation"

const templateGenerationOf = (object: Tree): number =>
  Number(child(metaOf(object), "annotations")[TEMPLATE_GENERATION]) || 0

function setTemplateGeneration(object: Tree, generation: number): void {
  ensure(ensure(object, "metadata"), "annotations")[TEMPLATE_GENERATION] = String(generation)
}

function validateStrategy(strategy: Field): void {
  const rolling = strategy.at("rollingUpdate")
  strategy.holding(strategy.get("type")).oneOf(["RollingUpdate", "OnDelete"])
  if (strategy.get("type") !== "RollingUpdate") return
  const unavailable = validateIntOrPercent(rolling.at("maxUnavailable"))
  const surge = validateIntOrPercent(rolling.at("maxSurge"))
  if (unavailable && surge)
    rolling.at("maxSurge").invalid("may not be set when maxUnavailable is non-zero")
  if (!unavailable && !surge)
    rolling.at("maxUnavailable").required("cannot be 0 when maxSurge is 0")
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
    dropDisabledTemplateFields(object, old)
    if (!old) return setTemplateGeneration(object, Math.max(1, templateGenerationOf(object)))
    const isSame = jsonEquals(specOf(object)["template"], specOf(old)["template"])
    setTemplateGeneration(object, templateGenerationOf(old) + (isSame ? 0 : 1))
  },
  validate: checkingWorkload((spec, old) => {
    validateWorkload(spec, "DaemonSet")
    validateStrategy(spec.at("updateStrategy"))
    spec.nonNegative("revisionHistoryLimit")
    keepSelector(spec, old)
  }),
  prepareStatus: (object, old) => setTemplateGeneration(object, templateGenerationOf(old)),
  validateStatus: validateCounts({}),
  isNewGeneration: specChanged,
}
