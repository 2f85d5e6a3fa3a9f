import {
  ANYTHING,
  areAlike,
  distinct,
  isNullable,
  mapValuesOf,
  type Node,
  nonNull,
  type Variant,
} from "./Node.ts"
import type { Place } from "./Place.ts"

/**
 * A position with every schema that may apply there: one, or one for each variant of a union above.
 * A structural schema gives the position one type and one set of fields for them all.
 */
export class Slot {
  readonly nodes: ReadonlyArray<Node>
  readonly place: Place
  readonly variants: ReadonlyArray<Variant>
  readonly types: ReadonlyArray<Variant["type"]>

  constructor(nodes: ReadonlyArray<Node>, place: Place) {
    this.nodes = nodes
    this.place = place
    this.variants = nodes.flatMap(nonNull)
    this.types = distinct(this.variants.map(({ type }) => type)).sort()
  }

  /** `undefined` if Kubernetes has no one type for all the variants. */
  get type(): Variant["type"] | "int-or-string" | undefined {
    const all = this.types.join(" ")
    if (all === "integer number") return "number"
    if (all === "integer string") return "int-or-string"
    return this.types.length === 1 ? this.types[0] : undefined
  }

  get isNullable(): boolean {
    return this.nodes.some(isNullable)
  }

  /** Whether one schema holds here whichever variant applies above, so that it is stated here. */
  get isUniform(): boolean {
    return areAlike(this.nodes)
  }

  /** A field that no variant allows is not declared. */
  get fieldNames(): ReadonlyArray<string> {
    const fields = this.variants.flatMap(({ properties }) => [...(properties ?? [])])
    return distinct(fields.filter(([, node]) => node.variants.length > 0).map(([name]) => name))
  }

  field(name: string): Slot {
    const nodes = this.variants.flatMap(({ properties }) => properties?.get(name) ?? [])
    return new Slot(
      nodes.filter(({ variants }) => variants.length > 0),
      this.place.field(name),
    )
  }

  items(): Slot {
    const nodes = this.variants.map(({ items }) => items ?? ANYTHING)
    return new Slot(nodes, this.place.each(this.most("maxItems")))
  }

  mapValues(): Slot {
    const nodes = this.variants.flatMap((variant) => mapValuesOf(variant) ?? [])
    return new Slot(nodes, this.place.each(this.most("maxProperties")))
  }

  /** The server counts only a bound that is stated outside `anyOf`. */
  most(keyword: "maxItems" | "maxProperties"): number | undefined {
    return this.isUniform && areAlike(this.variants) ? this.variants[0]?.bounds[keyword] : undefined
  }
}
