import * as Effect from "effect/Effect"
import type { Membership } from "../live/Reader.ts"
import type { WriteViewpoint } from "../model/apply/Desired.ts"
import type { DeleteCause } from "../model/decisions/delete.ts"
import type { Conflict } from "../model/errors/cluster.ts"
import type { KubeObject, OwnerReference } from "../model/object/KubeObject.ts"
import type { ObjectRef, Target } from "../model/object/ref.ts"
import type { Member, Origin } from "../model/set/Member.ts"
import { type History, NO_HISTORY } from "./History.ts"
import type { RecordError } from "./RecordStore.ts"

/** The record's part in one round of deletions. */
export interface Deletions {
  /** Call it between reading the objects and deleting them. `false` means a later run has begun. */
  readonly markPendingDelete: (
    targets: ReadonlyArray<Target>,
  ) => Effect.Effect<boolean, RecordError>
  /** Call it for objects that are gone, or are not ours. */
  readonly forget: (targets: ReadonlyArray<Target>) => void
}

/** The record's part in a teardown, which has superseded every run that was under way. */
export interface Teardown {
  /** Whether the owner's dependents are orphaned; `undefined` if only the members can tell. */
  readonly isOrphaned: boolean | undefined
  /** Ends the teardown of an orphaned set. The record stays, for a later owner of the same name. */
  readonly orphan: Effect.Effect<void, RecordError>
  readonly finish: Effect.Effect<void, RecordError>
}

export interface UnrecordedWant {
  readonly task: string
  /** It is missing if the task failed before it had located the object. */
  readonly ref?: ObjectRef
}

/** What a task knows of the objects that it is about to write. */
export interface IntentFacts {
  /** The identities of those that it has just found not to exist. */
  readonly absent: ReadonlySet<string>
  readonly isFromSecret: boolean
}

/** What a run knows of the objects that it owns: a set's loaded record, or nothing. */
export interface Inventory extends Membership {
  /** The members that a custom or a run-once task of this plan has applied. */
  readonly heldBy: (path: string) => ReadonlyArray<Member>
  /** Another plan of the set that may have applied this object without saying so yet. */
  readonly otherCreatorOf: (ref: ObjectRef) => string | undefined
  /** The member that a manifest names, whether or not its kind is namespaced. */
  readonly find: (ref: ObjectRef) => Member | undefined
  /** What tasks have asked to apply in this run, by identity, if there is no record to list it. */
  readonly unrecorded: ReadonlyMap<string, UnrecordedWant>
  /** What the pure decisions need to know about one object, for the task at `path`. */
  readonly viewpoint: (identity: string, path: string) => WriteViewpoint
  /** A member's place in the order in which the whole set was applied. */
  readonly positionOf: (identity: string) => number | undefined
  /** The revision of this plan that started last, as the record was last seen. */
  readonly latestRevision: () => string | undefined
  /** Asks the server whether a later run of this plan, or a later owner, has taken over. */
  readonly isSuperseded: Effect.Effect<boolean, RecordError>
  /** Reads the record from the server, and fails with `Conflict` if the run's owner is out of date. */
  readonly refresh: Effect.Effect<void, RecordError>
  /** The same check. It asks the server only in doubt, and if the run has worked or waited since it loaded the record. */
  readonly confirmOwner: (facts: {
    readonly isInDoubt: boolean
  }) => Effect.Effect<void, RecordError>

