import type { KubeObject } from "kubeplan"
import {
  type ApiResponse,
  cloneJson,
  describeRef,
  groupKindOf,
  groupOf,
  jsonEquals,
  recordAt,
  refOf,
  stringAt,
} from "#core"
import { WebhookPending } from "../../server/admission/Webhooks.ts"
import type { StoreEvent } from "../../server/ApiServer.ts"
import { formatTime } from "../../time/duration.ts"
import { backOffAfter, type NewObject, type Observer, uidOf, type World } from "../World.ts"
import { Events } from "./Events.ts"
import { ObjectIndex } from "./ObjectIndex.ts"
import { controllerOf, type Fields } from "./objects.ts"
import { Timers } from "./Timers.ts"

/** The server refused a controller's write. The object is synced again later. */
export class Refused extends Error {
  /** The reason of the Event that reports it. */
  readonly reason: string

  constructor(message: string, reason = "FailedCreate") {
    super(message)
    this.reason = reason
  }
}

/**
 * Runs the work and returns the refusal that stopped it, so that the caller can still write a
 * status.
 */
export function refusalOf(work: () => void): Refused | undefined {
  try {
    work()
    return undefined
  } catch (error) {
    if (error instanceof Refused) return error
    throw error
  }
}

/** After a change to one of these kinds, a write that admission refused may pass. */
const ADMISSION_INPUTS = new Set([
  "Namespace",
  "ServiceAccount",
  "ResourceQuota",
  "LimitRange",
  "PriorityClass.scheduling.k8s.io",
  "RuntimeClass.node.k8s.io",
])

const canLiftRefusal = ({ type, object }: StoreEvent): boolean =>
  ADMISSION_INPUTS.has(groupKindOf(object)) ||
  groupOf(object.apiVersion) === "admissionregistration.k8s.io" ||
  (type === "DELETED" && ["Pod", "PersistentVolumeClaim"].includes(groupKindOf(object)))

/** The server leaves out most zeros and empty lists. */
const unlessEmpty = (value: unknown): unknown =>
  Array.isArray(value) && value.length === 0 ? undefined : value || undefined

interface Controller {
  readonly sync: (object: KubeObject) => void
  readonly last: boolean
}

/**
 * Runs the controllers of a fake with Pods. An object is synced when it or something that it controls
 * changes. A sync reads only what is stored, so that a restored cluster goes on where it stopped.
 */
export class Manager {
  readonly world: World
  readonly index: ObjectIndex
  readonly events: Events
  readonly #controllers = new Map<string, Controller>()
  readonly #watchers = new Map<string, Observer[]>()
  readonly #timers: Timers
  /** The number of syncs in a row that were refused, by the object's UID. */
  readonly #refusals = new Map<string, number>()
  readonly #awaitingWebhook = new Set<string>()
  /** The objects whose sync waits for the end of a pause. */
  readonly #deferred = new Set<string>()
  #isPaused: (object: KubeObject) => boolean = () => false

  constructor(world: World) {
    this.world = world
    this.index = new ObjectIndex(world)
    this.events = new Events(world)
    this.#timers = new Timers(world, (uid) => this.sync(world.byUid(uid)))
  }

