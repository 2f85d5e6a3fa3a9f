import type { RecordedOwner } from "../model/decisions/owner.ts"
import { jsonEquals } from "../model/object/json.ts"
import { isJob } from "../model/object/kinds.ts"
import type { OwnerReference } from "../model/object/KubeObject.ts"
import { identityOf, type ObjectRef } from "../model/object/ref.ts"
import { type Applier, type Member, sameApplier } from "../model/set/Member.ts"
import type { Settings } from "../model/task/Settings.ts"

export const RECORD_FORMAT = 2

/** What a task has returned. */
export interface TaskResult {
  readonly json: string
  /** The key of the run-once task that returned it. */
  readonly once?: string | undefined
  /** The task has read a Secret, so the result is hidden as a Secret's values are. */
  readonly secret?: boolean | undefined
}

/** Objects of one kind and namespace that a plan creates before the record lists them. */
export interface Unlisted extends Omit<ObjectRef, "name"> {
  readonly plan: string
  readonly fieldManager?: string | undefined
}

/** A set's record. It is edited as a copy, which knows whether it needs to be written. */
export class SetRecord {
  /** Keys the desired hashes, so that they reveal nothing of a Secret. */
  readonly key: Uint8Array
  /** By plan, the revision that started last. Only that one may prune. */
  latestRevisions = new Map<string, string>()
  /** By identity. */
  members = new Map<string, Member>()
  /** The key with which each run-once task last finished, by `finishedId`. */
  finished = new Map<string, string>()
  /** By `finishedId`. */
  results = new Map<string, TaskResult>()
  /** The keys that each generated Secret is known to have had, by its identity. */
  generated = new Map<string, ReadonlyArray<string>>()
  unlisted: ReadonlyArray<Unlisted> = []
  owner: RecordedOwner | undefined
  /** The owner was deleted with orphan propagation, so the members stay. */
  isOrphaned = false
  format = RECORD_FORMAT

  // These describe the Secret as it is stored. The version is `undefined` while it is not.
  resourceVersion: string | undefined
  uid: string | undefined
  isReferenced = false
  /** We wrote it with a reference to its owner, and someone has taken that off. */
  hasLostReference = false
  /** It has our finalizer. */
  isHeld = false
  isTerminating = false
  isRestored = false
  /** How many more bytes it has room for. */
  room = 0

  // These hold for the rest of the run, and are not stored.
  /** The teardown has no more use for the record, so our finalizer comes off. */
  isReleased = false
  collector: OwnerReference | undefined

  /** It differs from what is stored, and is written in the current format. */
  changed = false
  /** It is written even if it is empty, and keeps its format unless it has also `changed`. */
  mustBeWritten = false

  /** By `finishedId`, the identities that each task has applied, and perhaps some that it has since let go. */
  #byTask: Map<string, Set<string>> | undefined

  constructor(key: Uint8Array) {
    this.key = key
  }

  draft(): SetRecord {
    const copy = Object.assign(new SetRecord(this.key), this)
    copy.latestRevisions = new Map(this.latestRevisions)
    copy.members = new Map(this.members)
    copy.finished = new Map(this.finished)
    copy.results = new Map(this.results)
    copy.generated = new Map(this.generated)
    return copy
  }

  /** Whether it remembers anything that tasks have done, apart from the members. */
  get hasHistory(): boolean {
    return this.finished.size + this.results.size + this.generated.size > 0
  }

  forgetHistory(): void {
    this.finished.clear()
    this.results.clear()
    this.generated.clear()
  }

  setLatestRevision(plan: string, revision: string): void {
    if (this.latestRevisions.get(plan) === revision) return
    this.latestRevisions.set(plan, revision)
    this.changed = true
  }

  isSuperseded({ plan, revision }: Pick<Settings, "plan" | "revision">): boolean {
    return (this.latestRevisions.get(plan) ?? revision) !== revision
  }

  put(member: Member): void {
    const identity = identityOf(member.ref)
    if (sameMember(this.members.get(identity), member)) return
    this.members.set(identity, member)
    this.#index(identity, member)
    this.changed = true
  }

