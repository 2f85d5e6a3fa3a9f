// What the sibling packages share with the core. Nothing here is exported to users.
export { type AppliedAs, OnApplied } from "./model/apply/AppliedAs.ts"
export { isKept } from "./model/apply/keep.ts"
export { policyOf, policyProblem } from "./model/apply/policy.ts"
export * from "./cluster/Cluster.ts"
export * from "./cluster/Transport.ts"
export { fieldChanges } from "./model/diff/fields.ts"
export {
  isError,
  leavesDoubt,
  messageOf,
  mostDecisive,
  persistenceOf,
  tagOf,
} from "./model/errors/classify.ts"
export { without } from "./model/object/edit.ts"
export * from "./model/object/digests.ts"
export * from "./model/object/encoding.ts"
export * from "./model/object/json.ts"
export { holdsData, isCrd, kindDefinedBy } from "./model/object/kinds.ts"
export * from "./model/object/marks.ts"
export * from "./model/object/ref.ts"
export * as Shape from "./model/object/shape.ts"
export { snapshot } from "./model/object/snapshot.ts"
export * from "./model/object/yamlMishaps.ts"
export { hasReadyAnnotation } from "./model/readiness/annotation.ts"
export type { ListedKind, Signal } from "./model/readiness/listed/ListedKind.ts"
export { listedReadiness, listingOf } from "./model/readiness/listed/listedReadiness.ts"
export * from "./plan/model.ts"
export { readsKinds } from "./plan/dependencies.ts"
export { pathOf } from "./model/task/model.ts"
export { errorFromResponse, errorFromTransport } from "./cluster/rest/failures.ts"
export { segmentProblem } from "./model/object/segments.ts"
export { recordKeeps } from "./engine/recordKeeps.ts"
export { withOptions } from "./engine/warnings.ts"
export { INSTALL as INSTALL_RULES, VERIFY as VERIFY_RULES } from "./install/options.ts"
export { RBAC as RBAC_RULES } from "./describe/rbacOptions.ts"
export * as Rule from "./model/options/rules.ts"
export * as OptionRules from "./model/options/table.ts"
export { observer } from "./model/runtime/observer.ts"
export * from "./model/runtime/spelling.ts"
export { withDeadline } from "./cluster/rest/Requester.ts"
export { checkLimits, type RestLimits, type RestOptions } from "./cluster/rest/options.ts"
export * from "./cluster/rest/restCluster.ts"
export { compactMilliseconds, millisecondsOf } from "./model/runtime/duration.ts"
export { printable } from "./model/runtime/printable.ts"
export * from "./model/runtime/measurements.ts"
export * from "./model/runtime/references.ts"
export { MIN_REDACTED_LENGTH, redact } from "./model/secret/redact.ts"
export { secretValues } from "./model/secret/values.ts"
export { isWrite } from "./model/task/Change.ts"
export { isTask, kindOf, namedBy, taskProblem } from "./tasks/table.ts"
export type { WithInput } from "./tasks/custom/context.ts"
export type { ComputeTask, CustomTask } from "./tasks/custom/kind.ts"

// What a controller stands on.
export { inNamespace } from "./cluster/inNamespace.ts"
export { describePermissions, type Permission, permissionsOf } from "./describe/PolicyRule.ts"
export { rightsProblem } from "./model/task/Rights.ts"
export { asRoles, isGrantee } from "./describe/roleObjects.ts"
export { Informer, type InformerQuery, type ObjectChange } from "./live/Informer.ts"
export { CurrentWatchCache, WatchCache } from "./live/WatchCache.ts"
export { nodeOfItem } from "./model/object/fieldSet.ts"
export { groupBy } from "./model/object/order.ts"
export { isLaterVersion } from "./model/object/versions.ts"
export { identifySet } from "./model/set/identity.ts"

// The pure parts of the public namespaces, which the Promise API exports again under the same names.
export { toMermaid } from "./describe/mermaid.ts"
export * as Checks from "./install/Checks.ts"
export { plan as installPlan } from "./install/compile.ts"
export * as Steps from "./install/Steps.ts"
export { make as makePlan, parallel, speakingForSet, serial, teardown } from "./plan/build.ts"
export { conditionsSchema, schema as statusSchema, toConditions, toTree } from "./api/Status.ts"
export {
  apply as applyTask,
  delete as deleteTask,
  done,
  generateSecret,
  prune,
  toggle,
  waitFor,
  waiting,
} from "./api/Task.ts"
