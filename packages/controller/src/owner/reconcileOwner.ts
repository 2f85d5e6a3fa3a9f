import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import {
  type Cluster,
  type ClusterError,
  DiscoveryUnavailable,
  type KubeObject,
  Unavailable,
} from "kubeplan"
import { persistenceOf } from "#core"
import { PAUSED } from "../model/marks.ts"
import { checkSpec } from "./checkSpec.ts"
import { conditionsOfPlan, notReady, type Problem, storedCondition } from "./conditions.ts"
import { deleteOwner } from "./deletion.ts"
import { acknowledgeRetry, patchMetadata } from "./metadata.ts"
import { describeChanges, notify, problemsOfPlan, recordEvent, reportProblems } from "./notices.ts"
import type { OwnerPass, OwnerResult } from "./OwnerPass.ts"
import { type OwnFields, ownStatus } from "./ownStatus.ts"
import { type Attempt, type Ran, resultOf, runPlan } from "./runPlan.ts"
import { writeStatus } from "./writeStatus.ts"

/** One pass over one owner. It fails only if the owner itself could not be read or written. */
export function reconcileOwner(
  pass: OwnerPass,
  owner: KubeObject,
): Effect.Effect<OwnerResult, ClusterError, Cluster> {
  const { deletionTimestamp, annotations, finalizers } = owner.metadata
  if (deletionTimestamp && !finalizers?.includes(pass.definition.form.finalizer))
    return Effect.succeed({ result: "done" })
  const step = deletionTimestamp ? deleteOwner : annotations?.[PAUSED] === "true" ? pause : converge
  return Effect.tapError(step(pass, owner), (error) =>
    persistenceOf(error) === "transient" || error._tag === "NotFound"
      ? Effect.void
      : reportProblems(pass, owner, [{ reason: error._tag, message: error.message }], {
          isWhole: false,
        }),
  )
}

const pause = Effect.fnUntraced(function* (
  pass: OwnerPass,
  owner: KubeObject,
): Effect.fn.Return<OwnerResult, ClusterError> {
  const paused = { reason: "Paused", message: `the annotation ${PAUSED} is "true"` }
  const isNew = !storedCondition(owner, "Paused")
  yield* writeStatus(pass, owner, { paused: { ...paused, type: "Paused", status: "True" } })
  if (isNew) yield* notify(pass, owner, { ...paused, type: "Normal" })
  return { result: "done" }
})

const converge = Effect.fnUntraced(function* (
  pass: OwnerPass,
  given: KubeObject,
): Effect.fn.Return<OwnerResult, ClusterError, Cluster> {
  const { form } = pass.definition
  const { finalizers = [] } = given.metadata
  const owner = finalizers.includes(form.finalizer)
    ? given
    : yield* patchMetadata(pass, given, { finalizers: [...finalizers, form.finalizer] })
  const checked = yield* Effect.result(checkSpec(form, owner))
  const attempt: Attempt = Result.isFailure(checked)
    ? Result.fail(checked.failure)
    : yield* runPlan(pass, owner, { name: "plan", build: form.plan, repair: true })
  if (Result.isSuccess(attempt)) {
    const hasOwnFailed = yield* conclude(pass, owner, attempt.success)
    const result = resultOf(attempt)
    return hasOwnFailed ? { ...result, backsOff: true } : result
  }
  yield* reportProblems(pass, owner, [attempt.failure], { isWhole: true })
  const conditions = notReady("Stalled", attempt.failure)
  yield* acknowledgeRetry(pass, yield* writeStatus(pass, owner, { conditions }))
  return resultOf(attempt)
})

/** Reports what the plan has come to. It says whether the user's own status has failed. */
const conclude = Effect.fnUntraced(function* (
  pass: OwnerPass,
  owner: KubeObject,
  ran: Ran,
): Effect.fn.Return<boolean, ClusterError, Cluster> {
  const { status: plan } = ran
  const computed = yield* Effect.result(ownStatus(pass.definition.form, owner, plan))
  let problem: Problem | undefined
  if (Result.isFailure(computed)) {
    const { error, message } = computed.failure
    if (error instanceof Unavailable || error instanceof DiscoveryUnavailable) return yield* error
    problem = { reason: "StatusFailed", message: `status() threw: ${message}` }
  }
  const write = (own: OwnFields | undefined): Effect.Effect<KubeObject, ClusterError> => {
    // While the plan is not complete, what it waits for says more.
    const stalls = plan.state === "Complete" ? problem : undefined
    const conditions = stalls ? notReady("Stalled", stalls) : conditionsOfPlan(plan)
    return writeStatus(pass, owner, { plan, conditions, own })
  }
  const ofPlan = problemsOfPlan(plan)
  // Whoever sees a failure in the status finds its Event.
  const { hadProblems } = yield* reportProblems(pass, owner, ofPlan.concat(problem ?? []), {
    isWhole: false,
  })
  const written = yield* write(Result.getOrUndefined(computed)).pipe(
    Effect.catchTag("InvalidObject", (error) => {
      if (problem || !pass.definition.form.status) return Effect.fail(error)
      problem = { reason: "StatusFailed", message: `status() was refused: ${error.message}` }
      return write(undefined)
    }),
  )
  const problems = ofPlan.concat(problem ?? [])
  yield* reportProblems(pass, owner, problems, { isWhole: true })
  yield* acknowledgeRetry(pass, written)

  const normal = (reason: string, message: string): Effect.Effect<void> =>
    notify(pass, owner, { type: "Normal", reason, message })
  const changes = describeChanges(ran.changes)
  if (storedCondition(owner, "Paused")) yield* normal("Resumed", "the pause has ended")
  if (hadProblems && problems.length === 0) yield* normal("Recovered", "nothing fails any more")
  // The changes are in the log already.
  if (changes && ran.previous?.state === "Complete" && ran.previous.revision === plan.revision)
    yield* recordEvent(pass, owner, { type: "Normal", reason: "Updated", message: changes })
  return problem !== undefined
})
