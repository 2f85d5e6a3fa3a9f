import * as Effect from "effect/Effect"
import { EmptyInput } from "../../model/errors/engine.ts"
import { identityOf, targetOf } from "../../model/object/ref.ts"
import { PRUNE, TASK } from "../../model/options/table.ts"
import type { TaskOf } from "../../model/task/model.ts"
import type { PruneOptions, TaskOptions } from "../../model/task/options.ts"
import { done } from "../../model/task/Outcome.ts"
import type { Reporter } from "../../model/task/Reporter.ts"
import { NO_READS, type Settings } from "../../model/task/Settings.ts"
import { withoutOwnerCheck } from "../../writer/OwnerCheck.ts"
import { removeObjects } from "../shared/removeObjects.ts"
import { NEEDS_A_SET, opened, type TaskKind } from "../TaskKind.ts"
import { sortMembers } from "./unwanted.ts"

export type PruneTask = TaskOf<"Prune", PruneOptions>

/** Deletes what this plan applied before and no longer wants, once every other task is done. */
export const prune = (name: string, options: PruneOptions & TaskOptions = {}): PruneTask => ({
  _tag: "Prune",
  name,
  options,
})

export const pruneKind: TaskKind<PruneTask> = {
  isDynamic: false,
  prunes: true,
  isCustom: false,
  runsOnceInFinalize: false,
  optionRules: { ...PRUNE, ...TASK },
  problem: (_, { inSet }) => (inSet ? undefined : NEEDS_A_SET),
  revisionInput: () => false,
  wants: () => [],
  switchesOn: () => [],
  drops: () => [],
  reliesOn: () => [],
  reads: () => NO_READS,
  recordUse: () => "revision",
  names: () => [],
  members: () => [],
  rights({ options }, needs) {
    needs.onRecord("get", "patch")
    needs.toRemove(needs.members, options)
  },
  label: () => "prune",
  execute: Effect.fnUntraced(function* ({ options }, given) {
    const scope = yield* opened({ ...given, settings: yield* given.values.currentSettings })
    const { inventory, reporter, settings } = scope
    // This write is due anyway, and shows what an overlapping run has added.
    yield* withoutOwnerCheck(inventory.flush)
    yield* inventory.recordIntent(reporter.path, [])
    const { dropped, shared, toggledOff, ofOnceTasks, undecided, isAnyHeld } = sortMembers(
      inventory,
      settings,
    )
    if (dropped.length > 0 && !options.allowEmpty && !isAnyHeld && hasNoInput(settings))
      return yield* new EmptyInput({ count: dropped.length })

    inventory.releaseShared(shared)
    for (const [{ ref }, task] of ofOnceTasks) {
      const reason = `the run-once task "${task}" has not run since it applied this; change its key to run it again`
      reporter.report(targetOf(ref), "skipped", reason)
    }
    // Only a diff gets here before all values are known. It must not hide what the run may delete.
    for (const [{ ref }, task] of undecided) {
      const reason = `a run may prune it, unless the task "${task}" wants it once its value is known`
      reporter.report(targetOf(ref), "skipped", reason)
    }
    const refs = [...dropped, ...toggledOff].map(({ ref }) => ref)
    if (refs.length === 0) return done
    // A Toggle has already said why it spares an object.
    const reported = new Set(toggledOff.map(({ ref }) => identityOf(ref)))
    const report: Reporter["report"] = (target, action, reason) => {
      if (action === "deleted" || !reported.has(target.identity))
        reporter.report(target, action, reason)
    }
    const quiet = { ...scope, reporter: { ...reporter, report } }
    return yield* removeObjects(quiet, { refs, areRecorded: true }, { cause: "prune", options })
  }),
}

/** An empty list of objects is more often a mistake than a wish, whatever else the plan holds. */
const hasNoInput = ({ tasks }: Settings): boolean =>
  tasks.every(({ wants, drops }) => wants.length + drops.length === 0) &&
  (tasks.some(({ isEmpty }) => isEmpty) ||
    tasks.every(({ isDynamic, names }) => !isDynamic && names.length === 0))
