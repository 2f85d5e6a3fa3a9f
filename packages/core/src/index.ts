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
export type { RestOptions } from "./cluster/rest/options.ts"
export { restCluster } from "./cluster/rest/restCluster.ts"
export { TransportFailure } from "./cluster/Transport.ts"
export type { ApiRequest, ApiResponse, Transport, WatchReply } from "./cluster/Transport.ts"
export * from "./model/errors/cluster.ts"
export type { KubeObject, Manifest, ObjectMeta } from "./model/object/KubeObject.ts"
export type { KindRef, ObjectRef } from "./model/object/ref.ts"
export * as Plan from "./api/Plan.ts"
export * as Task from "./api/Task.ts"
export { Value } from "./model/value/Value.ts"
export * as Status from "./api/Status.ts"
export * as Ready from "./model/readiness/Ready.ts"
export * as Findings from "./model/Findings.ts"
export * as Install from "./api/Install.ts"
export * from "./model/errors/engine.ts"
export { isTransient, type KubeplanError } from "./model/errors/classify.ts"
export { watchCacheLayer } from "./live/WatchCache.ts"
export type { PolicyRule } from "./model/task/Rights.ts"
export type { Rbac } from "./describe/rbac.ts"
export type { RbacOptions } from "./describe/rbacOptions.ts"
export { formatDiff } from "./model/diff/text.ts"
export type { FieldChange } from "./model/diff/fields.ts"
export type { ObjectDiff, PlanDiff } from "./model/diff/PlanDiff.ts"
export type { DiffOptions, PlanEvent, ReconcileOptions, RunOptions } from "./model/options.ts"
export type { Pass } from "./engine/reconcile.ts"
export type { RunResult } from "./engine/run.ts"
export type {
  Readiness,
  ReadinessCheck,
  ReadinessChecks,
  ReadinessRule,
} from "./model/readiness/Readiness.ts"
export type { Timeout } from "./model/runtime/duration.ts"
export type { SetOptions } from "./model/set/identity.ts"
export type { MemberReport, SetReport } from "./describe/inspect.ts"
export type { Condition } from "./model/status/conditions.ts"
export type { StatusNode } from "./model/status/fold.ts"
export type { PlanStatus, TaskState, TaskStatus } from "./model/status/model.ts"
export type { Action, Change } from "./model/task/Change.ts"
export type { TaskContext } from "./tasks/custom/context.ts"
export type {
  ApplyOptions,
  CustomOptions,
  DeleteTaskOptions,
  GenerateOptions,
  PruneOptions,
  TaskOptions,
  TeardownOptions,
  ToggleOptions,
  WaitOptions,
} from "./model/task/options.ts"
export type { Outcome } from "./model/task/Outcome.ts"

// The builders' results. Without these names, the compiler cannot declare a function that returns one.
export type { Check as InstallCheck, Step as InstallStep } from "./install/model.ts"
export type { InstallResult } from "./install/run.ts"
export type { OpenApiSchema } from "./model/object/shape.ts"
export type { Group as GroupOf, Plan as PlanOf } from "./plan/model.ts"
export type { ApplyTask } from "./tasks/apply/kind.ts"
export type { ComputeTask, CustomTask } from "./tasks/custom/kind.ts"
export type { DeleteTask } from "./tasks/delete/kind.ts"
export type { FromValuesTask } from "./tasks/fromValues/kind.ts"
export type { GenerateSecretTask } from "./tasks/generateSecret/kind.ts"
export type { PruneTask } from "./tasks/prune/kind.ts"
export type { ToggleTask } from "./tasks/toggle/kind.ts"
export type { WaitTask } from "./tasks/wait/kind.ts"
export type { Done, Waiting } from "./model/task/Outcome.ts"
