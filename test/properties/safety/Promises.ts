import type { PlanSpec, TaskSpec } from "./histories.ts"
import { keeps, type Model, naming, type Pass, Violation, wants } from "./Model.ts"
import { isData, keepMarkOn, type Name } from "./objects.ts"

export interface Completion {
  /** Objects that the pass need not have looked at, since its status said that they were done. */
  readonly unseen: ReadonlySet<Name> | undefined
  readonly unready: Name | undefined
  /** The tasks that swallowed an error. */
  readonly swallowed: ReadonlySet<TaskSpec>
  /** A request failed, so some answer may not be known. */
  readonly faulted: boolean
}

const CONTENTS: Partial<Record<Name, Name>> = {
  space: "inner",
  definition: "widget",
  claim: "volume",
  volume: "claim",
}

/** Says what a pass that is `Complete` must have done. In any doubt it lets an object stay. */
export class Promises {
  readonly #model: Model
  /** What each plan may still be thought to want. */
  readonly #wanted = new Map<string, Set<Name>>()
  /** A custom or `once` task has wanted these, and may not yet have said otherwise. */
  readonly #undecided = new Set<Name>()
  readonly #everKept = new Set<Name>()
  readonly #onceKeys = new Map<string, string>()

  constructor(model: Model) {
    this.#model = model
  }

  begin({ plan, teardown, behind }: Pass): void {
    const wanted = this.#wanted.get(plan.name) ?? new Set()
    this.#wanted.set(plan.name, wanted)
    for (const task of plan.tasks) {
      for (const name of task.objects) {
        if (wants(task)) wanted.add(name)
        if (wants(task) && (task.custom || task.once || behind)) this.#undecided.add(name)
        if (keeps(task)) this.#everKept.add(name)
      }
    }
    if (teardown) this.#wanted.clear()
    for (const [path, key] of this.#onceKeys) {
      const isSame = (task) => `${plan.name}/${task.name}` === path && task.once === key
      if (path.startsWith(plan.name) && !behind && !plan.tasks.some(isSame))
        this.#onceKeys.delete(path)
    }
  }

  markedKeep(name: Name): void {
    this.#everKept.add(name)
  }

  /** The record is gone with its owner. */
  recordLost(): void {
    this.#onceKeys.clear()
  }

  finishedOnce(plan: PlanSpec, { name, once }: TaskSpec): void {
    if (once && this.#model.inSet) this.#onceKeys.set(`${plan.name}/${name}`, once)
  }

  started({ plan, behind, refusing }: Pass, { name, once }: TaskSpec): void {
    // A custom task needs no right to the record, and without it only the status remembers.
    if (refusing) return
    if (once && !behind && this.#onceKeys.get(`${plan.name}/${name}`) === once)
      throw new Violation("a finished once task ran again", name)
  }

  complete(pass: Pass, completion: Completion, deleted: ReadonlySet<Name>): void {
    this.#checkApplied(pass.plan, completion)
    const { plan, teardown } = pass
    const { swallowed, faulted, unseen } = completion
    if (swallowed.size > 0 || faulted || teardown?.orphan) return
    const before = this.#wanted.get(plan.name)
    const hasOnce = plan.tasks.some(({ once }) => once)
    for (const name of this.#model.objects.keys()) {
      if (unseen?.has(name) || deleted.has(name) || this.#mayStay(plan, name)) continue
      const allows = ({ pruneData }: { pruneData?: true }) => pruneData || !isData(name)
      const off = naming(plan, name).filter((task) => task.does === "off")
      if (off.some((task) => !task.once && allows(task)) && !this.#undecided.has(name))
        throw new Violation("Complete, but a Toggle that is off left its object", name)
      if (!plan.prune || !allows(plan.prune)) continue
      if (teardown) throw new Violation("Complete, but teardown left an object", name)
      if (before?.has(name) && !(hasOnce && this.#undecided.has(name)) && off.length === 0)
        throw new Violation("Complete, but prune left an object", name)
    }
    if (!plan.prune || hasOnce || unseen) return
    for (const name of before ?? []) {
      // An object that was spared may stay listed under the plan that applied it.
      const spared = this.#model.objects.has(name) && this.#mayStayAnyway(name)
      if (!naming(plan, name).some(wants) && !spared) before?.delete(name)
    }
  }

  #checkApplied(plan: PlanSpec, { unseen, unready, swallowed }: Completion): void {
    // An explicit Delete may take with it what an earlier task has applied.
    if (plan.tasks.some(({ does, objects }) => does === "delete" && objects.length > 0)) return
    for (const task of plan.tasks) {
      if (!wants(task) || task.once || swallowed.has(task)) continue
      for (const name of task.objects) {
        if (unseen?.has(name)) continue
        const live = this.#model.objects.get(name)?.live
        // A custom task names its objects too late for a Toggle beside it, which may delete them.
        if (!live && task.custom && plan.tasks.some(({ does }) => does === "off")) continue
        if (!live) throw new Violation("Complete, but a wanted object is missing", name)
        if (task.createOnly) continue
        if (name === unready && !unseen)
          throw new Violation("Complete, but a wanted object is not ready", name)
        const isExact = live.kind === "ConfigMap" && !naming(plan, name).some((it) => it.ignore)
        if (isExact && (live.data as { k?: string }).k !== `${plan.version}`)
          throw new Violation("Complete, but an object has other contents", name)
      }
    }
  }

  #mayStay(plan: PlanSpec, name: Name): boolean {
    const isWanted = (one: Name | undefined) =>
      one !== undefined &&
      (naming(plan, one).some(wants) ||
        [...this.#wanted].some(([other, wanted]) => other !== plan.name && wanted.has(one)))
    const contents = CONTENTS[name]
    const undecided = contents && this.#wanted.size > 0 && this.#undecided.has(contents)
    return isWanted(name) || isWanted(contents) || undecided || this.#isProtected(name)
  }

  #mayStayAnyway(name: Name): boolean {
    return isData(name) || this.#isProtected(name)
  }

  #isProtected(name: Name): boolean {
    const { objects } = this.#model
    const { live, ownership } = objects.get(name)!
    if (ownership !== "ours" || this.#everKept.has(name) || keepMarkOn(live)) return true
    if (live.metadata.deletionTimestamp) return true
    const contents = CONTENTS[name]
    if (contents && objects.has(contents)) return true
    return [...objects.values()].some((other) =>
      other.live.metadata.ownerReferences?.some(({ uid }) => uid === live.metadata.uid),
    )
  }
}
