import { digest } from "../object/digests.ts"
import type { ObjectRef } from "../object/ref.ts"
import { remembering } from "../object/remembering.ts"

/** Who applied a member: a plan, and also the task if it is a custom or a run-once one. */
export interface Applier {
  readonly plan: string
  readonly task?: string
}

/**
 * How an object came into the set. `owned` ones were created by us, or joined while nobody had a
 * claim on them. `adopted` ones were taken from someone with `adopt`. `borrowed` ones are written
 * by us, and stay someone else's.
 */
export const ORIGINS = ["owned", "adopted", "borrowed"] as const
export type Origin = (typeof ORIGINS)[number]

/** One entry of a set's record. */
export interface Member {
  readonly ref: ObjectRef
  readonly appliers: ReadonlyArray<Applier>
  /** The start of the digest of its UID, once we have seen it exist. */
  readonly uid?: string | undefined
  /** Missing until it has been applied. Records of format 1 never have it. */
  readonly origin?: Origin | undefined
  /** The position in its first applier's plan. Tasks that run side by side share one. */
  readonly step?: number | undefined
  /** A digest of how the object looked right after our last apply. */
  readonly fingerprint?: string | undefined
  /** Our last write, or the next, is made from a Secret's values, so what it holds is not shown. */
  readonly isFromSecret?: boolean | undefined
  /** The plans that ask to keep it, until a task has run and has put that on the object. */
  readonly keptBy?: ReadonlyArray<string> | undefined
  /** The Job with this UID was there before its run-once task began with a new key. */
  readonly isSpent?: boolean | undefined
  /** The server refused us the right to create it, and we have never seen it exist. */
  readonly refused?: boolean | undefined
  /** Some run is about to delete it. */
  readonly pendingDelete?: boolean | undefined
  /**
   * How often a run has wanted it while its deletion was pending. The count is part of the desired
   * hash, so the next apply changes the object, and the server refuses the other run's delete.
   */
  readonly cancelledDeletes?: number | undefined
}

const byUid = remembering()

export const uidTag = (uid = ""): string => byUid(uid, () => digest(uid).slice(0, 8))

/** Stands for the UID of a member whose record came back from a backup, which changes all UIDs. */
export const RESTORED = "restored"

export const sameApplier = (left: Applier, right: Applier): boolean =>
  left.plan === right.plan && left.task === right.task
