import { encodingsOf } from "../catalogue/bundled.ts"
import type { Catalogue, CatalogueField } from "../catalogue/Catalogue.ts"
import { type Field, FREE, NO_FIELDS, OPAQUE, type Scalar, type Shape } from "./Shape.ts"

const shapesByCatalogue = new WeakMap<Catalogue, Map<string, Shape>>()

/** The shape of a catalogue's type. It is built on first use, and shared between servers. */
export function builtInShape(catalogue: Catalogue, type: string): Shape {
  const shapes = shapesByCatalogue.get(catalogue) ?? new Map<string, Shape>()
  shapesByCatalogue.set(catalogue, shapes)

  function shapeOf({ type, keys, mapType }: CatalogueField): Shape {
    if (type.startsWith("[]")) return { kind: "list", item: shapeOf({ type: type.slice(2) }), keys }
    if (type.startsWith("{}")) {
      const rest = shapeOf({ type: type.slice(2) })
      return { kind: "map", fields: NO_FIELDS, rest, atomic: mapType === "atomic" }
    }
    if (type === "any") return FREE
    if (type === "raw") return OPAQUE
    if (!type.includes(".")) return { kind: "scalar", scalar: type as Scalar }
    const shape = shapes.get(type) ?? structShape(type)
    return mapType && shape.kind === "map" ? { ...shape, atomic: mapType === "atomic" } : shape
  }

  function structShape(type: string): Shape {
    const definition = catalogue.types[type]
    if (!definition) throw new Error(`The catalogue refers to ${type} and does not define it`)
    const fields = new Map<string, Field>()
    const shape: Shape = { kind: "map", fields, rest: undefined, atomic: !!definition.atomic }
    shapes.set(type, shape)
    const encodings = encodingsOf(type)
    for (const [name, given] of Object.entries(definition.fields)) {
      const field = typeof given === "string" ? { type: given } : given
      fields.set(name, {
        shape: holdsSchema(type, name) ? { ...FREE, whenObject: shape } : shapeOf(field),
        default: field.default,
        written: writtenAs(name, field, encodings),
        patchStrategy: field.patchStrategy,
        patchKey: field.patchKey,
      })
    }
    return shape
  }

  return shapeOf({ type })
}

function writtenAs(
  name: string,
  field: CatalogueField,
  encodings: ReadonlySet<string> | undefined,
): Field["written"] {
  // For a type of another release there is only OpenAPI's hint: a default that is a zero value.
  if (!encodings) return field.default === undefined || field.default ? undefined : "always"
  if (encodings.has(`!${name}`)) return "always"
  if (encodings.has(`?${name}`)) return "orNull"
  return encodings.has(name) ? "nonZero" : undefined
}

const holdsSchema = (type: string, field: string): boolean =>
  type.endsWith(".JSONSchemaProps") && (field === "items" || field === "additionalProperties")
