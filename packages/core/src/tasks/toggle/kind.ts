import * as Effect from "effect/Effect"
import { NOT_A_MEMBER } from "../../model/decisions/delete.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import type { Manifest } from "../../model/object/KubeObject.ts"
import { identityOf, type ObjectRef, refOf, targetOf } from "../../model/object/ref.ts"
import { unaddressable } from "../../model/object/segments.ts"
import { TASK, TOGGLE } from "../../model/options/table.ts"
import type { Member } from "../../model/set/Member.ts"
import { copied, type ObjectTask } from "../../model/task/model.ts"
import type { TaskOptions, ToggleOptions } from "../../model/task/options.ts"
import { done, type Outcome } from "../../model/task/Outcome.ts"
import { holdsMembers, NO_READS } from "../../model/task/Settings.ts"
import { applyObjects } from "../apply/applyObjects.ts"
import { objectsProblem, possibleMembers } from "../apply/kind.ts"
import { restartProblem, restartReads } from "../apply/restartOn.ts"
import { applyRights } from "../apply/rights.ts"
import { withCount } from "../shared/label.ts"
import { removeObjects } from "../shared/removeObjects.ts"
import { opened, type TaskKind, type TaskScope } from "../TaskKind.ts"

export type ToggleTask = ObjectTask<"Toggle", ToggleOptions> & { readonly enabled: boolean }

/** On, applies the objects. Off, deletes those that are ours, and skips kinds that are not installed. */
export function toggle(
  name: string,
  enabled: boolean,
  objects: ReadonlyArray<Manifest>,
  options: ToggleOptions & TaskOptions = {},
): ToggleTask {
  const task: ToggleTask = { _tag: "Toggle", name, enabled, options, ...copied(objects) }
  // Guessing is not safe: "false" is truthy, and a misspelt field would delete everything.
  return typeof enabled === "boolean"
    ? task
    : { ...task, problem: `the switch must be true or false, not of type ${typeof enabled}` }
}

export const toggleKind: TaskKind<ToggleTask> = {
  isDynamic: false,
  prunes: false,
  isCustom: false,
  runsOnceInFinalize: true,
  optionRules: { ...TOGGLE, ...TASK },
  problem: (task, { namespace, inSet }) =>
    task.problem ??
    restartProblem(task.options, { namespace, inSet }) ??
    (task.enabled ? objectsProblem(task, namespace) : undefined) ??
    // In a set, a Toggle that is off asks nothing about objects that the record does not list.
    (inSet ? undefined : unaddressable(task.objects)),
  revisionInput: ({ enabled }) => enabled,
  wants: ({ enabled, objects }) => (enabled ? objects : []),
  switchesOn: (task) => toggleKind.wants(task),
  drops: ({ enabled, objects }) => (enabled ? [] : objects),
  reliesOn: () => [],
  reads: ({ enabled, options }) => (enabled ? restartReads(options) : NO_READS),
  recordUse: () => "revision",
  names: ({ objects }) => objects,
  members: possibleMembers,
  /** The rights cover both positions, since the switch is there to be turned. */
  rights(task, needs) {
    applyRights(task.objects, task.options, needs)
    // Before it deletes, it looks whether any other member would go too.
    for (const { object } of needs.members) needs.onObject(object, "get")
    needs.toRemove(possibleMembers(task), task.options)
  },
  label: ({ enabled, objects }) => withCount(`toggle ${enabled ? "on" : "off"}`, objects),
  execute: (task, scope) =>
    task.enabled ? applyObjects(scope, task.objects, task.options) : toggleOff(task, scope),
}

const toggleOff = Effect.fnUntraced(function* (
  { objects, options }: ToggleTask,
  given: TaskScope,
): Effect.fn.Return<Outcome, KubeplanError> {
  const scope = yield* opened(given)
  const { inventory, reporter } = scope
  yield* inventory.recordIntent(reporter.path, [])
  const isListed = objects.some((it) => !inventory.set || inventory.find(refOf(it)))
  const settings = isListed ? yield* scope.values.currentSettings : scope.settings
  const { index, plan } = settings
  const isWanted = ({ ref }: Member): boolean =>
    index.mentions(ref).some(({ role }) => role === "wants")
  // The task that applies the object may have run before this one said that it keeps it.
  const isKeptLate = ({ ref }: Member): boolean =>
    given.settings.index.task(reporter.path)?.isDynamic === true && index.keeper(ref) !== undefined
  // A run lists what later tasks want in advance, and a diff does not. Such an entry is no member yet.
  const isMember = (member: Member | undefined): boolean =>
    member !== undefined && (member.uid !== undefined || !isWanted(member) || isKeptLate(member))
  const refs: Array<ObjectRef> = []
  for (const ref of objects.map(refOf)) {
    // What the record does not list was never ours, so the cluster need not be asked.
    if (!inventory.set || isMember(inventory.find(ref))) refs.push(ref)
    // An earlier attempt may have deleted it, and reported it with its namespace.
    else if (!reporter.has(identityOf({ namespace: settings.namespace, ...ref })))
      reporter.report(targetOf(ref), "skipped", `${NOT_A_MEMBER}, so there is nothing to turn off`)
  }
  if (refs.length === 0) return done
  // The last plan to switch a shared object off deletes it.
  const isOnlyOurWish = (member: Member): boolean =>
    !isWanted(member) &&
    !scope.progress.wanted.has(identityOf(member.ref)) &&
    member.appliers.every(
      (it) => it.plan !== plan || it.task === reporter.path || !holdsMembers(index.task(it.task)),
    )
  const members = refs.flatMap((ref) => inventory.find(ref) ?? [])
  const outcome = yield* removeObjects(
    { ...scope, settings },
    { refs },
    { cause: "toggle", options },
  )
  inventory.releaseShared(
    members.filter((it) => it.appliers.some((a) => a.plan !== plan) && isOnlyOurWish(it)),
  )
  return outcome
})
