import type * as Effect from "effect/Effect"
import type {
  Cluster,
  KindRef,
  KubeObject,
  Manifest,
  ObjectRef,
  PlanOf,
  PlanStatus,
  PolicyRule,
  ReadinessChecks,
  TeardownOptions,
  Timeout,
} from "kubeplan"

/** What `Controller.make` returns. `R` is what its functions need besides `Cluster`. */
export interface Controller<R = never> {
  readonly name: string
  /** The kind that it reconciles. */
  readonly for: KindRef
  /** Only the compiler sees this field. It is never set. */
  readonly "~needs"?: R
}

export interface CommonOptions<For> {
  /** Names the Lease, the finalizer and the field manager, so keep it once the controller is in use. */
  readonly name: string
  /** A CRD object, or `{ apiVersion, kind }`. */
  readonly for: For
  /** How many passes run at once. Default: 16. */
  readonly workers?: number | undefined
  /** How often every object gets a pass, even without an event. Default: 10 minutes. */
  readonly resync?: Timeout | undefined
  /** Stops a pass that takes longer, and tries it again. Default: none. */
  readonly timeout?: Timeout | undefined
  /** What your own functions need, for `Controller.rbac`. They hold wherever the controller works. */
  readonly rules?: ReadonlyArray<PolicyRule> | undefined
}

export interface PlanSettings {
  /** Default: `kubeplan.dev/controller.NAME`. */
  readonly finalizer?: string | undefined
  readonly teardown?: Pick<TeardownOptions, "pruneData" | "propagation"> | undefined
  /** Readiness rules by kind, ahead of the built-in ones. */
  readonly readiness?: ReadinessChecks | undefined
}

/** A condition of your own. The controller adds the generation and the time of its transition. */
export interface OwnCondition {
  readonly type: string
  readonly status: boolean | "True" | "False" | "Unknown"
  readonly reason: string
  readonly message?: string | undefined
}

type StatusOf<Owner> = Owner extends { readonly status?: infer Status }
  ? unknown extends Status
    ? { readonly [field: string]: unknown }
    : Omit<NonNullable<Status>, "plan" | "conditions" | "observedGeneration">
  : { readonly [field: string]: unknown }

/** Your own status fields and conditions. */
export type OwnStatus<Owner> = {
  readonly [Field in keyof StatusOf<Owner>]?: StatusOf<Owner>[Field] | undefined
} & { readonly conditions?: ReadonlyArray<OwnCondition> | undefined }

export interface CacheQuery extends KindRef {
  /** Left out, the query covers all namespaces. */
  readonly namespace?: string | undefined
  readonly labelSelector?: string | undefined
}

/** The objects of the `for` and `owns` kinds, as their watches last told. It gives copies, and may lag. */
export interface Cache {
  /** A name without a namespace means that of the object which is being reconciled. */
  get<T = KubeObject>(target: ObjectRef | Manifest): T | undefined
  list<T = KubeObject>(query: CacheQuery): Array<T>
}

/** A call of one of the user's functions. Its other services come from the caller of `start`. */
export type UserCall<A> = Effect.Effect<A, unknown, Cluster>

export type OwnersPlan = PlanOf<unknown, never>

export interface PlanForm {
  readonly _tag: "Plan"
  /** The validator of the schema from which the CRD was made. */
  readonly validateSpec: ((spec: unknown) => unknown) | undefined
  readonly plan: (owner: KubeObject) => UserCall<OwnersPlan>
  readonly finalize: ((owner: KubeObject) => UserCall<OwnersPlan>) | undefined
  readonly status: ((owner: KubeObject, plan: PlanStatus) => UserCall<unknown>) | undefined
  readonly finalizer: string
  readonly teardown: NonNullable<PlanSettings["teardown"]>
  readonly readiness: ReadinessChecks | undefined
}

export interface ReconcileForm {
  readonly _tag: "Reconcile"
  readonly owns: ReadonlyArray<KindRef>
  readonly reconcile: (object: KubeObject, cache: Cache) => UserCall<unknown>
}

/** A controller with its options checked and its defaults filled in. */
export interface Definition<Form = PlanForm | ReconcileForm> {
  readonly name: string
  readonly kind: KindRef
  readonly crd: KubeObject | undefined
  readonly form: Form
  readonly workers: number
  readonly resyncMs: number
  readonly timeoutMs: number | undefined
  readonly rules: ReadonlyArray<PolicyRule>
}
