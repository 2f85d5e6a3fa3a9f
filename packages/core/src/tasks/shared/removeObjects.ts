import * as Effect from "effect/Effect"
import type { Deletions } from "../../inventory/Inventory.ts"
import { type DeleteRequest, SUPERSEDED } from "../../model/decisions/delete.ts"
import { inDeleteOrder } from "../../model/decisions/deleteOrder.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { inStages, stageOf } from "../../model/object/order.ts"
import { describeRef, kindKey, type ObjectRef } from "../../model/object/ref.ts"
import { type Awaited, outcomeOf } from "../../model/task/awaiting.ts"
import { done, type Outcome } from "../../model/task/Outcome.ts"
import { waitsFor } from "../../model/task/Settings.ts"
import { type Candidates, planDeletes } from "../../writer/gate/planDeletes.ts"
import { whereAllowed } from "../../writer/gate/reading.ts"
import type { OpenScope } from "../TaskKind.ts"
import {
  deleteOne,
  deleteStage,
  type DeleteTarget,
  protectFromCollector,
  type Removal,
  stillThere,
} from "./deleteStage.ts"
import { namingOwners } from "./namingOwners.ts"
import { ownRightsAmong } from "./ownRights.ts"
import { settleAll } from "./settle.ts"

/** One pass of Delete, Toggle off, prune or teardown. */
export const removeObjects = Effect.fnUntraced(
  function* (
    scope: OpenScope,
    candidates: Candidates,
    request: DeleteRequest,
  ): Effect.fn.Return<Outcome, KubeplanError> {
    const { reporter, inventory, settings, writer } = scope
    const cleared =
      request.cause === "toggle"
        ? yield* scope.clearances.take(scope, candidates.refs, request)
        : undefined
    const record = withConfirmedValues(cleared?.record ?? inventory.deletions(request.cause), scope)
    const judged = cleared?.planned ?? (yield* planDeletes(scope, candidates, request))
    const planned = inStages(judged, ({ ref }) => stageOf(ref))
      .flat()
      .reverse()
    const targets = planned.flatMap(({ decision, ref, identity }) => {
      const position = candidates.areRecorded ? inventory.positionOf(identity) : undefined
      return decision._tag === "Delete" ? [{ ref, identity, position, live: decision.live }] : []
    })
    const ownRights = yield* ownRightsAmong(writer.cluster, targets)
    const stages = inDeleteOrder(targets.filter((it) => !ownRights.includes(it)))
    reporter.expect(planned)
    // These entries leave the record. That of an object which somebody wants stays, even if the
    // object is not ours.
    const going = planned.filter(
      ({ decision, facts }) => decision._tag !== "Spare" && facts?.wantedBy === undefined,
    )
    if (cleared) yield* scope.values.confirmWishes(cleared.record)
    const mayGoOn =
      cleared !== undefined || going.length === 0 || (yield* record.markPendingDelete(going))

    for (const { decision, ...target } of planned) {
      if (decision._tag === "Absent") reporter.report(target, "absent")
      else if (decision._tag !== "Delete") {
        if (mayGoOn) yield* protectFromCollector(scope, request, decision)
        reporter.report(target, "skipped", decision.reason)
      } else if (!mayGoOn) reporter.report(target, "skipped", SUPERSEDED)
    }
    if (!mayGoOn) return done
    record.forget(going.filter(({ decision }) => decision._tag !== "Delete"))

    const removal = { scope, request, record }
    const waits = waitsFor(settings, request.options)
    for (const stage of stages) {
      const awaited = yield* deleteStage(removal, stage)
      if (waits && awaited.length > 0) return outcomeOf(awaited)
    }
    const endsSet = request.cause === "teardown" && going.length === planned.length
    const awaited = yield* deleteOwnRights(removal, ownRights, { endsSet })
    return waits ? outcomeOf(awaited) : done
  },
  (effect, scope) => namingOwners(againIfKindGoes(effect), scope),
)

/**
 * A kind or a version can go at any step, as when its CRD is being deleted. The pass then starts
 * over, once for each, so that the gate decides from discovery what that means.
 */
function againIfKindGoes(
  pass: Effect.Effect<Outcome, KubeplanError>,
  gone: ReadonlyArray<string> = [],
): Effect.Effect<Outcome, KubeplanError> {
  return Effect.catchTag(pass, "UnknownKind", (error) => {
    const kind = kindKey(error.subject)
    return gone.includes(kind) ? Effect.fail(error) : againIfKindGoes(pass, [...gone, kind])
  })
}

/**
 * Reads the values again after the pending-delete mark is written. If one changes later still, the
 * run that sees the change also finds the mark, and cancels the deletion.
 */
const withConfirmedValues = (record: Deletions, { values }: OpenScope): Deletions => ({
  ...record,
  markPendingDelete: (targets) =>
    Effect.tap(record.markPendingDelete(targets), (mayGoOn) =>
      mayGoOn ? values.confirmWishes() : Effect.void,
    ),
})

/**
 * Deletes the objects that grant this run its rights. Once the first is gone, the server may refuse
 * to delete the rest. So the first is made the owner of the rest and of the record, and the garbage
 * collector finishes the work.
 */
const deleteOwnRights = Effect.fnUntraced(function* (
  removal: Removal,
  [first, ...others]: ReadonlyArray<DeleteTarget>,
  { endsSet }: { readonly endsSet: boolean },
): Effect.fn.Return<ReadonlyArray<Awaited>, KubeplanError> {
  if (!first) return []
  const { writer, inventory, reporter } = removal.scope
  const { apiVersion, kind, name, namespace } = first.ref
  const reference = { apiVersion, kind, name, uid: first.live.metadata.uid ?? "" }
  const canBeOwned = (ref: ObjectRef | undefined): boolean =>
    !namespace || namespace === ref?.namespace
  const rest = yield* Effect.forEach(
    others,
    Effect.fnUntraced(function* (target) {
      const ownerReferences = [reference]
      const owned = canBeOwned(target.ref)
        ? yield* whereAllowed(writer.patchMetadata(target.live, { ownerReferences }))
        : undefined
      return { target: { ...target, live: owned ?? target.live }, isOwned: owned !== undefined }
    }),
  )
  yield* inventory.expectLockout(
    endsSet && canBeOwned(inventory.set?.record) ? reference : undefined,
  )

  const isDeleted = yield* deleteOne(removal, first)
  yield* settleAll(rest, ({ target, isOwned }) =>
    Effect.catchTag(deleteOne(removal, target), ["Forbidden", "Unauthorized"], (error) =>
      isOwned && isDeleted
        ? Effect.sync(() =>
            reporter.report(target, "deleted", `it goes with ${describeRef(first.ref)}`),
          )
        : Effect.fail(error),
    ),
  )
  const all = [first, ...others]
  return yield* Effect.catchTag(stillThere(removal, all), ["Forbidden", "Unauthorized"], () =>
    Effect.succeed([]),
  )
})
