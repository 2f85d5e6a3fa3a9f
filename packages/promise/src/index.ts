export * as Install from "./plan/Install.ts"
export * as Plan from "./plan/Plan.ts"
export * as Status from "./plan/Status.ts"
export * as Task from "./plan/Task.ts"
export { createEngine } from "./engine/createEngine.ts"
export { EngineClosed, isRunFailure, type RunFailure } from "./engine/errors.ts"
export type { ClusterClient } from "./cluster/ClusterClient.ts"
export type {
  DiffOptions,
  Engine,
  InstallOptions,
  Pass,
  ReconcileOptions,
  RunOptions,
  TeardownOptions,
} from "./engine/Engine.ts"
export type { EngineOptions } from "./engine/options.ts"
export type { TaskContext } from "./plan/custom.ts"
export type { TaggedError } from "./bridge/callBack.ts"

export { Findings, formatDiff, isTransient, Ready, Value } from "kubeplan"
export {
  AlreadyExists,
  ChecksNotPassed,
  Conflict,
  DiscoveryUnavailable,
  EmptyInput,
  FieldConflict,
  Forbidden,
  ImmutableField,
  InvalidObject,
  InvalidPlan,
  InvalidRecord,
  InvalidStatus,
  NamespaceNotFound,
  NotFound,
  ObjectFailed,
  OwnedByOther,
  Rejected,
  TaskFailed,
  Terminating,
  TimedOut,
  Unauthorized,
  Unavailable,
  UnknownKind,
} from "kubeplan"
export type {
  Action,
  ApplyOptions,
  Change,
  Condition,
  CustomOptions,
  DeleteTaskOptions,
  FieldChange,
  GenerateOptions,
  KindRef,
  KubeObject,
  KubeplanError,
  ListQuery,
  Manifest,
  MemberReport,
  ObjectDiff,
  ObjectList,
  ObjectMeta,
  ObjectRef,
  Outcome,
  PlanDiff,
  PlanEvent,
  PlanStatus,
  PolicyRule,
  PruneOptions,
  Rbac,
  RbacOptions,
  Readiness,
  ReadinessCheck,
  ReadinessChecks,
  ReadinessRule,
  Resolution,
  RunResult,
  SetOptions,
  SetReport,
  StatusNode,
  TaskOptions,
  TaskState,
  TaskStatus,
  Timeout,
  ToggleOptions,
  WaitOptions,
  WatchEvent,
} from "kubeplan"

// The builders' results. Without these names, the compiler cannot declare a function that returns one.
export type {
  ApplyTask,
  ComputeTask,
  CustomTask,
  DeleteTask,
  Done,
  FromValuesTask,
  GenerateSecretTask,
  GroupOf,
  InstallCheck,
  InstallResult,
  InstallStep,
  OpenApiSchema,
  PlanOf,
  PruneTask,
  ToggleTask,
  Waiting,
  WaitTask,
} from "kubeplan"
