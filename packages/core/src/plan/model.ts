import type { Cluster } from "../cluster/Cluster.ts"
import { pathOf, type Placed } from "../model/task/model.ts"
import type { CustomTask } from "../tasks/custom/kind.ts"
import { type AnyTask, kindOf, type Task } from "../tasks/table.ts"

/** `serial` starts an item when the one before is done, which includes being ready. */
export type Strategy = "serial" | "parallel"

/** A phase or a step. Groups nest to any depth. */
export interface Group<E = never, R = never> {
  readonly _tag: "Group"
  readonly name: string
  readonly strategy: Strategy
  readonly items: ReadonlyArray<Task<E, R> | Group<E, R>>
}

export interface Plan<E = never, R = never> extends Omit<Group<E, R>, "_tag"> {
  readonly _tag: "Plan"
  /** Why the options that it was made with are wrong. It then fails before any request. */
  readonly problem?: string | undefined
  /** About those options. Every run reports them. */
  readonly warnings?: ReadonlyArray<string> | undefined
}

export type AnyItem = AnyTask | Group<unknown, unknown>
export type AnyPlan = Plan<unknown, unknown>

export type ErrorOf<Item> =
  Item extends CustomTask<infer E, unknown> ? E : Item extends Group<infer E, unknown> ? E : never

export type RequirementsOf<Item> =
  Item extends CustomTask<unknown, infer R>
    ? Exclude<R, Cluster>
    : Item extends Group<unknown, infer R>
      ? R
      : never

/** Every task of a plan, in the order written. */
export function placedTasks<E, R>(
  parent: Pick<Group<E, R>, "items">,
  groups: ReadonlyArray<string> = [],
): ReadonlyArray<Placed<Task<E, R>>> {
  return parent.items.flatMap((item) =>
    item._tag === "Group"
      ? placedTasks(item, [...groups, item.name])
      : [{ task: item, groups, path: pathOf(groups, item.name) }],
  )
}

/** Wherever it stands, a prune runs only once every other task is done. */
export const runsLast = (task: AnyTask): boolean => kindOf(task).prunes

/** Each task's position, by path. Tasks that run side by side count from the same one. */
export function stepsOf(plan: AnyPlan): ReadonlyMap<string, number> {
  const steps = new Map<string, number>()
  const place = (node: AnyPlan | AnyItem, groups: ReadonlyArray<string>, first: number): number => {
    if (node._tag !== "Plan" && node._tag !== "Group") {
      steps.set(pathOf(groups, node.name), first)
      return first + 1
    }
    const inside = node._tag === "Group" ? [...groups, node.name] : groups
    return node.items.reduce(
      (next, item) =>
        Math.max(next, place(item, inside, node.strategy === "serial" ? next : first)),
      first,
    )
  }
  place(plan, [], 0)
  return steps
}
