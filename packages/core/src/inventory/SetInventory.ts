import * as Effect from "effect/Effect"
import type { WriteViewpoint } from "../model/apply/Desired.ts"
import { isKept } from "../model/apply/keep.ts"
import type { DeleteCause } from "../model/decisions/delete.ts"
import { keyedDigest } from "../model/object/digests.ts"
import type { KubeObject, OwnerReference } from "../model/object/KubeObject.ts"
import { PART_OF } from "../model/object/marks.ts"
import { identityOf, type ObjectRef, type Target } from "../model/object/ref.ts"
import { isFormat1Fingerprint, liveFingerprint } from "../model/set/fingerprint.ts"
import type { SetIdentity } from "../model/set/identity.ts"
import { type Applier, type Member, type Origin, sameApplier, uidTag } from "../model/set/Member.ts"
import { explicitDeletions, pendingDeletions } from "./deletions.ts"
import { applierOf, Intents, mayCreateUnlisted } from "./Intents.ts"
import type { Deletions, IntentFacts, Inventory } from "./Inventory.ts"
import { keepersBut, wishOf, withNewKeeps } from "./keeps.ts"
import { currentRecord, isBehind, type Parts } from "./Parts.ts"
import type { RecordEdit, RecordError } from "./RecordStore.ts"
import { keyIn, SetHistory } from "./SetHistory.ts"
import { finishedId, including, sameMember, type SetRecord } from "./SetRecord.ts"
import { beginTeardown, TORN_DOWN } from "./teardown.ts"
import { covers, recoverUnlisted } from "./unlisted.ts"

/** More than any plan has steps, so that positions order the plans first. */
const STEPS_PER_PLAN = 1_000_000

const signers = new WeakMap<Uint8Array, (text: string) => string>()

/** The inventory of a set. docs/record.md describes the protocol that it follows. */
export class SetInventory implements Inventory {
  readonly set: SetIdentity
  readonly unrecorded: Inventory["unrecorded"] = new Map()
  readonly history: Inventory["history"]
  readonly flush: Inventory["flush"]
  readonly beginTeardown: Inventory["beginTeardown"]
  readonly isSuperseded: Inventory["isSuperseded"]
  readonly refresh: Inventory["refresh"]
  readonly recordOwner: Inventory["recordOwner"]
  readonly #parts: Parts
  readonly #intents: Intents
  #hasEndedPass = false

  constructor(parts: Parts) {
    const { store, owner } = parts
    this.#parts = parts
    this.set = store.set
    this.history = new SetHistory(parts)
    this.#intents = new Intents(parts)
    this.flush = Effect.andThen(
      Effect.sync(() => {
        this.#hasEndedPass = true
        this.#intents.endUnlisted()
      }),
      store.flush,
    )
    this.beginTeardown = Effect.andThen(
      recoverUnlisted(parts, () => true),
      beginTeardown(store, owner),
    )
    this.isSuperseded = Effect.map(store.fresh, (record) => isBehind(parts, record))
    this.refresh = Effect.flatMap(store.fresh, (record) => owner.check(record))
    this.recordOwner = Effect.asVoid(
      store.edit((draft) => (owner.isStale(draft) ? undefined : owner.record(draft))),
    )
  }

  get #record(): SetRecord {
    return currentRecord(this.#parts)
  }

