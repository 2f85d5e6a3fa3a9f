import * as Effect from "effect/Effect"
import { targetOf } from "../../model/object/ref.ts"
import { TASK, TEARDOWN } from "../../model/options/table.ts"
import type { TaskOf } from "../../model/task/model.ts"
import type { TeardownOptions } from "../../model/task/options.ts"
import { done } from "../../model/task/Outcome.ts"
import { NO_READS } from "../../model/task/Settings.ts"
import { removeObjects } from "../shared/removeObjects.ts"
import { NEEDS_A_SET, opened, type TaskKind } from "../TaskKind.ts"
import { haveLostTheirOwner } from "./orphans.ts"

export type TeardownTask = TaskOf<"Teardown", TeardownOptions>

export const teardownKind: TaskKind<TeardownTask> = {
  isDynamic: false,
  prunes: false,
  isCustom: false,
  runsOnceInFinalize: false,
  optionRules: { ...TEARDOWN, ...TASK },
  problem: (_, { inSet }) => (inSet ? undefined : NEEDS_A_SET),
  revisionInput: () => false,
  wants: () => [],
  switchesOn: () => [],
  drops: () => [],
  reliesOn: () => [],
  reads: () => NO_READS,
  recordUse: () => "members",
  names: () => [],
  members: () => [],
  rights({ options }, needs) {
    needs.onRecord("get", "patch", "delete")
    needs.toRemove(needs.members, options)
  },
  label: () => "teardown",
  execute: Effect.fnUntraced(function* ({ options }, given) {
    const scope = yield* opened(given)
    const { inventory, reporter } = scope
    const { isOrphaned, orphan, finish } = yield* inventory.beginTeardown
    const refs = inventory.members().map(({ ref }) => ref)
    if (isOrphaned ?? (yield* haveLostTheirOwner(scope))) {
      yield* orphan
      const reason = "its owner is being deleted with orphan propagation"
      for (const ref of refs) reporter.report(targetOf(ref), "skipped", reason)
      return done
    }
    const outcome = yield* removeObjects(
      scope,
      { refs, areRecorded: true },
      { cause: "teardown", options },
    )
    if (outcome._tag === "Done") yield* finish
    return outcome
  }),
}
