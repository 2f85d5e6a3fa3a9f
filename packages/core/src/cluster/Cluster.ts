import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import type { ClusterError, DiscoveryUnavailable } from "../model/errors/cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import type { KindRef, ObjectRef } from "../model/object/ref.ts"

export interface ServedKind extends KindRef {
  readonly plural: string
  readonly namespaced: boolean
  /** Those of create, delete, get, list, patch, update and watch that it lacks, if it lacks any. */
  readonly unsupportedVerbs?: ReadonlyArray<string>
}

/** What discovery says of a kind. "Could not find out" is the error, never one of these. */
export type Resolution =
  | { readonly _tag: "Served"; readonly served: ServedKind }
  /** Best version first. */
  | { readonly _tag: "OtherVersions"; readonly served: readonly [ServedKind, ...ServedKind[]] }
  | { readonly _tag: "NotInstalled" }

export interface ListQuery extends KindRef {
  /** Left out, the query covers all namespaces. */
  readonly namespace?: string | undefined
  readonly labelSelector?: string | undefined
  readonly fieldSelector?: string | undefined
  /** Items keep their `apiVersion`, `kind` and `metadata`, and nothing else. */
  readonly metadataOnly?: boolean | undefined
}

export interface ObjectList<T = KubeObject> {
  readonly items: ReadonlyArray<T>
  readonly resourceVersion: string
  /** False when `limit` cut the list short. */
  readonly complete: boolean
}

export type WatchEvent<T = KubeObject> =
  /** The whole collection, first and after every gap. It replaces all that was known. */
  | { readonly type: "Synced"; readonly objects: ReadonlyArray<T> }
  | { readonly type: "Added" | "Modified" | "Deleted"; readonly object: T }
  /** The connection failed. What is known may be stale until `Resumed` or `Synced`. */
  | { readonly type: "Interrupted" }
  | { readonly type: "Resumed" }

export interface WriteOptions {
  /** Default: `kubeplan`. */
  readonly fieldManager?: string | undefined
  readonly dryRun?: boolean | undefined
  readonly subresource?: "status" | "scale" | undefined
}

export type Patch =
  | { readonly type: "merge" | "strategic"; readonly body: object }
  | { readonly type: "json"; readonly body: ReadonlyArray<object> }

export interface DeleteOptions {
  /** Default: `Background`. One is always sent, since some kinds orphan their pods without. */
  readonly propagation?: "Background" | "Foreground" | "Orphan" | undefined
  readonly uid?: string | undefined
  readonly resourceVersion?: string | undefined
  readonly dryRun?: boolean | undefined
}

export interface ServerVersion {
  readonly major: number
  readonly minor: number
  readonly gitVersion: string
}

/**
 * A Kubernetes API, real or fake. Objects are plain JSON and are never changed on the way.
 * A namespaced object that names no namespace is in `defaultNamespace`. Every call fails with
 * `UnknownKind` when its kind is not served at the version it names.
 */
export interface ClusterService {
  readonly defaultNamespace: string
  /** `Served` may come from a cache, unless `fresh`. The other answers are never cached. */
  readonly resolve: (
    kind: KindRef,
    options?: { readonly fresh?: boolean },
  ) => Effect.Effect<Resolution, DiscoveryUnavailable>
  /** `undefined` only when the server says that this very object does not exist. */
  readonly get: (
    ref: ObjectRef,
    options?: { readonly metadataOnly?: boolean; readonly subresource?: "status" | "scale" },
  ) => Effect.Effect<KubeObject | undefined, ClusterError>
  /** Follows pages to the end, or until it holds `limit` items. */
  readonly list: (
    query: ListQuery,
    options?: { readonly limit?: number },
  ) => Effect.Effect<ObjectList, ClusterError>
  /**
   * Lists, then follows changes, through resets and expired versions. It ends only with an error
   * that waiting cannot mend. With `changesOnly`, `Synced` carries no objects.
   */
  readonly watch: (
    query: ListQuery,
    options?: { readonly changesOnly?: boolean },
  ) => Stream.Stream<WatchEvent, ClusterError>
  /** Server-side apply. */
  readonly apply: (
    object: KubeObject,
    options?: WriteOptions & { readonly force?: boolean | undefined },
  ) => Effect.Effect<{ readonly object: KubeObject; readonly created: boolean }, ClusterError>
  readonly patch: (
    ref: ObjectRef,
    patch: Patch,
    options?: WriteOptions,
  ) => Effect.Effect<KubeObject, ClusterError>
  /** `accepted` does not mean gone: finalizers may hold the object. */
  readonly delete: (
    ref: ObjectRef,
    options?: DeleteOptions,
  ) => Effect.Effect<"accepted" | "absent", ClusterError>
  /** The name may be `""` for `generateName` and for reviews. */
  readonly create: (
    object: KubeObject,
    options?: WriteOptions,
  ) => Effect.Effect<KubeObject, ClusterError>
  readonly update: (
    object: KubeObject,
    options?: WriteOptions,
  ) => Effect.Effect<KubeObject, ClusterError>
  readonly serverVersion: Effect.Effect<ServerVersion, ClusterError>
}

export class Cluster extends Context.Service<Cluster, ClusterService>()("kubeplan/Cluster") {}

export const DEFAULT_FIELD_MANAGER = "kubeplan"
