import type { KindRef, KubeObject, ObjectRef } from "kubeplan"
import type { FakeCluster } from "kubeplan/fake"
import type { ObservedPass } from "#controller"
import type { AppliedAs } from "#core"

/** A request with this header belongs to the pass of that id. */
export const PASS_HEADER = "kubeplan-pass"

/** A list with this header fills a cache, and may be answered from the past. */
export const CACHE_HEADER = "kubeplan-cache"

/** What one replica of a controller is started against. */
export interface Client {
  /** Its time passes only when the simulation moves it. */
  readonly cluster: FakeCluster
  /** The `actor` of the replica's requests, in memory or over HTTP. Disturbances find them by it. */
  readonly name: string
  /** The seed of this run, for the replica's random numbers. */
  readonly seed: string
  /**
   * Says that a pass over this owner has begun. It is optional, but without passes a trace cannot say
   * what the controller saw, a hang is not noticed, and more creations have to be excused.
   */
  beginPass(owner: ObjectRef, controller: string): ObservedPass
  /** Says how an object is applied, so that what is set only once is not compared. */
  onApplied(applied: AppliedAs): void
  /** Says that the replica could not start, or has died by itself. */
  fail(error: unknown): void
}

export interface Replica {
  /** Resolves once it has handled all that has reached it, and waits only for the server or the clock. */
  idle(): Promise<void>
  /** Ends it without a graceful shutdown. By then, its requests already go unanswered. */
  crash(): void | Promise<void>
}

/**
 * The controller under test. The laws and the schedules know no more of it than this.
 * A timer for which it waits must be a `sleep` on the fake's timeline.
 */
export interface Subject {
  readonly kind: KindRef
  readonly crd: KubeObject
  /** The longest time between two passes over an owner that does not change. */
  readonly resyncMs: number
  /**
   * Whether it is a plan in kubeplan's own loop. If so, its owners are Ready unless something is
   * wrong, and it deletes what a replica writes after a teardown.
   */
  readonly isPlan: boolean
  /** It never calls `beginPass`, so only its writes show that it works. */
  readonly hidesPasses?: boolean
  /** It need not wait until the replica has synced. */
  start(client: Client): Replica | Promise<Replica>
}
