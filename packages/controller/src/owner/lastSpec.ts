import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { type Cluster, type KubeObject, Plan } from "kubeplan"
import { leavesDoubt, numberAt, recordKeeps, stringAt } from "#core"
import { checkSpec } from "./checkSpec.ts"
import { type Problem, storedCondition } from "./conditions.ts"
import type { OwnerPass } from "./OwnerPass.ts"
import { buildPlan, type NotRun } from "./runPlan.ts"

/**
 * A user may ask to keep something and delete the owner before any pass has recorded that. The plan
 * of the last spec is not run, but what it keeps must outlive the teardown. This gives the problem
 * if there is no telling yet what it keeps.
 */
export const honourLastSpec = Effect.fnUntraced(function* (
  pass: OwnerPass,
  owner: KubeObject,
): Effect.fn.Return<Problem | undefined, never, Cluster> {
  // The deletion raises the generation by one, and a pass reports that one only after this step.
  const { generation = 0 } = owner.metadata
  const lag = generation - (numberAt(owner, "status", "observedGeneration") ?? 0)
  if (lag <= 0) return undefined
  const recorded = yield* Effect.result(recordKeepsOfSpec(pass, owner))
  const hasRunInFull = lag === 1 && stringAt(storedCondition(owner, "Ready"), "status") === "True"
  if (Result.isSuccess(recorded) || hasRunInFull || (yield* hasNoMembers(owner))) return undefined
  const { reason, message, thrown } = recorded.failure
  if (leavesDoubt(thrown))
    return { reason, message: `the teardown waits to learn what the last spec keeps: ${message}` }
  // A spec that gives no valid plan must not block the deletion.
  pass.log("warn", `the teardown cannot tell what the last spec keeps, and goes on: ${message}`)
  return undefined
})

const recordKeepsOfSpec = Effect.fnUntraced(function* (
  { definition: { form }, fieldManager }: OwnerPass,
  owner: KubeObject,
): Effect.fn.Return<void, NotRun, Cluster> {
  yield* checkSpec(form, owner)
  const plan = yield* buildPlan(owner, { name: "plan", build: form.plan })
  const options = { owner, fieldManager, revision: `${owner.metadata.generation}` }
  yield* Effect.mapError(recordKeeps(plan, options), (thrown): NotRun => {
    return { reason: thrown._tag, message: thrown.message, backsOff: true, thrown }
  })
})

const hasNoMembers = (owner: KubeObject): Effect.Effect<boolean, never, Cluster> =>
  Effect.match(Plan.inspect({ owner }), {
    onSuccess: (set) => (set?.members ?? []).every(({ state }) => state === "Missing"),
    onFailure: () => false,
  })
