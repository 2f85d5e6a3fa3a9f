import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Deletions } from "../../inventory/Inventory.ts"
import { keepingMarks } from "../../model/apply/body.ts"
import { isKept } from "../../model/apply/keep.ts"
import {
  decideDelete,
  type DeleteDecision,
  type DeleteRequest,
  SUPERSEDED,
} from "../../model/decisions/delete.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { KEEP } from "../../model/object/marks.ts"
import { describeRef, refOf, type Target, targetOf } from "../../model/object/ref.ts"
import { type Awaited, describeTerminating } from "../../model/task/awaiting.ts"
import type { Settings } from "../../model/task/Settings.ts"
import { factsOf } from "../../writer/gate/facts.ts"
import { gateNeedsBody, whereAllowed } from "../../writer/gate/reading.ts"
import { deletesItsClaims, keepClaims } from "../../writer/gate/statefulSets.ts"
import type { OpenScope } from "../TaskKind.ts"
import { settleAll } from "./settle.ts"

export interface DeleteTarget extends Target {
  readonly live: KubeObject
}

/** What the steps of one removal share. */
export interface Removal {
  readonly scope: OpenScope
  readonly request: DeleteRequest
  readonly record: Deletions
}

const MAX_ATTEMPTS = 6

/** Deletes objects in parallel, and returns those that are still there. */
export const deleteStage = Effect.fnUntraced(function* (
  removal: Removal,
  stage: ReadonlyArray<DeleteTarget>,
): Effect.fn.Return<ReadonlyArray<Awaited>, KubeplanError> {
  const deleted = new Set<DeleteTarget>()
  yield* settleAll(stage, (target) =>
    Effect.map(deleteOne(removal, target), (isDeleted) => isDeleted && deleted.add(target)),
  )
  return yield* stillThere(
    removal,
    stage.filter((it) => deleted.has(it)),
  )
})

/** The reply to a delete does not reliably say whether the object is gone, so it is read again. */
export const stillThere = Effect.fnUntraced(function* (
  { scope, record }: Removal,
  deleted: ReadonlyArray<DeleteTarget>,
): Effect.fn.Return<ReadonlyArray<Awaited>, ClusterError> {
  const remaining = yield* scope.reader.fresh(deleted)
  const awaited: Array<Awaited> = []
  const gone: Array<DeleteTarget> = []
  for (const target of deleted) {
    const { uid = "" } = target.live.metadata
    const metadata = remaining.get(target.identity)?.metadata
    if (metadata) scope.progress.deleting.set(target.identity, uid)
    if (metadata?.uid === uid)
      awaited.push({ ref: target.ref, reason: describeTerminating(metadata) })
    else gone.push(target)
  }
  record.forget(gone)
  return awaited
})

/** Deletes the object as it was judged, and judges it again if it has changed since. */
export const deleteOne = Effect.fnUntraced(function* (
  removal: Removal,
  target: DeleteTarget,
): Effect.fn.Return<boolean, KubeplanError> {
  const { scope, request, record } = removal
  const { writer, reader, reporter } = scope
  const skip = (reason: string): false => (reporter.report(target, "skipped", reason), false)
  let judged = target.live
  let note: string | undefined
  const attemptDelete = Effect.gen(function* () {
    const detached = yield* detachClaims(removal, judged)
    if (detached.kept > 0) note = "its claims stay; pruneData allows deleting them"
    return yield* writer.delete(detached.live, request.options)
  })
  for (let attempt = 1; !judged.metadata.deletionTimestamp; attempt++) {
    const result = yield* Effect.result(attemptDelete)
    if (Result.isSuccess(result)) {
      reporter.report(target, result.success === "absent" ? "absent" : "deleted", note)
      return true
    }
    if (result.failure._tag !== "Conflict" || attempt >= MAX_ATTEMPTS) return yield* result.failure
    const live = yield* reader.get(target.ref, { metadataOnly: !gateNeedsBody(target.ref) })
    if (live && live.metadata.uid !== judged.metadata.uid) return yield* result.failure
    const decision = decideDelete(request, factsOf(scope, request, target, live))
    if (decision._tag === "OwnedByOther") return yield* decision
    if (decision._tag === "Absent") break
    if (decision._tag !== "Delete") {
      yield* protectFromCollector(scope, request, decision)
      return skip(decision.reason)
    }
    if (!(yield* record.markPendingDelete([target]))) return skip(SUPERSEDED)
    judged = decision.live
  }
  reporter.report(target, "deleted", note)
  return true
})

/** A StatefulSet's claims need `pruneData` to be deleted with it, as they would on their own. */
const detachClaims = Effect.fnUntraced(function* (
  { scope: { reader, writer, reporter }, request: { cause, options } }: Removal,
  live: KubeObject,
): Effect.fn.Return<{ readonly live: KubeObject; readonly kept: number }, ClusterError> {
  if (cause === "delete" || !deletesItsClaims(live)) return { live, kept: 0 }
  const onlyIfKept = options.pruneData === true
  const detached = yield* whereAllowed(keepClaims(reader, writer, live, { onlyIfKept }))
  if (!detached && !onlyIfKept) {
    reporter.warn(
      `${describeRef(refOf(live))}: its claims go with it, as its retention policy says; to keep them, allow the run to list and patch PersistentVolumeClaims`,
    )
  }
  return detached ?? { live, kept: 0 }
})

/**
 * Removes the set's owner reference from an object that stays, or the garbage collector would
 * delete it with the owner. A kept object is also annotated, since the task that keeps it may leave
 * the plan.
 */
export const protectFromCollector = Effect.fnUntraced(function* (
  { writer, inventory, settings }: OpenScope,
  { cause }: DeleteRequest,
  decision: Extract<DeleteDecision, { readonly reason: string }>,
): Effect.fn.Return<void, ClusterError> {
  const { live } = decision
  const keeps = decision._tag === "Spare" && decision.isKept === true
  if (!live || !inventory.set || (decision._tag === "Spare" && !keeps && cause !== "teardown"))
    return
  const annotates = keeps && needsKeepAnnotation(live, settings)
  const marks = keepingMarks(live, inventory.set, { annotates })
  if (marks) {
    const patch = Effect.catchTag(writer.patchMetadata(live, marks), "NotFound", () => Effect.void)
    yield* keeps ? patch : whereAllowed(patch)
  }
  // From now on the annotation alone keeps it, so that taking that off lets it go.
  const target = targetOf(refOf(live))
  if (keeps && !settings.index.mentions(target.ref).some(({ role }) => role === "wants"))
    inventory.amend(target, { keptBy: undefined })
})

/**
 * Whether a kept object needs our annotation to stay kept. Another tool's keep mark is enough, unless
 * a parallel Apply could remove it. An Apply leaves the object kept if the plan shows a wish to keep
 * it, but cannot know of one that a dynamic task makes only as it runs.
 */
function needsKeepAnnotation(live: KubeObject, { index }: Settings): boolean {
  if (!isKept(live)) return true
  if (live.metadata.annotations?.[KEEP] !== undefined) return false
  const ref = refOf(live)
  const isKeptByDynamicTask = index.task(index.keeper(ref))?.isDynamic === true
  return isKeptByDynamicTask && index.mentions(ref).some(({ role }) => role === "wants")
}
