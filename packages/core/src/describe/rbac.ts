import * as Effect from "effect/Effect"
import { Cluster, type ServedKind } from "../cluster/Cluster.ts"
import { anyServed, resolveKinds } from "../engine/kinds.ts"
import { openSession } from "../engine/openSession.ts"
import { messageOf } from "../errors/classify.ts"
import type { DiscoveryUnavailable } from "../errors/cluster.ts"
import { InvalidPlan } from "../errors/engine.ts"
import { stringAt } from "../object/json.ts"
import { crdsByKind, kindDefinedBy } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupBy } from "../object/order.ts"
import { groupKindOf, groupOf } from "../object/ref.ts"
import { type AnyPlan, placedTasks } from "../plan/model.ts"
import { type BuiltInTask, namedBy } from "../task/model.ts"
import { membersOf, type Need, Needs } from "./needs.ts"
import { type Permission, permissionsOf, type PolicyRule } from "./PolicyRule.ts"
import { optionsProblem, type RbacOptions } from "./rbacOptions.ts"
import { roleObjects } from "./roleObjects.ts"
import { rulesFor, withoutImplied } from "./rules.ts"

export interface Rbac {
  readonly clusterRules: ReadonlyArray<PolicyRule>
  /** By namespace. */
  readonly rules: Readonly<Record<string, ReadonlyArray<PolicyRule>>>
  /** The same as a ClusterRole and Roles, with their bindings if there is a `subject`. */
  readonly objects: ReadonlyArray<KubeObject>
  /** Custom tasks that `customTasks` does not describe. What they need is not covered. */
  readonly undeclaredTasks: ReadonlyArray<string>
}

/** The least rights under which the plan runs. It asks the cluster for discovery alone. */
export const rbac = Effect.fnUntraced(function* (
  plan: AnyPlan,
  options: RbacOptions = {},
): Effect.fn.Return<Rbac, InvalidPlan | DiscoveryUnavailable, Cluster> {
  const { namespace, store, tasks: placed } = yield* openSession(plan, options)
  const problem = optionsProblem(plan, options, { namespace, inSet: store !== undefined })
  if (problem) return yield* new InvalidPlan({ message: problem })

  const { customTasks = {}, previous = [], teardown, name = plan.name, subject } = options
  const declared = Object.values(customTasks)
  const tasks = [...builtInTasksOf(plan), ...declared.flatMap((it) => it.tasks ?? [])]
  if (teardown)
    tasks.push({ _tag: "Teardown", name: "teardown", options: teardown === true ? {} : teardown })
  const everRun = [...tasks, ...previous.flatMap(builtInTasksOf)]
  const needs = new Needs(options, store?.set, everRun.flatMap(membersOf))
  yield* Effect.try({
    try: () => tasks.forEach((task) => needs.add(task)),
    catch: (cause) =>
      new InvalidPlan({
        message: `a readiness rule's "related" must also work on a manifest: ${messageOf(cause)}`,
      }),
  })

  const kinds = yield* kindsOf(needs.all, everRun.flatMap(namedBy), options.kinds ?? [])
  const permissions = [
    ...needs.all.flatMap((need) => permissionsFor(need, kinds, namespace)),
    ...declared.flatMap((rights) => permissionsOf(rights, namespace)),
  ].map((it) => (options.allNamespaces ? { ...it, namespace: undefined } : it))

  const byNamespace = groupBy(withoutImplied(permissions), (it) => it.namespace ?? "")
  const clusterRules = rulesFor(byNamespace.get("") ?? [])
  const local = [...byNamespace.keys()]
    .filter(Boolean)
    .sort()
    .map((it) => [it, rulesFor(byNamespace.get(it) ?? [])] as const)
  return {
    clusterRules,
    rules: Object.fromEntries(local),
    objects: [
      ...roleObjects({ name }, clusterRules, subject),
      ...local.flatMap(([it, rules]) => roleObjects({ name, namespace: it }, rules, subject)),
    ],
    undeclaredTasks: placed
      .filter(({ task, path }) => task._tag === "Custom" && !Object.hasOwn(customTasks, path))
      .map(({ path }) => path),
  }
})

const builtInTasksOf = (plan: AnyPlan): ReadonlyArray<BuiltInTask> =>
  placedTasks(plan).flatMap(({ task }) => (task._tag === "Custom" ? [] : [task]))

/** By `Kind.group`. */
type Kinds = ReadonlyMap<string, Pick<ServedKind, "plural" | "namespaced">>

/** From the plan's CRDs, else from the caller, else from discovery. A plural is never guessed. */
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

function permissionsFor(need: Need, kinds: Kinds, fallback: string): ReadonlyArray<Permission> {
  const kind = kinds.get(groupKindOf(need))
  const target = {
    group: groupOf(need.apiVersion),
    resource: kind?.plural,
    name: need.name,
    namespace: kind?.namespaced || need.isLocal ? need.namespace || fallback : undefined,
  }
  return need.verbs.map((verb) => ({ verb, ...target }))
}
