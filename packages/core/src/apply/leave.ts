import * as Effect from "effect/Effect"
import type { Session, TaskRun } from "../engine/Session.ts"
import type { ClusterError } from "../errors/cluster.ts"
import { appliedFields, keyOfItem } from "../object/fieldSet.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { PART_OF, REVIVED } from "../object/marks.ts"
import { confirm } from "../set/claims.ts"
import { uidTag } from "../set/standing.ts"
import type { Decision } from "./decide.ts"
import type { Desired } from "./desired.ts"

type Leave = Extract<Decision, { readonly _tag: "Leave" }>

/**
 * Leaves an object's content as it is. A create-only one may still need our marks, which no apply
 * will bring it. `undefined` means that it has just gone.
 */
export const leave = Effect.fnUntraced(function* (
  run: TaskRun,
  desired: Desired,
  { live, joins }: Leave,
): Effect.fn.Return<KubeObject | undefined, ClusterError> {
  const { session, path } = run
  const { cluster, fieldManager, log } = session
  const marks = joins ? membership(session, desired, live) : revival(session, desired, live)
  const body = marks && { metadata: { ...marks, resourceVersion: live.metadata.resourceVersion } }
  const stored = body
    ? yield* cluster
        .patch(desired.ref, { type: "merge", body }, { fieldManager })
        .pipe(Effect.catchTag("NotFound", () => Effect.undefined))
    : yield* ifStillThere(session, desired, live)
  if (!stored) return undefined
  if (joins) confirm(run, desired, stored)
  log.report(path, desired, joins ? "configured" : "unchanged")
  return stored
})

/** Our label, and no reference by which the previous set's owner would take the object along. */
function membership(
  { setId, fieldManager }: Session,
  { written }: Desired,
  live: KubeObject,
): object {
  const applied = appliedFields(live, fieldManager)?.["f:metadata"]?.["f:ownerReferences"] ?? {}
  const given = new Set(written.metadata.ownerReferences?.map(({ uid }) => uid))
  const ownerReferences = live.metadata.ownerReferences?.filter(
    (reference) => given.has(reference.uid) || !keyOfItem(applied, reference),
  )
  return { labels: { [PART_OF]: setId }, ...(ownerReferences && { ownerReferences }) }
}

/** A change that fails the precondition of a run that was about to delete the object. */
function revival({ store }: Session, desired: Desired, live: KubeObject): object | undefined {
  const revivals =
    desired.policy.createOnly && store?.known?.members.get(desired.identity)?.revivals
  return revivals && live.metadata.annotations?.[REVIVED] !== `${revivals}`
    ? { annotations: { [REVIVED]: `${revivals}` } }
    : undefined
}

/** It was read before it was claimed, so unless the record knows it, it may be pruned by now. */
function ifStillThere(
  { cluster, store }: Session,
  { ref, identity, policy }: Desired,
  live: KubeObject,
): Effect.Effect<KubeObject | undefined, ClusterError> {
  const isAtRisk =
    policy.createOnly &&
    store !== undefined &&
    live.metadata.labels?.[PART_OF] === store.set.id &&
    store.known?.members.get(identity)?.uid !== uidTag(live)
  if (!isAtRisk) return Effect.succeed(live)
  return Effect.map(cluster.get(ref, { metadataOnly: true }), (current) => current && live)
}
