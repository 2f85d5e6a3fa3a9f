// The rules behind the builders and the annotation. Each gives a rule, or says why it cannot.
import { valueAt } from "../object/json.ts"
import { conditionOf, describeCondition, explained } from "./conditions.ts"
import { awaitingGeneration, staleStatus } from "./generation.ts"
import type { ReadinessRule } from "./Readiness.ts"
import { inProgress, ready } from "./verdicts.ts"

const isScalar = (value: unknown): value is string | number | boolean =>
  ["string", "number", "boolean"].includes(typeof value)

export function conditionRule(type: unknown, status: unknown): ReadinessRule | string {
  if (typeof type !== "string" || !/^[^\s=,|]+$/.test(type))
    return "give the type of one condition, such as Synced"
  if (status !== "True" && status !== "False" && status !== "Unknown")
    return 'a condition\'s status is "True", "False" or "Unknown"'
  return (object) => {
    const found = conditionOf(object, type)
    if (!found) return inProgress(`it has no condition ${type} yet`)
    return (
      staleStatus(object) ??
      awaitingGeneration(object, found.observedGeneration) ??
      (found.status === status ? ready : inProgress(describeCondition(found)))
    )
  }
}

/** Values are compared as text, because an annotation can hold nothing else. */
export function fieldRule(
  pointer: unknown,
  values: ReadonlyArray<unknown>,
): ReadinessRule | string {
  if (typeof pointer !== "string" || !/^\/./.test(pointer))
    return "give a JSON pointer to a field, such as /status/phase"
  if (!values.every(isScalar)) return "each value must be a string, a number or a boolean"
  const wanted = values.map(String)
  const path = pointer
    .split("/")
    .slice(1)
    .map((it) => it.replaceAll("~1", "/").replaceAll("~0", "~"))
  return (object) => {
    const stale = staleStatus(object)
    if (stale) return stale
    const value = path.reduce<unknown>(childOf, object)
    if (wanted.length === 0 ? isSet(value) : isScalar(value) && wanted.includes(String(value)))
      return ready
    if (wanted.length === 0 || !isScalar(value)) return inProgress(`its ${pointer} is not set yet`)
    // Outside the status, either value could be a Secret's.
    if (path[0] !== "status") return inProgress(`its ${pointer} does not have the awaited value`)
    return inProgress(
      explained(`its ${pointer} is not ${wanted.join(" or ")}`, { message: `it is ${value}` }),
    )
  }
}

const childOf = (parent: unknown, key: string): unknown =>
  Array.isArray(parent) && /^\d+$/.test(key) ? parent[Number(key)] : valueAt(parent, key)

const isSet = (value: unknown): boolean =>
  isScalar(value) ? value !== "" && value !== false : Object.keys(value ?? {}).length > 0
