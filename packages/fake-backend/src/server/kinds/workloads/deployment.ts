import { jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { ensure, metaOf } from "../../tree.ts"
import type { Field } from "../../validation/Field.ts"
import { fill, keepsMetadata, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import { dropDisabledTemplateFields } from "../pod/featureGates.ts"
import {
  checkingWorkload,
  defaultStrategy,
  dropTerminatingCount,
  keepSelector,
  READINESS,
  scale,
  validateCounts,
  validateIntOrPercent,
  validateWorkload,
} from "./shared.ts"

function validateStrategy(strategy: Field): void {
  const rolling = strategy.at("rollingUpdate")
  strategy.holding(strategy.get("type")).oneOf(["Recreate", "RollingUpdate"])
  if (strategy.get("type") === "Recreate")
    strategy.forbid(["rollingUpdate"], "may not be specified when strategy `type` is 'Recreate'")
  if (strategy.get("type") !== "RollingUpdate") return
  const unavailable = validateIntOrPercent(rolling.at("maxUnavailable"))
  const surge = validateIntOrPercent(rolling.at("maxSurge"), { capped: false })
  if (unavailable === 0 && surge === 0)
    rolling.at("maxUnavailable").invalid("may not be 0 when `maxSurge` is 0")
}

export const deploymentRules: KindRules = {
  defaults: (object) => {
    const spec = ensure(object, "spec")
    fill(spec, { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 })
    defaultStrategy(ensure(spec, "strategy"), { maxUnavailable: "25%", maxSurge: "25%" })
    defaultTemplateOf(object)
  },
  prepare: dropDisabledTemplateFields,
  validate: checkingWorkload((spec, old) => {
    validateWorkload(spec, "Deployment")
    validateStrategy(spec.at("strategy"))
    spec.nonNegative("revisionHistoryLimit", "progressDeadlineSeconds")
    const deadline = spec.at("progressDeadlineSeconds")
    if (deadline.int <= spec.at("minReadySeconds").int)
      deadline.invalid("must be greater than minReadySeconds")
    keepSelector(spec, old)
  }),
  prepareStatus: (object, old) => {
    keepsMetadata("labels")(object, old)
    dropTerminatingCount(object, old)
  },
  validateStatus: validateCounts({ ...READINESS, updatedReplicas: ["replicas"] }),
  isNewGeneration: (object, old) =>
    specChanged(object, old) ||
    !jsonEquals(metaOf(object)["annotations"], metaOf(old)["annotations"]),
  ignored: { status: ["spec", "metadata.labels"] },
  scale,
}
