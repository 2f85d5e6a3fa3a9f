import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { RecordError } from "../../inventory/RecordStore.ts"
import { absorbed, unshared } from "../../model/apply/adoption.ts"
import { bodyOf } from "../../model/apply/body.ts"
import type { Desired } from "../../model/apply/Desired.ts"
import { unmetPrecondition } from "../../model/apply/exported.ts"
import { leftoverWarning } from "../../model/apply/leftovers.ts"
import { SUPERSEDED } from "../../model/decisions/delete.ts"
import { isOurObject, ownershipOf, type Viewpoint } from "../../model/decisions/ownership.ts"
import { decideWrite, type WriteDecision } from "../../model/decisions/write.ts"
import { persistenceOf } from "../../model/errors/classify.ts"
import type { OwnedByOther } from "../../model/errors/engine.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { APPLIED, LAST_APPLIED, PART_OF } from "../../model/object/marks.ts"
import { describeRef } from "../../model/object/ref.ts"
import { matchesFingerprint } from "../../model/set/fingerprint.ts"
import type { SetIdentity } from "../../model/set/identity.ts"
import { withManagedFields } from "../../writer/update.ts"
import type { OpenScope } from "../TaskKind.ts"
import { checkScope } from "./desired.ts"
import { withGeneratedKeys } from "./generatedKeys.ts"
import { needsBody } from "./reading.ts"
import { deleteToReplace } from "./replace.ts"
import { updateMarks } from "./updateMarks.ts"

type WriteError = RecordError | OwnedByOther

const MAX_ATTEMPTS = 6

export const decide = (
  { inventory, settings, reporter }: OpenScope,
  desired: Desired,
  live: KubeObject | undefined,
): WriteDecision =>
  decideWrite(desired, live, inventory.viewpoint(desired.identity, reporter.path), {
    onExisting: settings.onExisting,
    // Some drift leaves no trace in the metadata, and a dry run can afford to look for it.
    alwaysApply: settings.alwaysApply || settings.preview,
  })

/** Brings one object to its desired state and returns it. `seen` may be stale, or a guess. */
export const converge = Effect.fnUntraced(function* (
  scope: OpenScope,
  desired: Desired,
  seen: KubeObject | undefined,
): Effect.fn.Return<KubeObject, WriteError> {
  let live = seen
  for (let attempt = 1; ; attempt++) {
    const result = yield* Effect.result(writeOnce(scope, desired, live))
    if (Result.isSuccess(result) && result.success) return result.success
    if (Result.isFailure(result)) {
      const { _tag } = result.failure
      if (_tag === "Forbidden" && !live) scope.inventory.recordRefused(desired)
      // A terminating object refuses some changes. Its successor will take them.
      const isMoot = _tag === "InvalidObject" || _tag === "ImmutableField"
      if (live?.metadata.deletionTimestamp && isMoot) return live
      // The server looks for field conflicts first, so one can also mean that "absent" was wrong.
      const isStale = _tag === "Conflict" || (_tag === "FieldConflict" && !live)
      if (!isStale || attempt >= MAX_ATTEMPTS) return yield* result.failure
    }
    live = yield* scope.reader.get(desired.ref, { metadataOnly: !needsBody(scope, desired) })
    const isDynamic = scope.settings.index.task(scope.reporter.path)?.isDynamic ?? false
    const unmet = Result.isFailure(result) && unmetPrecondition(desired, live, { isDynamic })
    if (unmet) return yield* unmet
  }
})

