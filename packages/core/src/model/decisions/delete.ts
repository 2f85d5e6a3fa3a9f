import { keepMarkOf } from "../apply/keep.ts"
import type { OwnedByOther } from "../errors/engine.ts"
import { holdsData } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import type { ObjectRef } from "../object/ref.ts"
import type { ApplyOptions, DeleteTaskOptions, TeardownOptions } from "../task/options.ts"
import { ownedByOther, ownershipOf, type Viewpoint } from "./ownership.ts"

/** Delete removes what it names. Every other cause needs evidence that the object may go. */
export type DeleteCause = "delete" | "toggle" | "prune" | "teardown" | "recreate"

export interface DeleteRequest {
  readonly cause: DeleteCause
  readonly options: DeleteTaskOptions & TeardownOptions & Pick<ApplyOptions, "adopt">
}

/** All that is known about one object whose deletion is considered. */
export interface DeleteFacts extends Viewpoint {
  readonly ref: ObjectRef
  readonly live: KubeObject | undefined
  /** What the plan says of it, if it names it. */
  readonly manifest?: KubeObject | undefined
  /** The UID of the object with this name that this task has deleted already. */
  readonly deletedUid?: string | undefined
  /** The task or the other plan that wants it. */
  readonly wantedBy?: string | undefined
  /** The task or the plan whose options or manifest ask to keep it. */
  readonly keptBy?: string | undefined
  /** Something that must stay, and would go with it. */
  readonly neededBy?: string | undefined
  /** A later run, or a later owner, has taken over the set. */
  readonly isSuperseded?: boolean | undefined
}

export type DeleteDecision =
  | { readonly _tag: "Delete"; readonly live: KubeObject }
  | { readonly _tag: "Absent" }
  /** It is not ours, or no longer exists in any form, so the record forgets it. */
  | { readonly _tag: "Release"; readonly reason: string; readonly live?: KubeObject }
  /** It stays, and so does its entry. A kept one must outlive the set's owner too. */
  | {
      readonly _tag: "Spare"
      readonly reason: string
      readonly live?: KubeObject
      readonly isKept?: boolean
    }
  | OwnedByOther

type Rule = (
  facts: DeleteFacts & { readonly live: KubeObject },
  request: DeleteRequest,
) => DeleteDecision | undefined

const isOurs: Rule = (facts, { cause, options }) => {
  const { live, set, manifest } = facts
  const ownership = ownershipOf(live, facts, manifest)
  // With `adopt`, a recreate takes over what it replaces, as an update would.
  if (options.adopt && (cause === "recreate" || (!set && ownership._tag === "Claimed")))
    return undefined
  switch (ownership._tag) {
    case "Owned":
      return undefined
    case "Unowned":
      return !set && cause === "toggle"
        ? undefined
        : { _tag: "Release", reason: NOT_A_MEMBER, live }
    case "Unproven":
      return cause === "recreate" && ownership.isSameObject
        ? undefined
        : { _tag: "Spare", reason: UNPROVEN, live }
    case "Claimed":
      return { _tag: "Release", reason: `it belongs to ${ownership.by}`, live }
    case "OtherSet": {
      const by = ownership.by ?? `another set (${ownership.setId})`
      return { _tag: "Release", reason: `it belongs to ${by}`, live }
    }
  }
}

const nobodyWantsIt: Rule = (facts, request) => {
  const { live, wantedBy } = facts
  if (wantedBy === undefined) return undefined
  // The object is marked as kept now, so that it still is once nobody wants it.
  const isKept = nobodyKeepsIt(facts, request) !== undefined
  return { _tag: "Spare", reason: `${wantedBy} wants it`, live, ...(isKept && { isKept }) }
}

const nobodyKeepsIt: Rule = ({ live, keptBy }) => {
  const mark = keepMarkOf(live)
  const reason = mark ? `it is annotated ${mark}` : keptBy && `${keptBy} keeps it`
  return reason ? { _tag: "Spare", reason, live, isKept: true } : undefined
}

const holdsNoData: Rule = ({ ref, live }, { options }) =>
  holdsData(ref) && options.pruneData !== true
    ? { _tag: "Spare", reason: `a ${ref.kind} holds data; pruneData allows deleting it`, live }
    : undefined

const takesNothingAlong: Rule = ({ live, neededBy }) =>
  neededBy === undefined
    ? undefined
    : { _tag: "Spare", reason: `deleting it would take ${neededBy} with it`, live }

const weAreNotBehind: Rule = ({ isSuperseded }) =>
  isSuperseded ? { _tag: "Spare", reason: SUPERSEDED } : undefined

const RULES = [isOurs, nobodyWantsIt, nobodyKeepsIt, holdsNoData, takesNothingAlong, weAreNotBehind]

/** The gate. An object is deleted only if no rule objects. */
export function decideDelete(request: DeleteRequest, facts: DeleteFacts): DeleteDecision {
  const { live, ref, deletedUid, manifest } = facts
  if (!live) return { _tag: "Absent" }
  if (deletedUid !== undefined && live.metadata.uid !== deletedUid) {
    // This is a new object with the same name. It is left alone unless our own set has created it.
    if (!facts.member || ownershipOf(live, facts, manifest)._tag !== "Owned")
      return { _tag: "Absent" }
    if (request.cause === "delete")
      return { _tag: "Spare", reason: "another run of the set has created it again" }
  }
  if (request.cause === "delete") {
    const ownership = ownershipOf(live, facts, manifest)
    return ownership._tag === "OtherSet" ? ownedByOther(ref, ownership) : { _tag: "Delete", live }
  }
  for (const rule of RULES) {
    const objection = rule({ ...facts, live }, request)
    if (objection) return objection
  }
  return { _tag: "Delete", live }
}

export const NOT_A_MEMBER = "it is not a member of the set"
export const SUPERSEDED = "a later run of this plan has taken over the set"
const UNPROVEN =
  "the record lists it, but it has been replaced, has lost the set's label or has another field manager; apply it again to take it back, or delete it by hand"
