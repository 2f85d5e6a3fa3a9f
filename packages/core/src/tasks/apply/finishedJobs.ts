import * as Effect from "effect/Effect"
import type { Desired } from "../../model/apply/Desired.ts"
import { ownershipOf } from "../../model/decisions/ownership.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { isJob } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { describeRef, refOf, targetOf } from "../../model/object/ref.ts"
import { conditionOf } from "../../model/readiness/conditions.ts"
import { sameApplier, uidTag } from "../../model/set/Member.ts"
import { onceKeyOf } from "../../model/status/transitions.ts"
import type { OpenScope } from "../TaskKind.ts"
import { deleteToReplace } from "./replace.ts"

/**
 * A finished Job never runs again, so running its task again means replacing it. That is due when
 * a failed task is retried, and when the Job is left from an earlier `once` key. This gives the Job
 * as it is afterwards.
 */
export const withoutFinishedJob = Effect.fnUntraced(function* (
  scope: OpenScope,
  item: Desired,
  seen: KubeObject | undefined,
): Effect.fn.Return<KubeObject | undefined, KubeplanError> {
  const { reader, reporter, inventory, progress } = scope
  const key = onceKeyOf(scope.settings.index.task(reporter.path)?.options ?? {})
  if (key === undefined) return seen
  const isSpent = seen !== undefined && isFromEarlierKey(scope, item, seen, key)
  inventory.history.noteFirstKey(reporter.path, key)
  if (!seen || item.policy.createOnly || !(progress.isRetry || isSpent)) return seen
  const live = yield* reader.get(item.ref)
  if (!live) return undefined
  const has = (type: string): boolean => conditionOf(live, type)?.status === "True"
  const warn = (objection: string): void =>
    reporter.warn(`${describeRef(item.ref)}: it is not run again, since ${objection}`)

  const isRetried = progress.isRetry && has("Failed")
  const isStale =
    isSpent && live.metadata.uid === seen.metadata.uid && (has("Complete") || has("Failed"))
  if (isRetried || (isStale && item.policy.recreate)) {
    const objection = yield* deleteToReplace(scope, item, live)
    if (objection) warn(objection)
    else reporter.report(item, "replaced", isRetried ? "it had failed" : EARLIER_KEY)
    return yield* reader.get(item.ref)
  }
  if (isStale) warn(`${EARLIER_KEY}; give it a new name, or give its task the option recreate`)
  // One that is still running counts for the new key.
  inventory.amend(item, { isSpent: undefined })
  return live
})

/**
 * A record that was lost and begun anew does not list the Jobs of a finished task. Unless they are
 * listed before the task begins a new key, they would pass for that key's.
 */
export const listOwnJobs = Effect.fnUntraced(function* (
  { reader, inventory, settings }: Pick<OpenScope, "reader" | "inventory" | "settings">,
  path: string,
  objects: ReadonlyArray<KubeObject>,
): Effect.fn.Return<void, ClusterError> {
  for (const job of objects.filter(isJob)) {
    const target = targetOf({ namespace: settings.namespace, ...refOf(job) })
    if (inventory.member(target.identity)?.uid) continue
    const live = yield* reader.get(target.ref)
    if (live && ownershipOf(live, inventory.viewpoint(target.identity, path), job)._tag === "Owned")
      inventory.recordApplied(path, target, live, "owned")
  }
})

const EARLIER_KEY = "it has finished under an earlier once key"

function isFromEarlierKey(
  { inventory, settings, reporter: { path } }: OpenScope,
  { identity }: Desired,
  { metadata }: KubeObject,
  key: string,
): boolean {
  const member = inventory.member(identity)
  if (member?.uid !== uidTag(metadata.uid)) return false
  // A diff does not record that the task has begun.
  const wouldBeMarked =
    settings.preview &&
    inventory.history.hasBegunOther(path, key) &&
    member.appliers.some((it) => sameApplier(it, { plan: settings.plan, task: path }))
  return member.isSpent === true || wouldBeMarked
}
