import { checkedLater, checkOptions, type Rules } from "../model/options/rules.ts"
import type { TaskOptions, TeardownOptions } from "../model/task/options.ts"
import type { AnyItem, AnyPlan, ErrorOf, Group, Plan, RequirementsOf, Strategy } from "./model.ts"

const PLAN: Rules<NonNullable<Parameters<typeof make>[2]>> = { strategy: checkedLater }

/** A plan of tasks and groups. It is serial unless told otherwise. */
export const make = <const Item extends AnyItem = never>(
  name: string,
  items: ReadonlyArray<Item>,
  options: { readonly strategy?: Strategy | undefined } = {},
): Plan<ErrorOf<Item>, RequirementsOf<Item>> =>
  ({
    ...groupOf(name, items, options?.strategy ?? "serial"),
    _tag: "Plan",
    ...checkOptions(options, PLAN),
  }) as const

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

/** Marks a plan as one of several that take turns on one set, so that only its own wants count. */
export const speakingForSet = <P extends AnyPlan>(plan: P): P => ({ ...plan, speaksForSet: true })

export const speaksForSet = (plan: AnyPlan): boolean => "speaksForSet" in plan
