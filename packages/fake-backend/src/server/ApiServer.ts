import type { KubeObject } from "kubeplan"
import type { ApiRequest, ApiResponse, RawWatchEvent } from "#core"
import type { Webhooks } from "./admission/Webhooks.ts"
import type { Catalogue } from "./catalogue/Catalogue.ts"

export type { Catalogue }

export interface ApiServerOptions {
  /** Milliseconds since the epoch. */
  readonly now: () => number
  /** Uniform in [0, 1); the source of UIDs, generated names and allocated addresses. */
  readonly random: () => number
  /** Default: the bundled catalogue. */
  readonly catalogue?: Catalogue | undefined
  /** Default: the namespaces and other objects that a new cluster starts with. */
  readonly state?: ServerState | undefined
}

/** All that is stored, as JSON. */
export interface ServerState {
  readonly resourceVersion: number
  readonly objects: ReadonlyArray<KubeObject>
}

/** A committed write. The objects are the stored ones and must not be changed. */
export interface StoreEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED"
  readonly object: KubeObject
  readonly previous?: KubeObject
}

export interface WatchSink {
  readonly event: (event: RawWatchEvent) => void
  readonly end: () => void
}

/**
 * What kube-apiserver and etcd do, synchronously. It has no timers, faults or authorisation, and
 * only the controllers that live inside kube-apiserver: CRD and APIService status, CRD deletion.
 */
export interface ApiServer {
  /** The response shares nothing with the store or the request. */
  readonly handle: (request: ApiRequest) => ApiResponse
  /** Answers a read as of an earlier version, or of the oldest that is still remembered. */
  readonly handleAsOf: (request: ApiRequest, version: number) => ApiResponse
  /** Starts a watch and returns how to stop it, or returns the refusal. */
  readonly watch: (
    request: ApiRequest,
    sink: WatchSink,
  ) => { readonly stop: () => void } | ApiResponse
  /** Listeners are called during the write, so they queue their own writes for afterwards. */
  readonly subscribe: (listener: (event: StoreEvent) => void) => () => void
  /** The stored objects, of one `Kind.group` and namespace if given. They must not be changed. */
  readonly objects: (groupKind?: string, namespace?: string) => ReadonlyArray<KubeObject>
  /** `handle` throws `WebhookPending` while one of these has yet to answer. */
  readonly webhooks: Webhooks
  /** Forgets the history, so that older watch versions and continue tokens get 410. */
  readonly compact: () => void
  readonly state: () => ServerState
}
