import type * as Effect from "effect/Effect"
import type {
  Change,
  ClusterError,
  ClusterService,
  KubeObject,
  ObjectRef,
  PlanStatus,
} from "kubeplan"
import type { Definition, OwnersPlan, PlanForm } from "../model/Definition.ts"
import type { Log } from "../model/log.ts"
import type { Events } from "./Events.ts"

/** What a loop keeps of an owner between passes. Losing it costs a request or an Event, no more. */
export interface Memory {
  /** The status of the last pass, while the stored one lags behind it or leaves out its backoff. */
  plan?: { readonly stored: unknown; readonly latest: PlanStatus } | undefined
  /** The warnings that held at the end of the last pass. Only new ones are reported. */
  reported?: ReadonlySet<string> | undefined
  events?: Events | undefined
  /** A status that the server stores otherwise than it was sent, as with defaults. */
  sent?: { readonly status: object; readonly resourceVersion: string | undefined } | undefined
}

/** What one pass over an owner works with. The plan itself runs on the `Cluster` of the context. */
export interface OwnerPass {
  readonly definition: Definition<PlanForm>
  readonly fieldManager: string
  /** For the controller's own requests. */
  readonly cluster: ClusterService
  readonly log: Log
  readonly memory: Memory
  /** The next pass will get this `memory`, so the backoff need not be stored in the status. */
  readonly isRemembered: boolean
  /** Something that the plan depends on has changed, so tasks are tried again ahead of their backoff. */
  readonly isChanged: boolean
  /** Sends a write of the owner. */
  readonly save: (
    write: Effect.Effect<KubeObject, ClusterError>,
  ) => Effect.Effect<KubeObject, ClusterError>
  /** Fails if what the pass has read turned out to be out of date. */
  readonly checkReads: Effect.Effect<void, ClusterError>
}

export interface OwnerResult {
  readonly result: "done" | "waiting" | "stalled" | "error"
  readonly requeueAfter?: number | undefined
  /** The user's code has thrown, which another try may mend. */
  readonly backsOff?: boolean | undefined
  /** The plan that has run. */
  readonly plan?: OwnersPlan | undefined
  readonly watch?: ReadonlyArray<ObjectRef> | undefined
  readonly changes?: ReadonlyArray<Change> | undefined
  /** A task met an outage or a conflict, so what it read says little of what it will read next. */
  readonly isDisturbed?: boolean | undefined
}
