export type Scalar =
  | "string"
  | "bytes"
  | "time"
  | "microTime"
  | "quantity"
  | "intOrString"
  /** A text with a format, in a CRD: any value that is not a collection. */
  | "formatted"
  | "int32"
  | "int64"
  | "number"
  | "boolean"

/** How a value is typed and merged. Built-in kinds and CRDs are both reduced to this. */
export type Shape = ScalarShape | ListShape | MapShape | FreeShape

interface ScalarShape {
  readonly kind: "scalar"
  readonly scalar: Scalar
}

export interface ListShape {
  readonly kind: "list"
  readonly item: Shape
  /** Absent for an atomic list, and empty for a set. */
  readonly keys: ReadonlyArray<string> | undefined
}

export interface MapShape {
  readonly kind: "map"
  readonly fields: ReadonlyMap<string, Field>
  /** The shape of keys that are not declared. Absent when there may be none. */
  readonly rest: Shape | undefined
  readonly atomic: boolean
}

/** Any JSON. Unless it is atomic, its maps merge by key. */
interface FreeShape {
  readonly kind: "free"
  readonly atomic: boolean
  /** The Go type of the value when it is an object, where OpenAPI does not tell. */
  readonly whenObject?: Shape
}

export interface Field {
  readonly shape: Shape
  /** Stands in for a list key that is left out. */
  readonly default?: unknown
  /** Go fills in a missing `always` field with zero and an `orNull` one with null, and drops a zero `nonZero` one. */
  readonly written?: "always" | "orNull" | "nonZero" | undefined
  readonly patchStrategy?: string | undefined
  readonly patchKey?: string | undefined
}

export const FREE: FreeShape = { kind: "free", atomic: false }
export const OPAQUE: FreeShape = { kind: "free", atomic: true }
export const NO_FIELDS: ReadonlyMap<string, Field> = new Map()

const FREE_MAP: MapShape = { kind: "map", fields: NO_FIELDS, rest: FREE, atomic: false }

/** The shape as a map whose keys are owned one by one, if it can be one. */
export function granularMap(shape: Shape): MapShape | undefined {
  if (shape.kind === "map") return shape.atomic ? undefined : shape
  return shape.kind === "free" && !shape.atomic ? FREE_MAP : undefined
}

export const shapeOfKey = (shape: MapShape, key: string): Shape | undefined =>
  shape.fields.get(key)?.shape ?? shape.rest
