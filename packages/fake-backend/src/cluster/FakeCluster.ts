import type * as Layer from "effect/Layer"
import type { Backend, Cluster, KubeObject, Manifest, PodExec } from "kubeplan"
import type { User } from "../server/admission/user.ts"
import type { FakeObjects, Target } from "../client/FakeObjects.ts"
import type { FakeController } from "../controllers/FakeController.ts"
import type { WorkloadPolicy } from "../controllers/workloads/Workloads.ts"
import type { ActiveFault, Fault } from "../faults/Fault.ts"
import type { LoggedRequest, RequestMatch } from "../request/FakeRequest.ts"
import type { AdmissionWebhook, ConversionWebhook } from "../server/admission/Webhook.ts"
import type { Snapshot } from "../snapshot/Snapshot.ts"
import type { DurationInput } from "../time/duration.ts"
import type { ExecScript } from "./podExec.ts"

export interface FakeClusterOptions {
  /** The same seed gives the same UIDs, names, jitter and random faults. Default: 0. */
  readonly seed?: number | string | undefined
  /** Installed from the start. */
  readonly crds?: ReadonlyArray<Manifest> | undefined
  /** Present from the start, with their `status` if they have one, and with their Namespaces. */
  readonly objects?: ReadonlyArray<Manifest> | undefined
  /** Default: `ready`. */
  readonly workloads?: WorkloadPolicy | undefined
  /** Workloads make their ReplicaSets, Pods and claims. Default: false, or what the snapshot's fake had. */
  readonly pods?: boolean | undefined
  readonly controllers?: ReadonlyArray<FakeController> | undefined
  /** Stand in for the servers of admission webhooks, by the webhook's name. */
  readonly webhooks?: Readonly<Record<string, AdmissionWebhook>> | undefined
  /** Stand in for the servers of conversion webhooks, by the CRD's name. */
  readonly conversionWebhooks?: Readonly<Record<string, ConversionWebhook>> | undefined
  /** What to start from: a snapshot, or its JSON text. */
  readonly snapshot?: Snapshot | string | undefined
  /** Created if need be. Default: `default`. */
  readonly defaultNamespace?: string | undefined
  /** Default: `virtual`. */
  readonly time?: "virtual" | "real" | undefined
  /** Says what a command in a pod prints. Without it, every command is refused. */
  readonly exec?: ExecScript | undefined
  /** How many requests the log keeps. Default: 10,000. */
  readonly logSize?: number | undefined
}

export interface FakeBackend extends Backend {
  /** Can be built any number of times, like a process that restarts: the state is in the fake. */
  readonly layer: Layer.Layer<Cluster | PodExec>
}

export interface FakeCluster extends FakeBackend, FakeObjects {
  /** The same cluster, for a user who has only the rights that its RBAC objects grant. */
  as(user: User | string): FakeBackend
  /** The same cluster, for a client with a name. The log shows it as `actor`, and faults can aim at it. */
  client(name: string, options?: { readonly as?: User | string | undefined }): FakeBackend

  /** Every stored object, of all kinds. */
  objects(): KubeObject[]
  installCrd(crd: Manifest): void
  /** Takes a CRD or its name. Its objects go with it. False when it was not installed. */
  uninstallCrd(crd: Manifest | string): boolean

  /**
   * Makes a workload ready. Without a target, it does so for every workload that is in progress.
   */
  markReady(target?: Target): void
  markFailed(target: Target, message?: string): void
  /** Sets how new rollouts behave, and also those that are in progress. */
  setWorkloads(workloads: WorkloadPolicy): void
  /** The containers of a Pod exit, by default with code 1. Its `restartPolicy` says what follows. */
  crashPod(pod: Target | string, options?: { readonly exitCode?: number | undefined }): void
  /** Until it is released, the Pod of this name does not start, finish or stop. It need not exist yet. */
  holdPod(pod: Target | string): { release(): void }
  addController(controller: FakeController): void
  /** Answers for the admission webhook of this name, in place of any earlier handler. */
  addWebhook(name: string, handler: AdmissionWebhook): void
  addConversionWebhook(crdName: string, handler: ConversionWebhook): void

  /** Makes matching requests fail. A watch fault also affects the watches that are open. */
  fail(fault: Fault): ActiveFault
  /** Takes rights away: matching requests get 403, and access reviews say no. */
  deny(rights: RequestMatch): ActiveFault
  /** Breaks all watches. The server is down (default: not at all), then starting (default: 2 s). */
  restart(options?: {
    readonly downFor?: DurationInput
    readonly startingFor?: DurationInput
  }): void
  /** Ends all faults, denials and restarts. */
  clearFaults(): void

  /** What engines and HTTP clients have sent, oldest first. */
  requests(match?: RequestMatch): LoggedRequest[]
  clearRequests(): void

  /** Milliseconds since the epoch, on the fake's clock. */
  now(): number
  /** Resolves once that much time has passed, and all that woke on the way is idle again. */
  advance(duration: DurationInput): Promise<void>
  /** Resolves with the condition's first truthy value. It is checked after every request and write. */
  until<A>(condition: () => A): Promise<NonNullable<A>>

  /** The objects, the kinds and the time, as JSON. It holds the values of Secrets. */
  snapshot(): Snapshot
}
