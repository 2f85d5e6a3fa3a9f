import * as DateTime from "effect/DateTime"
import * as Option from "effect/Option"
import { recordAt, stringAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { type Condition, conditionsIn } from "./conditions.ts"
import type { Readiness } from "./Readiness.ts"
import { inProgress } from "./verdicts.ts"

/** Some operators write it as a string. */
export function observedGenerationOf(object: KubeObject): number | undefined {
  const value = valueAt(object, "status", "observedGeneration")
  if (typeof value === "number") return value
  return typeof value === "string" && /^\d+$/.test(value) ? Number(value) : undefined
}

/** In progress, when `observed` shows that a status describes an earlier spec. */
export function awaitingGeneration(
  { metadata: { generation } }: KubeObject,
  observed: number | undefined,
): Readiness | undefined {
  if (generation === undefined || observed === undefined || observed >= generation) return undefined
  return inProgress(`its controller has not yet observed generation ${generation}`)
}

/**
 * In progress, when the status as a whole describes an earlier spec. Of the conditions only the
 * newest counts, because many controllers leave alone those that have not changed.
 */
export function staleStatus(object: KubeObject): Readiness | undefined {
  const observed = observedGenerationOf(object)
  const newest = conditionsIn(object["status"]).reduce(
    (highest, { observedGeneration = 0 }) => Math.max(highest, observedGeneration),
    0,
  )
  return awaitingGeneration(object, observed ?? (newest || undefined))
}

/** Milliseconds since the epoch. A missing or malformed time is NaN, so it fails every comparison. */
export const timeOf = (timestamp: string | undefined): number =>
  Option.match(DateTime.make(timestamp ?? ""), {
    onNone: () => NaN,
    onSome: DateTime.toEpochMillis,
  })

/** When the spec was last written, as far as `managedFields` tells. Scaling is left out. */
function specWrittenAt({ metadata }: KubeObject): number {
  return (metadata.managedFields ?? [])
    .filter((entry) => !entry.subresource)
    .filter((entry) =>
      Object.keys(recordAt(entry, "fieldsV1", "f:spec")).some((key) => key !== "f:replicas"),
    )
    .reduce((latest, entry) => Math.max(latest, timeOf(stringAt(entry, "time")) || 0), 0)
}

/** Whether something in the status, dated `time`, happened before the spec was last changed. */
export const predatesSpec = (object: KubeObject, time: string | undefined): boolean =>
  object.metadata.generation !== 1 && timeOf(time) < specWrittenAt(object)

/**
 * Whether a failure may be that of an earlier spec. After a rollback, the Deployment controller
 * and those modelled on it raise `observedGeneration` first, and clear the condition only when a
 * pod has changed.
 */
export function isEarlierFailure(object: KubeObject, condition: Condition): boolean {
  const { generation, annotations } = object.metadata
  if (condition.observedGeneration) return condition.observedGeneration < (generation ?? 0)
  if (predatesSpec(object, condition.updatedAt)) return true
  // Times are whole seconds, and a script can roll back within one. A real controller, which the
  // revision annotation shows, never reports a passed deadline in the second of the change.
  const revision = Number(
    annotations?.["deployment.kubernetes.io/revision"] ??
      annotations?.["rollout.argoproj.io/revision"],
  )
  return revision > 1 && timeOf(condition.updatedAt) === specWrittenAt(object)
}
