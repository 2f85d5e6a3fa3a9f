import { child, ensure, items, type Tree } from "../tree.ts"

export const conditionOf = (object: Tree, type: string): Tree | undefined =>
  items(child(object, "status"), "conditions").find((one) => one["type"] === type)

/** Adds or replaces a condition. It keeps its time unless its status changes. */
export function setCondition(object: Tree, condition: Tree & { type: string }, now: string): void {
  const status = ensure(object, "status")
  const old = conditionOf(object, condition.type)
  const isSame = old !== undefined && old["status"] === condition["status"]
  const next = { ...condition, lastTransitionTime: isSame ? old["lastTransitionTime"] : now }
  const all = items(status, "conditions")
  status["conditions"] = old ? all.map((one) => (one === old ? next : one)) : [...all, next]
}
