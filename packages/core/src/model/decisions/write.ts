import { predecessorsOf } from "../apply/adoption.ts"
import { desiredHash } from "../apply/body.ts"
import type { Desired, WriteViewpoint } from "../apply/Desired.ts"
import { rewritten } from "../apply/rewrites.ts"
import type { OwnedByOther } from "../errors/engine.ts"
import { appliedFields } from "../object/fieldSet.ts"
import type { KubeObject, ManagedFieldsEntry } from "../object/KubeObject.ts"
import { appliedMarkOf } from "../set/appliedMark.ts"
import { matchesFingerprint } from "../set/fingerprint.ts"
import type { Origin } from "../set/Member.ts"
import { isOurObject, ownedByOther, ownershipOf, type Viewpoint } from "./ownership.ts"

export type WriteDecision =
  /** The content stays as it is. With `joins`, the object still becomes a member. */
  | {
      readonly _tag: "Unchanged"
      readonly live: KubeObject
      /** `undefined` if it is no member, and does not become one. */
      readonly origin: Origin | undefined
      readonly joins: boolean
    }
  | OwnedByOther
  | {
      readonly _tag: "Send"
      readonly origin: Origin
      /** Who else has the object, if it is borrowed. */
      readonly claimedBy: string | undefined
      readonly force: boolean
      /** Managers whose fields become ours first. */
      readonly predecessors: ReadonlyArray<ManagedFieldsEntry>
      /** Nothing shows a change, and it is sent only because of `alwaysApply`. */
      readonly isIntact: boolean
    }

type SendDecision = Extract<WriteDecision, { readonly _tag: "Send" }>

export interface WriteRules {
  readonly alwaysApply: boolean
  readonly onExisting: "join" | "fail"
}

const CREATE: SendDecision = {
  _tag: "Send",
  origin: "owned",
  claimedBy: undefined,
  force: false,
  predecessors: [],
  isIntact: false,
}

/** Whether an object may be written, and whether it needs to be. */
export function decideWrite(
  desired: Desired,
  live: KubeObject | undefined,
  us: WriteViewpoint,
  rules: WriteRules,
): WriteDecision {
  if (!live) return CREATE
  const { options, policy, ref, written } = desired
  const { member, fieldManager } = us
  const ownership = ownershipOf(live, us, written)
  const adopts = !!options.adopt
  const refusesOthers = (options.onExisting ?? rules.onExisting) === "fail"
  const isOurs = isOurObject(ownership)
  if (ownership._tag !== "Owned" && !isOurs && !adopts) {
    const refuses = refusesOthers && !isControlledByOurOwner(live, us)
    if (ownership._tag === "OtherSet" || refuses) return ownedByOther(ref, ownership)
  }

  const claim = ownership._tag === "Claimed" ? ownership : undefined
  const borrows = claim !== undefined && !adopts
  const isAdopted = claim !== undefined || (isOurs && member?.origin === "adopted")
  const origin = borrows ? "borrowed" : isAdopted ? "adopted" : "owned"
  if (policy.createOnly) {
    const isMember = isOurs || adopts
    const joins = isMember && ownership._tag !== "Owned" && us.set !== undefined
    return { _tag: "Unchanged", live, origin: isMember ? origin : undefined, joins }
  }

  const predecessors = adopts
    ? predecessorsOf(live, rewritten(written), {
        fieldManager,
        from: typeof options.adopt === "object" ? options.adopt.from : [],
        isJoining: !isOurs,
      })
    : []
  const isIntact =
    (ownership._tag === "Owned" || borrows) &&
    predecessors.length === 0 &&
    matchesFingerprint(member?.fingerprint, live, fieldManager) &&
    appliedMarkOf(live)?.hash === desiredHash(desired, live, us, origin)
  if (isIntact && !rules.alwaysApply) return { _tag: "Unchanged", live, origin, joins: false }

  // Once we have written the object without a conflict, later writes may force our fields back.
  const hasWritten = isOurs || (borrows && appliedFields(live, fieldManager) !== undefined)
  const isCarriedOver = refusesOthers && isControlledByOurOwner(live, us)
  const force = hasWritten || (isCarriedOver && !adopts) ? options.onConflict !== "fail" : adopts
  return {
    _tag: "Send",
    origin,
    claimedBy: borrows ? claim.by : undefined,
    force,
    predecessors,
    isIntact,
  }
}

/** Such an object was made by a hand-written controller for the same owner, so we take it over. */
const isControlledByOurOwner = ({ metadata }: KubeObject, { set }: Viewpoint): boolean =>
  metadata.ownerReferences?.some((it) => it.controller && it.uid === set?.owner?.reference.uid) ??
  false
