import type { KubeObject } from "kubeplan"
import { arrayAt, type ListedKind, numberAt, recordAt, type Signal } from "#core"
import type { Moment } from "./WorkloadKind.ts"

type Fields = Record<string, unknown>

const REASONS = { starting: "Pending", ready: "Ready", failed: "Failed" }

const withValue = (
  root: Fields,
  [key = "", ...rest]: ReadonlyArray<string>,
  value: unknown,
): Fields => ({
  ...root,
  [key]: rest.length === 0 ? value : withValue(recordAt(root, key), rest, value),
})

/** The signals that show a stage. A field that is not yet ready is left out, as its values vary. */
function signalsOf(
  { ready, failed = [] }: ListedKind,
  stage: Moment["stage"],
): ReadonlyArray<Signal> {
  if (stage === "ready") return ready
  if (stage === "failed" && failed.length > 0) return failed.slice(0, 1)
  return ready.flatMap((signal) =>
    "path" in signal ? [] : { ...signal, status: ["False"], reasons: [REASONS[stage]] },
  )
}

/**
 * Builds the smallest status that the engine's readiness rules read as this stage, and that the
 * real CRD accepts.
 */
export function listedStatus(
  object: KubeObject,
  listed: ListedKind,
  { stage, now, message }: Moment,
  generation: number | undefined,
): Fields {
  const observed = generation === undefined ? {} : { observedGeneration: generation }
  let status: Fields = { ...observed, ...(stage === "failed" && { message }) }
  if (listed.generationAsText && generation !== undefined)
    status["observedGeneration"] = String(generation)
  for (const counter of stage === "ready" ? (listed.replicas ?? []) : [])
    status[counter] = numberAt(object, "spec", "replicas") ?? 1

  for (const signal of signalsOf(listed, stage)) {
    if ("path" in signal) {
      status = withValue(status, signal.path.slice(1), signal.values[0])
      continue
    }
    const condition = {
      type: signal.condition,
      status: signal.status[0],
      reason: signal.reasons?.[0] ?? REASONS[stage],
      message: stage === "failed" ? message : "",
      lastTransitionTime: now,
      lastUpdateTime: now,
      ...observed,
    }
    if (signal.within === undefined)
      status["conditions"] = [...arrayAt(status, "conditions"), condition]
    else
      status[signal.within] = itemsOf(object, signal.within).map((item) => ({
        ...item,
        conditions: [condition],
      }))
  }
  return status
}

/** A route reports on each of its parents. */
const itemsOf = (object: KubeObject, list: string): ReadonlyArray<Fields> =>
  list === "parents"
    ? arrayAt(object, "spec", "parentRefs").map((parentRef) => ({
        parentRef,
        controllerName: "kubeplan.dev/fake",
      }))
    : [{}]
