import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { type Awaited, describeTerminating, outcomeOf } from "../engine/awaiting.ts"
import type { TaskRun } from "../engine/Session.ts"
import { settleAll } from "../engine/settle.ts"
import type { KubeplanError } from "../errors/classify.ts"
import { readLive, type Target } from "../live/read.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { inStages, stageOf } from "../object/order.ts"
import { sameMember } from "../set/SetRecord.ts"
import { done, type Outcome } from "../task/Outcome.ts"
import { disown } from "./disown.ts"
import { doom, forgetDoomed } from "./doom.ts"
import { type Candidates, survey } from "./survey.ts"
import { OVERTAKEN, type Removal, verdictOn } from "./verdict.ts"

interface Victim extends Target {
  readonly live: KubeObject
}

/** What the steps of one removal share. */
interface Sweep {
  readonly run: TaskRun
  readonly removal: Removal
  /** Tells the record, where one has a say. `false` means that a later run has taken over. */
  readonly announce: (targets: ReadonlyArray<Target>) => Effect.Effect<boolean, KubeplanError>
  readonly forget: (targets: ReadonlyArray<Target>) => void
}

const MAX_ATTEMPTS = 6

/** One pass of Delete, Toggle off, prune or teardown: stage by stage, in the reverse of applying. */
export const removeObjects = Effect.fnUntraced(function* (
  run: TaskRun,
  candidates: Candidates,
  removal: Removal,
): Effect.fn.Return<Outcome, KubeplanError> {
  const { session, path } = run
  const sweep = sweepOf(run, removal)
  const findings = inStages(yield* survey(run, candidates, removal), ({ ref }) => stageOf(ref))
    .flat()
    .reverse()
  session.log.expect(path, findings)
  const leaving = findings.filter(({ verdict }) => verdict._tag !== "Spare")
  const mayGoOn = leaving.length === 0 || (yield* sweep.announce(leaving))

  const victims: Array<Victim> = []
  for (const { verdict, ...target } of findings) {
    if (verdict._tag === "Spare") yield* disown(session, verdict.kept)
    if (verdict._tag === "Absent") session.log.report(path, target, "absent")
    else if (verdict._tag !== "Delete") session.log.report(path, target, "skipped", verdict.reason)
    else if (!mayGoOn) session.log.report(path, target, "skipped", OVERTAKEN)
    else victims.push({ ...target, live: verdict.live })
  }
  if (!mayGoOn) return done
  sweep.forget(leaving.filter(({ verdict }) => verdict._tag !== "Delete"))

  const waits = removal.options.wait ?? session.options.wait ?? true
  for (const stage of inStages(victims, ({ ref }) => -stageOf(ref))) {
    const awaited = yield* deleteStage(sweep, stage)
    if (waits && awaited.length > 0) return outcomeOf(awaited)
  }
  return done
})

function sweepOf(run: TaskRun, removal: Removal): Sweep {
  const { session } = run
  const { store } = session
  const basis = store?.known
  if (!store || !basis)
    return { run, removal, announce: () => Effect.succeed(true), forget: () => {} }
  const { mode } = removal
  if (mode !== "delete") {
    const announce: Sweep["announce"] = (targets) =>
      Effect.map(doom(session, store, { targets, basis, mode }), (result) => result === "doomed")
    return { run, removal, announce, forget: (targets) => forgetDoomed(store, targets) }
  }
  // Delete needs nobody's leave, and only has to keep the record true.
  const forget: Sweep["forget"] = (targets) =>
    store.defer((draft) => {
      for (const { identity } of targets) {
        const member = draft.members.get(identity)
        if (member && sameMember(basis.members.get(identity), member)) draft.forget(identity)
      }
    })
  return { run, removal, announce: () => Effect.succeed(true), forget }
}

/** Deletes one stage, and returns those of its objects that are still there. */
const deleteStage = Effect.fnUntraced(function* (
  sweep: Sweep,
  stage: ReadonlyArray<Victim>,
): Effect.fn.Return<ReadonlyArray<Awaited>, KubeplanError> {
  const { session, path, deleting } = sweep.run
  if (session.preview) {
    for (const victim of stage) {
      session.log.report(path, victim, "deleted")
      session.preview.remove(victim)
    }
    sweep.forget(stage)
    return []
  }
  const deleted: Array<Victim> = []
  yield* settleAll(stage, (victim) =>
    Effect.map(deleteOne(sweep, victim), (isDeleted) => isDeleted && deleted.push(victim)),
  )
  // The reply to a delete does not reliably say whether the object is gone.
  const remaining = yield* readLive(session.cluster, deleted, { needsBody: () => false })
  const isDeleted = new Set(deleted)
  const awaited: Array<Awaited> = []
  const gone: Array<Victim> = []
  for (const victim of stage.filter((it) => isDeleted.has(it))) {
    const { uid = "" } = victim.live.metadata
    const metadata = remaining.get(victim.identity)?.metadata
    if (metadata) deleting.set(victim.identity, uid)
    if (metadata?.uid === uid)
      awaited.push({ ref: victim.ref, reason: describeTerminating(metadata) })
    else gone.push(victim)
  }
  sweep.forget(gone)
  return awaited
})

/** Deletes the object as it was judged, and judges it again if it has changed since. */
const deleteOne = Effect.fnUntraced(function* (
  { run, removal, announce }: Sweep,
  victim: Victim,
): Effect.fn.Return<boolean, KubeplanError> {
  const { cluster, log } = run.session
  const skip = (reason: string): false => (log.report(run.path, victim, "skipped", reason), false)
  const { propagation } = removal.options
  let { metadata } = victim.live
  for (let attempt = 1; !metadata.deletionTimestamp; attempt++) {
    const { uid, resourceVersion } = metadata
    const result = yield* Effect.result(
      cluster.delete(victim.ref, { propagation, uid, resourceVersion }),
    )
    if (Result.isSuccess(result)) {
      run.session.cache?.evict(victim.ref, uid)
      log.report(run.path, victim, result.success === "absent" ? "absent" : "deleted")
      return true
    }
    if (result.failure._tag !== "Conflict" || attempt >= MAX_ATTEMPTS) return yield* result.failure
    const live = yield* cluster.get(victim.ref, { metadataOnly: true })
    if (live && live.metadata.uid !== uid) return yield* result.failure
    const verdict = verdictOn(run.session, removal, victim, live)
    if (verdict._tag === "OwnedByOther") return yield* verdict
    if (verdict._tag === "Absent") break
    if (verdict._tag === "Spare") yield* disown(run.session, verdict.kept)
    if (verdict._tag !== "Delete") return skip(verdict.reason)
    if (!(yield* announce([victim]))) return skip(OVERTAKEN)
    metadata = verdict.live.metadata
  }
  log.report(run.path, victim, "deleted")
  return true
})
