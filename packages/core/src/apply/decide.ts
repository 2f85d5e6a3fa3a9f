import type { Session } from "../engine/Session.ts"
import { OwnedByOther } from "../errors/engine.ts"
import { without } from "../object/edit.ts"
import { jsonEquals } from "../object/json.ts"
import { isCrd } from "../object/kinds.ts"
import type { KubeObject, ManagedFieldsEntry } from "../object/KubeObject.ts"
import { APPLIED, PART_OF } from "../object/marks.ts"
import { groupKindOf } from "../object/ref.ts"
import { readyOnceStored } from "../readiness/judge.ts"
import { sealNeedsBody, sealOf } from "../set/seal.ts"
import { standingOf } from "../set/standing.ts"
import { predecessorsOf } from "./adoption.ts"
import { markOf } from "./body.ts"
import type { Desired } from "./desired.ts"
import { isKept } from "./policy.ts"
import { rewritten } from "./rewrites.ts"

export type Decision =
  /** With `joins`, it is adopted as it is. */
  | { readonly _tag: "Leave"; readonly live: KubeObject; readonly joins?: boolean }
  | OwnedByOther
  | {
      readonly _tag: "Send"
      readonly force: boolean
      /** Managers whose fields become ours first. */
      readonly predecessors: ReadonlyArray<ManagedFieldsEntry>
      readonly mayRecreate: boolean
    }

/** The Apply column of the ownership table. */
export function decide(session: Session, desired: Desired, live: KubeObject | undefined): Decision {
  if (!live) return { _tag: "Send", force: false, predecessors: [], mayRecreate: false }
  const { options, policy, ref, identity } = desired
  const member = session.store?.known?.members.get(identity)
  const standing = standingOf(live, session, member)
  const adopts = !!options.adopt
  if (standing === "foreign" && !adopts) {
    return new OwnedByOther({ subject: ref, setId: live.metadata.labels?.[PART_OF] ?? "" })
  }
  const isOurs = standing === "ours"
  if (policy.createOnly) return { _tag: "Leave", live, joins: adopts && !isOurs && !!session.store }

  const predecessors = adopts
    ? predecessorsOf(live, rewritten(desired.written), {
        fieldManager: session.fieldManager,
        from: typeof options.adopt === "object" ? options.adopt.from : [],
        isJoining: !isOurs,
      })
    : []
  const isIntact =
    isOurs &&
    member?.seal !== undefined &&
    live.metadata.annotations?.[APPLIED] === markOf(session, desired, live) &&
    member.seal === sealOf(live, session.fieldManager)
  if (isIntact && predecessors.length === 0 && !session.options.alwaysApply) {
    return { _tag: "Leave", live }
  }
  return {
    _tag: "Send",
    force: isOurs ? options.onConflict !== "fail" : adopts,
    predecessors,
    mayRecreate: policy.recreate && (isOurs || adopts) && !policy.keep && !isKept(live),
  }
}

export const waitsFor = ({ options }: Session, desired: Pick<Desired, "options">): boolean =>
  desired.options.wait ?? options.wait ?? true

export const hasStatusToJudge = (
  session: Session,
  { ref, options }: Pick<Desired, "ref" | "options">,
): boolean =>
  !readyOnceStored(ref) ||
  options.ready !== undefined ||
  session.options.readiness?.[groupKindOf(ref)] !== undefined

/** In a set, metadata tells whether an object is intact. Most other questions need its body. */
export const needsBody = (session: Session, desired: Desired): boolean =>
  !session.store ||
  session.preview !== undefined ||
  desired.policy.ignore.length > 0 ||
  sealNeedsBody(desired.ref) ||
  isCrd(desired.ref) ||
  (waitsFor(session, desired) && hasStatusToJudge(session, desired))

const VOLATILE = [["status"], ["metadata", "resourceVersion"], ["metadata", "managedFields"]]

export const sameContent = (left: KubeObject, right: KubeObject): boolean =>
  left.metadata.generation === right.metadata.generation &&
  jsonEquals(withoutVolatile(left), withoutVolatile(right))

const withoutVolatile = (object: KubeObject): KubeObject =>
  VOLATILE.reduce((rest, path) => without(rest, path), object)
