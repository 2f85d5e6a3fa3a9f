import * as Effect from "effect/Effect"
import { locate } from "../engine/kinds.ts"
import type { Session, TaskRun } from "../engine/Session.ts"
import { FAN_OUT, type Target } from "../live/read.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { SET_ID } from "../object/marks.ts"
import { groupBy } from "../object/order.ts"
import { identityOf, type ObjectRef, refOf } from "../object/ref.ts"
import { wantedBy } from "../task/model.ts"
import type { RecordError, RecordStore } from "./RecordStore.ts"
import { sealOf } from "./seal.ts"
import { revived, sameClaim, type SetRecord } from "./SetRecord.ts"
import { uidTag } from "./standing.ts"

/** The record as this session knows it, read if need be. Nothing is written. */
export const peekRecord = Effect.fnUntraced(function* (
  { cache, plan, revision }: Session,
  store: RecordStore,
): Effect.fn.Return<SetRecord, RecordError> {
  if (cache && !store.known) {
    const mirror = yield* cache.mirrorFor(store.set.record, { label: SET_ID, metadataOnly: false })
    const secret = mirror.get(identityOf(store.set.record))
    const cached = secret && (yield* store.decode(secret))
    // A cached record from another revision may not yet list what we have to delete.
    if (cached?.leads.get(plan.name) === revision) store.assume(cached)
  }
  return store.known ?? (yield* store.edit(() => {}))[1]
})

/** Records the targets as wanted, before they are written, and this revision as the latest. */
export const claim = Effect.fnUntraced(function* (
  run: TaskRun,
  store: RecordStore,
  targets: ReadonlyArray<Target>,
): Effect.fn.Return<SetRecord, RecordError> {
  const { session } = run
  const { members } = yield* peekRecord(session, store)
  // One write for the whole plan, so that no later step has to wait for its own.
  const later = targets.some(({ identity }) => !members.has(identity))
    ? yield* wantedLater(run)
    : []
  const [, record] = yield* store.edit((draft) => {
    announce(session, draft)
    for (const { ref } of targets) draft.claim(ref, run.claim)
    for (const ref of later) draft.claim(ref, { plan: session.plan.name })
  })
  session.announced = true
  return record
})

function announce(session: Session, draft: SetRecord): void {
  const { plan, revision } = session
  if (session.announced && draft.leads.has(plan.name)) return
  draft.lead(plan.name, revision)
  if (![...draft.members.values()].some((member) => member.doomed)) return
  for (const object of session.tasks.flatMap(({ task }) => wantedBy(task))) {
    const member = draft.find(refOf(object), session.namespace)
    if (member) draft.put(revived(member))
  }
}

export const isOvertaken = ({ plan, revision }: Session, record: SetRecord): boolean =>
  (record.leads.get(plan.name) ?? revision) !== revision

/** The objects of the tasks that follow, as far as their kinds are served by now. */
const wantedLater = Effect.fnUntraced(function* ({ session, path }: TaskRun) {
  const following = session.tasks.slice(session.tasks.findIndex((it) => it.path === path) + 1)
  // A run-once task may be long finished, and its objects gone for good.
  const refs = following.flatMap(({ task }) => (task.options.once ? [] : wantedBy(task))).map(refOf)
  const located = yield* Effect.forEach(
    groupBy(refs, ({ apiVersion, kind }) => `${apiVersion}/${kind}`).values(),
    Effect.fnUntraced(function* (group): Effect.fn.Return<ReadonlyArray<ObjectRef>> {
      const [first] = group
      const answer =
        first && (yield* Effect.orElseSucceed(session.cluster.resolve(first), () => undefined))
      if (answer?._tag !== "Served") return []
      return group.map((ref) => locate(ref, answer.served, session.namespace).ref)
    }),
    { concurrency: FAN_OUT },
  )
  return located.flat()
})

/** Notes what an apply left. It restores the entry if an overlapping run has dropped it meanwhile. */
export function confirm(run: TaskRun, { ref, identity }: Target, live: KubeObject): void {
  const { store, fieldManager } = run.session
  const state = { ref, uid: uidTag(live), seal: sealOf(live, fieldManager), doomed: undefined }
  const revivals = store?.known?.members.get(identity)?.revivals
  store?.defer((draft) => {
    const member = draft.members.get(identity)
    const claims = member?.claims ?? []
    const isClaimed = claims.some((other) => sameClaim(other, run.claim))
    draft.put({
      revivals,
      ...member,
      ...state,
      claims: isClaimed ? claims : [...claims, run.claim],
    })
  })
}

/** What a finished custom task applied earlier, but not in its last pass, is left to be pruned. */
export const releaseUnwanted = Effect.fnUntraced(function* (
  run: TaskRun,
  store: RecordStore,
): Effect.fn.Return<void, RecordError> {
  const { session, claim: own, wanted } = run
  // A task that applied nothing has not announced the revision, which would then seem overtaken.
  yield* claim(run, store, [])
  const orphaned = { plan: own.plan }
  store.defer((draft) => {
    if (isOvertaken(session, draft)) return
    for (const [identity, member] of draft.members) {
      if (wanted.has(identity) || !member.claims.some((it) => sameClaim(it, own))) continue
      const others = member.claims.filter((it) => !sameClaim(it, own) && !sameClaim(it, orphaned))
      draft.put({ ...member, claims: [...others, orphaned] })
    }
  })
})
