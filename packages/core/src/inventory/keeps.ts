import type { Member } from "../model/set/Member.ts"
import { asksToKeep } from "../model/task/PlanIndex.ts"
import type { Settings } from "../model/task/Settings.ts"
import type { SetRecord } from "./SetRecord.ts"

/**
 * The entries that change when this plan's wishes to keep are recorded. The task with such a wish
 * may never run: it may have run once already, or be behind one that waits.
 */
export function withNewKeeps(record: SetRecord, settings: Settings): ReadonlyArray<Member> {
  const { plan, speaksForSet } = settings
  // Of plans that take turns, the next could not take back the wish of the last.
  if (speaksForSet) return []
  return [...record.members.values()].flatMap((member) => {
    const { keptBy = [] } = member
    const keeps = wishOf(member, settings)
    if (keeps === undefined || keeps === keptBy.includes(plan)) return []
    return { ...member, keptBy: keeps ? [...keptBy, plan] : keepersBut(member, plan) }
  })
}

export function keepersBut({ keptBy = [] }: Member, plan: string): Member["keptBy"] {
  const others = keptBy.filter((it) => it !== plan)
  return others.length > 0 ? others : undefined
}

/** `undefined` unless the plan itself shows how it applies the member, so that an earlier wish stands. */
export function wishOf({ ref, appliers }: Member, { plan, index }: Settings): boolean | undefined {
  const mentions = index.mentions(ref)
  if (mentions.some(asksToKeep)) return true
  const holders = appliers.flatMap((it) => (it.plan === plan && index.task(it.task)) || [])
  if (holders.some(({ options }) => options.keep)) return true
  if (holders.some(({ isDynamic }) => isDynamic)) return undefined
  return mentions.some(({ role }) => role === "wants") ? false : undefined
}
