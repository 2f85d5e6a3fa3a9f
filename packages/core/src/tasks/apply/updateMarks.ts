import * as Effect from "effect/Effect"
import { keepingMarks } from "../../model/apply/body.ts"
import type { Desired } from "../../model/apply/Desired.ts"
import { isKept } from "../../model/apply/keep.ts"
import { ownsReference, type Viewpoint } from "../../model/decisions/ownership.ts"
import type { WriteDecision } from "../../model/decisions/write.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { withMetadata } from "../../model/object/edit.ts"
import { appliedFields } from "../../model/object/fieldSet.ts"
import type { KubeObject, ObjectMeta } from "../../model/object/KubeObject.ts"
import { PART_OF, REVIVED } from "../../model/object/marks.ts"
import { RESTORED, uidTag } from "../../model/set/Member.ts"
import type { OpenScope } from "../TaskKind.ts"

type Unchanged = Extract<WriteDecision, { readonly _tag: "Unchanged" }>

/**
 * Handles an object whose content stays as it is. A create-only one may still need our marks,
 * which no apply will bring it. `undefined` means that it has just gone.
 */
export const updateMarks = Effect.fnUntraced(function* (
  scope: OpenScope,
  desired: Desired,
  { live, joins, origin }: Unchanged,
): Effect.fn.Return<KubeObject | undefined, ClusterError> {
  const { writer, inventory, reporter } = scope
  const us = inventory.viewpoint(desired.identity, reporter.path)
  const joining = joins ? membership(desired, live, us) : cancelledDelete(desired, live, us)
  const keeping =
    origin && desired.policy.createOnly
      ? keepMarks(
          desired,
          withMetadata(
            live,
            joining?.ownerReferences ? { ownerReferences: joining.ownerReferences } : {},
          ),
          us,
        )
      : undefined
  const annotations = { ...joining?.annotations, ...keeping?.annotations }
  const marks = (joining ?? keeping) && { ...joining, ...keeping, annotations }
  const stored = marks
    ? yield* Effect.catchTag(writer.patchMetadata(live, marks), "NotFound", () => Effect.undefined)
    : yield* ifStillThere(scope, desired, live)
  if (!stored) return undefined
  if (origin && (joins || us.member?.uid === RESTORED))
    inventory.recordApplied(reporter.path, desired, stored, origin)
  else if (origin) inventory.recordIntact(reporter.path, desired, stored, origin)
  reporter.report(desired, joins || keeping ? "configured" : "unchanged")
  return stored
})

/** No apply brings a create-only member the wish to keep it, or takes its owner reference off. */
function keepMarks(
  { policy, written }: Desired,
  live: KubeObject,
  { set }: Viewpoint,
): Partial<ObjectMeta> | undefined {
  if (!set || !(policy.keep || isKept(written))) return undefined
  return keepingMarks(live, set, { annotates: !isKept(live) })
}

/** Our label, and no reference by which the previous set's owner would take the object along. */
function membership(
  { written }: Desired,
  live: KubeObject,
  { set, fieldManager }: Viewpoint,
): Partial<ObjectMeta> {
  const applied = appliedFields(live, fieldManager)
  const given = new Set(written.metadata.ownerReferences?.map(({ uid }) => uid))
  const ownerReferences = live.metadata.ownerReferences?.filter(
    (reference) =>
      given.has(reference.uid) ||
      reference.uid === set?.owner?.reference.uid ||
      !ownsReference(applied, reference),
  )
  return { labels: { [PART_OF]: set?.id ?? "" }, ...(ownerReferences && { ownerReferences }) }
}

/** A change that fails the precondition of a run that was about to delete the object. */
function cancelledDelete(
  { policy }: Desired,
  live: KubeObject,
  { member }: Viewpoint,
): Partial<ObjectMeta> | undefined {
  const count = policy.createOnly && member?.cancelledDeletes
  return count && live.metadata.annotations?.[REVIVED] !== `${count}`
    ? { annotations: { [REVIVED]: `${count}` } }
    : undefined
}

/**
 * The object was read before the record listed it as wanted. Unless the record knows its UID,
 * another run may have pruned it in between.
 */
function ifStillThere(
  { reader, inventory }: OpenScope,
  { ref, identity, policy }: Desired,
  live: KubeObject,
): Effect.Effect<KubeObject | undefined, ClusterError> {
  const isAtRisk =
    policy.createOnly &&
    inventory.set !== undefined &&
    live.metadata.labels?.[PART_OF] === inventory.set.id &&
    inventory.member(identity)?.uid !== uidTag(live.metadata.uid)
  if (!isAtRisk) return Effect.succeed(live)
  return Effect.map(reader.get(ref, { metadataOnly: true }), (current) => current && live)
}
