import type { KubeObject, Manifest } from "kubeplan"

/** A kind, such as `"ConfigMap"`. The `apiVersion` is needed only where two groups share a name. */
export type KindInput = string | { readonly kind: string; readonly apiVersion?: string | undefined }

/** An object, or just its kind and name. */
export type Target =
  | Manifest
  | {
      readonly kind: string
      readonly name: string
      readonly namespace?: string | undefined
      readonly apiVersion?: string | undefined
    }

export interface FakeWriteOptions {
  /** Default: `test`. */
  readonly fieldManager?: string | undefined
  readonly subresource?: "status" | "scale" | undefined
}

export interface FakeListOptions {
  /** Default: all namespaces. */
  readonly namespace?: string | undefined
  readonly labelSelector?: string | undefined
  readonly fieldSelector?: string | undefined
}

/**
 * Direct, synchronous access to the stored objects, as somebody else would have it. These calls
 * meet no faults and are not logged. They return copies, and throw what the server refuses.
 */
export interface FakeObjects {
  /** `undefined` when the object does not exist, also because its kind is not installed. */
  get(target: Target): KubeObject | undefined
  /** Empty when the kind is not installed. */
  list(kind: KindInput, options?: FakeListOptions): KubeObject[]
  /** Server-side apply. */
  apply(object: Manifest, options?: FakeWriteOptions & { readonly force?: boolean }): KubeObject
  create(object: Manifest, options?: Pick<FakeWriteOptions, "fieldManager">): KubeObject
  update(object: Manifest, options?: FakeWriteOptions): KubeObject
  /** An array is a JSON patch, and an object is a merge patch unless `strategic`. */
  patch(
    target: Target,
    patch: object,
    options?: FakeWriteOptions & { readonly strategic?: boolean },
  ): KubeObject
  /** Replaces the whole status, through the subresource if the kind has one. */
  setStatus(target: Target, status: object): KubeObject
  /** False when there was nothing to delete. */
  delete(
    target: Target,
    options?: { readonly propagation?: "Background" | "Foreground" | "Orphan" },
  ): boolean
}
