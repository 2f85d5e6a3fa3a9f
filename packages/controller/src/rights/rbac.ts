import * as Effect from "effect/Effect"
import {
  Cluster,
  type ClusterError,
  type InvalidPlan,
  type KindRef,
  type KubeObject,
  type Manifest,
  Plan,
  type Rbac,
  type RbacOptions as PlanRbacOptions,
  type ServedKind,
} from "kubeplan"
import {
  asRoles,
  isGrantee,
  isRecord,
  type Permission,
  permissionsOf,
  recordAt,
  Rule,
  stringAt,
} from "#core"
import { type Controllers, definitionsOf } from "../model/define.ts"
import type { Definition, OwnersPlan, PlanForm } from "../model/Definition.ts"
import { InvalidController } from "../model/InvalidController.ts"
import { kindFrom, servedBy } from "../model/kind.ts"
import { REACH, type Reach } from "../model/options.ts"
import { callUser } from "../model/userCall.ts"
import { asFinalizePlan } from "../owner/finalizePlan.ts"
import {
  namespacesOf,
  ownRights,
  permissionsOn,
  type Resolved,
  servedKind,
  statusOf,
} from "./ownRights.ts"
import { withDefaults } from "./withDefaults.ts"

/** `namespaces` and `leaderElection` are those that the controllers will be started with. */
export interface RbacOptions extends Reach {
  /**
   * Example specs whose plans together contain every object, since the rights follow from those
   * objects. For several controllers, give them by the controller's name.
   */
  readonly specs?:
    | ReadonlyArray<unknown>
    | Readonly<Record<string, ReadonlyArray<unknown>>>
    | undefined
  /** Kinds that may not be installed: CRD objects, or `{ apiVersion, kind, plural, namespaced }`. */
  readonly kinds?: ReadonlyArray<ServedKind | Manifest> | undefined
  /** The name of the roles and bindings. Default: the first controller's. */
  readonly name?: string | undefined
  /** Whom to bind the roles to. Without it there are no bindings. */
  readonly subject?: PlanRbacOptions["subject"]
}

type RbacError = InvalidController | InvalidPlan | ClusterError

function statedKind(given: unknown): ServedKind | undefined {
  const found = kindFrom(given)
  if (found?.crd) return servedBy(found)
  const isWhole =
    stringAt(given, "plural") && typeof Reflect.get(given as object, "namespaced") === "boolean"
  return found && isWhole ? (given as ServedKind) : undefined
}

export const RBAC: Rule.Rules<RbacOptions> = {
  ...REACH,
  specs: Rule.rule(
    "a list of specs, or such lists by the name of the controller",
    (value) =>
      Array.isArray(value) || (isRecord(value) && Object.values(value).every(Array.isArray)),
  ),
  kinds: Rule.rule(
    "a list of CRD objects, or of { apiVersion, kind, plural, namespaced }",
    (value) => Array.isArray(value) && value.every(statedKind),
  ),
  name: Rule.text,
  subject: Rule.rule(
    "a User or a Group with a name, or a ServiceAccount with a namespace too",
    isGrantee,
  ),
}

/** The rights under which the controllers run. It asks the cluster for discovery alone. */
export const rbac = Effect.fnUntraced(function* (
  controllers: Controllers,
  options: RbacOptions = {},
): Effect.fn.Return<Rbac, RbacError, Cluster> {
  const definitions = yield* definitionsOf(controllers, options, RBAC)
  const cluster = yield* Cluster
  const kinds = [
    ...definitions.flatMap((it) => servedBy(it) ?? []),
    ...(options.kinds ?? []).flatMap((it) => statedKind(it) ?? []),
  ]
  const resolve = (ref: KindRef): Effect.Effect<ServedKind, ClusterError> => {
    const stated = kinds.find((it) => it.apiVersion === ref.apiVersion && it.kind === ref.kind)
    return stated ? Effect.succeed(stated) : servedKind(cluster, ref)
  }

  const permissions: Array<Permission> = []
  const undeclaredTasks = new Set<string>()
  for (const definition of definitions) {
    const { form, rules } = definition
    const served = yield* resolve(definition.kind)
    const owns = yield* Effect.forEach(form._tag === "Reconcile" ? form.owns : [], resolve)
    const resolved = { definition, served, owns }
    const { needed, useful } = ownRights(resolved, options, cluster.defaultNamespace)
    permissions.push(...needed, ...useful)
    const declared = namespacesOf({ namespaced: true }, options).flatMap((namespace) =>
      permissionsOf(namespace ? { rules } : { clusterRules: rules }, namespace ?? ""),
    )
    if (form._tag === "Reconcile") {
      permissions.push(...declared, ...reconcilePermissions(resolved, options))
      continue
    }
    const derived = yield* rightsOfPlans({ ...definition, form }, served, { ...options, kinds })
    const all = [...declared, ...derived.flatMap(permissionsIn)]
    permissions.push(...all, ...all.flatMap(watchPermissions))
    for (const path of derived.flatMap((it) => it.undeclaredTasks)) undeclaredTasks.add(path)
  }
  const name = options.name ?? definitions[0]?.name ?? ""
  return { ...asRoles(permissions, name, options.subject), undeclaredTasks: [...undeclaredTasks] }
})

