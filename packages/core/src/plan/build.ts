import type { TaskOptions, TeardownOptions } from "../task/options.ts"
import type { AnyItem, ErrorOf, Group, Plan, RequirementsOf, Strategy } from "./model.ts"

/** A plan of tasks and groups. It is serial unless told otherwise. */
export const make = <const Item extends AnyItem = never>(
  name: string,
  items: ReadonlyArray<Item>,
  options: { readonly strategy?: Strategy | undefined } = {},
): Plan<ErrorOf<Item>, RequirementsOf<Item>> =>
  ({ ...groupOf(name, items, options.strategy ?? "serial"), _tag: "Plan" }) as const

/** A phase or step whose items run one after another. */
export const serial = <const Item extends AnyItem = never>(
  name: string,
  items: ReadonlyArray<Item>,
): Group<ErrorOf<Item>, RequirementsOf<Item>> => groupOf(name, items, "serial")

/** A phase or step whose items run side by side. */
export const parallel = <const Item extends AnyItem = never>(
  name: string,
  items: ReadonlyArray<Item>,
): Group<ErrorOf<Item>, RequirementsOf<Item>> => groupOf(name, items, "parallel")

/** The plan that deletes a whole set, in reverse order, and then its record. */
export const teardown = (options: TeardownOptions & Pick<TaskOptions, "timeout"> = {}): Plan =>
  make("teardown", [{ _tag: "Teardown", name: "teardown", options }])

const groupOf = <Item extends AnyItem>(
  name: string,
  items: ReadonlyArray<Item>,
  strategy: Strategy,
): Group<ErrorOf<Item>, RequirementsOf<Item>> =>
  ({ _tag: "Group", name, strategy, items }) as Group<ErrorOf<Item>, RequirementsOf<Item>>
