import type { KubeObject, ObjectRef } from "kubeplan"
import { type ApiRequest, type ApiResponse, identityOf, refOf } from "#core"
import { type Kinds, pathOf } from "../client/Kinds.ts"
import type { ApiServer, StoreEvent } from "../server/ApiServer.ts"
import type { Cancel, Timeline } from "../time/Timeline.ts"
import { MultiMap } from "./MultiMap.ts"
import { WorkQueue } from "./WorkQueue.ts"

/** Sees every write as it happens, and queues whatever it has to do about it. */
export type Observer = (event: StoreEvent) => void

export type Propagation = "Background" | "Foreground" | "Orphan"

export const uidOf = (object: KubeObject): string => object.metadata.uid ?? ""
export const isTerminating = (object: KubeObject): boolean =>
  object.metadata.deletionTimestamp !== undefined
export const hasFinalizer = (object: KubeObject, name: string): boolean =>
  object.metadata.finalizers?.includes(name) ?? false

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

  enqueue(key: string, work: () => void): void {
    this.#queue.add(key, work)
  }

  /** The work gets the object as it is by then, and is dropped if the object has gone. */
  visit(controller: string, uid: string, work: (object: KubeObject) => void): void {
    this.enqueue(`${controller} ${uid}`, () => {
      const object = this.byUid(uid)
      if (object) work(object)
    })
  }

  later(milliseconds: number, work: () => void): Cancel {
    return this.timeline.schedule("background", milliseconds, () => {
      work()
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

  /** `undefined` when no version of the kind is served, which puts the object out of reach. */
  send(
    object: KubeObject,
    request: Omit<ApiRequest, "path">,
    subresource?: string,
  ): ApiResponse | undefined {
    const kind = this.kinds.nearest(object)
    if (!kind) return undefined
    return this.#server.handle({
      headers: { "content-type": "application/json" },
      query: request.method === "DELETE" ? {} : { fieldManager: "kube-controller-manager" },
      ...request,
      path: pathOf(kind, { ...refOf(object), subresource }),
    })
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
