export type { FakeCluster, FakeClusterOptions } from "./cluster/FakeCluster.ts"
export { fakeCluster } from "./cluster/makeFakeCluster.ts"
export type { ControllerContext, FakeController } from "./controllers/FakeController.ts"
export type { WorkloadBehaviour } from "./controllers/workloads/Workloads.ts"
export type { ActiveFault, Failure, Fault } from "./faults/Fault.ts"
export type {
  FakeRequest,
  LoggedChange,
  LoggedRequest,
  RequestMatch,
} from "./request/FakeRequest.ts"
export type {
  AdmissionRequest,
  AdmissionResponse,
  AdmissionWebhook,
  ConversionWebhook,
} from "./server/admission/Webhook.ts"
export { InvalidSnapshot, type Snapshot } from "./snapshot/Snapshot.ts"
