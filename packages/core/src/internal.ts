// What the sibling packages share with the core. Nothing here is exported to users.
export { isKept, policyOf, policyProblem } from "./apply/policy.ts"
export * from "./cluster/Cluster.ts"
export * from "./cluster/Transport.ts"
export { fieldChanges } from "./diff/fields.ts"
export { messageOf, mostDecisive, persistenceOf, tagOf } from "./errors/classify.ts"
export { without } from "./object/edit.ts"
export * from "./object/encoding.ts"
export * from "./object/json.ts"
export { holdsData, kindDefinedBy } from "./object/kinds.ts"
export * from "./object/marks.ts"
export * from "./object/ref.ts"
export * as Shape from "./object/shape.ts"
export { snapshot } from "./object/snapshot.ts"
export * from "./plan/model.ts"
export { taskProblem } from "./plan/validate.ts"
export { errorFromResponse, errorFromTransport } from "./rest/failures.ts"
export { segmentProblem } from "./rest/paths.ts"
export { withDeadline } from "./rest/Requester.ts"
export * from "./rest/restCluster.ts"
export { millisecondsOf } from "./runtime/duration.ts"
export { printable } from "./runtime/printable.ts"
export * from "./runtime/references.ts"
export { redact, REDACTED } from "./secret/redact.ts"
export { secretValues } from "./secret/values.ts"
export { isWrite } from "./task/Change.ts"
export { namedBy, wantedBy } from "./task/model.ts"
export type { AnyTask, BuiltInTask, CustomTask } from "./task/model.ts"

// The pure parts of the public namespaces, which the Promise API exports again under the same names.
export { toMermaid } from "./describe/mermaid.ts"
export * as Checks from "./install/Checks.ts"
export { plan as installPlan } from "./install/compile.ts"
export * as Steps from "./install/Steps.ts"
export { make as makePlan, parallel, serial, teardown } from "./plan/build.ts"
export { conditionsSchema, schema as statusSchema, toConditions, toTree } from "./status/Status.ts"
export {
  apply as applyTask,
  delete as deleteTask,
  done,
  prune,
  toggle,
  waitFor,
  waiting,
} from "./task/Task.ts"
