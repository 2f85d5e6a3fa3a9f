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
}

export function conditionOf(object: KubeObject, type: string): Condition | undefined {
  const found = arrayAt(object, "status", "conditions").find(
    (condition) => stringAt(condition, "type") === type,
  )
  if (found === undefined) return undefined
  return {
    type,
    status: stringAt(found, "status") ?? "Unknown",
    reason: stringAt(found, "reason") ?? "",
    message: stringAt(found, "message") ?? "",
    observedGeneration: numberAt(found, "observedGeneration"),
  }
}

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
