import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type {
  Cluster,
  ClusterError,
  InvalidPlan,
  KindRef,
  KubeObject,
  Manifest,
  ObjectRef,
  PlanOf,
  PlanStatus,
  Rbac,
} from "kubeplan"
import { type Adapter, type Controllers, define } from "../model/define.ts"
import type {
  Cache,
  CommonOptions,
  Controller,
  OwnStatus,
  PlanSettings,
  UserCall,
} from "../model/Definition.ts"
import type { InvalidController } from "../model/InvalidController.ts"
import type { PassOptions, StartOptions } from "../model/options.ts"
import { rbac as deriveRbac, type RbacOptions } from "../rights/rbac.ts"
import { pass as singlePass, type PassResult } from "../runtime/pass.ts"
import { start as startAll, type Started } from "../runtime/start.ts"
import type { OwnerFor } from "../schema/model.ts"

export type { Controller, PassOptions, PassResult, RbacOptions, Started, StartOptions }

type Planning<Owner, R> = (
  owner: Owner,
) => PlanOf<unknown, R> | Effect.Effect<PlanOf<unknown, R>, unknown, R>

export interface PlanOptions<Owner, For = Manifest, Plan = never, Finalize = never, Status = never>
  extends CommonOptions<For>, PlanSettings {
  /** What the owner should consist of. */
  readonly plan: Planning<Owner, Plan>
  /** Runs when the owner is deleted, before its objects are torn down. */
  readonly finalize?: Planning<Owner, Finalize> | undefined
  /** Your own status fields and conditions, after each pass of the plan. What it reads is watched. */
  readonly status?:
    | ((
        owner: Owner,
        context: { readonly plan: PlanStatus },
      ) => OwnStatus<NoInfer<Owner>> | Effect.Effect<OwnStatus<NoInfer<Owner>>, unknown, Status>)
    | undefined
}

export interface ReconcileOptions<Owner, For = Manifest, R = never> extends CommonOptions<For> {
  /** Kinds that are cached. A change of such an object requeues its owners. */
  readonly owns?: ReadonlyArray<KindRef | Manifest> | undefined
  /** It may give the milliseconds until the next pass. Its `Cluster` is in the object's namespace. */
  readonly reconcile: (
    object: Owner,
    context: { readonly cache: Cache },
  ) => Effect.Effect<number | undefined | void, unknown, R>
}

const adapt: Adapter = (call, context) =>
  Effect.suspend(() => {
    const returned = call(context ?? {})
    return Effect.isEffect(returned) ? (returned as UserCall<unknown>) : Effect.succeed(returned)
  })

/**
 * Describes a controller. It makes no request.
 *
 * @throws `InvalidController`
 */
export function make<
  For extends Manifest,
  Owner = KubeObject,
  Plan = never,
  Finalize = never,
  Status = never,
>(
  options: PlanOptions<OwnerFor<For, Owner>, For, Plan, Finalize, Status>,
): Controller<Exclude<Plan | Finalize | Status, Cluster>>
export function make<For extends Manifest, Owner = KubeObject, R = never>(
  options: ReconcileOptions<OwnerFor<For, Owner>, For, R>,
): Controller<Exclude<R, Cluster>>
export function make(options: unknown): Controller {
  return define(options, adapt)
}

/** Runs the controllers until the scope closes. It returns once their caches have synced. */
export const start: <R = never>(
  controllers: Controllers<R>,
  options?: StartOptions,
) => Effect.Effect<Started, InvalidController | ClusterError, R | Cluster | Scope.Scope> = startAll

/** Runs the controllers until it is interrupted. */
export const run = <R = never>(
  controllers: Controllers<R>,
  options?: StartOptions,
): Effect.Effect<never, InvalidController | ClusterError, R | Cluster> =>
  Effect.scoped(Effect.andThen(startAll(controllers, options), Effect.never))

/** One pass over one owner, for a host that has a loop of its own. It reads the owner anew. */
export const pass: <R = never>(
  controller: Controller<R>,
  owner: ObjectRef | Manifest,
  options?: PassOptions,
) => Effect.Effect<PassResult, InvalidController | ClusterError, R | Cluster> = singlePass

/** The rights under which the controllers run. It asks the cluster for discovery alone. */
export const rbac: <R = never>(
  controllers: Controllers<R>,
  options?: RbacOptions,
) => Effect.Effect<Rbac, InvalidController | InvalidPlan | ClusterError, R | Cluster> = deriveRbac
