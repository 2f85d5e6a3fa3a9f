import * as Effect from "effect/Effect"
import { type Cluster, type ClusterError, type KubeObject, Plan } from "kubeplan"
import { groupKindOf, RECORD_FINALIZER } from "#core"
import type { PlanForm } from "../model/Definition.ts"
import { refOfKey } from "../model/key.ts"
import { describeChanges, problemsOfPlan } from "../owner/notices.ts"
import type { PassEnd, PassStart } from "../queue/Loop.ts"
import type { Parts } from "./Parts.ts"

/** The garbage collector has come for the record, which waits for a teardown of what it cannot reach. */
export const isLeftBehind = ({ metadata }: KubeObject): boolean =>
  metadata.deletionTimestamp !== undefined && !!metadata.finalizers?.includes(RECORD_FINALIZER)

/**
 * Tears down the set of an owner that is gone. A late write of another replica leaves such a set,
 * and so does whoever takes the finalizer off by hand.
 */
export const sweep = Effect.fnUntraced(function* (
  { definition: { form }, served, cluster, fieldManager }: Parts<PlanForm>,
  { key, log }: PassStart,
  record: KubeObject,
): Effect.fn.Return<PassEnd, ClusterError, Cluster> {
  const ref = refOfKey(served, key)
  const uid = record.metadata.ownerReferences?.find(
    (it) => it.name === ref.name && groupKindOf(it) === groupKindOf(ref),
  )?.uid
  // The owner may only have left our shard, or a namesake may have come that takes the set over.
  if (!uid || (yield* cluster.get(ref, { metadataOnly: true }))) return { result: "done" }
  const metadata = {
    name: ref.name,
    namespace: ref.namespace,
    uid,
    // Every later namesake has a higher version, so the record refuses this teardown once it has one.
    resourceVersion: "0",
    deletionTimestamp: record.metadata.deletionTimestamp,
    finalizers: [form.finalizer],
  }
  const owner = { apiVersion: ref.apiVersion, kind: ref.kind, metadata }
  const { status, changes, requeueAfter } = yield* Plan.reconcile(Plan.teardown(form.teardown), {
    owner,
    fieldManager,
  }).pipe(Effect.catchTag(["InvalidPlan", "InvalidStatus"], Effect.die))
  const done = describeChanges(changes)
  if (done) log("info", `it is gone, and has left objects behind: ${done}`)
  const problems = problemsOfPlan(status)
  for (const { message } of problems) log("warn", message)
  if (status.state === "Complete") return { result: "done" }
  return problems.length > 0
    ? { result: "error", backsOff: true }
    : { result: "waiting", requeueAfter }
})