/** `undefined` means that the way has been cleared, and the object must be looked at again. */
const writeOnce = Effect.fnUntraced(function* (
  scope: OpenScope,
  desired: Desired,
  seen: KubeObject | undefined,
): Effect.fn.Return<KubeObject | undefined, WriteError> {
  const { writer, reader, inventory, reporter } = scope
  const { fieldManager } = scope.settings
  const { ref, identity, policy, written, options } = desired
  yield* checkScope(scope, desired, seen)
  const adoptsFromKubectl =
    options.adopt && !policy.createOnly && seen?.metadata.annotations?.[LAST_APPLIED]
  let live = adoptsFromKubectl ? yield* withManagedFields({ ...writer, fieldManager }, seen) : seen
  const decision = decide(scope, desired, live)
  if (decision._tag === "OwnedByOther") return yield* decision
  if (decision._tag === "Unchanged") return yield* updateMarks(scope, desired, decision)

  const { force, predecessors, origin, claimedBy } = decision
  if (claimedBy !== undefined) {
    reporter.warn(
      `${describeRef(ref)}: it belongs to ${claimedBy}, so it is written but never deleted; adopt it to take it over`,
    )
  }
  // Either of two owners of one name may be the stale one, and only the server's record tells.
  if (seen && hasNamesakeOwner(seen, inventory.set)) yield* inventory.refresh
  else {
    const isInDoubt = mayBeAnotherRunsWork(seen, inventory.viewpoint(identity, reporter.path))
    yield* inventory.confirmOwner({ isInDoubt })
  }
  if (live && predecessors.length > 0) {
    const managedFields = absorbed(live, predecessors, { fieldManager, apiVersion: ref.apiVersion })
    live = yield* writer.patchMetadata(live, { managedFields })
  }
  const us = inventory.viewpoint(identity, reporter.path)
  const body = yield* withGeneratedKeys(scope, desired, {
    body: bodyOf(desired, live, us, { origin, warn: reporter.warn }),
    live,
  })
  // The decision, and any ignored value, hold only for the version that was read.
  const isGuarded =
    (inventory.set !== undefined ||
      (desired.options.onExisting ?? scope.settings.onExisting) === "fail" ||
      policy.createOnly ||
      policy.ignore.length > 0) &&
    written.metadata.resourceVersion === undefined
  const isMember = !!inventory.set && !!seen && isOurObject(ownershipOf(seen, us, written))
  const result = yield* Effect.result(
    writer.apply({
      target: desired,
      body,
      seen,
      live,
      predecessors,
      force,
      isGuarded,
      mayRemoveOthersFields: isMember && force,
      onRemoved: (reason) => reporter.report(desired, "configured", reason),
    }),
  )

  if (Result.isFailure(result)) {
    const error = result.failure
    if (!live || live.metadata.deletionTimestamp) return yield* error
    // The run would not have sent it, and so would not have been refused.
    const isOnlyProbed = decision.isIntact && !scope.settings.alwaysApply
    if (isOnlyProbed && persistenceOf(error) !== "transient") {
      reporter.report(desired, "unchanged")
      return live
    }
    if (error._tag !== "ImmutableField" || !policy.recreate) return yield* error
    const unmet = unmetPrecondition(desired, undefined, { isDynamic: false })
    if (unmet) return yield* unmet
    const objection = yield* deleteToReplace(scope, desired, live)
    // The later run decides how the object looks. A run-once task must not count as finished, though.
    if (objection === SUPERSEDED && !scope.settings.index.task(reporter.path)?.options.once) {
      reporter.report(desired, "skipped", objection)
      return live
    }
    if (objection !== undefined) {
      reporter.warn(`${describeRef(ref)}: it is not recreated, since ${objection}`)
      return yield* error
    }
    reporter.report(desired, "replaced", `${error.fields.join(", ")} cannot be changed`)
    return undefined
  }

  const { object, action } = result.success
  reporter.report(desired, action)
  // The borrowed object has gone since it was read, and what our write created is ours.
  if (origin === "borrowed" && object.metadata.uid !== live?.metadata.uid) return undefined
  const managedFields =
    object.metadata.deletionTimestamp || origin === "borrowed"
      ? undefined
      : unshared(object, fieldManager)
  const stored = managedFields ? yield* writer.patchMetadata(object, { managedFields }) : object
  const leftovers =
    live && action === "configured" && leftoverWarning(live, stored, { fieldManager, predecessors })
  if (leftovers) reporter.warn(leftovers)
  inventory.recordApplied(reporter.path, desired, stored, origin)
  inventory.amend(desired, { isFromSecret: reporter.makesFromSecrets() || undefined })
  if (stored.metadata.labels?.[PART_OF] !== undefined) reader.wrote(stored, PART_OF)
  return stored
})

function hasNamesakeOwner({ metadata }: KubeObject, set: SetIdentity | undefined): boolean {
  const ours = set?.owner?.reference
  return (metadata.ownerReferences ?? []).some(
    ({ kind, name, uid }) => kind === ours?.kind && name === ours.name && uid !== ours.uid,
  )
}

/** The member is not as the record says, perhaps because a run with a later owner has been here. */
const mayBeAnotherRunsWork = (
  seen: KubeObject | undefined,
  { member, fieldManager }: Viewpoint,
): boolean =>
  seen
    ? seen.metadata.annotations?.[APPLIED] !== undefined &&
      !matchesFingerprint(member?.fingerprint, seen, fieldManager)
    : member?.uid !== undefined
