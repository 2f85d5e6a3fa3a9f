import * as Effect from "effect/Effect"
import { previewApply } from "../diff/previewApply.ts"
import { describeTerminating, outcomeOf } from "../engine/awaiting.ts"
import type { TaskRun } from "../engine/Session.ts"
import { settleAll } from "../engine/settle.ts"
import type { KubeplanError } from "../errors/classify.ts"
import type { LiveObjects } from "../live/read.ts"
import { readCached, readFresh } from "../live/readMembers.ts"
import { isNamespace } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { PART_OF } from "../object/marks.ts"
import { inStages, Stage } from "../object/order.ts"
import { claim, peekRecord } from "../set/claims.ts"
import type { RecordStore } from "../set/RecordStore.ts"
import type { ApplyOptions } from "../task/options.ts"
import { done, type Outcome } from "../task/Outcome.ts"
import { decide, hasStatusToJudge, needsBody, waitsFor } from "./decide.ts"
import { awaitDefinitions } from "./definitions.ts"
import { type Desired, locateDesired } from "./desired.ts"
import { removesItself, stillAwaited } from "./ready.ts"
import { converge } from "./write.ts"

/** One pass of an Apply task: it sends what has not been sent, and then judges readiness. */
export const applyObjects = Effect.fnUntraced(function* (
  run: TaskRun,
  objects: ReadonlyArray<KubeObject>,
  options: ApplyOptions,
): Effect.fn.Return<Outcome, KubeplanError> {
  const { session } = run
  const desired = yield* locateDesired(session, objects, options)
  for (const { identity } of desired) run.wanted.add(identity)
  if (session.preview) return yield* Effect.as(previewApply(run, session.preview, desired), done)

  const judged = waitsFor(session, { options })
    ? desired.filter((it) => hasStatusToJudge(session, it))
    : []
  if (run.applied) {
    const live = yield* currentState(run, judged)
    // An object that has vanished meanwhile is applied again.
    if (judged.every(({ identity }) => live.has(identity) || run.jobs.has(identity))) {
      return outcomeOf(yield* stillAwaited(run, judged, live))
    }
  }
  run.applied = false
  const live: LiveObjects = new Map()
  const outcome = yield* sendAll(run, desired, live)
  if (outcome._tag === "Waiting") return outcome
  run.applied = true
  return outcomeOf(yield* stillAwaited(run, judged, live))
})

const currentState = Effect.fnUntraced(function* (
  { session }: TaskRun,
  judged: ReadonlyArray<Desired>,
) {
  const known: LiveObjects = new Map()
  for (const { identity } of judged) {
    const object = session.waker?.latest(identity)
    if (object) known.set(identity, object)
  }
  const unknown = judged.filter(({ identity }) => !known.has(identity))
  return new Map([...known, ...(yield* readFresh(session, unknown, () => true))])
})

/** Fills `live` with the objects as they are after the writes. */
const sendAll = Effect.fnUntraced(function* (
  run: TaskRun,
  desired: ReadonlyArray<Desired>,
  live: LiveObjects,
): Effect.fn.Return<Outcome, KubeplanError> {
  const { session } = run
  const stages = inStages(desired, ({ stage }) => stage)
  session.log.expect(run.path, stages.flat())
  if (session.store) yield* peekRecord(session, session.store)
  const before = yield* readAndCheck(
    run,
    desired.filter(({ crd }) => !crd),
  )
  if (session.store) yield* record(run, session.store, desired)

  for (const stage of stages) {
    const users = stage.filter(({ crd }) => crd)
    for (const entry of yield* readAndCheck(run, users)) before.set(...entry)
    yield* settleAll(stage, (item) => sendOne(run, item, before.get(item.identity), live))
    if (stage[0]?.stage !== Stage.definitions) continue
    const outcome = terminating(run, stage, live)
    if (outcome._tag === "Waiting") return outcome
    const served = yield* awaitDefinitions(run, desired, { before, after: live })
    if (served._tag === "Waiting") return served
  }
  return terminating(run, desired, live)
})

/** Reads the objects, and refuses the whole batch if one of them is not ours to write. */
const readAndCheck = Effect.fnUntraced(function* (
  { session, jobs }: TaskRun,
  desired: ReadonlyArray<Desired>,
): Effect.fn.Return<LiveObjects, KubeplanError> {
  const [only] = desired.length === 1 ? desired : []
  const member = only && session.store?.known?.members.get(only.identity)
  // A lone new member needs no read: its precondition fails if it exists after all.
  const isNew = member && !member.uid && !jobs.has(only.identity) && !only.policy.createOnly
  if (isNew && !only.written.metadata.resourceVersion) return new Map()
  const live = yield* readCached(session, desired, (item) => needsBody(session, item))
  for (const item of desired) {
    const label = live.get(item.identity)?.metadata.labels?.[PART_OF]
    if (label === undefined || label === session.setId) continue
    const decision = decide(session, item, live.get(item.identity))
    if (decision._tag === "OwnedByOther") return yield* decision
  }
  return live
})

/** The record comes before every write, except that of the Namespace that has to hold it. */
const record = (
  run: TaskRun,
  store: RecordStore,
  desired: ReadonlyArray<Desired>,
): Effect.Effect<unknown, KubeplanError> =>
  Effect.catchTag(claim(run, store, desired), "NamespaceNotFound", (error) => {
    const home = desired.find(
      ({ ref }) => isNamespace(ref) && ref.name === store.set.record.namespace,
    )
    if (!home) return Effect.fail(error)
    return peekRecord(run.session, store).pipe(
      Effect.andThen(converge(run, home, undefined)),
      Effect.andThen(claim(run, store, desired)),
    )
  })

const sendOne = Effect.fnUntraced(function* (
  run: TaskRun,
  item: Desired,
  seen: KubeObject | undefined,
  live: LiveObjects,
): Effect.fn.Return<void, KubeplanError> {
  const { session, jobs } = run
  const isFleeting = removesItself(item.written)
  if (jobs.has(item.identity) && (!seen || seen.metadata.deletionTimestamp)) {
    if (seen) live.set(item.identity, seen)
    return
  }
  if (isFleeting && session.waker && waitsFor(session, item))
    yield* session.waker.followFromNow(item.ref)
  const object = yield* converge(run, item, seen)
  live.set(item.identity, object)
  if (!isFleeting || object.metadata.deletionTimestamp) return
  const isSameJob = seen?.metadata.uid === object.metadata.uid
  jobs.set(item.identity, {
    complete: !waitsFor(session, item) || (isSameJob && jobs.get(item.identity)?.complete === true),
  })
})

/** An apply to a terminating object is accepted and then lost, so even `wait: false` waits. */
const terminating = (
  { jobs }: TaskRun,
  desired: ReadonlyArray<Desired>,
  live: LiveObjects,
): Outcome =>
  outcomeOf(
    desired.flatMap(({ ref, identity }) => {
      const metadata = live.get(identity)?.metadata
      if (!metadata?.deletionTimestamp || jobs.has(identity)) return []
      return [{ ref, reason: `${describeTerminating(metadata)}, and will then be created again` }]
    }),
  )
