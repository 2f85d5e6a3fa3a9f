import * as Effect from "effect/Effect"
import { Cluster, type KubeObject, type PlanStatus } from "kubeplan"
import { cloneJson, inNamespace, isRecord, type JsonRecord, stringAt, valueAt } from "#core"
import type { PlanForm } from "../model/Definition.ts"
import { callUser, type Thrown } from "../model/userCall.ts"
import { OUR_TYPES, type WantedCondition } from "./conditions.ts"

/** What the user's `status` function returned, checked. */
export interface OwnFields {
  readonly fields: JsonRecord
  readonly conditions: ReadonlyArray<WantedCondition>
}

const STATUSES = new Map<unknown, string>([
  [true, "True"],
  [false, "False"],
  ...["True", "False", "Unknown"].map((it) => [it, it] as const),
])
const REASON = /^[A-Za-z]([\w,:]*\w)?$/

function conditionFrom(
  given: unknown,
  index: number,
  all: ReadonlyArray<unknown>,
): WantedCondition {
  const [type = "", reason = ""] = [stringAt(given, "type"), stringAt(given, "reason")]
  const status = STATUSES.get(valueAt(given, "status"))
  if (!type) throw new TypeError(`condition ${index + 1} needs a type`)
  const about = `the condition "${type}"`
  if (OUR_TYPES.includes(type)) throw new TypeError(`${about} is the controller's own`)
  if (all.findIndex((it) => stringAt(it, "type") === type) < index)
    throw new TypeError(`${about} is listed twice`)
  if (!status) throw new TypeError(`${about} needs a status of true, false or "Unknown"`)
  if (!REASON.test(reason)) throw new TypeError(`${about} needs a reason, such as "InSync"`)
  return { type, status, reason, message: stringAt(given, "message") ?? "" }
}

function checked(returned: unknown): OwnFields {
  if (returned === undefined) return { fields: {}, conditions: [] }
  if (!isRecord(returned)) throw new TypeError("it must return an object of status fields")
  const { conditions = [], ...fields } = JSON.parse(JSON.stringify(returned)) as JsonRecord
  const ours = ["plan", "observedGeneration"].find((field) => field in fields)
  if (ours) throw new TypeError(`the field "${ours}" is the controller's own`)
  if (!Array.isArray(conditions)) throw new TypeError('"conditions" must be a list')
  return { fields, conditions: conditions.map(conditionFrom) }
}

export function ownStatus(
  { status }: PlanForm,
  owner: KubeObject,
  plan: PlanStatus,
): Effect.Effect<OwnFields, Thrown, Cluster> {
  if (!status) return Effect.succeed(checked(undefined))
  return inOwnersNamespace(
    owner,
    callUser(() => Effect.map(status(cloneJson(owner), cloneJson(plan)), checked)),
  )
}

export const inOwnersNamespace = <A, E>(
  { metadata }: KubeObject,
  effect: Effect.Effect<A, E, Cluster>,
): Effect.Effect<A, E, Cluster> =>
  Cluster.use((cluster) =>
    Effect.provideService(
      effect,
      Cluster,
      inNamespace(cluster, metadata.namespace ?? cluster.defaultNamespace),
    ),
  )
