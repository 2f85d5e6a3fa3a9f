import * as Effect from "effect/Effect"
import type { Awaited } from "../engine/awaiting.ts"
import type { TaskRun } from "../engine/Session.ts"
import type { ClusterError } from "../errors/cluster.ts"
import { ObjectFailed } from "../errors/engine.ts"
import { readRelated, type Target } from "../live/read.ts"
import { without } from "../object/edit.ts"
import { valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { describeRef, groupKindOf, identityOf } from "../object/ref.ts"
import { judge, relatedRefs } from "../readiness/judge.ts"
import { Warnings } from "../runtime/references.ts"
import type { WaitOptions } from "../task/options.ts"

export interface Judged extends Target {
  readonly options: WaitOptions
}

export const removesItself = (object: KubeObject): boolean =>
  groupKindOf(object) === "Job.batch" &&
  typeof valueAt(object, "spec", "ttlSecondsAfterFinished") === "number"

/** What is still awaited among these objects. Every one is judged, so that no failure hides behind a wait. */
export const stillAwaited = Effect.fnUntraced(function* (
  run: TaskRun,
  targets: ReadonlyArray<Judged>,
  live: ReadonlyMap<string, KubeObject>,
): Effect.fn.Return<ReadonlyArray<Awaited>, ClusterError | ObjectFailed> {
  const { session } = run
  const awaited: Array<Awaited> = []
  const related = new Map<string, ReadonlyArray<KubeObject>>()

  for (const { ref, identity, options } of targets) {
    const job = run.jobs.get(identity)
    if (job?.complete) continue
    const stored = live.get(identity)
    const found =
      stored ?? (job && session.waker ? yield* session.waker.finalState(identity) : undefined)
    if (!found) {
      if (job) return yield* new ObjectFailed({ subject: ref, detail: END_UNSEEN })
      awaited.push({ ref, reason: "does not exist yet" })
      continue
    }
    if (stored) session.waker?.remember(identity, stored)
    // Being removed is how such a Job ends, and says nothing of its result.
    const object = job ? without(found, ["metadata", "deletionTimestamp"]) : found
    const checks = [options.ready, session.options.readiness?.[groupKindOf(ref)]].flatMap(
      (it) => it ?? [],
    )
    const refs = relatedRefs(object, checks)
    // Many claims ask for the same StorageClass.
    const key = refs.map(identityOf).join()
    const others = related.get(key) ?? (yield* readRelated(session.cluster, refs))
    related.set(key, others)
    const verdict = judge(object, others, checks)
    if (verdict.state === "Failed")
      return yield* new ObjectFailed({ subject: ref, detail: verdict.reason })
    if (verdict.state === "InProgress") {
      if (!stored) return yield* new ObjectFailed({ subject: ref, detail: END_UNSEEN })
      awaited.push({ ref, reason: verdict.reason })
    } else if (job) run.jobs.set(identity, { complete: true })
    else if (verdict.note) yield* (yield* Warnings)(`${describeRef(ref)}: ${verdict.note}`)
  }
  return awaited
})

const END_UNSEEN =
  "its result is unknown: it was removed before its end was seen, and ttlSecondsAfterFinished removes failed Jobs too"