  readonly observer: Observer = (event) => {
    const { type, object, previous } = event
    const groupKind = groupKindOf(object)
    if (groupKind === "Event") return
    this.index.note(event)
    if (type === "DELETED") this.#forget(uidOf(object))
    else this.sync(object)
    for (const version of previous ? [previous, object] : [object]) {
      this.sync(this.world.byUid(controllerOf(version)?.uid ?? ""))
    }
    for (const watcher of this.#watchers.get(groupKind) ?? []) watcher(event)
    if (!canLiftRefusal(event)) return
    for (const uid of this.#refusals.keys()) this.sync(this.world.byUid(uid), { last: true })
  }

  /**
   * Registers the controller of a kind. With `last`, it runs only when the others have no work
   * left.
   */
  control<A extends KubeObject>(
    groupKind: string,
    sync: (object: A) => void,
    { last = false } = {},
  ): void {
    this.#controllers.set(groupKind, { sync: (object) => sync(object as A), last })
  }

  /** The watcher runs during the write, so it may ask for syncs but must not write. */
  watch(groupKind: string, watcher: Observer): void {
    this.#watchers.set(groupKind, [...(this.#watchers.get(groupKind) ?? []), watcher])
  }

  sync(object: KubeObject | undefined, { last = false } = {}): void {
    const controller = object && this.#controllers.get(groupKindOf(object))
    if (!controller) return
    const uid = uidOf(object)
    if (this.#isPaused(object)) return void this.#deferred.add(uid)
    const key = `The controller of ${describeRef(refOf(object))} (${uid})`
    this.world.enqueue(key, () => this.#run(controller, uid), { last: last || controller.last })
  }

  /** Defers the syncs of the matching objects until the returned function is called. */
  pause(isPaused: (object: KubeObject) => boolean): () => void {
    this.#isPaused = isPaused
    return () => {
      this.#isPaused = () => false
      for (const uid of this.#deferred) this.sync(this.world.byUid(uid))
      this.#deferred.clear()
    }
  }

  /**
   * Returns whether the time `due` has come. If not, it schedules a sync of the object for that
   * time.
   */
  hasReached(object: KubeObject, due: number): boolean {
    if (!(due > this.world.timeline.now())) return true
    this.#timers.set(uidOf(object), due)
    return false
  }

  /** Works like `hasReached`, for the time that is `seconds` after a timestamp. */
  hasPassed(object: KubeObject, since: string | undefined, seconds: number): boolean {
    return this.hasReached(object, Date.parse(since ?? "") + seconds * 1000)
  }

  timestamp(): string {
    return formatTime(this.world.timeline.now())
  }

  /** Looks up an object of the core group. */
  get<A extends KubeObject>(kind: string, namespace: string, name: string): A | undefined {
    return this.world.byRef({ apiVersion: "v1", kind, namespace, name }) as A | undefined
  }

  /** The object as it is stored now, or as it was if it has gone. */
  current<A extends KubeObject>(object: A): A {
    return (this.world.byUid(uidOf(object)) as A | undefined) ?? object
  }

  create<A extends KubeObject>(object: NewObject): A {
    return accepted(this.world.create(cloneJson(object)), "FailedCreate") as A
  }

  patch<A extends KubeObject>(object: A, body: object, subresource?: "status"): A {
    if (!this.world.byUid(uidOf(object))) return object
    accepted(this.world.patch(object, cloneJson(body), subresource), "FailedUpdate")
    return this.current(object)
  }

  setStatus(object: KubeObject, status: Fields): void {
    const [before, after] = [recordAt(this.current(object), "status"), cloneJson(status)]
    const stays = (key: string): boolean =>
      jsonEquals(unlessEmpty(before[key]), unlessEmpty(after[key]))
    if (Object.keys({ ...before, ...after }).every(stays)) return
    this.patch(object, [{ op: "add", path: "/status", value: after }], "status")
  }

  delete(object: KubeObject, options: Fields = {}): void {
    if (!this.world.byUid(uidOf(object))) return
    const body = { apiVersion: "v1", kind: "DeleteOptions", ...options }
    accepted(this.world.send(object, { method: "DELETE", body }), "FailedDelete")
  }

  #run(controller: Controller, uid: string): void {
    const object = this.world.byUid(uid)
    if (!object || this.#awaitingWebhook.has(uid)) return
    try {
      this.#runOnce(controller, object)
    } catch (error) {
      // `World` repeats this sync when the webhook answers. Until then other syncs of the object
      // are skipped, because they would call the webhook again.
      if (error instanceof WebhookPending) {
        this.#awaitingWebhook.add(uid)
        void error.answered.then(() => this.#awaitingWebhook.delete(uid))
      }
      throw error
    }
  }

  #runOnce(controller: Controller, object: KubeObject): void {
    const uid = uidOf(object)
    this.#timers.cancel(uid)
    const refusal = refusalOf(() => controller.sync(object))
    if (!refusal) return void this.#refusals.delete(uid)
    const earlier = this.#refusals.get(uid) ?? 0
    this.#refusals.set(uid, earlier + 1)
    this.events.record(object, refusal.reason, refusal.message, "Warning")
    this.hasReached(object, this.world.timeline.now() + backOffAfter(earlier))
  }

  #forget(uid: string): void {
    this.#timers.cancel(uid)
    this.#refusals.delete(uid)
    this.events.forget(uid)
  }
}

export function accepted(response: ApiResponse | undefined, reason: string): unknown {
  if (response && response.status < 300) return response.body
  throw new Refused(stringAt(response?.body, "message") ?? "the kind is not served", reason)
}
