import { isKept } from "../apply/policy.ts"
import type { Session } from "../engine/Session.ts"
import { OwnedByOther } from "../errors/engine.ts"
import type { Target } from "../live/read.ts"
import { holdsData } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { KEEP, PART_OF } from "../object/marks.ts"
import { standingOf } from "../set/standing.ts"
import type { DeleteTaskOptions, TeardownOptions } from "../task/options.ts"

export interface Removal {
  /** Delete removes what it names. The others remove only what is ours, and spare data. */
  readonly mode: "delete" | "toggle" | "prune" | "teardown"
  readonly options: DeleteTaskOptions & TeardownOptions
}

export type Verdict =
  | { readonly _tag: "Delete"; readonly live: KubeObject }
  | { readonly _tag: "Absent" }
  /** It is not ours, or no longer exists in any form, so it leaves the record. */
  | { readonly _tag: "Release"; readonly reason: string }
  /** It is ours and stays ours. `kept` is the object, if it must outlive the set's owner too. */
  | { readonly _tag: "Spare"; readonly reason: string; readonly kept?: KubeObject }
  | OwnedByOther

/** The deleting columns of the ownership table. */
export function verdictOn(
  session: Session,
  { mode, options }: Removal,
  { ref, identity }: Target,
  live: KubeObject | undefined,
): Verdict {
  if (!live) return { _tag: "Absent" }
  const standing = standingOf(live, session, session.store?.known?.members.get(identity))
  if (standing === "foreign") {
    const setId = live.metadata.labels?.[PART_OF] ?? ""
    return mode === "delete"
      ? new OwnedByOther({ subject: ref, setId })
      : { _tag: "Release", reason: `it belongs to another set (${setId})` }
  }
  if (mode === "delete") return { _tag: "Delete", live }
  if (standing === "free" && session.store) return { _tag: "Release", reason: NOT_A_MEMBER }
  if (isKept(live)) return { _tag: "Spare", reason: `it is annotated ${KEEP}`, kept: live }
  if (holdsData(ref) && !options.pruneData) {
    return {
      _tag: "Spare",
      reason: `a ${ref.kind} holds data; pruneData (--prune-data) allows deleting it`,
    }
  }
  return { _tag: "Delete", live }
}

/**
 * For a new object in the place of one that we deleted. It is someone else's business, unless
 * another run of our set made it: then it must not leave the record while it exists.
 */
export function verdictOnSuccessor(
  session: Session,
  removal: Removal,
  target: Target,
  live: KubeObject,
): Verdict {
  const member = session.store?.known?.members.get(target.identity)
  if (!member || standingOf(live, session, member) !== "ours") return { _tag: "Absent" }
  return removal.mode === "delete"
    ? { _tag: "Spare", reason: "another run of the set has created it again" }
    : verdictOn(session, removal, target, live)
}

export const NOT_A_MEMBER = "it is not a member of the set"
export const OVERTAKEN = "a later run of this plan has taken over the set"