  /** Records a newer generation of the owner, also where that changes nothing in the plan. */
  readonly recordOwner: Effect.Effect<void, RecordError>
  /** Records this revision as the latest now, ahead of a task that may take long. */
  readonly recordStart: (path: string) => Effect.Effect<void, RecordError>
  /** Whether this revision is new, and changes which members the plan keeps. */
  readonly hasNewKeeps: () => boolean
  /** Records the targets as wanted, before they are written, and this revision as the latest. */
  readonly recordIntent: (
    path: string,
    targets: ReadonlyArray<Target>,
    facts?: IntentFacts,
  ) => Effect.Effect<void, RecordError>
  /** Notes what an apply left. The note is written with the next change, or when the pass ends. */
  readonly recordApplied: (path: string, target: Target, live: KubeObject, origin: Origin) => void
  /** Notes that a member needed no write. An entry of format 1 is brought up to date. */
  readonly recordIntact: Inventory["recordApplied"]
  /** Notes what we have learnt about a member. */
  readonly amend: (
    target: Target,
    fields: Pick<Member, "isFromSecret" | "keptBy" | "isSpent">,
  ) => void
  /** Notes that this plan asks to keep those of these objects that are members. */
  readonly noteKept: (refs: ReadonlyArray<ObjectRef>) => void
  /** Drops this plan's wish to keep a member, once the object has a mark or its task has decided against one. */
  readonly settleKeep: (target: Target, path: string, live: KubeObject) => void
  /** Notes that we may not create an object, so that its entry cannot block a prune later. */
  readonly recordRefused: (target: Target) => void
  /** Notes that a task no longer wants what it applied earlier, apart from these identities. `key` is the `once` key that it finishes. */
  readonly releaseAllBut: (path: string, wanted: ReadonlySet<string>, key?: string) => void
  /** Notes that a task may still want these, and whatever a task of another name left behind. */
  readonly hold: (path: string, wanted: ReadonlySet<string>) => void
  /** Notes that this plan no longer wants members that another plan still has. */
  readonly releaseShared: (members: ReadonlyArray<Member>) => void

  readonly history: History
  readonly deletions: (cause: DeleteCause) => Deletions
  readonly beginTeardown: Effect.Effect<Teardown, RecordError>
  /**
   * Call it before deleting the run's own rights. Later refusals to use the record are then no
   * error, and with `collector` the garbage collector takes the record along with that object.
   */
  readonly expectLockout: (
    collector: OwnerReference | undefined,
  ) => Effect.Effect<void, RecordError>
  /** Writes the notes. */
  readonly flush: Effect.Effect<void, RecordError>
}

/** One run's access to its inventory. */
export interface InventorySource {
  /**
   * Loads the record the first time, so a plan that has no use for it needs no right to it. It
   * fails with `Conflict` if the run's owner is out of date.
   */
  readonly open: Effect.Effect<Inventory, RecordError>
  readonly flush: Effect.Effect<void, RecordError>
  /** Whether this run's revision has been recorded. If the record has another, that came later. */
  hasRecordedRevision: boolean
  /** Set once the run's owner has turned out to be out of date. No later pass can change that. */
  staleOwner: Conflict | undefined
  /** Set when a run-once task was not run, since a later run has superseded this one. */
  overtaken?: Conflict | undefined
}

/** For a run without a set. It knows no members, and remembers wants only while the run lasts. */
export function noInventory(fieldManager: string): InventorySource {
  const ignore = (): void => {}
  const unrecorded = new Map<string, UnrecordedWant>()
  const inventory: Inventory = {
    set: undefined,
    unrecorded,
    member: () => undefined,
    members: () => [],
    heldBy: () => [],
    otherCreatorOf: () => undefined,
    find: () => undefined,
    viewpoint: () => ({
      set: undefined,
      fieldManager,
      member: undefined,
      sign: undefined,
      isShared: false,
    }),
    positionOf: () => undefined,
    latestRevision: () => undefined,
    isSuperseded: Effect.succeed(false),
    refresh: Effect.void,
    confirmOwner: () => Effect.void,
    recordOwner: Effect.void,
    hasNewKeeps: () => false,
    recordStart: () => Effect.void,
    recordIntent: (task, targets) =>
      Effect.sync(() => {
        for (const { identity, ref } of targets) unrecorded.set(identity, { task, ref })
      }),
    recordApplied: ignore,
    recordIntact: ignore,
    amend: ignore,
    noteKept: ignore,
    settleKeep: ignore,
    recordRefused: ignore,
    releaseAllBut(path, wanted) {
      for (const [identity, { task }] of unrecorded)
        if (task === path && !wanted.has(identity)) unrecorded.delete(identity)
    },
    hold(task, wanted) {
      for (const identity of wanted)
        if (!unrecorded.has(identity)) unrecorded.set(identity, { task })
    },
    releaseShared: ignore,
    history: NO_HISTORY,
    deletions: () => ({ markPendingDelete: () => Effect.succeed(true), forget: ignore }),
    beginTeardown: Effect.succeed({ isOrphaned: false, orphan: Effect.void, finish: Effect.void }),
    expectLockout: () => Effect.void,
    flush: Effect.void,
  }
  const open = Effect.succeed(inventory)
  return { open, flush: Effect.void, hasRecordedRevision: false, staleOwner: undefined }
}
