import * as Effect from "effect/Effect"
import type { RecordError } from "../../inventory/RecordStore.ts"
import { identityOf, targetOf } from "../../model/object/ref.ts"
import { type Member, sameApplier } from "../../model/set/Member.ts"
import type { TaskScope } from "../TaskKind.ts"
import type { Calls } from "./Calls.ts"

/**
 * Releases the members that a finished custom task did not apply. If one of its calls failed, it
 * may not have named all that it wants, so it keeps them instead.
 */
export const settleWants = Effect.fnUntraced(function* (
  { openInventory, reporter, progress, settings }: TaskScope,
  { hasFailed, hadOutage }: Calls,
): Effect.fn.Return<void, RecordError> {
  const { path } = reporter
  const inventory = yield* openInventory
  // A task that applied nothing has not recorded the revision, which would then seem superseded.
  yield* inventory.recordIntent(path, [])
  if (!hasFailed) return inventory.releaseAllBut(path, progress.wanted)
  // The task may have replaced an Apply, whose members an outage kept it from applying. A lasting
  // failure must not keep those members, or they would never be pruned.
  const isDropped = ({ ref, appliers }: Member): boolean =>
    appliers.some((it) => sameApplier(it, { plan: settings.plan })) &&
    !appliers.some((it) => it.plan === settings.plan && settings.index.task(it.task)) &&
    settings.index.mentions(ref).length === 0
  const inherited = new Set(
    (hadOutage ? inventory.members() : []).filter(isDropped).map(({ ref }) => identityOf(ref)),
  )
  inventory.hold(path, new Set([...progress.wanted, ...inherited]))
  for (const { ref, appliers } of inventory.members()) {
    const isOwn = appliers.some((it) => sameApplier(it, { plan: settings.plan, task: path }))
    if ((isOwn || inherited.has(identityOf(ref))) && !reporter.has(identityOf(ref)))
      reporter.report(
        targetOf(ref),
        "skipped",
        "the task went on after a failed request, so it may still want this",
      )
  }
})
