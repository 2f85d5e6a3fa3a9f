import type { KubeObject } from "kubeplan"
import { arrayAt, stringAt } from "#core"

export interface Condition {
  readonly type: string
  readonly status: "True" | "False" | "Unknown"
  readonly reason?: string
  readonly message?: string
}

export const findCondition = (object: KubeObject, type: string): unknown =>
  arrayAt(object, "status", "conditions").find((condition) => stringAt(condition, "type") === type)

export const holds = (object: KubeObject, type: string): boolean =>
  stringAt(findCondition(object, type), "status") === "True"

/** A condition keeps its time of transition for as long as its status stays. */
export const dated = (
  object: KubeObject,
  now: string,
  conditions: ReadonlyArray<Condition>,
): object[] =>
  conditions.map((condition) => {
    const before = findCondition(object, condition.type)
    const unchanged = stringAt(before, "status") === condition.status
    return {
      ...condition,
      lastTransitionTime: (unchanged && stringAt(before, "lastTransitionTime")) || now,
    }
  })
