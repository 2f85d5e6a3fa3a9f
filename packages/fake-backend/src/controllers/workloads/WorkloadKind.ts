import type { KubeObject } from "kubeplan"

export interface Moment {
  /** `starting`: seen by its controller, with nothing up yet. */
  readonly stage: "starting" | "ready" | "failed"
  readonly now: string
  /** Why it failed. */
  readonly message: string
}

/** How the status of one kind looks on its way to ready. */
export interface WorkloadKind {
  /** `undefined` leaves the status as it is. */
  readonly status: (object: KubeObject, moment: Moment) => object | undefined
  /** Whether a restored object had already come to an end, good or bad. */
  readonly isSettled: (object: KubeObject) => boolean
  /** The work starts anew when this changes; `undefined` when there is none. Default: the generation. */
  readonly revision?: (object: KubeObject) => string | undefined
  /** Seconds after which one that is not ready fails by itself. */
  readonly deadline?: (object: KubeObject) => number | undefined
}
