/** The built-in kinds and schemas of one Kubernetes release, as JSON. */
export interface Catalogue {
  readonly format: 1
  /** The body of `/version`. */
  readonly version: Readonly<Record<string, string>>
  /** In the order of discovery, so a group's preferred version comes first. */
  readonly groupVersions: ReadonlyArray<CatalogueGroupVersion>
  readonly types: Readonly<Record<string, CatalogueType>>
}

export interface CatalogueGroupVersion {
  readonly apiVersion: string
  readonly resources: ReadonlyArray<CatalogueResource>
}

/** An entry of legacy discovery. A subresource is named like `pods/status`. */
export interface CatalogueResource {
  readonly name: string
  readonly singularName: string
  readonly namespaced: boolean
  readonly group?: string
  readonly version?: string
  readonly kind: string
  readonly verbs: ReadonlyArray<string>
  readonly shortNames?: ReadonlyArray<string>
  readonly categories?: ReadonlyArray<string>
  readonly storageVersionHash?: string
  /** The key of its schema in `types`. */
  readonly type?: string
}

export interface CatalogueType {
  /** A field with no markers is just its type. */
  readonly fields: Readonly<Record<string, CatalogueField | string>>
  readonly atomic?: true
}

export interface CatalogueField {
  /** A scalar type, a key of `types`, `[]T` for a list or `{}T` for a map. */
  readonly type: string
  /** The keys of a list that merges; none for a set. Other lists are atomic. */
  readonly keys?: ReadonlyArray<string>
  readonly mapType?: "atomic" | "granular"
  readonly patchStrategy?: string
  readonly patchKey?: string
  readonly default?: string | number | boolean
}

export const minorVersionOf = (catalogue: Catalogue): number =>
  Number.parseInt(catalogue.version["minor"] ?? "", 10)

const API_PREFIX = "io.k8s.api."

export const shortTypeName = (name: string): string =>
  name.startsWith(API_PREFIX) ? name.slice(API_PREFIX.length) : name

export const fullTypeName = (name: string): string =>
  name.startsWith("io.k8s.") ? name : API_PREFIX + name

const META = "io.k8s.apimachinery.pkg.apis.meta.v1."
export const OBJECT_META = `${META}ObjectMeta`

/** Named schemas that the server treats as single values. */
export const SCALAR_SCHEMAS: Readonly<Record<string, string>> = {
  "io.k8s.apimachinery.pkg.api.resource.Quantity": "quantity",
  "io.k8s.apimachinery.pkg.util.intstr.IntOrString": "intOrString",
  "io.k8s.apimachinery.pkg.runtime.RawExtension": "raw",
  [`${META}Time`]: "time",
  [`${META}MicroTime`]: "microTime",
}
