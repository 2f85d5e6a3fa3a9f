import type { KubeObject, ObjectRef } from "kubeplan"
import type { FakeRequest } from "kubeplan/fake"
import { arrayAt, identityOf, numberAt, refOf } from "#core"
import type { StoreEvent } from "#fake"
import { steadyName } from "../../state/comparison.ts"
import { isEventOrLease } from "../../state/Normalizer.ts"
import type { At } from "../cases/Case.ts"

/**
 * More changes than these by the controller within one step are a loop. The first limit is for one
 * object, and the second for all.
 */
const RESTLESS_CHANGES = 200
const RESTLESS_TOTAL = 5000
/**
 * Kubernetes may change an object for ever. After this many changes, it is no longer waited for.
 */
const CLUSTER_CHANGES = 40

export interface Pass {
  readonly owner: ObjectRef
  readonly controller: string
  /** How many entries the journal had when it began. */
  readonly since: number
  seen?: KubeObject
  thrown?: { readonly error: unknown; readonly message: string }
}

export interface Sender {
  readonly replica: string
  readonly request: FakeRequest
  readonly pass: Pass | undefined
  readonly at: At | undefined
}

/**
 * How the stored owner differed from the one that a pass knew, when a write of that pass arrived.
 */
interface Timing {
  /** Somebody else changed the owner during the pass, or it had gone. */
  readonly isSuperseded: boolean
  /** A step changed it during the pass. */
  readonly isLate: boolean
  /** The pass began with an earlier spec. */
  readonly isOutdated: boolean
  readonly isGone: boolean
  /** No pass is known, and a cache has been behind, so the write may follow an earlier spec. */
  readonly mayBeOutdated?: boolean
}

export interface Change {
  readonly is: "change"
  readonly time: number
  readonly event: StoreEvent
  readonly by: Sender | "person" | "cluster"
  /** A change by the cluster has the timing of the controller's write that came before it. */
  readonly timing: Timing | undefined
}

export type Entry =
  | Change
  | { readonly is: "step"; readonly title: string; readonly version: number; readonly time: number }
  | { readonly is: "note"; readonly text: string }
  | { readonly is: "refusal"; readonly by: Sender; readonly status: number }

export const senderOf = ({ by }: Change): Sender | undefined =>
  typeof by === "string" ? undefined : by

export const steadyIdentity = (object: KubeObject): string =>
  identityOf({ ...refOf(object), name: steadyName(object) })

const hasRestarted = (object: KubeObject): boolean =>
  object.kind === "Pod" &&
  arrayAt(object, "status", "containerStatuses").some((it) => !!numberAt(it, "restartCount"))

/** All that happens in one run, in order, and who did it. */
export class Journal {
  readonly entries: Entry[] = []
  /** The stored objects, by identity. */
  readonly live = new Map<string, KubeObject>()
  /**
   * Who makes the next changes. After one change by a person, the rest are the cluster's reactions.
   */
  author: Change["by"] = "cluster"
  version = 0
  /** Grows with every change that shows that things have not come to rest. */
  activity = 0
  /**
   * Whether the latest change is one that the cluster may repeat for ever, such as a Pod's restart.
   */
  isCrashLooping = false
  /** The identity of an object that the controller changes again and again. */
  restless: string | undefined
  /** Whether a cache has been behind since all was last at rest. */
  hasLagged = false
  readonly #now: () => number
  readonly #counts = new Map<string, number>()
  #total = 0
  #timing: Timing | undefined
  /**
   * How many entries there were at the last rest. It is needed for a controller that reports no
   * passes.
   */
  #restedAt = 0

  constructor(objects: ReadonlyArray<KubeObject>, now: () => number) {
    this.#now = now
    for (const object of objects) {
      this.live.set(identityOf(refOf(object)), object)
      this.version = Math.max(this.version, Number(object.metadata.resourceVersion))
    }
  }

  /** The index of the entry with which the latest step began. */
  get latestStep(): number {
    return this.entries.findLastIndex(({ is }) => is === "step")
  }

  step(title: string): void {
    this.entries.push({ is: "step", title, version: this.version, time: this.#now() })
    this.countAnew()
  }

  note(text: string): void {
    this.entries.push({ is: "note", text })
  }

  countAnew(): void {
    this.#counts.clear()
    this.#total = 0
    this.restless = undefined
  }

  rested(): void {
    this.#restedAt = this.entries.length
    this.hasLagged = false
  }

  record(event: StoreEvent): void {
    const { object, type } = event
    const by = this.author
    this.version = Number(object.metadata.resourceVersion)
    if (by !== "cluster") this.#timing = by === "person" ? undefined : this.#timingOf(by)
    if (by === "person") this.author = "cluster"
    if (type === "DELETED") this.live.delete(identityOf(refOf(object)))
    else this.live.set(identityOf(refOf(object)), object)
    if (isEventOrLease(object)) return
    this.entries.push({ is: "change", time: this.#now(), event, by, timing: this.#timing })

    const identity = steadyIdentity(object)
    const key = `${by === "cluster"} ${identity}`
    const count = (this.#counts.get(key) ?? 0) + 1
    this.#counts.set(key, count)
    this.isCrashLooping = by === "cluster" && (hasRestarted(object) || count > CLUSTER_CHANGES)
    if (!this.isCrashLooping) this.activity++
    if (by !== "cluster" && (count > RESTLESS_CHANGES || ++this.#total > RESTLESS_TOTAL))
      this.restless ??= identity
  }

  changes(since = 0): Change[] {
    return this.entries.slice(since).filter((entry) => entry.is === "change")
  }

  #timingOf({ replica, pass }: Sender): Timing {
    if (!pass) {
      // Without passes, any step since the last rest may have come in the middle of one.
      const steps = this.entries.slice(this.#restedAt).filter(({ is }) => is === "step")
      const isLate = steps.length > 1
      const isGone = this.changes(this.#restedAt).some(
        ({ by, event }) =>
          by === "person" &&
          (event.type === "DELETED" || !!event.object.metadata.deletionTimestamp),
      )
      return {
        isSuperseded: isLate,
        isLate,
        isOutdated: false,
        isGone,
        mayBeOutdated: this.hasLagged,
      }
    }
    const identity = identityOf(pass.owner)
    const others = this.changes(pass.since).filter(
      (it) => identityOf(refOf(it.event.object)) === identity && senderOf(it)?.replica !== replica,
    )
    const [seen, live] = [pass.seen?.metadata, this.live.get(identity)?.metadata]
    const isGone = !live || (!!seen && seen.uid !== live.uid)
    const isGoing = !!seen && !seen.deletionTimestamp && !!live?.deletionTimestamp
    return {
      isSuperseded: others.length > 0 || isGone || isGoing,
      isLate: others.some((it) => !senderOf(it)),
      isOutdated: !!seen && seen.generation !== live?.generation,
      isGone: isGone || isGoing,
    }
  }
}
