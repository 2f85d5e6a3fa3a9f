import type { KubeObject, ObjectMeta, PlanStatus } from "kubeplan"

/** The part of Standard JSON Schema (standardschema.dev) that a CRD is made from. */
export interface StandardJsonSchema<Output = unknown> {
  readonly "~standard": {
    readonly vendor: string
    readonly types?: { readonly output: Output } | undefined
    readonly jsonSchema: {
      readonly input: (options: ConverterOptions) => Record<string, unknown>
      readonly output: (options: ConverterOptions) => Record<string, unknown>
    }
  }
}

export interface ConverterOptions {
  readonly target: "draft-2020-12"
  readonly libraryOptions?: Record<string, unknown> | undefined
}

/** A column of `kubectl get`. */
export interface PrinterColumn {
  readonly name: string
  /** For example `.spec.replicas`. */
  readonly jsonPath: string
  /** Default: the type of the field that `jsonPath` names. */
  readonly type?: "string" | "integer" | "number" | "boolean" | "date" | undefined
  readonly description?: string | undefined
  readonly format?: string | undefined
  /** Above 0, the column is shown only with `-o wide`. */
  readonly priority?: number | undefined
}

/** An entry of `x-kubernetes-validations`. */
export interface ValidationRule {
  readonly rule: string
  readonly message?: string | undefined
  readonly messageExpression?: string | undefined
  readonly reason?: string | undefined
  readonly fieldPath?: string | undefined
  readonly optionalOldSelf?: boolean | undefined
}

export interface FromSchemaOptions<Spec = unknown, Status = unknown> {
  /** For example `example.com`. */
  readonly group: string
  /** For example `WebApp`. */
  readonly kind: string
  /** Default: `v1`. */
  readonly version?: string | undefined
  /** Default: the kind in lower case, with the regular English ending. */
  readonly plural?: string | undefined
  /** Default: `Namespaced`. */
  readonly scope?: "Namespaced" | "Cluster" | undefined
  readonly shortNames?: ReadonlyArray<string> | undefined
  readonly categories?: ReadonlyArray<string> | undefined
  /** What `kubectl explain` says about the kind. */
  readonly description?: string | undefined
  readonly spec: StandardJsonSchema<Spec>
  /** Status fields of your own, all optional, beside `plan`, `conditions` and `observedGeneration`. */
  readonly status?: StandardJsonSchema<Status> | undefined
  /** They are shown after Ready and Reason, and before Age. */
  readonly columns?: ReadonlyArray<PrinterColumn> | undefined
  /** CEL rules about the whole object, which can also read `self.metadata.name`. */
  readonly rules?: ReadonlyArray<ValidationRule> | undefined
  /** Paths such as `spec.hosts[*]`, at which a check that the server cannot run is left out. */
  readonly unenforced?: ReadonlyArray<string> | undefined
}

/** A standard condition of any type, so that it covers yours as well as ours. */
export interface OwnerCondition {
  readonly type: string
  readonly status: "True" | "False" | "Unknown"
  readonly reason: string
  readonly message: string
  readonly lastTransitionTime: string
  readonly observedGeneration?: number
}

/** The status fields that the controller writes. */
export interface OwnerStatus {
  readonly plan?: PlanStatus
  readonly conditions?: ReadonlyArray<OwnerCondition>
  readonly observedGeneration?: number
}

/** A custom resource as the server returns it, so with its defaults filled in. */
export type Owner<Spec, Status = unknown> = {
  readonly apiVersion: string
  readonly kind: string
  readonly metadata: ObjectMeta
  readonly spec: Spec
  readonly status?: OwnerStatus & Partial<Status>
}

/** A node of a structural schema. */
export interface StructuralSchema {
  readonly type?: string
  readonly properties?: Readonly<Record<string, StructuralSchema>>
  readonly items?: StructuralSchema
  readonly required?: ReadonlyArray<string>
  readonly [keyword: string]: unknown
}

export interface DefinitionVersion {
  readonly name: string
  readonly served: boolean
  readonly storage: boolean
  readonly subresources: { readonly status: Readonly<Record<string, never>> }
  readonly additionalPrinterColumns: ReadonlyArray<PrinterColumn>
  readonly schema: { readonly openAPIV3Schema: StructuralSchema }
}

/** A plain CustomResourceDefinition whose type remembers the type of its objects. */
export interface Definition<Object = KubeObject> extends KubeObject {
  readonly apiVersion: "apiextensions.k8s.io/v1"
  readonly kind: "CustomResourceDefinition"
  readonly spec: {
    readonly group: string
    readonly scope: "Namespaced" | "Cluster"
    readonly names: {
      readonly kind: string
      readonly plural: string
      readonly shortNames?: ReadonlyArray<string>
      readonly categories?: ReadonlyArray<string>
    }
    readonly versions: readonly [DefinitionVersion]
  }
  /** Only the compiler sees this field. It is never set. */
  readonly "~owner"?: Object
}

/** The type of a CRD's objects if it was made from a schema, and otherwise the one that is given. */
export type OwnerFor<Crd, Given> = "~owner" extends keyof Crd ? OwnerOf<Crd> : Given

/** The type of a CRD's objects, or `KubeObject` for a CRD that was not made from a schema. */
export type OwnerOf<Crd> =
  Crd extends Definition<infer Object extends KubeObject> ? Object : KubeObject
