import { type KubeObject, type PlanStatus, Status } from "kubeplan"
import { arrayAt, stringAt } from "#core"
import { clipped, timestamp } from "./text.ts"

const MAX_MESSAGE_LENGTH = 1500

/** A condition as it should be, without the time at which it came to be so. */
export interface WantedCondition {
  readonly type: string
  readonly status: string
  readonly reason: string
  readonly message: string
}

export interface Problem {
  readonly reason: string
  readonly message: string
}

/** The types that the controller writes, and that the user's `status` may not. */
export const OUR_TYPES: ReadonlyArray<string> = ["Ready", "Reconciling", "Stalled", "Paused"]

export const storedConditions = (owner: KubeObject): ReadonlyArray<object> =>
  arrayAt(owner, "status", "conditions").filter((it): it is object => !!stringAt(it, "type"))

export const storedCondition = (owner: KubeObject, type: string): object | undefined =>
  storedConditions(owner).find((it) => stringAt(it, "type") === type)

export const conditionsOfPlan = (status: PlanStatus): ReadonlyArray<WantedCondition> =>
  Status.toConditions(status)

/** The three conditions that kstatus reads, of which at most the one of `holding` is true. */
export const notReady = (
  holding: "Reconciling" | "Stalled" | undefined,
  problem: Problem,
): ReadonlyArray<WantedCondition> =>
  ["Ready", "Reconciling", "Stalled"].map((type) => ({
    ...problem,
    type,
    status: type === holding ? "True" : "False",
  }))

/** The time of a transition moves only when the condition's status does. */
export function stamped(owner: KubeObject, wanted: WantedCondition, now: number): object {
  const { type, status, reason, message } = wanted
  const before = storedCondition(owner, type)
  const since = stringAt(before, "status") === status && stringAt(before, "lastTransitionTime")
  const { generation } = owner.metadata
  return {
    type,
    status,
    reason,
    message: clipped(message, MAX_MESSAGE_LENGTH),
    lastTransitionTime: since || timestamp(now),
    ...(generation !== undefined && { observedGeneration: generation }),
  }
}
