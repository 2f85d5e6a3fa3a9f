import type {
  DeleteOptions,
  ExecRequest,
  ExecResult,
  KindRef,
  KubeObject,
  ListQuery,
  Manifest,
  ObjectList,
  ObjectRef,
  Patch,
  Resolution,
  ServerVersion,
  WatchEvent,
  WriteOptions,
} from "kubeplan"
import type { Abortable } from "../bridge/Calls.ts"

/** A reference, or the object itself. */
export type Target = ObjectRef | Manifest

/**
 * The cluster, for the host's own reads and writes. Nothing here joins a set or counts as a change.
 * A type argument says what you expect of an object; it is not checked.
 */
export interface ClusterClient {
  /** Whether a kind is served. It rejects with `DiscoveryUnavailable` when it cannot find out. */
  resolve(kind: KindRef, options?: Abortable & { readonly fresh?: boolean }): Promise<Resolution>
  /** `undefined` only when the server says that this very object does not exist. */
  get<T = KubeObject>(
    target: Target,
    options?: Abortable & {
      readonly metadataOnly?: boolean
      readonly subresource?: "status" | "scale"
    },
  ): Promise<T | undefined>
  /** Follows pages to the end, or until it holds `limit` items. */
  list<T = KubeObject>(
    query: ListQuery,
    options?: Abortable & { readonly limit?: number },
  ): Promise<ObjectList<T>>
  /** Lists, then follows changes through outages. It throws only what waiting cannot mend. */
  watch<T = KubeObject>(query: ListQuery, options?: Abortable): AsyncIterable<WatchEvent<T>>
  /** Server-side apply. */
  apply(
    object: Manifest,
    options?: Abortable & WriteOptions & { readonly force?: boolean | undefined },
  ): Promise<{ readonly object: KubeObject; readonly created: boolean }>
  /**
   * Applies the status of an object that was read, and never of a later one with the same name.
   * With `ifUnchanged`, it rejects with `Conflict` if the object has changed since.
   */
  applyStatus(
    object: Manifest,
    status: object,
    options?: Abortable &
      Omit<WriteOptions, "subresource"> & { readonly ifUnchanged?: boolean | undefined },
  ): Promise<KubeObject>
  patch<T = KubeObject>(
    target: Target,
    patch: Patch,
    options?: Abortable & WriteOptions,
  ): Promise<T>
  /** `accepted` does not mean gone: finalizers may hold the object. */
  delete(target: Target, options?: Abortable & DeleteOptions): Promise<"accepted" | "absent">
  /** The object needs no name if it has `generateName`, or is a review. */
  create<T = KubeObject>(object: Manifest, options?: Abortable & WriteOptions): Promise<T>
  update<T = KubeObject>(object: Manifest, options?: Abortable & WriteOptions): Promise<T>
  /** Runs a command in a pod. A non-zero exit is a result. */
  exec(request: ExecRequest, options?: Abortable): Promise<ExecResult>
  serverVersion(options?: Abortable): Promise<ServerVersion>
}
