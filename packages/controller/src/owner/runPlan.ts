import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import {
  type Cluster,
  type ClusterError,
  type KubeObject,
  type Pass,
  Plan,
  type PlanEvent,
  type PlanStatus,
  Status,
} from "kubeplan"
import { cloneJson, jsonEquals, persistenceOf, valueAt } from "#core"
import type { OwnersPlan, UserCall } from "../model/Definition.ts"
import { RETRY } from "../model/marks.ts"
import { callUser } from "../model/userCall.ts"
import type { Problem } from "./conditions.ts"
import { describeChanges } from "./notices.ts"
import type { OwnerPass, OwnerResult } from "./OwnerPass.ts"
import { inOwnersNamespace } from "./ownStatus.ts"

/** The plan could not be run at all. */
export interface NotRun extends Problem {
  readonly backsOff: boolean
  /** What the user's function threw. It may quote a Secret, so only the message is shown. */
  readonly thrown?: unknown
}

export interface Ran extends Pass<unknown> {
  readonly plan: OwnersPlan
  readonly previous: PlanStatus | undefined
}

export type Attempt = Result.Result<Ran, NotRun>

export interface Phase {
  /** The name of the user's function, for messages. */
  readonly name: string
  readonly build: (owner: KubeObject) => UserCall<OwnersPlan>
  /** Finished tasks run again, and so undo drift. */
  readonly repair: boolean
}

export const asksForRetry = ({ metadata }: KubeObject): boolean =>
  metadata.annotations?.[RETRY] !== undefined

const dueNow = (status: PlanStatus): PlanStatus => ({
  ...status,
  tasks: status.tasks.map(({ retryAt: _retryAt, ...task }) => task),
})

/** Custom tasks that have thrown. They get new tries, as a hand-written controller's code would. */
const hasThrown = (status: PlanStatus | undefined): boolean =>
  status?.tasks.some((it) => it.state === "Failed" && it.error === "TaskFailed" && !it.once) ??
  false

const onlyThrownHaveFailed = (status: PlanStatus | undefined): boolean =>
  hasThrown(status) &&
  !status?.tasks.some((it) => it.state === "Failed" && (it.error !== "TaskFailed" || it.once))

const previousStatus = Effect.fnUntraced(function* (pass: OwnerPass, owner: KubeObject) {
  const stored = valueAt(owner, "status", "plan")
  const { plan: known } = pass.memory
  const read = yield* Effect.result(
    Status.decode(known && jsonEquals(known.stored, stored) ? known.latest : stored),
  )
  const isAsked = asksForRetry(owner)
  if (Result.isSuccess(read))
    return read.success && (pass.isChanged || isAsked) ? dueNow(read.success) : read.success
  // The record remembers what must not run twice. Even so, a newer release may have written this.
  if (isAsked || owner.metadata.deletionTimestamp) return undefined
  const message = `${read.failure.message}; to start it anew, set the annotation ${RETRY}`
  return yield* Effect.fail<NotRun>({ reason: "InvalidStatus", message, backsOff: false })
})

export const buildPlan = (
  owner: KubeObject,
  { name, build }: Pick<Phase, "name" | "build">,
): Effect.Effect<OwnersPlan, NotRun, Cluster> =>
  inOwnersNamespace(
    owner,
    callUser(() => build(cloneJson(owner))),
  ).pipe(
    Effect.mapError(({ message, error: thrown }): NotRun => {
      return {
        reason: "PlanFailed",
        message: `${name}() threw: ${message}`,
        backsOff: true,
        thrown,
      }
    }),
  )

/** Builds a plan from the owner, and makes one pass of it in the owner's set. */
export const runPlan = Effect.fnUntraced(function* (
  pass: OwnerPass,
  owner: KubeObject,
  { name, build, repair }: Phase,
): Effect.fn.Return<Attempt, ClusterError, Cluster> {
  const built = buildPlan(owner, { name, build })
  const ready = yield* Effect.result(Effect.all([built, previousStatus(pass, owner)]))
  if (Result.isFailure(ready)) return Result.fail(ready.failure)
  const [plan, status] = ready.success
  // A task of the plans that end an owner has nothing to do with a namesake in the plan before.
  const previous =
    owner.metadata.deletionTimestamp && status?.plan !== plan?.name ? undefined : status

  const onEvent = (event: PlanEvent): void => {
    if (event.type === "Warning") pass.log("warn", event.message)
  }
  const ran = yield* Effect.result(
    Plan.reconcile(plan, {
      owner,
      status: previous,
      // A custom task's function is no part of the revision, and may depend on any field of the spec.
      revision: `${owner.metadata.generation}`,
      repair,
      retryFailed: asksForRetry(owner) || (!repair && onlyThrownHaveFailed(previous)),
      checkOwner: true,
      onExisting: "fail",
      fieldManager: pass.fieldManager,
      readiness: pass.definition.form.readiness,
      onEvent,
    }),
  )
  yield* pass.checkReads
  if (Result.isFailure(ran)) {
    const error = ran.failure
    if (error._tag === "Conflict") return yield* error
    return Result.fail({ reason: error._tag, message: error.message, backsOff: false })
  }
  // The write of the status may fail, and the next pass should still know what this one did.
  pass.memory.plan = { stored: valueAt(owner, "status", "plan"), latest: ran.success.status }
  const changes = describeChanges(ran.success.changes)
  if (changes) pass.log("info", changes)
  return Result.succeed({ ...ran.success, plan, previous })
})

export function resultOf(attempt: Attempt): OwnerResult {
  if (Result.isFailure(attempt)) return { result: "stalled", backsOff: attempt.failure.backsOff }
  const { plan, status, requeueAfter, watch, changes, errors } = attempt.success
  const isRetrying = status.tasks.some(({ state }) => state === "Retrying")
  const running = isRetrying ? "error" : "waiting"
  return {
    result: status.state === "Running" ? running : status.state === "Failed" ? "stalled" : "done",
    requeueAfter,
    backsOff: hasThrown(status),
    plan,
    watch,
    changes,
    isDisturbed: errors.some(({ error }) => persistenceOf(error) === "transient"),
  }
}
