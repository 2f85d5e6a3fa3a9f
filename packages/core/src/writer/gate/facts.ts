import type { DeleteFacts, DeleteRequest } from "../../model/decisions/delete.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import type { Target } from "../../model/object/ref.ts"
import { holdsMembers } from "../../model/task/Settings.ts"
import type { GateView } from "./GateView.ts"

/** What the plan and the record say about an object, for the gate. */
export function factsOf(
  view: GateView,
  { cause }: DeleteRequest,
  target: Target,
  live: KubeObject | undefined,
): DeleteFacts {
  const { inventory, settings, reporter, progress } = view
  const { ref, identity } = target
  const keeper = settings.index.keeper(ref)
  const [plan] = inventory.member(identity)?.keptBy ?? []
  return {
    ...inventory.viewpoint(identity, reporter.path),
    ref,
    live,
    manifest: settings.index.mentions(ref)[0]?.manifest,
    deletedUid: progress.deleting.get(identity),
    // A teardown deletes wanted objects too, and a recreate deletes one in order to create it anew.
    wantedBy: cause === "toggle" || cause === "prune" ? whoWants(view, target) : undefined,
    keptBy: keeper ? `the task "${keeper}"` : plan && `the plan "${plan}"`,
  }
}

/** The task of this plan, or the other plan of the set, that wants the object. */
export function whoWants(
  { inventory, settings, reporter, progress }: GateView,
  { ref, identity }: Target,
): string | undefined {
  const { index, plan, speaksForSet } = settings
  const appliers = inventory.member(identity)?.appliers ?? []
  const holder = appliers.find(
    (it) => it.plan === plan && it.task !== reporter.path && holdsMembers(index.task(it.task)),
  )
  const unrecorded = inventory.unrecorded.get(identity)?.task
  const task =
    index.mentions(ref).find(({ role }) => role === "wants")?.task.path ??
    holder?.task ??
    (unrecorded === reporter.path ? undefined : unrecorded) ??
    (progress.wanted.has(identity) ? reporter.path : undefined)
  if (task !== undefined) return `the task "${task}"`
  const other = appliers.find((it) => it.plan !== plan)?.plan ?? inventory.otherCreatorOf(ref)
  return speaksForSet || other === undefined ? undefined : `the plan "${other}"`
}
