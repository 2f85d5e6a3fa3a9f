import { arrayAt, numberAt, stringAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"

/** Reasons end up in a plan's status, which must stay small. */
const MAX_MESSAGE_LENGTH = 300

export interface Condition {
  readonly type: string
  readonly status: string
  readonly reason: string
  readonly message: string
  readonly observedGeneration: number | undefined
  readonly updatedAt: string | undefined
}

/** The entries of `conditions` in a status, or in a part of one such as a Gateway's listener. */
export const conditionsIn = (holder: unknown): ReadonlyArray<Condition> =>
  arrayAt(holder, "conditions").flatMap((found) => {
    const type = stringAt(found, "type")
    if (type === undefined) return []
    return {
      type,
      status: stringAt(found, "status") ?? "Unknown",
      reason: stringAt(found, "reason") ?? "",
      message: stringAt(found, "message") ?? "",
      observedGeneration: numberAt(found, "observedGeneration"),
      updatedAt: stringAt(found, "lastUpdateTime") ?? stringAt(found, "lastTransitionTime"),
    }
  })

export const conditionOf = (object: KubeObject, type: string): Condition | undefined =>
  conditionsIn(object["status"]).find((condition) => condition.type === type)

export function trueConditionOf(object: KubeObject, type: string): Condition | undefined {
  const condition = conditionOf(object, type)
  return condition?.status === "True" ? condition : undefined
}

/** `summary (Reason: message)`, from anything that has a controller's reason and message. */
export function explained(summary: string, source: unknown): string {
  const message = stringAt(source, "message")?.replace(/\s+/g, " ").trim() ?? ""
  const brief =
    message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}...` : message
  const detail = [stringAt(source, "reason"), brief].filter(Boolean).join(": ")
  return detail === "" ? summary : `${summary} (${detail})`
}

export const describeCondition = (condition: Condition): string =>
  explained(`its condition ${condition.type} is ${condition.status}`, condition)
