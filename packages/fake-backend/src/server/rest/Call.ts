import type { ApiRequest } from "#core"
import type { Webhooks } from "../admission/Webhooks.ts"
import type { Catalogue, CatalogueResource } from "../catalogue/Catalogue.ts"
import type { Shape } from "../shape/Shape.ts"
import type { Allocations } from "../store/Allocations.ts"
import type { SelectableFields } from "../store/selectors.ts"
import type { Store } from "../store/Store.ts"
import type { Tree } from "../tree.ts"
import type { NameRule } from "../validation/names.ts"
import type { Problems } from "../validation/Problems.ts"

/** What the requests to one server share. */
export interface Server {
  readonly catalogue: Catalogue
  readonly store: Store
  readonly allocations: Allocations
  /** The time, as the API writes it. */
  readonly timestamp: (secondsAhead?: number) => string
  readonly random: () => number
  readonly webhooks: Webhooks
  readonly findResource: (apiVersion: string, plural: string) => Resource | undefined
}

/** A request for a resource, once it is routed. */
export interface Call {
  readonly server: Server
  readonly request: ApiRequest
  readonly query: Readonly<Record<string, string>>
  readonly resource: Resource
  /** Each of these is empty when the URL has none. */
  readonly namespace: string
  readonly name: string
  readonly subresource: string
  readonly warnings: Array<string>
  /** A read sees the store as it was at this version, as one from a lagging server does. */
  readonly asOf?: number
}

/** One version of one kind, built in or custom. */
export interface Resource {
  readonly group: string
  readonly version: string
  readonly apiVersion: string
  readonly kind: string
  readonly listKind: string
  readonly groupKind: string
  readonly plural: string
  readonly namespaced: boolean
  readonly custom: boolean
  readonly verbs: ReadonlyArray<string>
  readonly subresources: ReadonlyMap<string, CatalogueResource>
  /** The warning of a deprecated version. */
  readonly deprecation?: string | undefined
  /** A warning about what the fake leaves undone for this version. */
  readonly notice?: () => string | undefined
  /** The OpenAPI schema of a custom resource. */
  readonly schema?: Tree
  readonly shape: Shape
  readonly rules: KindRules
  /** What a created object is compared with, to find its first owner's fields. */
  readonly empty: Tree
  /** A private copy, without defaults. Unknown fields are dropped, and their paths reported. */
  readonly decode: (object: Tree, unknown?: Array<string>) => Tree
  /** Decodes the result of an apply. A custom resource is only copied. */
  readonly decodeApplied: (object: Tree) => Tree
  readonly toStorage: (object: Tree) => Tree
  readonly fromStorage: (stored: Tree) => Tree
  /**
   * Converts a custom resource from another of its versions, without the defaults that a read adds.
   */
  readonly convert?: (object: Tree) => Tree
  readonly knowsVersion: (apiVersion: string) => boolean
}

/** A step of a write. `old` is absent on creation. */
export type Step = (object: Tree, old: Tree | undefined, call: Call) => void
export type Check = (problems: Problems, object: Tree, old: Tree | undefined, call: Call) => void

/** How a kind departs from plain storage. The steps are listed in the order in which they run. */
export interface KindRules {
  readonly defaults?: (object: Tree) => void
  /** Mutating admission. */
  readonly admit?: Step
  /** What the registry sets or restores. */
  readonly prepare?: Step
  readonly validate?: Check
  /** Validating admission. */
  readonly approve?: Step
  /** Defaults that come into effect only once the object is read back. */
  readonly toStorage?: (object: Tree) => Tree
  /** These replace `prepare` and `validate` on the status subresource. */
  readonly prepareStatus?: (object: Tree, old: Tree, call: Call) => void
  readonly validateStatus?: Check

  /** Default: a DNS subdomain. */
  readonly name?: NameRule
  /** Whether a write raises `generation`. Absent for a kind that has none. */
  readonly isNewGeneration?: (object: Tree, old: Tree) => boolean
  /**
   * The paths that a write cannot own, by subresource. By default these are `status` for the object
   * itself, and `spec` for its status.
   */
  readonly ignored?: Readonly<Record<string, ReadonlyArray<string>>>
  readonly keepsStatusOnCreate?: boolean
  readonly createsOnUpdate?: boolean
  readonly needsVersionOnUpdate?: boolean
  /** Finalizers need no domain. */
  readonly takesPlainFinalizers?: boolean
  /** On creation, faults in the metadata are reported only when there are no others. */
  readonly checksMetadataLast?: boolean
  readonly selectable?: SelectableFields
  readonly scale?: ScalePaths

  /** A deletion answers with the object, not with a Status. */
  readonly returnsDeleted?: boolean
  /**
   * If this is set, a delete without a policy orphans the dependents. A non-empty value is sent as
   * a warning.
   */
  readonly orphansByDefault?: string
  readonly gracePeriod?: (object: Tree, requested: number | undefined) => number
  /** Marks a kind whose first deletion only starts a clean-up. */
  readonly beginTermination?: (object: Tree, call: Call) => void
  /** Something other than `metadata.finalizers` keeps the object. */
  readonly isHeld?: (object: Tree) => boolean
}

export interface ScalePaths {
  readonly wanted: ReadonlyArray<string>
  readonly actual: ReadonlyArray<string>
  readonly selector: (object: Tree) => string
}
