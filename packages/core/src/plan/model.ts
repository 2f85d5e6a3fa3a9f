import type { AnyTask, CustomTask, Task } from "../task/model.ts"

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
}

export type AnyItem = AnyTask | Group<unknown, unknown>
export type AnyPlan = Plan<unknown, unknown>

export type ErrorOf<Item> =
  Item extends CustomTask<infer E, unknown> ? E : Item extends Group<infer E, unknown> ? E : never

export type RequirementsOf<Item> =
  Item extends CustomTask<unknown, infer R> ? R : Item extends Group<unknown, infer R> ? R : never

export interface PlacedTask {
  readonly task: AnyTask
  /** The names of the groups around it, outermost first. */
  readonly groups: ReadonlyArray<string>
  readonly path: string
}

export const pathOf = (groups: ReadonlyArray<string> | undefined, name: string): string =>
  [...(groups ?? []), name].join("/")

/** Every task of a plan, in the order written. */
export function placedTasks(
  parent: Pick<AnyPlan, "items">,
  groups: ReadonlyArray<string> = [],
): ReadonlyArray<PlacedTask> {
  return parent.items.flatMap((item) =>
    item._tag === "Group"
      ? placedTasks(item, [...groups, item.name])
      : [{ task: item, groups, path: pathOf(groups, item.name) }],
  )
}

/** Wherever it stands, a prune runs only once every other task is done. */
export const runsLast = (task: AnyTask): boolean => task._tag === "Prune"
