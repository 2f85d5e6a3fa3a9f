import * as Effect from "effect/Effect"
import { type Change, type KubeObject, type PlanStatus, Status } from "kubeplan"
import { describeRef, groupBy, isWrite, pathOf, stringAt, valueAt } from "#core"
import { type Problem, storedCondition } from "./conditions.ts"
import { Events, type Notice } from "./Events.ts"
import type { OwnerPass } from "./OwnerPass.ts"
import { asReason } from "./text.ts"

/** A conflict is mended by the next try, and is nobody's fault. */
export const problemsOfPlan = (status: PlanStatus | undefined): ReadonlyArray<Problem> =>
  (status?.tasks ?? []).flatMap(({ state, error = state, groups, name, message }) =>
    state === "Failed" || (state === "Retrying" && error !== "Conflict")
      ? [{ reason: asReason(error), message: `${pathOf(groups, name)}: ${message}` }]
      : [],
  )

export const describeChanges = (changes: ReadonlyArray<Change>): string =>
  changes
    .flatMap((change) => (isWrite(change.action) ? `${change.action} ${describeRef(change)}` : []))
    .join(", ")

/** Once the owner has gone, nothing else tells what has stayed, and why. */
export function describeTeardown(changes: ReadonlyArray<Change>): string {
  const skipped = changes.filter(({ action }) => action === "skipped")
  const spared = Array.from(
    groupBy(skipped, ({ reason }) => reason ?? ""),
    ([reason, group]) => `${group.map(describeRef).join(", ")} (${reason})`,
  )
  const ended = "the teardown has ended"
  return spared.length > 0 ? `${ended}, and has skipped ${spared.join("; ")}` : ended
}

/** Logs the notice, and records it as an Event. */
export function notify(pass: OwnerPass, owner: KubeObject, notice: Notice): Effect.Effect<void> {
  pass.log(notice.type === "Warning" ? "warn" : "info", `${notice.reason}: ${notice.message}`)
  return recordEvent(pass, owner, notice)
}

/** An Event that cannot be written fails no pass. */
export function recordEvent(
  pass: OwnerPass,
  owner: KubeObject,
  notice: Notice,
): Effect.Effect<void> {
  const events = (pass.memory.events ??= new Events())
  const source = { cluster: pass.cluster, controller: pass.definition.name }
  return Effect.catch(events.record(source, owner, notice), (error) =>
    Effect.sync(() => pass.log("debug", `an Event was not recorded: ${error.message}`)),
  )
}

const keyOf = ({ reason, message }: Problem): string => `${reason} ${message}`
const NONE: ReadonlySet<string> = new Set()

/** What an earlier process has reported, as far as the status shows. */
const reportedBefore = Effect.fnUntraced(function* (owner: KubeObject) {
  const plan = yield* Effect.orElseSucceed(
    Status.decode(valueAt(owner, "status", "plan")),
    () => undefined,
  )
  const stalled = storedCondition(owner, "Stalled")
  const [reason = "", message = ""] = [stringAt(stalled, "reason"), stringAt(stalled, "message")]
  const shown = stringAt(stalled, "status") === "True" ? [{ reason, message }] : []
  return new Set([...problemsOfPlan(plan), ...shown].map(keyOf))
})

/**
 * Reports the problems that are new, so that one that lasts causes no more writes. With `isWhole`,
 * they are all that the owner has, and the others have ended.
 */
export const reportProblems = Effect.fnUntraced(function* (
  pass: OwnerPass,
  owner: KubeObject,
  problems: ReadonlyArray<Problem>,
  { isWhole }: { readonly isWhole: boolean },
): Effect.fn.Return<{ readonly hadProblems: boolean }> {
  const before = pass.memory.reported ?? (yield* reportedBefore(owner))
  const now = [...(isWhole ? [] : before), ...problems.map(keyOf)]
  pass.memory.reported = now.length > 0 ? new Set(now.slice(-MAX_REMEMBERED)) : NONE
  for (const problem of problems)
    if (!before.has(keyOf(problem))) yield* notify(pass, owner, { type: "Warning", ...problem })
  return { hadProblems: before.size > 0 }
})

const MAX_REMEMBERED = 1000
