import type * as Core from "kubeplan"
import type { Awaitable, TaggedError } from "../bridge/callBack.ts"
import type { Abortable } from "../bridge/Calls.ts"
import type { ClusterClient } from "../cluster/ClusterClient.ts"
import type { Step } from "../plan/Install.ts"
import type { Plan } from "../plan/Plan.ts"

export interface DiffOptions extends Core.DiffOptions, Abortable {}

export interface ReconcileOptions extends Core.ReconcileOptions, Abortable {}

export interface RunOptions extends Omit<Core.RunOptions, "onStatus">, Abortable {
  /** Called with each new status, to save it. The run waits for it, and fails if it does. */
  readonly onStatus?: ((status: Core.PlanStatus) => Awaitable<unknown>) | undefined
}

export interface TeardownOptions extends RunOptions, Core.TeardownOptions {}

export interface InstallOptions extends RunOptions, Core.Install.PlanOptions {}

export type Pass = Core.Pass<TaggedError>

/** Runs plans on one cluster. Any number of calls may be under way at once. */
export interface Engine {
  readonly cluster: ClusterClient
  /** Makes one pass and never waits for readiness. A task's failure is part of the result. */
  reconcile(plan: Plan, options?: ReconcileOptions): Promise<Pass>
  /** Repeats passes until the plan is complete. Otherwise it rejects with a `RunFailure`. */
  run(plan: Plan, options?: RunOptions): Promise<Core.RunResult>
  /** What a run would change, by server dry run. It writes nothing. */
  diff(plan: Plan, options?: DiffOptions): Promise<Core.PlanDiff>
  /** Deletes a set and waits until it is gone. A finalizer reconciles `Plan.teardown()` instead. */
  teardown(options: TeardownOptions): Promise<Core.RunResult>
  /** A set's members and how each is doing; `undefined` if the set does not exist. */
  inspect(options: Core.SetOptions & Abortable): Promise<Core.SetReport | undefined>
  /** The least rights under which the plan runs. It asks the cluster for discovery alone. */
  rbac(plan: Plan, options?: Core.RbacOptions & Abortable): Promise<Core.Rbac>
  /** Checks, applies and verifies the steps. Error findings reject it with `ChecksNotPassed`. */
  install(
    name: string,
    steps: ReadonlyArray<Step>,
    options?: InstallOptions,
  ): Promise<Core.Install.InstallResult>
  /** Runs one round of checks and changes nothing. Error findings are part of its result. */
  verify(
    steps: ReadonlyArray<Step>,
    options?: Core.Install.VerifyOptions & Abortable,
  ): Promise<Core.Findings.CheckReport>
  /** Ends all calls, with `EngineClosed`, and all watches and connections. */
  close(): Promise<void>
  [Symbol.asyncDispose](): Promise<void>
}
