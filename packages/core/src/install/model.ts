import type * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import type { Manifest } from "../model/object/KubeObject.ts"
import type { ReadinessChecks } from "../model/readiness/Readiness.ts"
import type { ApplyOptions, TaskOptions } from "../model/task/options.ts"
import type { Findings } from "../model/Findings.ts"

export interface StepContext {
  /** Where objects that name no namespace go. */
  readonly namespace: string
}

/** A check returns its findings. It fails only if it could not find out. */
export interface Check<E = never, R = never> {
  readonly _tag: "Check"
  readonly run: (context: CheckContext) => Effect.Effect<Findings | void, E, R | Cluster>
  /** Why it cannot run. An install that holds it fails before any request. */
  readonly problem?: string | undefined
}

export interface CheckContext extends StepContext {
  /** The caller's readiness rules by kind. */
  readonly readiness?: ReadinessChecks | undefined
}

/** The objects, or a function that builds them from what the cluster offers. */
export type StepObjects<E = never, R = never> =
  | ReadonlyArray<Manifest>
  | ((context: StepContext) => Effect.Effect<ReadonlyArray<Manifest>, E, R | Cluster>)

export type StepOptions = ApplyOptions & Pick<TaskOptions, "timeout">

export interface Step<E = never, R = never> {
  readonly _tag: "Step"
  readonly name: string
  readonly objects: StepObjects<E, R>
  readonly options: StepOptions
  readonly beforeInstall: ReadonlyArray<Check<E, R>>
  readonly beforeUpgrade: ReadonlyArray<Check<E, R>>
  readonly after: ReadonlyArray<Check<E, R>>
  /** Why it cannot run. An install that holds it fails before any request. */
  readonly problem?: string | undefined
}

export type AnyCheck = Check<unknown, unknown>
export type AnyStep = Step<unknown, unknown>

export type ErrorOf<Part> =
  Part extends Check<infer E, unknown> ? E : Part extends Step<infer E, unknown> ? E : never

export type RequirementsOf<Part> =
  Part extends Check<unknown, infer R> ? R : Part extends Step<unknown, infer R> ? R : never
