import { jsonEquals } from "#core"
import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, int, metaOf, optional, specOf, type Tree } from "../../tree.ts"
import type { Problems } from "../../validation/Problems.ts"
import { fill, keepsMetadata, specChanged } from "../common.ts"
import { defaultTemplateOf } from "../pod/defaults.ts"
import {
  scale,
  validateWorkload,
  keepSelector,
  validateAmount,
  validateCounts,
  READINESS,
  defaultStrategy,
} from "./shared.ts"

function validateDeploymentStrategy(problems: Problems, strategy: Tree): void {
  const [rolling, path] = [optional(strategy, "rollingUpdate"), "spec.strategy.rollingUpdate"]
  if (strategy["type"] === "RollingUpdate") {
    const unavailable = validateAmount(
      problems,
      `${path}.maxUnavailable`,
      rolling?.["maxUnavailable"],
      true,
    )
    const surge = validateAmount(problems, `${path}.maxSurge`, rolling?.["maxSurge"], false)
    if (unavailable === 0 && surge === 0) {
      problems.invalid(`${path}.maxUnavailable`, unavailable, "may not be 0 when `maxSurge` is 0")
    }
  } else if (strategy["type"] === "Recreate" && rolling) {
    problems.forbidden(path, "may not be specified when strategy `type` is 'Recreate'")
  }
  problems.oneOf("spec.strategy", strategy["type"], ["Recreate", "RollingUpdate"])
}

export const deploymentRules: KindRules = {
  defaults: (object) => {
    const spec = ensure(object, "spec")
    fill(spec, { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 })
    defaultStrategy(ensure(spec, "strategy"), { maxUnavailable: "25%", maxSurge: "25%" })
    defaultTemplateOf(object)
  },
  validate: (problems, object, old) => {
    const spec = specOf(object)
    validateWorkload(problems, spec, "Deployment")
    validateDeploymentStrategy(problems, child(spec, "strategy"))
    problems.nonNegative("spec.revisionHistoryLimit", spec["revisionHistoryLimit"])
    const deadline = int(spec, "progressDeadlineSeconds")
    if (deadline <= int(spec, "minReadySeconds")) {
      problems.invalid(
        "spec.progressDeadlineSeconds",
        deadline,
        "must be greater than minReadySeconds",
      )
    }
    keepSelector(problems, spec, old)
  },
  prepareStatus: keepsMetadata("labels"),
  validateStatus: validateCounts({ ...READINESS, updatedReplicas: ["replicas"] }),
  isNewGeneration: (object, old) =>
    specChanged(object, old) ||
    !jsonEquals(metaOf(object)["annotations"], metaOf(old)["annotations"]),
  ignored: { status: ["spec", "metadata.labels"] },
  scale,
}
