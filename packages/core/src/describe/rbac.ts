import * as Effect from "effect/Effect"
import { Cluster, type ServedKind } from "../cluster/Cluster.ts"
import { checkedPlan } from "../engine/Execution.ts"
import { withOptions } from "../engine/warnings.ts"
import { anyServed, resolveKinds } from "../live/kinds.ts"
import { messageOf } from "../model/errors/classify.ts"
import type { DiscoveryUnavailable } from "../model/errors/cluster.ts"
import { InvalidPlan } from "../model/errors/engine.ts"
import { stringAt } from "../model/object/json.ts"
import { crdsByKind, kindDefinedBy } from "../model/object/kinds.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { groupKindOf, groupOf } from "../model/object/ref.ts"
import { SmallPlanLimit } from "../model/runtime/references.ts"
import { canOwn, type Owner } from "../model/set/identity.ts"
import type { PolicyRule } from "../model/task/Rights.ts"
import { ANY_NAME, likelyObjects } from "../model/value/standIns.ts"
import { sourcesOf } from "../plan/dependencies.ts"
import { type AnyPlan, placedTasks } from "../plan/model.ts"
import { apply } from "../tasks/apply/kind.ts"
import { type Need, Needs } from "../tasks/shared/Needs.ts"
import { type AnyTask, kindOf, namedBy } from "../tasks/table.ts"
import { type Permission, permissionsOf } from "./PolicyRule.ts"
import { optionsProblem, RBAC, type RbacOptions } from "./rbacOptions.ts"
import { asRoles } from "./roleObjects.ts"

export interface Rbac {
  readonly clusterRules: ReadonlyArray<PolicyRule>
  /** By namespace. */
  readonly rules: Readonly<Record<string, ReadonlyArray<PolicyRule>>>
  /** The same as a ClusterRole and Roles, with their bindings if there is a `subject`. */
  readonly objects: ReadonlyArray<KubeObject>
  /** Tasks whose needs are not covered: custom ones, and those whose values show no objects. */
  readonly undeclaredTasks: ReadonlyArray<string>
}

/** The least rights under which the plan runs. It asks the cluster for discovery alone. */
export const rbac = Effect.fnUntraced(function* (
  plan: AnyPlan,
  options: RbacOptions = {},
): Effect.fn.Return<Rbac, InvalidPlan | DiscoveryUnavailable, Cluster> {
  yield* withOptions(options, RBAC, () => Effect.void)
  const { set, settings, tasks: placed } = yield* checkedPlan(plan, options)
  const { namespace } = settings
  const problem = optionsProblem(plan, options, { namespace, inSet: set !== undefined })
  if (problem) return yield* new InvalidPlan({ message: problem })

  const { customTasks = {}, previous = [], teardown, name = plan.name, subject } = options
  const declared = Object.values(customTasks)
  const tasks = [...tasksOf(plan), ...declared.flatMap((it) => it.tasks ?? [])]
  if (teardown)
    tasks.push({ _tag: "Teardown", name: "teardown", options: teardown === true ? {} : teardown })
  const everRun = [...tasks, ...previous.flatMap(tasksOf)]
  const needs = new Needs(
    options,
    set,
    everRun.flatMap((task) => kindOf(task).members(task)),
  )
  // The record remembers that a run-once task has finished, whatever its kind.
  if (placed.some(({ task }) => task.options.once)) needs.onRecord("get", "create", "patch")
  // A large plan may have crashed before its record listed all that it had created.
  const smallPlanLimit = yield* SmallPlanLimit
  const large = [plan, ...previous]
    .map((it) => placedTasks(it))
    .filter((it) => it.length > smallPlanLimit)
  if (large.length > 0) {
    const dynamic = [
      ...large.flat().flatMap(({ task }) => (kindOf(task).isDynamic ? withItsApplies(task) : [])),
      ...declared.flatMap((it) => it.tasks ?? []),
    ]
    needs.toShareLists(dynamic.flatMap((task) => kindOf(task).members(task)))
  }
  for (const source of tasks.flatMap(sourcesOf))
    if (source.op === "from") needs.toReadSource(source.ref)
  yield* Effect.try({
    try: () => tasks.forEach((task) => kindOf(task).rights(task, needs)),
    catch: (cause) =>
      new InvalidPlan({
        message: `a readiness rule's "related" must also work on a manifest: ${messageOf(cause)}`,
      }),
  })

  const kinds = yield* kindsOf(
    needs.all,
    [...everRun.flatMap(namedBy), ...needs.members.map(({ object }) => object)],
    options.kinds ?? [],
  )
  const permissions = [
    ...needs.all.flatMap((need) => permissionsFor(need, kinds, { namespace, owner: set?.owner })),
    ...[...declared, ...tasks.flatMap((it) => it.options.rights ?? [])].flatMap((rights) =>
      permissionsOf(rights, namespace),
    ),
  ].map((it) => (options.allNamespaces ? { ...it, namespace: undefined } : it))

  return {
    ...asRoles(permissions, name, subject),
    undeclaredTasks: placed
      .filter(
        ({ task, path }) =>
          isOpaque(task) && !task.options.rights && !Object.hasOwn(customTasks, path),
      )
      .map(({ path }) => path),
  }
})

