import { policyOf, policyProblem } from "../../model/apply/policy.ts"
import type { Manifest } from "../../model/object/KubeObject.ts"
import { describeRef, identityOf, refOf } from "../../model/object/ref.ts"
import { unaddressable } from "../../model/object/segments.ts"
import { APPLY, TASK } from "../../model/options/table.ts"
import { copied, type ObjectTask } from "../../model/task/model.ts"
import type { ApplyOptions, TaskOptions } from "../../model/task/options.ts"
import { withCount } from "../shared/label.ts"
import type { PossibleMember } from "../shared/Needs.ts"
import type { TaskKind } from "../TaskKind.ts"
import { applyObjects } from "./applyObjects.ts"
import { restartProblem, restartReads } from "./restartOn.ts"
import { applyRights } from "./rights.ts"

export type ApplyTask = ObjectTask<"Apply", ApplyOptions>

/** Applies the objects in a safe order, then waits until they are ready. */
export const apply = (
  name: string,
  objects: ReadonlyArray<Manifest>,
  options: ApplyOptions & TaskOptions = {},
): ApplyTask => ({ _tag: "Apply", name, options, ...copied(objects) })

export const applyKind: TaskKind<ApplyTask> = {
  isDynamic: false,
  prunes: false,
  isCustom: false,
  runsOnceInFinalize: true,
  optionRules: { ...APPLY, ...TASK },
  problem: (task, context) =>
    task.problem ??
    objectsProblem(task, context.namespace) ??
    restartProblem(task.options, context),
  revisionInput: () => false,
  wants: ({ objects }) => objects,
  switchesOn: () => [],
  drops: () => [],
  reliesOn: () => [],
  reads: ({ options }) => restartReads(options),
  recordUse: () => "revision",
  names: ({ objects }) => objects,
  members: possibleMembers,
  rights: ({ objects, options }, needs) => applyRights(objects, options, needs),
  label: ({ objects }) => withCount("apply", objects),
  execute: ({ objects, options }, scope) => applyObjects(scope, objects, options),
}

type Applying = Pick<ApplyTask, "objects" | "options">

export function possibleMembers({ objects, options }: Applying): ReadonlyArray<PossibleMember> {
  return objects.map((object) => ({ object, isKept: policyOf(object, options).keep }))
}

export function objectsProblem(
  { objects, options }: Applying,
  namespace: string,
): string | undefined {
  const seen = new Set<string>()
  for (const object of objects) {
    const ref = refOf(object)
    const identity = identityOf({ namespace, ...ref })
    const problem = seen.has(identity)
      ? "it is listed twice"
      : policyProblem(object, options.ignore)
    if (problem) return `${describeRef(ref)}: ${problem}`
    seen.add(identity)
  }
  return unaddressable(objects)
}