  confirmOwner({ isInDoubt }: { readonly isInDoubt: boolean }): Effect.Effect<void, RecordError> {
    const { store, owner } = this.#parts
    const mayBeOld = store.hasNotes || this.#hasEndedPass
    return this.set.owner && isInDoubt && mayBeOld ? this.refresh : owner.check(this.#record)
  }

  member(identity: string): Member | undefined {
    return this.#record.members.get(identity)
  }

  members(): ReadonlyArray<Member> {
    return [...this.#record.members.values()]
  }

  heldBy(path: string): ReadonlyArray<Member> {
    return this.#record.heldBy({ plan: this.#parts.settings.plan, task: path })
  }

  otherCreatorOf(ref: ObjectRef): string | undefined {
    return this.#record.unlisted.find(
      (it) => it.plan !== this.#parts.settings.plan && covers(it, ref),
    )?.plan
  }

  find(ref: ObjectRef): Member | undefined {
    return this.#record.find(ref, this.#parts.settings.namespace)
  }

  viewpoint(identity: string, path: string): WriteViewpoint {
    const { key } = this.#record
    const sign = signers.get(key) ?? keyedDigest(key)
    signers.set(key, sign)
    const { fieldManager, plan } = this.#parts.settings
    const member = this.member(identity)
    const isShared = member?.appliers.some((it) => it.plan !== plan || (it.task ?? path) !== path)
    const unlistedTask = mayCreateUnlisted(path, this.#parts.settings) ? path : undefined
    return { set: this.set, fieldManager, member, sign, isShared: isShared ?? false, unlistedTask }
  }

  positionOf(identity: string): number | undefined {
    const member = this.member(identity)
    if (member?.step === undefined) return undefined
    const plans = [...this.#record.latestRevisions.keys()]
    return plans.indexOf(member.appliers[0]?.plan ?? "") * STEPS_PER_PLAN + member.step
  }

  latestRevision(): string | undefined {
    return this.#record.latestRevisions.get(this.#parts.settings.plan)
  }

  hasNewKeeps(): boolean {
    const { settings } = this.#parts
    const isNew = this.latestRevision() !== settings.revision
    return isNew && withNewKeeps(this.#record, settings).length > 0
  }

  recordStart(path: string): Effect.Effect<void, RecordError> {
    return this.#intents.recordStart(path)
  }

  recordIntent(
    path: string,
    targets: ReadonlyArray<Target>,
    facts?: IntentFacts,
  ): Effect.Effect<void, RecordError> {
    return this.#intents.record(path, targets, facts)
  }

  /** This restores the entry if an overlapping run has dropped it meanwhile. */
  recordApplied(path: string, { ref, identity }: Target, live: KubeObject, origin: Origin): void {
    const { settings } = this.#parts
    const uid = uidTag(live.metadata.uid)
    const fingerprint = liveFingerprint(live, settings.fieldManager)
    const { cancelledDeletes, step = settings.index.task(path)?.step } = this.member(identity) ?? {}
    const state = { ref, uid, origin, fingerprint, refused: undefined, pendingDelete: undefined }
    if (origin !== "borrowed" && live.metadata.labels?.[PART_OF] === undefined)
      this.#intents.distrustLabels()
    this.#note((draft) => {
      const member = draft.members.get(identity)
      // A kind has one scope at a time. Of an entry from before it changed, only other plans' wishes last.
      const former = identityOf({
        ...ref,
        namespace: ref.namespace ? undefined : settings.namespace,
      })
      const others = draft.members.get(former)?.appliers.filter((it) => it.plan !== settings.plan)
      const appliers = [applierOf(path, settings), ...(others ?? [])].reduce(
        including,
        member?.appliers ?? [],
      )
      const isSpent = member?.uid === uid ? member.isSpent : undefined
      draft.put({ cancelledDeletes, step, ...member, ...state, appliers, isSpent })
      draft.forget(former)
    })
  }

  recordIntact(path: string, target: Target, live: KubeObject, origin: Origin): void {
    if (this.#record.format > 1 && isFormat1Fingerprint(this.member(target.identity)?.fingerprint))
      this.recordApplied(path, target, live, origin)
  }

  amend({ identity }: Target, fields: Partial<Member>): void {
    const member = this.member(identity)
    if (member && !sameMember(member, { ...member, ...fields }))
      this.#note((draft) => draft.amend(identity, fields))
  }

  recordRefused({ identity }: Target): void {
    this.#note((draft) => {
      if (draft.members.get(identity)?.uid === undefined) draft.amend(identity, { refused: true })
    })
  }

  noteKept(refs: ReadonlyArray<ObjectRef>): void {
    const { plan, namespace } = this.#parts.settings
    const isNew = (member: Member | undefined): member is Member =>
      member !== undefined && !member.keptBy?.includes(plan)
    if (this.latestRevision() === TORN_DOWN || !refs.some((it) => isNew(this.find(it)))) return
    this.#note((draft) => {
      for (const member of refs.map((it) => draft.find(it, namespace)).filter(isNew))
        draft.put({ ...member, keptBy: [...(member.keptBy ?? []), plan] })
    })
  }

  settleKeep({ identity }: Target, path: string, live: KubeObject): void {
    const { settings } = this.#parts
    const member = this.member(identity)
    if (!member?.keptBy?.includes(settings.plan)) return
    const drop: RecordEdit = (draft) => {
      const now = draft.members.get(identity)
      if (now) draft.put({ ...now, keptBy: keepersBut(now, settings.plan) })
    }
    if (isKept(live)) this.#note(drop)
    else if (settings.index.task(path)?.isDynamic && !this.viewpoint(identity, path).isShared) {
      if (wishOf(member, settings) !== true) this.#unlessBehind(drop)
    }
  }

  releaseAllBut(path: string, wanted: ReadonlySet<string>, key?: string): void {
    const own = { plan: this.#parts.settings.plan, task: path }
    const planAlone = { plan: own.plan }
    this.#note((draft) => {
      // A run that is behind may still finish the key, and then no other run will release anything.
      const entry = draft.finished.get(finishedId(own.plan, path))
      if (isBehind(this.#parts, draft) && (entry === undefined || keyIn(entry) !== key)) return
      for (const member of draft.heldBy(own)) {
        if (wanted.has(identityOf(member.ref))) continue
        const others = member.appliers.filter((it) => !sameApplier(it, own))
        draft.put({ ...member, appliers: including(others, planAlone) })
      }
    })
  }

  hold(path: string, wanted: ReadonlySet<string>): void {
    const { store, settings } = this.#parts
    const isLeftBehind = ({ plan, task }: Applier): boolean =>
      plan === settings.plan && task !== undefined && !settings.index.task(task)
    const note: RecordEdit = (draft) => {
      for (const [identity, member] of draft.members) {
        if (wanted.has(identity) || member.appliers.some(isLeftBehind))
          draft.want(member.ref, applierOf(path, settings), member.step)
      }
    }
    // It may cancel a deletion, which the run that is deleting must be able to see.
    store.defer(note, { canWait: false })
  }

  releaseShared(members: ReadonlyArray<Member>): void {
    if (members.length === 0) return
    this.#unlessBehind((draft) => {
      for (const member of members.flatMap(({ ref }) => draft.members.get(identityOf(ref)) ?? [])) {
        const appliers = member.appliers.filter((it) => it.plan !== this.#parts.settings.plan)
        if (appliers.length > 0) draft.put({ ...member, appliers })
      }
    })
  }

  deletions(cause: DeleteCause): Deletions {
    const { store, owner } = this.#parts
    const basis = store.snapshot() ?? this.#record
    if (cause === "delete") return explicitDeletions(store, basis)
    return pendingDeletions(store, basis, (draft) =>
      cause === "teardown" ? owner.isStale(draft) : isBehind(this.#parts, draft),
    )
  }

  expectLockout(collector: OwnerReference | undefined): Effect.Effect<void, RecordError> {
    const { store } = this.#parts
    const handOver = (draft: SetRecord): void => {
      if (!collector) return
      draft.collector = collector
      draft.isReleased = draft.mustBeWritten = true
    }
    return Effect.map(store.edit(handOver), () => void (store.expectsLockout = true))
  }

  #unlessBehind(edit: RecordEdit): void {
    this.#note((draft) => (isBehind(this.#parts, draft) ? undefined : edit(draft)))
  }

  #note(edit: RecordEdit): void {
    this.#parts.store.defer(edit, { canWait: true })
  }
}
