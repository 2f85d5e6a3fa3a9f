import type { KubeObject } from "../object/KubeObject.ts"
import { conditionOf, explained } from "./conditions.ts"
import { awaitingGeneration, observedGenerationOf } from "./generation.ts"
import type { Readiness } from "./Readiness.ts"
import { failed, inProgress, ready } from "./verdicts.ts"

/**
 * The rule for any other kind: `observedGeneration`, and the `Stalled`, `Reconciling` and `Ready`
 * conditions. An object that has none of them is ready, since nothing says that it ever will.
 */
export function conventionalReadiness(object: KubeObject): Readiness {
  const stale = awaitingGeneration(object, observedGenerationOf(object))
  if (stale) return stale

  const stalled = conditionOf(object, "Stalled")
  if (stalled?.status === "True") {
    return (
      awaitingGeneration(object, stalled.observedGeneration) ??
      failed(explained("it is stalled", stalled))
    )
  }
  const reconciling = conditionOf(object, "Reconciling")
  if (reconciling?.status === "True") return inProgress(explained("it is reconciling", reconciling))

  const condition = conditionOf(object, "Ready")
  if (condition === undefined) return ready
  return (
    awaitingGeneration(object, condition.observedGeneration) ??
    (condition.status === "True" ? ready : inProgress(explained("it is not ready", condition)))
  )
}