const tasksOf = (plan: AnyPlan): ReadonlyArray<AnyTask> =>
  placedTasks(plan).flatMap(({ task }) => withItsApplies(task))

/** The task, with an Apply of the objects that its `rights` name. */
function withItsApplies(task: AnyTask): ReadonlyArray<AnyTask> {
  const applies = task.options.rights?.applies
  return applies ? [task, apply(task.name, applies)] : [task]
}

function isOpaque(task: AnyTask): boolean {
  const kind = kindOf(task)
  const { objects } = kind.reads(task)
  return kind.isCustom || (objects !== undefined && likelyObjects(objects).length === 0)
}

/** By `Kind.group`. */
type Kinds = ReadonlyMap<string, Pick<ServedKind, "plural" | "namespaced">>

/** Finds plurals and scopes in the plan's CRDs, the option `kinds` or discovery, in that order. */
const kindsOf = Effect.fnUntraced(function* (
  needs: ReadonlyArray<Need>,
  objects: ReadonlyArray<KubeObject>,
  stated: ReadonlyArray<ServedKind>,
): Effect.fn.Return<Kinds, InvalidPlan | DiscoveryUnavailable, Cluster> {
  const kinds = new Map<string, Pick<ServedKind, "plural" | "namespaced">>(
    stated.map((kind) => [groupKindOf(kind), kind]),
  )
  for (const [groupKind, crd] of crdsByKind(objects)) {
    const plural = stringAt(crd, "spec", "names", "plural")
    if (plural) kinds.set(groupKind, { plural, namespaced: kindDefinedBy(crd).namespaced })
  }
  const others = needs.filter((need) => !kinds.has(groupKindOf(need)))
  const resolutionOf = yield* resolveKinds(yield* Cluster, others)
  const missing = new Set<string>()
  for (const need of others) {
    const served = anyServed(resolutionOf(need))
    if (served) kinds.set(groupKindOf(need), served)
    else missing.add(groupKindOf(need))
  }
  if (missing.size === 0) return kinds
  const remedy = 'state the plural and the scope in the option "kinds"'
  const message = `neither installed nor brought by the plan: ${[...missing].join(", ")}; ${remedy}`
  return yield* new InvalidPlan({ message })
})

function permissionsFor(
  need: Need,
  kinds: Kinds,
  run: { readonly namespace: string; readonly owner: Owner | undefined },
): ReadonlyArray<Permission> {
  const kind = kinds.get(groupKindOf(need))
  const isLocal = (kind?.namespaced || need.isLocal) && !need.isGlobal
  const isAnywhere = need.namespace === ANY_NAME
  const namespace = isLocal ? (!isAnywhere && need.namespace) || run.namespace : undefined
  const isOwnable = run.owner && canOwn(run.owner, { ...need, namespace, name: "" })
  if (need.ifOwnable && !isOwnable) return []
  const target = {
    group: groupOf(need.apiVersion),
    resource: kind?.plural,
    name: need.name === ANY_NAME ? undefined : need.name,
    namespace: isAnywhere ? undefined : namespace,
  }
  return need.verbs.map((verb) => ({ verb, ...target }))
}
