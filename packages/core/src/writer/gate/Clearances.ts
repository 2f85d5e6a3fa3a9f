import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { Deletions, Inventory } from "../../inventory/Inventory.ts"
import type { RecordError } from "../../inventory/RecordStore.ts"
import { decideDelete, type DeleteRequest } from "../../model/decisions/delete.ts"
import { holdsData } from "../../model/object/kinds.ts"
import { identityOf, type ObjectRef, refOf } from "../../model/object/ref.ts"
import type { Settings, TaskSummary } from "../../model/task/Settings.ts"
import { factsOf } from "./facts.ts"
import type { GateView } from "./GateView.ts"
import { planDeletes, type PlannedDelete } from "./planDeletes.ts"

/** Deletions that the gate has allowed, and that the record already has as pending. */
interface Cleared {
  readonly planned: ReadonlyArray<PlannedDelete>
  readonly record: Deletions
}

/**
 * Lets the Toggles of a large plan pass the gate together. Each alone would read every other member
 * and write the whole record. Each still deletes its own objects, when its turn comes.
 */
export class Clearances {
  readonly #lock = Semaphore.makeUnsafe(1)
  /** The paths of the tasks that have been looked at. */
  readonly #considered = new Set<string>()
  readonly #byIdentity = new Map<string, { item: PlannedDelete; record: Deletions }>()

  clear(): void {
    this.#considered.clear()
    this.#byIdentity.clear()
  }

  /**
   * The decisions made in advance for these objects, or `undefined` if the task must ask the gate
   * itself.
   */
  take(
    view: GateView,
    refs: ReadonlyArray<ObjectRef>,
    request: DeleteRequest,
  ): Effect.Effect<Cleared | undefined, RecordError> {
    const { inventory, settings, reporter } = view
    if (!settings.isLarge || !inventory.set || !isStatic(settings.index.task(reporter.path)))
      return Effect.undefined
    return Effect.gen({ self: this }, function* () {
      yield* this.#lock.withPermit(Effect.suspend(() => this.#lookAhead(view)))
      const identities = refs.map((ref) => identityOf(inventory.find(ref)?.ref ?? ref))
      const found = identities.flatMap((identity) => this.#byIdentity.get(identity) ?? [])
      for (const identity of identities) this.#byIdentity.delete(identity)
      const record = found[0]?.record
      if (!record || found.length < refs.length || (yield* inventory.isSuperseded)) return undefined
      // Another run that wants the object removes its pending-delete mark. This task may also have
      // options or facts that the task which looked ahead did not.
      const stillHolds = ({ facts, decision, ...target }: PlannedDelete): boolean =>
        inventory.member(target.identity)?.pendingDelete === true &&
        decideDelete(request, factsOf(view, request, target, facts?.live))._tag === decision._tag
      const planned = found.map(({ item }) => item)
      return planned.every(stillHolds) ? { planned, record } : undefined
    })
  }

  /** Asks the gate about the drops of this task and of the static tasks that directly follow it. */
  #lookAhead(view: GateView): Effect.Effect<void> {
    const { inventory, settings, reporter } = view
    if (this.#considered.has(reporter.path)) return Effect.void
    const tasks = staticTasksFrom(reporter.path, settings).filter(
      ({ path }) => !this.#considered.has(path),
    )
    for (const { path } of tasks) this.#considered.add(path)
    const refs = tasks.flatMap(({ drops }) =>
      drops.flatMap((object) => ifNamedByOneToggle(refOf(object), inventory, settings) ?? []),
    )
    const record = inventory.deletions("toggle")
    const clear = Effect.gen({ self: this }, function* () {
      const planned = yield* planDeletes(view, { refs }, { cause: "toggle", options: {} })
      const going = planned.filter(
        ({ decision: { _tag }, facts }) =>
          (_tag === "Delete" || _tag === "Absent") && facts && facts.wantedBy === undefined,
      )
      if (going.length === 0 || !(yield* record.markPendingDelete(going))) return
      for (const item of going) this.#byIdentity.set(item.identity, { item, record })
    })
    // A failure here may concern a single task, which meets it again when it asks the gate itself.
    return Effect.ignore(clear)
  }
}

/** Whether the task only applies or drops objects that are written out in the plan. */
const isStatic = (task: TaskSummary | undefined): boolean =>
  task !== undefined &&
  !task.isDynamic &&
  !task.options.once &&
  task.reads.values.length === 0 &&
  task.wants.length + task.drops.length > 0

function staticTasksFrom(path: string, { tasks }: Settings): ReadonlyArray<TaskSummary> {
  const first = tasks.findIndex((task) => task.path === path)
  let end = first
  while (isStatic(tasks[end])) end++
  return tasks.slice(first, end)
}

/** Gives the reference back if the member holds no data, and only one Toggle decides about it. */
function ifNamedByOneToggle(
  named: ObjectRef,
  inventory: Inventory,
  { plan, index }: Settings,
): ObjectRef | undefined {
  const member = inventory.find(named)
  const hasOneToggle =
    member?.uid !== undefined &&
    !holdsData(member.ref) &&
    member.appliers.every((it) => it.plan === plan && it.task === undefined) &&
    index.namesakes(member.ref).length === 1
  return hasOneToggle ? named : undefined
}
