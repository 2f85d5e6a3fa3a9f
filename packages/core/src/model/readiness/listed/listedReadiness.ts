import { arrayAt, numberAt, recordAt, valueAt } from "../../object/json.ts"
import type { KubeObject } from "../../object/KubeObject.ts"
import { type Condition, conditionsIn, describeCondition, explained } from "../conditions.ts"
import { awaitingGeneration, isEarlierFailure, staleStatus } from "../generation.ts"
import type { Readiness } from "../Readiness.ts"
import { failed, inProgress, ready, readyWith } from "../verdicts.ts"
import type { ConditionSignal, FieldSignal, ListedKind, Signal } from "./ListedKind.ts"
import { listedKindOf } from "./table.ts"

/** The table's entry for this object, if there is one. */
export function listingOf(object: KubeObject): ListedKind | undefined {
  const listed = listedKindOf(object)
  if (listed?.onlyWith === undefined) return listed
  const value = valueAt(object, "spec", listed.onlyWith)
  return value === undefined || (Array.isArray(value) && value.length === 0) ? undefined : listed
}

export function listedReadiness(object: KubeObject): Readiness | undefined {
  const listed = listingOf(object)
  if (!listed) return undefined
  const first = (signals: ReadonlyArray<Signal> = [], counts?: (it: Condition) => boolean) =>
    signals.map((signal) => describeIfHolds(object, signal, counts)).find(Boolean)

  const stale = staleStatus(object)
  // A paused controller observes nothing, but a pause that only an old status shows may be over.
  const pause = first(listed.paused?.filter((signal) => !stale || !readsStatus(signal)))
  if (pause) return readyWith(`it was not awaited, because ${pause}`)
  if (stale) return stale
  const failure = first(listed.failed, (condition) => !isEarlierFailure(object, condition))
  if (failure) return failed(failure)
  const obstacle = first(listed.waiting)
  if (obstacle) return inProgress(obstacle)
  if (listed.ready.length > 0 && Object.keys(recordAt(object, "status")).length === 0)
    return inProgress("it has no status yet; is its controller running?")
  const unmet = listed.ready.map((signal) =>
    "path" in signal ? awaitingField(object, signal) : awaitingCondition(object, signal),
  )
  return unmet.find(Boolean) ?? awaitingReplicas(object, listed.replicas) ?? ready
}

const readsStatus = (signal: Signal): boolean => !("path" in signal) || signal.path[0] === "status"

/** In words, what makes the signal hold; `undefined` when it does not. */
function describeIfHolds(
  object: KubeObject,
  signal: Signal,
  counts: (condition: Condition) => boolean = () => true,
): string | undefined {
  if ("path" in signal)
    return fieldHolds(object, signal) ? describeField(object, signal) : undefined
  const found = conditionsOf(object, signal).find((it) => matches(it, signal) && counts(it))
  return found && describeWithin(found, signal)
}

function fieldHolds(object: KubeObject, { path, values, negated }: FieldSignal): boolean {
  const value = valueAt(object, ...path)
  if (value === undefined || value === "") return false
  return values.some((it) => it === value) !== (negated ?? false)
}

function describeField(object: KubeObject, { path }: FieldSignal): string {
  const value = valueAt(object, ...path)
  const text =
    typeof value === "boolean" || (typeof value === "string" && value) ? value : "not set"
  const summary = `its ${path.join(".")} is ${text}`
  if (path[0] !== "status") return summary
  const status = recordAt(object, "status")
  const { reason, message } = { ...status, ...recordAt(status, "error") }
  return explained(summary, { reason, message })
}

const awaitingField = (object: KubeObject, signal: FieldSignal): Readiness | undefined =>
  fieldHolds(object, signal) ? undefined : inProgress(describeField(object, signal))

const matches = ({ status, reason }: Condition, signal: ConditionSignal): boolean =>
  signal.status.includes(status) && (signal.reasons?.includes(reason) ?? true)

const describeWithin = (condition: Condition, { within }: ConditionSignal): string =>
  `${within ? `in status.${within}, ` : ""}${describeCondition(condition)}`

/**
 * The conditions of the signal's type. An item of a list can outlive what it describes, as when a
 * route leaves a Gateway, so items from an earlier generation count only while there is no other.
 */
function conditionsOf(
  object: KubeObject,
  { condition, within }: ConditionSignal,
): ReadonlyArray<Condition> {
  const items = (within ? arrayAt(object, "status", within) : [object["status"]]).map(conditionsIn)
  const current = items.filter((item) =>
    item.some(({ observedGeneration }) => !awaitingGeneration(object, observedGeneration)),
  )
  return (current.length > 0 ? current : items).flat().filter(({ type }) => type === condition)
}

function awaitingCondition(object: KubeObject, signal: ConditionSignal): Readiness | undefined {
  const found = conditionsOf(object, signal)
  if (found.length === 0) return inProgress(`it has no condition ${signal.condition} yet`)
  return found
    .map(
      (condition) =>
        awaitingGeneration(object, condition.observedGeneration) ??
        (matches(condition, signal) ? undefined : inProgress(describeWithin(condition, signal))),
    )
    .find(Boolean)
}

function awaitingReplicas(
  object: KubeObject,
  counters: ReadonlyArray<string> = [],
): Readiness | undefined {
  const wanted = numberAt(object, "spec", "replicas") ?? 1
  const countOf = (counter: string): number => numberAt(object, "status", counter) ?? 0
  const behind = counters.find((counter) => countOf(counter) < wanted)
  return behind === undefined
    ? undefined
    : inProgress(`its status.${behind} is ${countOf(behind)} of ${wanted}`)
}
