import { OwnedByOther } from "../errors/engine.ts"
import { appliedFields, isApplyEntryOf, nodeOfItem } from "../object/fieldSet.ts"
import { valueAt } from "../object/json.ts"
import type { FieldSet, KubeObject, OwnerReference } from "../object/KubeObject.ts"
import { APPLIED, HELM_RELEASE, PART_OF } from "../object/marks.ts"
import type { ObjectRef } from "../object/ref.ts"
import { matchesFingerprint } from "../set/fingerprint.ts"
import type { SetIdentity } from "../set/identity.ts"
import { type Member, RESTORED, uidTag } from "../set/Member.ts"

export type Ownership =
  /** A member of the run's set or, with no set, something that its manager has applied. */
  | { readonly _tag: "Owned" }
  /** Nobody has a claim on it. */
  | { readonly _tag: "Unowned" }
  /** The record lists it, but its marks do not prove that it is ours. */
  | { readonly _tag: "Unproven"; readonly isSameObject: boolean }
  /** Another controller or a Helm release has it. We may write it, and never delete it. */
  | { readonly _tag: "Claimed"; readonly by: string; readonly isBorrowed: boolean }
  | { readonly _tag: "OtherSet"; readonly setId: string; readonly by: string | undefined }

/** Who is asking about an object, and what their record says of it. */
export interface Viewpoint {
  readonly set: SetIdentity | undefined
  readonly fieldManager: string
  readonly member: Member | undefined
}

/** `manifest` is what the plan says of the object, if it names it. */
export function ownershipOf(live: KubeObject, us: Viewpoint, manifest?: KubeObject): Ownership {
  const { set, fieldManager, member } = us
  const label = live.metadata.labels?.[PART_OF]
  if (label !== undefined && label !== set?.id) {
    return { _tag: "OtherSet", setId: label, by: ownerOfSet(live) }
  }
  const fields = appliedFields(live, fieldManager)
  const isRestored = member?.uid === RESTORED && label !== undefined
  const isSameObject = isRestored || member?.uid === uidTag(live.metadata.uid)
  const origin = isSameObject ? member?.origin : undefined

  // A controller may adopt an object that we created, as a StatefulSet does its claims, and the
  // object stays ours. Helm never adopts by itself, so its annotation is a claim even then.
  const controller = origin ? undefined : otherController(live, us, manifest)
  const by = origin === "adopted" ? undefined : (helmRelease(live, fieldManager) ?? controller)
  if (origin === "borrowed") {
    const now = by ?? otherController(live, us, manifest)
    return { _tag: "Claimed", by: now ?? "whoever had it before this set", isBorrowed: true }
  }
  if (by !== undefined) return { _tag: "Claimed", by, isBorrowed: false }
  if (!set) return fields ? OWNED : UNOWNED

  // Controllers and people copy labels, so ours counts only if we wrote it on this very object.
  const weWroteLabel = ownsEntry(fields, "labels", PART_OF)
  if (label !== undefined && (weWroteLabel || isSameObject)) return OWNED
  if (isSameObject) {
    // If admission stripped the label during our own write, the object is still ours. If a person
    // removed it later, that is no longer certain.
    const wasStripped = weWroteLabel || matchesFingerprint(member?.fingerprint, live, fieldManager)
    return wasStripped ? OWNED : { _tag: "Unproven", isSameObject }
  }
  const hasOurMarks =
    weWroteLabel || (label !== undefined && !!live.metadata.annotations?.[APPLIED])
  return member && hasOurMarks ? { _tag: "Unproven", isSameObject } : UNOWNED
}

const OWNED: Ownership = { _tag: "Owned" }
const UNOWNED: Ownership = { _tag: "Unowned" }

/**
 * This includes a member that has lost its marks, as by `kubectl replace`. An apply restores them.
 */
export const isOurObject = (ownership: Ownership): boolean =>
  ownership._tag === "Owned" || (ownership._tag === "Unproven" && ownership.isSameObject)

export const ownsEntry = (
  fields: FieldSet | undefined,
  map: "labels" | "annotations",
  key: string,
): boolean => valueAt(fields, "f:metadata", `f:${map}`, `f:${key}`) !== undefined

export const ownsReference = (fields: FieldSet | undefined, reference: OwnerReference): boolean =>
  nodeOfItem(fields?.["f:metadata"]?.["f:ownerReferences"] ?? {}, reference) !== undefined

function otherController(
  live: KubeObject,
  { set, fieldManager }: Viewpoint,
  manifest: KubeObject | undefined,
): string | undefined {
  const reference = live.metadata.ownerReferences?.find(({ controller }) => controller)
  if (!reference || reference.uid === set?.owner?.reference.uid) return undefined
  const isOurs =
    ownsReference(appliedFields(live, fieldManager), reference) ||
    manifest?.metadata.ownerReferences?.some(({ uid }) => uid === reference.uid)
  return isOurs ? undefined : `the controller ${reference.kind} ${reference.name}`
}

/** The release that has the object, unless the annotation comes from our own manifest alone. */
export function helmRelease(live: KubeObject, fieldManager: string): string | undefined {
  const { annotations, managedFields = [] } = live.metadata
  const name = annotations?.[HELM_RELEASE]
  if (name === undefined) return undefined
  const writers = managedFields.filter((it) => ownsEntry(it.fieldsV1, "annotations", HELM_RELEASE))
  const isOurs = writers.length > 0 && writers.every((it) => isApplyEntryOf(it, fieldManager))
  return isOurs ? undefined : `the Helm release ${name}`
}

/** A set with an owner writes its label and its reference in one apply. */
function ownerOfSet({ metadata }: KubeObject): string | undefined {
  const entry = metadata.managedFields?.find((it) => ownsEntry(it.fieldsV1, "labels", PART_OF))
  const reference = metadata.ownerReferences?.findLast((it) => ownsReference(entry?.fieldsV1, it))
  return reference && `the set of ${reference.kind} ${reference.name}`
}

export const ownedByOther = (
  subject: ObjectRef,
  ownership: Exclude<Ownership, { readonly _tag: "Owned" }>,
): OwnedByOther =>
  new OwnedByOther({
    subject,
    setId: "setId" in ownership ? ownership.setId : "",
    owner: "by" in ownership ? ownership.by : undefined,
  })
