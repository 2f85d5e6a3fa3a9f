import * as Effect from "effect/Effect"
import type { Session, TaskRun } from "../engine/Session.ts"
import type { KubeplanError } from "../errors/classify.ts"
import { Conflict } from "../errors/cluster.ts"
import { EmptyInput } from "../errors/engine.ts"
import { targetOf } from "../live/read.ts"
import { crdsByKind } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { identityOf, type ObjectRef, refOf } from "../object/ref.ts"
import { claim, isOvertaken, peekRecord } from "../set/claims.ts"
import type { RecordStore } from "../set/RecordStore.ts"
import { hasMoved, type Member, type SetRecord } from "../set/SetRecord.ts"
import { namedBy, wantedBy } from "../task/model.ts"
import type { DeleteTaskOptions, PruneOptions, TeardownOptions } from "../task/options.ts"
import { done, type Outcome } from "../task/Outcome.ts"
import { removeObjects } from "./removeObjects.ts"
import { NOT_A_MEMBER } from "./verdict.ts"

type Removed = Effect.fn.Return<Outcome, KubeplanError>

/** Matches no revision, so that every run that was under way finds itself overtaken. */
const TORN_DOWN = ""

export const deleteObjects = Effect.fnUntraced(function* (
  run: TaskRun,
  objects: ReadonlyArray<KubeObject>,
  options: DeleteTaskOptions,
): Removed {
  const { store } = run.session
  if (store) yield* Effect.andThen(peekRecord(run.session, store), store.flush)
  const candidates = { refs: objects.map(refOf), ownKinds: new Set(crdsByKind(objects).keys()) }
  return yield* removeObjects(run, candidates, { mode: "delete", options })
})

export const toggleOff = Effect.fnUntraced(function* (
  run: TaskRun,
  objects: ReadonlyArray<KubeObject>,
  options: TeardownOptions,
): Removed {
  const { store, namespace, log } = run.session
  const record = store && (yield* claim(run, store, []))
  const refs: Array<ObjectRef> = []
  for (const ref of objects.map(refOf)) {
    // What the record does not list was never ours, so the cluster need not be asked.
    if (!record || record.find(ref, namespace)) refs.push(ref)
    else log.report(run.path, targetOf(ref), "skipped", NOT_A_MEMBER)
  }
  return refs.length === 0 ? done : yield* removeObjects(run, { refs }, { mode: "toggle", options })
})

export const prune = Effect.fnUntraced(function* (
  run: TaskRun,
  store: RecordStore,
  options: PruneOptions,
): Removed {
  const { session } = run
  const { plan, tasks } = session
  const unwanted = unwantedMembers(session, yield* claim(run, store, []))
  const isShared = ({ claims }: Member): boolean => claims.some((it) => it.plan !== plan.name)
  // What a Toggle or a Delete names is that task's to delete, or to spare by its own options.
  const named = membersAmong(
    session,
    store.known,
    tasks.flatMap(({ task }) => namedBy(task)),
  )
  const refs = unwanted.filter((it) => !isShared(it) && !named.has(it)).map(({ ref }) => ref)
  const isEmpty = tasks.every(({ task }) => task._tag !== "Custom" && namedBy(task).length === 0)
  if (isEmpty && refs.length > 0 && !options.allowEmpty)
    return yield* new EmptyInput({ count: refs.length })

  const shared = unwanted.filter(isShared)
  if (shared.length > 0) {
    store.defer((draft) => {
      if (isOvertaken(session, draft)) return
      for (const member of shared.flatMap(({ ref }) => draft.members.get(identityOf(ref)) ?? [])) {
        const claims = member.claims.filter((it) => it.plan !== plan.name)
        if (claims.length > 0) draft.put({ ...member, claims })
      }
    })
  }
  return refs.length === 0 ? done : yield* removeObjects(run, { refs }, { mode: "prune", options })
})

function unwantedMembers(session: Session, record: SetRecord): ReadonlyArray<Member> {
  const { plan, tasks } = session
  const wanted = membersAmong(
    session,
    record,
    tasks.flatMap(({ task }) => wantedBy(task)),
  )
  const customTasks = new Set(
    tasks.filter(({ task }) => task._tag === "Custom").map(({ path }) => path),
  )
  return [...record.members.values()].filter((member) => {
    const own = member.claims.filter((it) => it.plan === plan.name)
    const isWantedByCustomTask = own.some(({ task }) => task !== undefined && customTasks.has(task))
    return own.length > 0 && !wanted.has(member) && !isWantedByCustomTask
  })
}

const membersAmong = (
  { namespace }: Session,
  record: SetRecord | undefined,
  objects: ReadonlyArray<KubeObject>,
): ReadonlySet<Member | undefined> =>
  new Set(objects.map((it) => record?.find(refOf(it), namespace)))

export const teardown = Effect.fnUntraced(function* (
  run: TaskRun,
  store: RecordStore,
  options: TeardownOptions,
): Removed {
  const endAllRuns = (draft: SetRecord): void => {
    for (const plan of draft.leads.keys()) draft.lead(plan, TORN_DOWN)
  }
  const [, record] = yield* store.edit(endAllRuns, { confirm: true })
  const refs = [...record.members.values()].map(({ ref }) => ref)
  const outcome = yield* removeObjects(run, { refs }, { mode: "teardown", options })
  if (outcome._tag === "Waiting") return outcome

  const [, rest] = yield* store.edit(() => {}, { confirm: true })
  const isUsed = [...rest.members.values()].some((member) => hasMoved(record, member))
  if (isUsed || [...rest.leads.values()].some((revision) => revision !== TORN_DOWN)) {
    return yield* new Conflict({
      subject: store.set.record,
      detail: "another run used the set during its teardown",
    })
  }
  // A named set goes on listing what was spared. An owner's record would outlive its only reader.
  const onlySpared = [...rest.members.values()].every((member) => !member.doomed)
  if (rest.members.size === 0 || (store.set.owner && onlySpared)) yield* store.remove(rest)
  return done
})
