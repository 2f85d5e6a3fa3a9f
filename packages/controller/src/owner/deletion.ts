import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { Cluster, type ClusterError, type ClusterService, type KubeObject, Plan } from "kubeplan"
import { identityOf, refOf, stringAt, valueAt } from "#core"
import type { OwnersPlan, PlanForm } from "../model/Definition.ts"
import { FINALIZED } from "../model/marks.ts"
import { conditionsOfPlan, notReady } from "./conditions.ts"
import { asFinalizePlan } from "./finalizePlan.ts"
import { honourLastSpec } from "./lastSpec.ts"
import { acknowledgeRetry, patchMetadata } from "./metadata.ts"
import { describeTeardown, problemsOfPlan, reportProblems } from "./notices.ts"
import type { OwnerPass, OwnerResult } from "./OwnerPass.ts"
import { type Attempt, type Phase, resultOf, runPlan } from "./runPlan.ts"
import { writeStatus } from "./writeStatus.ts"

const isFinalized = ({ metadata }: KubeObject): boolean =>
  metadata.annotations?.[FINALIZED] === metadata.uid

const isComplete = (attempt: Attempt): boolean =>
  Result.isSuccess(attempt) && attempt.success.status.state === "Complete"

/** One pass over an owner that is being deleted: `finalize`, then the teardown, then the finalizer. */
export const deleteOwner = Effect.fnUntraced(function* (
  pass: OwnerPass,
  cached: KubeObject,
): Effect.fn.Return<OwnerResult, ClusterError, Cluster> {
  const { form } = pass.definition
  let owner = cached
  if (form.finalize && !isFinalized(owner)) {
    // Another replica may have finished it, and torn down what it made.
    const live = yield* pass.cluster.get(refOf(owner))
    if (!live || live.metadata.uid !== owner.metadata.uid) return { result: "done" }
    owner = live
  }
  const finalizers = owner.metadata.finalizers ?? []
  if (!finalizers.includes(form.finalizer)) return { result: "done" }
  const doubt = yield* honourLastSpec(pass, owner)
  if (doubt) {
    yield* reportProblems(pass, owner, [doubt], { isWhole: true })
    yield* writeStatus(pass, owner, { conditions: notReady("Stalled", doubt), isUnobserved: true })
    return { result: "error", backsOff: true }
  }

  if (form.finalize && !isFinalized(owner)) {
    const attempt = yield* finalize(pass, owner, form.finalize)
    if (!isComplete(attempt)) {
      if (!(yield* isHopeless(pass, owner, attempt))) return yield* unfinished(pass, owner, attempt)
      // Such a Namespace takes no Events either.
      const why = "finalize cannot be completed, since the namespace is being deleted"
      pass.log("warn", `FinalizeSkipped: ${why}`)
    }
    // The teardown deletes what `finalize` has made, so only the owner can tell that it has run.
    owner = yield* patchMetadata(pass, owner, { annotations: { [FINALIZED]: owner.metadata.uid } })
  }

  const build = (): Effect.Effect<OwnersPlan> => Effect.succeed(Plan.teardown(form.teardown))
  const attempt = yield* runPlan(pass, owner, { name: "teardown", build, repair: true })
  if (!isComplete(attempt)) return yield* unfinished(pass, owner, attempt)
  const message = describeTeardown(Result.getOrUndefined(attempt)?.changes ?? [])
  const others = (owner.metadata.finalizers ?? []).filter((it) => it !== form.finalizer)
  if (others.length > 0) {
    // The owner stays for a while, and must not go on saying that it is ready.
    const problem = { reason: "Deleted", message }
    const plan = Result.getOrUndefined(attempt)?.status
    owner = yield* writeStatus(pass, owner, { plan, conditions: notReady(undefined, problem) })
  }
  yield* patchMetadata(pass, owner, { finalizers: others })
  pass.log("info", message)
  return { result: "done" }
})

function finalize(
  pass: OwnerPass,
  owner: KubeObject,
  build: NonNullable<PlanForm["finalize"]>,
): Effect.Effect<Attempt, ClusterError, Cluster> {
  const phase: Phase = {
    name: "finalize",
    build: (it) => Effect.map(build(it), (plan) => asFinalizePlan(plan, it)),
    repair: false,
  }
  return Cluster.use((cluster) =>
    Effect.provideService(runPlan(pass, owner, phase), Cluster, untilFinalized(cluster, owner)),
  )
}

/** The engine reads the owner before each write. Shown none, it stops a replica that comes too late. */
function untilFinalized(cluster: ClusterService, owner: KubeObject): ClusterService {
  const identity = identityOf(refOf(owner))
  return {
    ...cluster,
    get: (ref, options) =>
      Effect.map(cluster.get(ref, options), (live) =>
        live && identityOf(refOf(live)) === identity && isFinalized(live) ? undefined : live,
      ),
  }
}

/**
 * Nothing can be created in a Namespace that is being deleted, and all in it is going. To wait for
 * something there would hold the Namespace for ever.
 */
const isHopeless = Effect.fnUntraced(function* (
  { cluster, fieldManager }: OwnerPass,
  { metadata: { namespace } }: KubeObject,
  attempt: Attempt,
): Effect.fn.Return<boolean, ClusterError> {
  if (!namespace) return false
  if (Result.isSuccess(attempt) && attempt.success.status.state !== "Failed") {
    const { watch, errors } = attempt.success
    const subjects = [...watch, ...errors.map(({ error }) => valueAt(error, "subject"))]
    const isLocal = (subject: unknown): boolean =>
      !!stringAt(subject, "name") && (stringAt(subject, "namespace") ?? namespace) === namespace
    const waitsBlindly = watch.length === 0 && errors.length === 0 && isWaiting(attempt)
    if (!waitsBlindly && !subjects.some(isLocal)) return false
  }
  // A dry run tells without the right to read Namespaces, which is cluster-wide.
  const metadata = { name: "", generateName: "kubeplan-", namespace }
  const probe = { apiVersion: "v1", kind: "Secret", metadata }
  const answer = yield* Effect.result(cluster.create(probe, { dryRun: true, fieldManager }))
  return Result.isFailure(answer) && answer.failure._tag === "Terminating"
})

const isWaiting = ({ success }: Extract<Attempt, { _tag: "Success" }>): boolean =>
  success.status.tasks.some(({ state }) => state === "Waiting")

const unfinished = Effect.fnUntraced(function* (
  pass: OwnerPass,
  owner: KubeObject,
  attempt: Attempt,
): Effect.fn.Return<OwnerResult, ClusterError> {
  const plan = Result.getOrUndefined(attempt)?.status
  const problems = Result.isFailure(attempt) ? [attempt.failure] : problemsOfPlan(plan)
  const conditions = Result.isFailure(attempt)
    ? notReady("Stalled", attempt.failure)
    : conditionsOfPlan(attempt.success.status)
  yield* reportProblems(pass, owner, problems, { isWhole: true })
  yield* acknowledgeRetry(pass, yield* writeStatus(pass, owner, { plan, conditions }))
  return resultOf(attempt)
})
