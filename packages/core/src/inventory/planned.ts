import * as Effect from "effect/Effect"
import { locate } from "../live/kinds.ts"
import { FAN_OUT } from "../live/read.ts"
import type { Reader } from "../live/Reader.ts"
import { isHookForLater } from "../model/apply/helmHooks.ts"
import { groupBy } from "../model/object/order.ts"
import { kindKey, type ObjectRef, refOf } from "../model/object/ref.ts"
import type { Settings, TaskSummary } from "../model/task/Settings.ts"
import { finishedId, type SetRecord, withDeleteCancelled } from "./SetRecord.ts"

export interface Intent {
  readonly ref: ObjectRef
  readonly path: string
  readonly step: number
}

/** The objects of the tasks that follow or run alongside, as far as their kinds are served by now. */
export const wantedAfter = Effect.fnUntraced(function* (
  path: string,
  {
    reader,
    settings,
    record,
  }: { readonly reader: Reader; readonly settings: Settings; readonly record: SetRecord },
): Effect.fn.Return<ReadonlyArray<Intent>> {
  const { tasks, namespace, plan, isLarge } = settings
  const own = tasks.findIndex((it) => it.path === path)
  const following = tasks.filter(
    ({ step }, at) => at > own || (at < own && step === tasks[own]?.step),
  )
  // A run-once task may be long finished, and its objects gone for good.
  const isDue = ({ path, options: { once } }: TaskSummary): boolean =>
    !once || (isLarge && record.finished.get(finishedId(plan, path)) !== String(once))
  const intents = following
    .filter(isDue)
    .flatMap(({ path, wants, step }) =>
      wants.filter((it) => !isHookForLater(it)).map((it) => ({ ref: refOf(it), path, step })),
    )
  const located = yield* Effect.forEach(
    groupBy(intents, ({ ref }) => kindKey(ref)).values(),
    Effect.fnUntraced(function* (group): Effect.fn.Return<ReadonlyArray<Intent>> {
      const kind = group[0]?.ref
      const answer = kind && (yield* Effect.orElseSucceed(reader.resolve(kind), () => undefined))
      if (answer?._tag !== "Served") return []
      return group.map((it) => ({ ...it, ref: locate(it.ref, answer.served, namespace).ref }))
    }),
    { concurrency: FAN_OUT },
  )
  return located.flat()
})

/** Makes this revision the latest, and cancels pending deletions of what it wants. */
export function recordRevision(draft: SetRecord, settings: Settings): void {
  const { plan, revision, tasks, namespace } = settings
  draft.setLatestRevision(plan, revision)
  forgetRemovedTasks(draft, settings)
  if (![...draft.members.values()].some((member) => member.pendingDelete)) return
  for (const object of tasks.flatMap(({ wants }) => wants)) {
    const member = draft.find(refOf(object), namespace)
    if (member) draft.put(withDeleteCancelled(member))
  }
}

/** A prune undoes what such a task has applied, so it has to run again if it comes back. */
function forgetRemovedTasks(draft: SetRecord, { plan, index }: Settings): void {
  for (const id of new Set([...draft.finished.keys(), ...draft.results.keys()])) {
    const [, task = ""] = JSON.parse(id) as ReadonlyArray<string>
    if (id !== finishedId(plan, task) || index.task(task)) continue
    draft.results.delete(id)
    if (draft.finished.delete(id)) draft.markJobsSpent({ plan, task })
  }
}

/** Gives the plan's members their places in it. That alone is no reason to write the record. */
export function recordSteps(draft: SetRecord, { plan, index }: Settings): void {
  for (const [identity, member] of draft.members) {
    if (member.appliers[0]?.plan !== plan) continue
    const tasks = [
      ...index.mentions(member.ref).flatMap(({ task, role }) => (role === "wants" ? [task] : [])),
      ...member.appliers.flatMap((it) => (it.plan === plan && index.task(it.task)) || []),
    ]
    if (tasks.length === 0) continue
    draft.members.set(identity, { ...member, step: Math.min(...tasks.map(({ step }) => step)) })
  }
}
