import type { ServedKind } from "../cluster/Cluster.ts"
import { stringAt, valueAt } from "../model/object/json.ts"
import { segmentProblem } from "../model/object/segments.ts"
import type { ReconcileOptions } from "../model/options.ts"
import { flag, flagOr, list, record, type Rules, text } from "../model/options/rules.ts"
import { READ_ONLY, TEARDOWN } from "../model/options/table.ts"
import type { SetOptions } from "../model/set/identity.ts"
import type { TeardownOptions } from "../model/task/options.ts"
import { type Rights, rightsProblem } from "../model/task/Rights.ts"
import { make } from "../plan/build.ts"
import { type AnyPlan, placedTasks } from "../plan/model.ts"
import { planProblem } from "../plan/validate.ts"
import { type BuiltInTask, kindOf } from "../tasks/table.ts"
import { type Grantee, isGrantee } from "./roleObjects.ts"

/** What a custom task does. Its `rules` hold in the plan's namespace. */
export interface CustomTaskNeeds extends Rights {
  /** Built-in tasks that stand for the calls which it makes on its context. */
  readonly tasks?: ReadonlyArray<BuiltInTask> | undefined
}

/** The set, namespace, `wait`, `readiness` and `checkOwner` are those that the plan will be run with. */
export interface RbacOptions
  extends SetOptions, Pick<ReconcileOptions, "wait" | "readiness" | "checkOwner"> {
  /** Also covers `Plan.teardown`, with these options. */
  readonly teardown?: boolean | Pick<TeardownOptions, "pruneData"> | undefined
  /** Plans that ran in this set before, and whose objects may be left to prune or tear down. */
  readonly previous?: ReadonlyArray<AnyPlan> | undefined
  /** By task path. */
  readonly customTasks?: Readonly<Record<string, CustomTaskNeeds>> | undefined
  /** Optional kinds that may be neither installed nor brought by the plan. */
  readonly kinds?: ReadonlyArray<ServedKind> | undefined
  /** `false` leaves out list and watch, so that the engine reads singly and polls. Default: `true`. */
  readonly watch?: boolean | undefined
  /** Covers the watch cache, which lists and watches every applied kind, and Secrets. */
  readonly watchCache?: boolean | undefined
  /** Covers listing the pods of awaited workloads, by which a timeout names their trouble. */
  readonly explainTimeouts?: boolean | undefined
  /** Limits the rules to the names of the objects, wherever RBAC can. */
  readonly byName?: boolean | undefined
  /** Grants everything cluster-wide, for a controller whose owners may be in any namespace. */
  readonly allNamespaces?: boolean | undefined
  /** The name of the roles and bindings. Default: the plan's. */
  readonly name?: string | undefined
  /** Whom to bind the roles to. Without it there are no bindings. */
  readonly subject?: Grantee | undefined
}

export const RBAC: Rules<RbacOptions> = {
  ...READ_ONLY,
  teardown: flagOr(TEARDOWN),
  previous: list,
  customTasks: record,
  kinds: list,
  watch: flag,
  watchCache: flag,
  explainTimeouts: flag,
  byName: flag,
  allNamespaces: flag,
  name: text,
  subject: record,
}

export function optionsProblem(
  plan: AnyPlan,
  options: RbacOptions,
  context: { readonly namespace: string; readonly inSet: boolean },
): string | undefined {
  const { name = plan.name, previous = [], kinds = [], customTasks = {}, subject } = options
  if (options.teardown && !context.inSet) return "a teardown needs a set or an owner"
  if (segmentProblem(name)) return `"${name}" cannot name a role: give the option "name"`
  if (subject && !isGrantee(subject))
    return "the subject must be a User or a Group with a name, or a ServiceAccount with a namespace too"
  if (!kinds.every(isKind)) return 'each of "kinds" needs apiVersion, kind, plural and namespaced'

  const custom = placedTasks(plan).filter(({ task }) => kindOf(task).isCustom)
  const declarations = Object.entries(customTasks).map(([path, needs]) => {
    const problem = custom.some((it) => it.path === path)
      ? (rightsProblem(needs) ?? planProblem(make(path, needs.tasks ?? []), context))
      : "the plan has no such custom task"
    return problem && `customTasks "${path}": ${problem}`
  })
  return [...declarations, ...previous.map((it) => planProblem(it, context))].find(Boolean)
}

const isKind = (kind: ServedKind): boolean =>
  ["apiVersion", "kind", "plural"].every((field) => stringAt(kind, field)) &&
  typeof valueAt(kind, "namespaced") === "boolean"
