import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Cluster, ClusterError, KubeObject } from "kubeplan"
import { isRefusal, numberAt, persistenceOf, recordKeeps, stringAt, valueAt } from "#core"
import { checkSpec } from "./checkSpec.ts"
import { storedCondition } from "./conditions.ts"
import type { OwnerPass } from "./OwnerPass.ts"
import { buildPlan, type NotRun } from "./runPlan.ts"

/**
 * A user may ask to keep something and delete the owner before any pass has recorded that. The plan
 * of the last spec is not run, but what it keeps must outlive the teardown. This gives the problem
 * if there is no telling yet what it keeps.
 */
export const honourLastSpec = Effect.fnUntraced(function* (
  { definition: { form }, fieldManager }: OwnerPass,
  owner: KubeObject,
): Effect.fn.Return<NotRun | undefined, ClusterError, Cluster> {
  if (isHonoured(owner)) return undefined
  const hasRun = valueAt(owner, "status", "plan") !== undefined
  // A refusal may last for ever, so it must not hold an owner whose plan has never run.
  const leavesDoubt = (error: unknown): boolean =>
    persistenceOf(error) === "transient" || (hasRun && isRefusal(error))
  const built = yield* Effect.result(
    Effect.andThen(checkSpec(form, owner), buildPlan(owner, { name: "plan", build: form.plan })),
  )
  // A spec that gives no valid plan must not block the deletion. The teardown reports a bad record.
  if (Result.isFailure(built)) return leavesDoubt(built.failure.thrown) ? built.failure : undefined
  const revision = `${owner.metadata.generation}`
  const recorded = yield* Effect.result(
    recordKeeps(built.success, { owner, fieldManager, revision }),
  )
  if (Result.isSuccess(recorded) || !leavesDoubt(recorded.failure)) return undefined
  return { reason: recorded.failure._tag, message: recorded.failure.message, backsOff: true }
})

/** The deletion raises the generation by one, and a pass writes that one only after the step above. */
function isHonoured(owner: KubeObject): boolean {
  const lag =
    (owner.metadata.generation ?? 0) - (numberAt(owner, "status", "observedGeneration") ?? 0)
  return lag <= 0 || (lag === 1 && stringAt(storedCondition(owner, "Ready"), "status") === "True")
}
