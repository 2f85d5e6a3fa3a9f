import type { Inventory } from "../../inventory/Inventory.ts"
import { holdsData } from "../../model/object/kinds.ts"
import { groupKindOf, refOf } from "../../model/object/ref.ts"
import type { Member } from "../../model/set/Member.ts"
import type { Mention } from "../../model/task/PlanIndex.ts"
import { holdsMembers, type Settings } from "../../model/task/Settings.ts"

export interface Unwanted {
  /** Members that only this plan had, and that it no longer wants. */
  readonly dropped: ReadonlyArray<Member>
  /** Members that another plan has too. */
  readonly shared: ReadonlyArray<Member>
  /** Members that a Toggle has switched off, and may have left for a task that wanted them then. */
  readonly toggledOff: ReadonlyArray<Member>
  /** Members of a finished run-once task that no longer names them, with the task's path. */
  readonly ofOnceTasks: ReadonlyArray<readonly [Member, string]>
  /** Members that only a task whose value is not known may want, with that task's path. */
  readonly undecided: ReadonlyArray<readonly [Member, string]>
  /** Whether a custom task still wants anything. */
  readonly isAnyHeld: boolean
}

/** Sorts this plan's members by what the plan says of them now. */
export function sortMembers(inventory: Inventory, settings: Settings): Unwanted {
  const { plan, index, speaksForSet } = settings
  const sorted = { dropped: [] as Member[], shared: [] as Member[], toggledOff: [] as Member[] }
  const ofOnceTasks: Array<readonly [Member, string]> = []
  const undecided: Array<readonly [Member, string]> = []
  let isAnyHeld = false
  const unmet = unmetOnceWants(inventory, settings)
  for (const member of inventory.members()) {
    const own = member.appliers.filter((it) => it.plan === plan)
    const mentions = index.mentions(member.ref)
    const heir = soleHeirOf(mentions)
    if (heir !== undefined) undecided.push([member, heir])
    if (own.length === 0 || mentions.some(({ role }) => role === "wants")) continue
    const holders = own.flatMap(({ task }) => index.task(task) ?? []).filter(holdsMembers)
    // Format 1 does not say which task applied a member, so any of the same kind may be the one.
    const once =
      holders[0]?.path ??
      (member.uid && !member.origin ? unmet.get(groupKindOf(member.ref)) : undefined)
    if (holders.some(({ isDynamic }) => isDynamic)) isAnyHeld = true
    else if (once !== undefined && mentions.length === 0) ofOnceTasks.push([member, once])
    else if (own.length < member.appliers.length && !speaksForSet) sorted.shared.push(member)
    else if (mentions.length === 0) sorted.dropped.push(member)
    else if (once === undefined && isLeftByToggle(member, mentions)) sorted.toggledOff.push(member)
  }
  return { ...sorted, ofOnceTasks, undecided, isAnyHeld }
}

/** The path of the task that may inherit the object, if the plan says nothing else of it. */
function soleHeirOf(mentions: ReadonlyArray<Mention>): string | undefined {
  const isGuess = mentions.every(({ task, manifest }) => task.mayInherit?.has(manifest))
  return isGuess ? mentions[0]?.task.path : undefined
}

/** What a Toggle or a Delete names is that task's to delete, or to spare by its own options. */
const isLeftByToggle = (member: Member, mentions: ReadonlyArray<Mention>): boolean =>
  !member.pendingDelete &&
  !holdsData(member.ref) &&
  mentions.every(
    ({ role, task: { options } }) =>
      role === "drops" && !options.once && !options.keep && options.propagation === undefined,
  )

/** By kind, a run-once task that names an object of it which was never applied. */
const unmetOnceWants = (inventory: Inventory, { tasks }: Settings): ReadonlyMap<string, string> =>
  new Map(
    tasks.flatMap(({ options, wants, path }) =>
      (options.once ? wants : [])
        .filter((it) => !inventory.find(refOf(it)))
        .map((it) => [groupKindOf(it), path] as const),
    ),
  )