const WRITING = ["get", "create", "update", "patch", "delete"]

/**
 * A `reconcile` function cannot be inspected, so it may update its own kind and manage those in
 * `owns`.
 */
const reconcilePermissions = (
  { served, owns }: Resolved,
  reach: Reach,
): ReadonlyArray<Permission> => [
  ...[served, statusOf(served)].flatMap((kind) =>
    permissionsOn(kind, namespacesOf(served, reach), ["get", "update", "patch"]),
  ),
  ...owns.flatMap((kind) => permissionsOn(kind, namespacesOf(kind, reach), WRITING)),
]

/** Whatever a pass reads is watched from then on. */
const watchPermissions = (permission: Permission): ReadonlyArray<Permission> =>
  (permission.verb === "get" || permission.verb === "list") &&
  permission.name === undefined &&
  permission.resource?.includes("/") === false
    ? ["list", "watch"].map((verb) => ({ ...permission, verb }))
    : []

const permissionsIn = ({ clusterRules, rules }: Rbac): ReadonlyArray<Permission> => [
  ...permissionsOf({ clusterRules }, ""),
  ...Object.entries(rules).flatMap(([namespace, rules]) => permissionsOf({ rules }, namespace)),
]

const rightsOfPlans = Effect.fnUntraced(function* (
  definition: Definition<PlanForm>,
  served: ServedKind,
  options: RbacOptions & { readonly kinds: ReadonlyArray<ServedKind> },
): Effect.fn.Return<ReadonlyArray<Rbac>, RbacError, Cluster> {
  const { name, form } = definition
  const refuse = (problem: string): InvalidController =>
    new InvalidController({ message: `controller "${name}": ${problem}` })
  const specs: unknown = Array.isArray(options.specs)
    ? options.specs
    : recordAt(options.specs)[name]
  if (!Array.isArray(specs) || specs.length === 0)
    return yield* refuse('its rights follow from its plans, so the option "specs" needs an example')

  const { defaultNamespace } = yield* Cluster
  const found: Array<Rbac> = []
  for (const namespace of namespacesOf(served, options)) {
    const place = served.namespaced ? { namespace: namespace ?? defaultNamespace } : {}
    const metadata = { name: "example", ...place, uid: "example", generation: 1 }
    const plans: Array<OwnersPlan> = []
    const ownerWith = (spec: unknown): KubeObject => ({ ...definition.kind, metadata, spec })
    for (const [index, spec] of specs.entries()) {
      const owner = ownerWith(withDefaults(definition, spec))
      const built = (build: PlanForm["plan"]): Effect.Effect<OwnersPlan, RbacError, Cluster> =>
        Effect.mapError(
          callUser(() => build(owner)),
          ({ message }) => refuse(`no plan for spec ${index + 1}: ${message}`),
        )
      plans.push(yield* built(form.plan))
      if (form.finalize) plans.push(asFinalizePlan(yield* built(form.finalize), owner))
    }
    for (const plan of plans) {
      const derived = Plan.rbac(plan, {
        name,
        owner: ownerWith(undefined),
        previous: plans.filter((other) => other !== plan),
        teardown: form.teardown,
        readiness: form.readiness,
        kinds: [served, ...options.kinds],
        allNamespaces: !options.namespaces,
        checkOwner: true,
        watchCache: true,
      })
      found.push(yield* derived)
    }
  }
  return found
})
