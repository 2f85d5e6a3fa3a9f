import * as Effect from "effect/Effect"
import type { ClusterService, KubeObject, ObjectRef } from "kubeplan"
import { asManifest, identityOf, refOf, stringAt } from "#core"
import type { OwnerResult } from "../owner/OwnerPass.ts"
import type { Reason } from "../queue/Loop.ts"
import type { Interest, Subject, Subscriber } from "../watch/Interests.ts"
import { type Read, Reads } from "../watch/Reads.ts"
import type { Watches } from "../watch/Watches.ts"

/** The owner's set: its id, and where its record is. */
export interface OwnersSet {
  readonly id: string
  readonly record: ObjectRef
}

export interface Settled {
  /** Another pass has to read what this one could not see, or could not watch from the start. */
  readonly needsAnotherPass: boolean
  readonly hasUnwatched: boolean
}

type News = Parameters<Subscriber["wake"]>[0]

/** A write of ours is no news. Some are never heard of again, so only the latest are kept. */
const MAX_OWN_WRITES = 1024

/** A template would keep its pieces in memory too. */
const tagOf = ({ metadata }: KubeObject): string =>
  [metadata.name, metadata.resourceVersion].join(" ")

/** What one owner's passes have read and written, and so which events concern it. */
export class Dependencies implements Subscriber {
  readonly set: OwnersSet
  readonly #watches: Watches
  readonly #requeue: (reason: Reason) => void
  #interests: Array<Interest> = []
  /** Those of the pass before, which hold until this one has ended. */
  #formerInterests: ReadonlyArray<Interest> = []
  #remembered: ReadonlyMap<string, Read> | undefined
  /** The identities of what the last pass awaited, or read for a value. */
  #watched: ReadonlySet<string> | undefined
  #ownWrites: Set<string> | undefined
  /** Set during a pass, since an event can overtake the answer to the write that caused it. */
  #heard: Array<News> | undefined
  #isFollowUp = false

  constructor(watches: Watches, set: OwnersSet, requeue: (reason: Reason) => void) {
    this.set = set
    this.#watches = watches
    this.#requeue = requeue
    watches.owners.set(set.id, this)
  }