  /** Changes an entry, if there is one. */
  amend(identity: string, fields: Partial<Member>): void {
    const member = this.members.get(identity)
    if (member) this.put({ ...member, ...fields })
  }

  /** The members that a custom or a run-once task has applied. */
  heldBy(applier: Required<Applier>): ReadonlyArray<Member> {
    if (!this.#byTask) {
      this.#byTask = new Map()
      for (const [identity, member] of this.members) this.#index(identity, member)
    }
    return [...(this.#byTask.get(finishedId(applier.plan, applier.task)) ?? [])]
      .flatMap((identity) => this.members.get(identity) ?? [])
      .filter(({ appliers }) => appliers.some((it) => sameApplier(it, applier)))
  }

  /** A Job that a run-once task has finished under an earlier key must not pass for its next run. */
  markJobsSpent(applier: Required<Applier>): void {
    for (const member of this.heldBy(applier))
      if (member.uid && isJob(member.ref)) this.put({ ...member, isSpent: true })
  }

  #index(identity: string, { appliers }: Member): void {
    if (!this.#byTask) return
    for (const { plan, task } of appliers) {
      if (task === undefined) continue
      const id = finishedId(plan, task)
      this.#byTask.set(id, (this.#byTask.get(id) ?? new Set()).add(identity))
    }
  }

  /** Whether `want` would change nothing. */
  isWanted(identity: string, applier: Applier): boolean {
    const member = this.members.get(identity)
    return !member?.pendingDelete && !!member?.appliers.some((it) => sameApplier(it, applier))
  }

  forget(identity: string): void {
    this.generated.delete(identity)
    if (this.members.delete(identity)) this.changed = true
  }

  /** Records that an object is wanted, before it is written. */
  want(ref: ObjectRef, applier: Applier, step: number | undefined): void {
    const identity = identityOf(ref)
    if (this.isWanted(identity, applier)) return
    const member = this.members.get(identity)
    const appliers = including(member?.appliers ?? [], applier)
    this.put({
      ...(member && withDeleteCancelled(member)),
      ref,
      appliers,
      step: member?.step ?? step,
    })
  }

  /** The member that a manifest names, whether or not its kind is namespaced. */
  find(ref: ObjectRef, namespace: string): Member | undefined {
    return (
      this.members.get(identityOf({ ...ref, namespace: ref.namespace || namespace })) ??
      this.members.get(identityOf({ ...ref, namespace: undefined }))
    )
  }
}

export const finishedId = (plan: string, path: string): string => JSON.stringify([plan, path])

export const including = (
  appliers: ReadonlyArray<Applier>,
  applier: Applier,
): ReadonlyArray<Applier> =>
  appliers.some((other) => sameApplier(other, applier)) ? appliers : [...appliers, applier]

/** The step does not count, since it changes only together with a plan's revision. */
export const sameMember = (left: Member | undefined, right: Member): boolean =>
  left !== undefined &&
  left.ref.apiVersion === right.ref.apiVersion &&
  left.uid === right.uid &&
  left.origin === right.origin &&
  left.fingerprint === right.fingerprint &&
  !left.isFromSecret === !right.isFromSecret &&
  !left.isSpent === !right.isSpent &&
  jsonEquals(left.keptBy, right.keptBy) &&
  !left.refused === !right.refused &&
  !left.pendingDelete === !right.pendingDelete &&
  left.cancelledDeletes === right.cancelledDeletes &&
  jsonEquals(left.appliers, right.appliers)

/** Whether some run has wanted or applied the member since `basis` was read. */
export function hasChangedSince(basis: SetRecord, member: Member): boolean {
  const known = basis.members.get(identityOf(member.ref))
  // A run that spares a member moves the wish to keep it from the entry to the object.
  const keptBy = member.keptBy && known?.keptBy
  return !sameMember(known && { ...known, keptBy, pendingDelete: member.pendingDelete }, member)
}

export const withDeleteCancelled = (member: Member): Member =>
  member.pendingDelete
    ? { ...member, pendingDelete: undefined, cancelledDeletes: (member.cancelledDeletes ?? 0) + 1 }
    : member

export const sameResult = (left: TaskResult, right: TaskResult): boolean =>
  left.json === right.json && left.once === right.once && !left.secret === !right.secret
