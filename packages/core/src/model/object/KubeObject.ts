/** A Kubernetes object in its wire form: plain JSON. */
export interface KubeObject {
  readonly apiVersion: string
  readonly kind: string
  readonly metadata: ObjectMeta
  readonly [field: string]: unknown
}

export interface ObjectMeta {
  readonly name: string
  readonly namespace?: string
  readonly uid?: string
  readonly resourceVersion?: string
  readonly generation?: number
  readonly deletionTimestamp?: string
  readonly labels?: Readonly<Record<string, string>>
  readonly annotations?: Readonly<Record<string, string>>
  readonly finalizers?: ReadonlyArray<string>
  readonly ownerReferences?: ReadonlyArray<OwnerReference>
  readonly managedFields?: ReadonlyArray<ManagedFieldsEntry>
  readonly [field: string]: unknown
}

export interface OwnerReference {
  readonly apiVersion: string
  readonly kind: string
  readonly name: string
  readonly uid: string
  readonly controller?: boolean
  readonly blockOwnerDeletion?: boolean
}

export interface ManagedFieldsEntry {
  readonly manager: string
  readonly operation: "Apply" | "Update"
  readonly apiVersion: string
  readonly time?: string
  readonly subresource?: string
  readonly fieldsType?: string
  readonly fieldsV1?: FieldSet
}

/** The `fieldsV1` tree of a `managedFields` entry. */
export interface FieldSet {
  readonly [element: string]: FieldSet
}

/**
 * An object as a caller writes it: plain JSON, a client-node model, or anything with `toJSON()`
 * (kubernetes-models) or `toJson()` (cdk8s).
 */
export type Manifest =
  | {
      readonly apiVersion?: string | undefined
      readonly kind?: string | undefined
      readonly metadata?: object | undefined
    }
  | { readonly [field: string]: unknown }
  | { toJSON(): unknown }
  | { toJson(): unknown }
