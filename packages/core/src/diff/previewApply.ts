import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { bodyOf } from "../apply/body.ts"
import { type Decision, decide, sameContent } from "../apply/decide.ts"
import type { Desired } from "../apply/desired.ts"
import { checkCreatable, send, strategyPatch } from "../apply/send.ts"
import { anyServed, locate, resolveKinds } from "../engine/kinds.ts"
import type { Session, TaskRun } from "../engine/Session.ts"
import { settleAll } from "../engine/settle.ts"
import type { KubeplanError } from "../errors/classify.ts"
import type { ClusterError } from "../errors/cluster.ts"
import { readFresh } from "../live/readMembers.ts"
import { withMetadata } from "../object/edit.ts"
import { appliedFields, leavesIn } from "../object/fieldSet.ts"
import { jsonEquals } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { inStages } from "../object/order.ts"
import { groupKindOf, identityOf } from "../object/ref.ts"
import { claim, confirm } from "../set/claims.ts"
import type { Action } from "../task/Change.ts"
import { overlaid } from "./fields.ts"
import type { Preview } from "./Preview.ts"
import { visibleChanges } from "./visible.ts"

interface Prediction {
  readonly action: Action
  readonly after: KubeObject
  readonly reason?: string | undefined
  readonly unchecked?: string | undefined
}

interface Subject {
  readonly desired: Desired
  readonly live: KubeObject | undefined
  readonly decision: Extract<Decision, { readonly _tag: "Send" }>
  readonly isServed: boolean
}

/** What `applyObjects` would do, by the same decisions and a dry run in place of each write. */
export const previewApply = Effect.fnUntraced(function* (
  run: TaskRun,
  preview: Preview,
  all: ReadonlyArray<Desired>,
): Effect.fn.Return<void, KubeplanError> {
  const { session, path } = run
  if (session.store) yield* claim(run, session.store, all)
  const resolutionOf = yield* resolveKinds(
    session.cluster,
    all.map(({ ref }) => ref),
  )
  const readable = all.flatMap(({ ref }) => {
    const served = anyServed(resolutionOf(ref))
    return served ? [locate(ref, served, session.namespace)] : []
  })
  const existing = yield* readFresh(session, readable, () => true)
  preview.overlay(existing, all)

  const previewOne = Effect.fnUntraced(function* (desired: Desired) {
    const live = existing.get(desired.identity)
    const decision = decide(session, desired, live)
    if (decision._tag === "OwnedByOther") return yield* decision
    if (decision._tag === "Leave") {
      if (decision.joins) return session.log.report(path, desired, "configured", ONLY_MARKS)
      return session.log.report(path, desired, "unchanged")
    }
    const isServed = resolutionOf(desired.ref)._tag === "Served"
    const { action, after, reason, unchecked } = yield* predict(session, preview, {
      desired,
      live,
      decision,
      isServed,
    })
    if (action === "unchanged") return session.log.report(path, desired, action)
    const fields = visibleChanges(action === "created" ? undefined : live, after)
    session.log.report(
      path,
      desired,
      action,
      reason ?? (fields.length === 0 && live ? ONLY_MARKS : undefined),
    )
    preview.details.set(
      `${path} ${desired.identity}`,
      unchecked ? { fields, unchecked } : { fields },
    )
    const stored = withMetadata(after, { uid: after.metadata.uid ?? `preview ${desired.identity}` })
    preview.write(desired, stored)
    confirm(run, desired, stored)
  })
  for (const stage of inStages(all, (it) => it.stage)) {
    session.log.expect(path, stage)
    yield* settleAll(stage, previewOne)
  }
})

const ONLY_MARKS = "only kubeplan's marks and field ownership change"

const predict = Effect.fnUntraced(function* (
  session: Session,
  preview: Preview,
  { desired, live, decision, isServed }: Subject,
): Effect.fn.Return<Prediction, ClusterError> {
  const { cluster, fieldManager } = session
  const body = bodyOf(session, desired, live)
  const estimated = (): KubeObject =>
    overlaid(live, body, live && appliedFields(live, fieldManager)) as KubeObject
  const estimate = (unchecked: string): Prediction => {
    const after = estimated()
    return {
      action: !live ? "created" : sameContent(live, after) ? "unchanged" : "configured",
      after,
      unchecked,
    }
  }
  if (!isServed) return estimate("its version is not served until the CRD is applied")
  if (preview.touches(desired.identity)) return estimate("an earlier task changes it first")
  if (live?.metadata.deletionTimestamp) {
    return {
      action: "created",
      after: body,
      unchecked: "it is being deleted, and will then be created again",
    }
  }

  const result = yield* Effect.result(
    send(cluster, body, { fieldManager, force: decision.force, dryRun: true }),
  )
  if (Result.isSuccess(result)) {
    const after = result.success.object
    if (!live) return { action: "created", after }
    const keepsOwnership = jsonEquals(
      appliedFields(live, fieldManager),
      appliedFields(after, fieldManager),
    )
    const leftovers = decision.predecessors.flatMap(
      (entry) => leavesIn(entry.fieldsV1 ?? {}, body).unnamed,
    )
    const isSame =
      sameContent(live, after) &&
      (!session.store || (keepsOwnership && decision.predecessors.length === 0))
    const unchecked =
      leftovers.length > 0 ? `adoption also removes or resets ${leftovers.join(", ")}` : undefined
    return { action: isSame && !unchecked ? "unchanged" : "configured", after, unchecked }
  }

  const error = result.failure
  if (error._tag === "ImmutableField" && decision.mayRecreate) {
    yield* checkCreatable(cluster, bodyOf(session, desired, undefined), fieldManager)
    const reason = `${error.fields.join(", ")} cannot be changed`
    return { action: "replaced", after: estimated(), reason }
  }
  const excuse = excuseFor(error, preview, { desired, body })
  return excuse === undefined ? yield* error : estimate(excuse)
})

/** Why a refused dry run does not mean that the real run would be refused. */
function excuseFor(
  error: ClusterError,
  preview: Preview,
  { desired: { ref }, body }: { readonly desired: Desired; readonly body: KubeObject },
): string | undefined {
  const namespace = identityOf({ apiVersion: "v1", kind: "Namespace", name: ref.namespace ?? "" })
  if (error._tag === "NamespaceNotFound") {
    return preview.touches(namespace)
      ? "its Namespace does not exist until the plan creates it"
      : undefined
  }
  if (error._tag === "InvalidObject") {
    if (preview.crds.has(groupKindOf(ref))) return "the plan changes its schema first"
    return strategyPatch(body, error) && "its update strategy has to be patched first"
  }
  const isRefusal =
    error._tag === "Forbidden" || error._tag === "NotFound" || error._tag === "Rejected"
  return isRefusal && preview.hasWritten && /not found|was found/.test(error.detail)
    ? `it refers to something that the plan may create first: ${error.detail}`
    : undefined
}
