import type { KubeObject } from "kubeplan"
import { arrayAt, groupOf, isRecord, type JsonRecord, recordAt, valueAt } from "#core"
import type { Place } from "../package/model.ts"
import { type RenderedPlan, withoutNamespace } from "../render/renderPlan.ts"

type Marks = Readonly<Record<string, string>>

const IN_SPEC = ["spec", "template"]

/** Where an object of a built-in workload kind has its pod template, if it has one. */
export function podTemplatePath(object: KubeObject): ReadonlyArray<string> | undefined {
  const { kind } = object
  const groupKind = `${groupOf(object.apiVersion)}/${kind}`
  const path = groupKind === "batch/CronJob" ? ["spec", "jobTemplate", ...IN_SPEC] : IN_SPEC
  const isWorkload =
    ["apps/Deployment", "apps/StatefulSet", "batch/Job", "batch/CronJob"].includes(groupKind) ||
    ["DaemonSet", "ReplicaSet", "ReplicationController"].includes(kind)
  return isWorkload && isRecord(valueAt(object, ...path)) ? path : undefined
}

function changedAt<A extends JsonRecord>(
  record: A,
  [key, ...rest]: ReadonlyArray<string>,
  change: (inner: JsonRecord) => JsonRecord,
): A {
  if (key === undefined) return change(record) as A
  return { ...record, [key]: changedAt(recordAt(record, key), rest, change) }
}

/** Adds labels or annotations to the metadata at `path`, over those that are there. */
export const marked = <A extends JsonRecord>(
  record: A,
  path: ReadonlyArray<string>,
  field: "labels" | "annotations",
  marks: Marks,
): A => changedAt(record, [...path, "metadata", field], (written) => ({ ...written, ...marks }))

/** KUDO's labels and annotations. Packages select on them, so the keys must be exactly these. */
export function labelled(object: KubeObject, plan: RenderedPlan, place: Place): KubeObject {
  const labels = {
    heritage: "kudo",
    "kudo.dev/operator": plan.operator.name,
    "kudo.dev/instance": plan.instance,
  }
  const origin = {
    "kudo.dev/plan": place.plan,
    "kudo.dev/phase": place.phase,
    "kudo.dev/step": place.step,
  }
  let result = marked(
    marked(withoutNamespace(object), [], "labels", labels),
    [],
    "annotations",
    origin,
  )

  const template = podTemplatePath(object)
  if (template === undefined) return result
  const version = { "kudo.dev/operator-version": plan.operator.operatorVersion }
  result = marked(marked(result, template, "labels", labels), template, "annotations", version)

  const claims =
    object.kind === "StatefulSet" ? arrayAt(object, "spec", "volumeClaimTemplates") : []
  if (claims.length === 0) return result
  const volumeClaimTemplates = claims.map((claim) =>
    isRecord(claim) ? marked(claim, [], "labels", labels) : claim,
  )
  return changedAt(result, ["spec"], (spec) => ({ ...spec, volumeClaimTemplates }))
}
