import type { KindRef, KubeObject, ObjectMeta, ObjectRef } from "kubeplan"
import { type ApiRequest, type ApiResponse, identityOf, refOf } from "#core"
import { type Kinds, pathOf, type Place } from "../client/Kinds.ts"
import { WebhookPending } from "../server/admission/Webhooks.ts"
import type { ApiServer, StoreEvent } from "../server/ApiServer.ts"
import type { Cancel, Timeline } from "../time/Timeline.ts"
import { MultiMap } from "./MultiMap.ts"
import { WorkQueue } from "./WorkQueue.ts"

/** Sees every write as it happens, and queues whatever it has to do about it. */
export type Observer = (event: StoreEvent) => void

export type OwnerReference = NonNullable<ObjectMeta["ownerReferences"]>[number]

export type Propagation = "Background" | "Foreground" | "Orphan"

/** An object that may have a `generateName` in place of its name. */
export interface NewObject extends KindRef {
  readonly metadata: { readonly namespace: string; readonly [field: string]: unknown }
  readonly [field: string]: unknown
}

export const uidOf = (object: KubeObject): string => object.metadata.uid ?? ""
export const isTerminating = (object: KubeObject): boolean =>
  object.metadata.deletionTimestamp !== undefined
export const hasFinalizer = (object: KubeObject, name: string): boolean =>
  object.metadata.finalizers?.includes(name) ?? false

/** A 404 does not count as a refusal, because a write to a deleted object needs no retry. */
export const isRefusal = (response: ApiResponse | undefined): boolean =>
  response !== undefined && response.status >= 400 && response.status !== 404

const FIRST_RETRY_MS = 1000
const LONGEST_RETRY_MS = 1_000_000

/** How long a controller waits after a refusal, given how many came before it in a row. */
export const backOffAfter = (earlier: number): number =>
  Math.min(FIRST_RETRY_MS * 2 ** earlier, LONGEST_RETRY_MS)

/** What controllers share: indexed access to the stored objects, and the means to change them. */
export class World {
  readonly kinds: Kinds
  readonly timeline: Timeline
  readonly #server: ApiServer
  readonly #queue = new WorkQueue()
  readonly #byUid = new Map<string, KubeObject>()
  readonly #byIdentity = new Map<string, KubeObject>()
  readonly #byNamespace = new MultiMap()
  readonly #observers: Observer[] = []
  readonly #afterWrites: Array<() => void> = []
  /**
   * For each visit that was refused, this holds the number of refusals in a row and the retry
   * timer.
   */
  readonly #retries = new Map<string, { readonly count: number; readonly cancel: Cancel }>()
  #refusals = 0