  wake(news: News): void {
    if (this.#heard) this.#heard.push(news)
    else if (!news.written || !this.#isEcho(news.written))
      this.#requeue(news.isListed ? "listed" : "changed")
  }

  wrote(object: KubeObject): void {
    if (!this.#ownWrites || this.#ownWrites.size >= MAX_OWN_WRITES) this.#ownWrites = new Set()
    this.#ownWrites.add(tagOf(object))
  }

  /** Call `end` when the pass has ended, in whichever way. */
  begin(cluster: ClusterService, owner: KubeObject, isChanged: boolean): Reads {
    const remembered = isChanged ? undefined : this.#remembered
    if (!isChanged) this.#ownWrites = undefined
    this.#remembered = undefined
    this.#formerInterests = this.#interests
    this.#interests = []
    this.#heard = []
    return new Reads(cluster, {
      remembered,
      onSubject: (subject) => this.#register(subject),
      onWritten: (object) => this.wrote(object),
      setId: this.set.id,
      owner: identityOf(refOf(owner)),
      record: identityOf(this.set.record),
    })
  }

  /**
   * Starts the watches that the pass calls for. A pass that has changed objects has also read what
   * it will never read again, such as a member before its creation. So the next pass decides.
   */
  settle(
    reads: Reads,
    { watch = [], changes = [], isDisturbed }: OwnerResult,
    { metadata }: KubeObject,
    { hasChanged }: { readonly hasChanged: boolean },
  ): Effect.Effect<Settled> {
    return Effect.gen({ self: this }, function* () {
      const isDeleted = metadata.deletionTimestamp !== undefined
      const defers = hasChanged && !this.#isFollowUp && !isDeleted
      this.#isFollowUp = defers
      let needsAnotherPass = defers
      let hasUnwatched = false
      const follow = (subject: Exclude<Subject, { _tag: "Kind" }>) =>
        Effect.map(this.#informerFor(subject, reads), (informer) => {
          hasUnwatched ||= informer.failure !== undefined
          return informer
        })

      const known = new Set(
        [...this.#formerInterests, ...this.#interests].flatMap(({ subject }) =>
          subject._tag === "Object" ? identityOf(subject.ref) : [],
        ),
      )
      if (defers) this.#dropInterestsInMembers(reads)
      const watched = yield* located(reads, watch, metadata.namespace)
      this.#watched = watched.length > 0 ? new Set(watched.map(identityOf)) : undefined
      for (const ref of watched) {
        const subject = { _tag: "Object", ref } as const
        this.#register(subject)
        // A cache has answered for it, and it may have changed before this registration.
        needsAnotherPass ||= !known.has(identityOf(ref)) && !this.#isMember(ref, reads)
        yield* follow(subject)
      }
      if (defers || isDisturbed || isDeleted) return { needsAnotherPass, hasUnwatched }

      const gone = new Set(changes.filter(({ action }) => GONE.has(action)).map(identityOf))
      for (const read of reads.all.values()) {
        const { subject } = read
        if (subject._tag === "Kind") continue
        if (subject._tag === "List" || !gone.has(identityOf(subject.ref)))
          read.watch = yield* follow(subject)
      }
      // A new member may have been written without a read, and its kind may not be watched yet.
      for (const [identity, ref] of hasChanged ? reads.members : []) {
        if (gone.has(identity)) continue
        const { failure } = yield* follow({ _tag: "Object", ref })
        // It may have been deleted before the watch began.
        needsAnotherPass ||= !failure && !this.#watches.holds(ref, this.set.id)
      }
      if (!reads.hasTriedToWrite && reads.all.size > 0) this.#remembered = reads.all
      return { needsAnotherPass, hasUnwatched }
    })
  }

  end(): void {
    for (const interest of this.#formerInterests) this.#watches.interests.delete(interest)
    this.#formerInterests = []
    const heard = this.#heard ?? []
    this.#heard = undefined
    for (const news of heard) this.wake(news)
    // A second echo of these could only hasten the pass that follows anyway.
    for (const { written } of this.#isFollowUp ? heard : [])
      if (written) this.#ownWrites?.delete(tagOf(written))
  }

  release(): void {
    for (const interest of this.#interests) this.#watches.interests.delete(interest)
    if (this.#watches.owners.get(this.set.id) === this) this.#watches.owners.delete(this.set.id)
  }

  /** The engine's cache of what values have read learns of a write only by its event. */
  #isEcho(object: KubeObject): boolean {
    return !!this.#ownWrites?.has(tagOf(object)) && !this.#watched?.has(identityOf(refOf(object)))
  }

  #register(subject: Subject): void {
    const interest = { subscriber: this, subject }
    this.#interests.push(interest)
    this.#watches.interests.add(interest)
  }

  /** Their label wakes the owner anyway, and thousands of new owners may wait for their next pass. */
  #dropInterestsInMembers({ members }: Reads): void {
    const record = identityOf(this.set.record)
    const isLabelled = (identity: string): boolean => identity === record || members.has(identity)
    const others: Array<Interest> = []
    for (const interest of this.#interests) {
      const { subject } = interest
      if (subject._tag === "Object" && isLabelled(identityOf(subject.ref)))
        this.#watches.interests.delete(interest)
      else others.push(interest)
    }
    this.#interests = others
  }

  #isMember(ref: ObjectRef, reads: Reads): boolean {
    return reads.members.has(identityOf(ref)) || this.#watches.holds(ref, this.set.id)
  }

  #informerFor(
    subject: Exclude<Subject, { _tag: "Kind" }>,
    reads: Reads,
  ): ReturnType<Watches["informerFor"]> {
    if (subject._tag === "List") return this.#watches.informerFor(subject.ref, { isMember: false })
    const { ref } = subject
    return identityOf(ref) === identityOf(this.set.record)
      ? this.#watches.records(ref.namespace)
      : this.#watches.informerFor(ref, { isMember: this.#isMember(ref, reads) })
  }
}

const GONE: ReadonlySet<string> = new Set(["deleted", "absent"])

/** A custom task may wait for any object, also one without a namespace or of a kind that is not there. */
const located = (
  reads: Reads,
  refs: ReadonlyArray<ObjectRef>,
  namespace: string | undefined,
): Effect.Effect<ReadonlyArray<ObjectRef>> =>
  Effect.forEach(
    refs.map(asManifest).filter((it) => stringAt(it, "metadata", "name")),
    (it) => Effect.orElseSucceed(reads.locate(refOf(it as KubeObject), namespace), () => []),
  ).pipe(Effect.map((found) => found.flat()))
