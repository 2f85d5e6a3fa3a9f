import { arrayAt, numberAt, recordAt, stringAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { READY_WHEN } from "../object/marks.ts"
import { groupOf } from "../object/ref.ts"
import {
  type Condition,
  conditionOf,
  conditionsIn,
  describeCondition,
  explained,
} from "./conditions.ts"
import { awaitingGeneration, observedGenerationOf, staleStatus } from "./generation.ts"
import type { Readiness } from "./Readiness.ts"
import { failed, inProgress, ready, readyWith } from "./verdicts.ts"
import {
  BUSY,
  isSettledPhase,
  isUnsettledPhase,
  NEGATIVE,
  PART,
  PHASE_FIELDS,
  POSITIVE,
  QUALIFIED_PHASE_FIELD,
  SUMMARY,
} from "./vocabulary.ts"

/** Kubernetes' own groups. Those of their kinds that have something to await have their own rule. */
const BUILT_IN_GROUP =
  /^(|apps|autoscaling|batch|policy|(admissionregistration|certificates|flowcontrol\.apiserver|internal\.apiserver|networking|resource|storage|storagemigration)\.k8s\.io)$/

/**
 * The rule for any other kind. Only `Stalled` fails an object: an unknown controller may recover
 * from anything else. One without a status is ready, since nothing says that it will ever get one.
 */
export function conventionalReadiness(object: KubeObject): Readiness {
  const verdict = staleStatus(object) ?? standardConditions(object)
  if (verdict) return verdict
  if (BUILT_IN_GROUP.test(groupOf(object.apiVersion))) return ready

  // A policy in the style of the Gateway API keeps its conditions under `ancestors`.
  const conditions = [object["status"], ...arrayAt(object, "status", "ancestors")].flatMap(
    conditionsIn,
  )
  const isReady = conditions.some(({ type }) => type === "Ready")
  const succeeded = isReady || conditions.some((it) => SUMMARY.has(it.type) && it.status === "True")
  const obstacle = conditions.find((it) => isObstacle(it, { isReady, succeeded }))
  if (obstacle) return inProgress(describeCondition(obstacle))
  // `Ready` is the controller's own summary, so a word in another field does not overrule it.
  if (isReady) return ready
  const summary = conditions.find(({ type }) => SUMMARY.has(type))
  const stale = awaitingGeneration(object, summary?.observedGeneration || undefined)
  if (stale) return stale

  const byField = fieldReadiness(object)
  if (byField) return byField
  const isRecognised =
    observedGenerationOf(object) !== undefined ||
    conditions.some(
      ({ type }) =>
        PART.test(type) || [SUMMARY, POSITIVE, NEGATIVE, BUSY].some((it) => it.has(type)),
    )
  const hasStatus = Object.values(recordAt(object, "status")).some(isFilled)
  return isRecognised || !hasStatus ? ready : readyWith(UNRECOGNISED)
}

const UNRECOGNISED = `it counts as ready only because nothing in its status was recognised; give it a readiness rule or the annotation ${READY_WHEN}`

const isFilled = (value: unknown): boolean =>
  typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== ""

/** The verdict of `Stalled`, `Reconciling` and `Ready`, if one says that the object is not ready. */
function standardConditions(object: KubeObject): Readiness | undefined {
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
  if (condition === undefined) return undefined
  return (
    awaitingGeneration(object, condition.observedGeneration) ??
    (condition.status === "True" ? undefined : inProgress(explained("it is not ready", condition)))
  )
}

function isObstacle(
  { type, status }: Condition,
  { isReady, succeeded }: { readonly isReady: boolean; readonly succeeded: boolean },
): boolean {
  if (NEGATIVE.has(type)) return status === "True"
  if (type === "Synced") return status === "False"
  if (SUMMARY.has(type)) return !isReady && status !== "True"
  // A step on the way says nothing once the controller has declared success. Many, like the
  // Deployment controller, leave `Progressing` true for good.
  if (PART.test(type)) return !succeeded && status === "False"
  if (POSITIVE.has(type)) return !succeeded && status !== "True"
  return BUSY.has(type) && !succeeded && status === "True"
}

function fieldReadiness(object: KubeObject): Readiness | undefined {
  const status = recordAt(object, "status")
  const flags = ["ready", "healthy"].filter((field) => typeof status[field] === "boolean")
  const plain = PHASE_FIELDS.filter((field) => stringAt(status, field))
  const phases =
    plain.length > 0 ? plain : Object.keys(status).filter((key) => QUALIFIED_PHASE_FIELD.test(key))
  const textOf = (field: string): string => stringAt(status, field) ?? ""

  const obstacle =
    flags.find((field) => !status[field]) ?? phases.find((field) => isUnsettledPhase(textOf(field)))
  if (obstacle !== undefined)
    return inProgress(explained(`its status.${obstacle} is ${textOf(obstacle) || "false"}`, status))
  if (flags.length > 0 || phases.some((field) => isSettledPhase(textOf(field)))) return ready

  const [have, want] = [numberAt(status, "readyReplicas"), numberAt(object, "spec", "replicas")]
  if (have === undefined || want === undefined) return undefined
  return have < want ? inProgress(`${have} of ${want} replicas are ready`) : ready
}