  constructor(server: ApiServer, kinds: Kinds, timeline: Timeline) {
    this.#server = server
    this.kinds = kinds
    this.timeline = timeline
    for (const object of server.objects()) this.#index({ type: "ADDED", object })
    server.subscribe((event) => {
      this.#index(event)
      timeline.progressed()
      for (const observer of this.#observers) observer(event)
    })
  }

  /** The observer first sees what exists already. */
  observe(observer: Observer): void {
    this.#observers.push(observer)
    for (const object of this.#byUid.values()) observer({ type: "ADDED", object })
  }

  whenSettled(listener: () => void): void {
    this.#afterWrites.push(listener)
  }

  /** Runs the controllers until none has anything left to do. */
  settle(): void {
    if (!this.#queue.drain()) return
    for (const listener of this.#afterWrites) listener()
  }

  enqueue(key: string, work: () => void, options?: { readonly last: boolean }): void {
    this.#queue.add(key, () => this.#run(work), options)
  }

  allowRounds(count: number): void {
    this.#queue.allowRounds(count)
  }

  /**
   * The work gets the object as it is by then, and is dropped if the object has gone. If one of its
   * writes is refused, as by a policy or a webhook that is down, it is repeated with back-off.
   */
  visit(controller: string, uid: string, work: (object: KubeObject) => void): void {
    const key = `${controller} ${uid}`
    this.enqueue(key, () => {
      const [object, refusals] = [this.byUid(uid), this.#refusals]
      if (object) work(object)
      const { count = 0, cancel } = this.#retries.get(key) ?? {}
      cancel?.()
      if (this.#refusals === refusals) return void this.#retries.delete(key)
      const again = (): void => this.visit(controller, uid, work)
      this.#retries.set(key, { count: count + 1, cancel: this.later(backOffAfter(count), again) })
    })
  }

  later(milliseconds: number, work: () => void): Cancel {
    return this.timeline.schedule("background", milliseconds, () => {
      this.#run(work)
      this.settle()
    })
  }

  byUid(uid: string): KubeObject | undefined {
    return this.#byUid.get(uid)
  }

  byRef(ref: ObjectRef): KubeObject | undefined {
    return this.#byIdentity.get(identityOf(ref))
  }

  uidsIn(namespace: string): ReadonlySet<string> {
    return this.#byNamespace.get(namespace)
  }

  all(groupKind: string): ReadonlyArray<KubeObject> {
    return this.#server.objects(groupKind)
  }

  create(object: NewObject): ApiResponse | undefined {
    const { namespace } = object.metadata
    return this.#request(object, { namespace }, { method: "POST", body: object })
  }

  patch(object: KubeObject, body: object, subresource?: "status"): ApiResponse | undefined {
    const type = Array.isArray(body) ? "json" : "merge"
    const headers = { "content-type": `application/${type}-patch+json` }
    return this.send(object, { method: "PATCH", headers, body }, subresource)
  }

  setStatus(object: KubeObject, status: object): ApiResponse | undefined {
    return this.patch(object, [{ op: "add", path: "/status", value: status }], "status")
  }

  removeFinalizer(object: KubeObject, name: string): void {
    const finalizers = object.metadata.finalizers?.filter((finalizer) => finalizer !== name) ?? []
    this.patch(object, { metadata: { finalizers: finalizers.length > 0 ? finalizers : null } })
  }

  delete(
    object: KubeObject,
    propagationPolicy: Propagation,
    options: object = {},
  ): ApiResponse | undefined {
    const body = { apiVersion: "v1", kind: "DeleteOptions", propagationPolicy, ...options }
    return this.send(object, { method: "DELETE", body })
  }

  /** Returns `undefined` when no version of the object's kind is served. */
  send(
    object: KubeObject,
    request: Omit<ApiRequest, "path">,
    subresource?: string,
  ): ApiResponse | undefined {
    return this.#request(object, { ...refOf(object), subresource }, request)
  }

  #request(ref: KindRef, place: Place, request: Omit<ApiRequest, "path">): ApiResponse | undefined {
    const kind = this.kinds.nearest(ref)
    if (!kind) return undefined
    const response = this.#server.handle({
      headers: { "content-type": "application/json" },
      query: request.method === "DELETE" ? {} : { fieldManager: "kube-controller-manager" },
      ...request,
      path: pathOf(kind, place),
    })
    if (isRefusal(response)) this.#refusals++
    return response
  }

  /** Work that meets an asynchronous webhook starts over once that has answered. */
  #run(work: () => void): void {
    try {
      work()
    } catch (error) {
      if (!(error instanceof WebhookPending)) throw error
      void error.answered.then(() => {
        this.#run(work)
        this.settle()
      })
    }
  }

  #index({ type, object }: StoreEvent): void {
    const [uid, identity] = [uidOf(object), identityOf(refOf(object))]
    const { namespace } = object.metadata
    if (type === "DELETED") {
      this.#byUid.delete(uid)
      this.#byIdentity.delete(identity)
      if (namespace) this.#byNamespace.delete(namespace, uid)
    } else {
      this.#byUid.set(uid, object)
      this.#byIdentity.set(identity, object)
      if (namespace) this.#byNamespace.add(namespace, uid)
    }
  }
}
