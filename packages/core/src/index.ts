export type { Backend } from "./cluster/Backend.ts"
export { Cluster } from "./cluster/Cluster.ts"
export type {
  ClusterService,
  DeleteOptions,
  ListQuery,
  ObjectList,
  Patch,
  Resolution,
  ServedKind,
  ServerVersion,
  WatchEvent,
  WriteOptions,
} from "./cluster/Cluster.ts"
export { PodExec } from "./cluster/PodExec.ts"
export type { ExecRequest, ExecResult } from "./cluster/PodExec.ts"
export * from "./errors/cluster.ts"
export type { KubeObject, Manifest, ObjectMeta } from "./object/KubeObject.ts"
export type { KindRef, ObjectRef } from "./object/ref.ts"
export * as Plan from "./plan/Plan.ts"
export * as Task from "./task/Task.ts"
export * as Status from "./status/Status.ts"
export * as Findings from "./install/Findings.ts"
export * as Install from "./install/Install.ts"
export * from "./errors/engine.ts"
export { isTransient, type KubeplanError } from "./errors/classify.ts"
export { watchCacheLayer } from "./live/WatchCache.ts"
export type { PolicyRule } from "./describe/PolicyRule.ts"
export type { Rbac } from "./describe/rbac.ts"
export type { RbacOptions } from "./describe/rbacOptions.ts"
export { formatDiff } from "./diff/text.ts"
export type { FieldChange } from "./diff/fields.ts"
export type { ObjectDiff, PlanDiff } from "./diff/Preview.ts"
export type { DiffOptions, PlanEvent, ReconcileOptions, RunOptions } from "./engine/options.ts"
export type { Pass } from "./engine/reconcile.ts"
export type { RunResult } from "./engine/run.ts"
export type {
  Readiness,
  ReadinessCheck,
  ReadinessChecks,
  ReadinessRule,
} from "./readiness/Readiness.ts"
export type { Timeout } from "./runtime/duration.ts"
export type { SetOptions } from "./set/identity.ts"
export type { MemberReport, SetReport } from "./set/inspect.ts"
export type { Condition } from "./status/conditions.ts"
export type { StatusNode } from "./status/fold.ts"
export type { PlanStatus, TaskState, TaskStatus } from "./status/model.ts"
export type { Action, Change } from "./task/Change.ts"
export type { TaskContext } from "./task/model.ts"
export type {
  ApplyOptions,
  CustomOptions,
  DeleteTaskOptions,
  PruneOptions,
  TaskOptions,
  TeardownOptions,
  ToggleOptions,
  WaitOptions,
} from "./task/options.ts"
export type { Outcome } from "./task/Outcome.ts"

// The builders' results. Without these names, the compiler cannot declare a function that returns one.
export type { Check as InstallCheck, Step as InstallStep } from "./install/model.ts"
export type { InstallResult } from "./install/run.ts"
export type { OpenApiSchema } from "./object/shape.ts"
export type { Group as GroupOf, Plan as PlanOf } from "./plan/model.ts"
export type {
  ApplyTask,
  CustomTask,
  DeleteTask,
  PruneTask,
  ToggleTask,
  WaitTask,
} from "./task/model.ts"
export type { Done, Waiting } from "./task/Outcome.ts"
