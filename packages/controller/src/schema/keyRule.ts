// A CRD has no `propertyNames`, so what a map asks of its keys becomes a CEL rule.
import type { JsonRecord } from "#core"
import { isVisibleToRules } from "./extensions.ts"
import type { StructuralSchema } from "./model.ts"
import { type Node, nonNull, type Variant } from "./Node.ts"
import type { Slot } from "./Slot.ts"

/** The server refuses a CRD with a rule whose estimated cost is higher. */
const COST_LIMIT = 10_000_000
/** About as many entries as fit into the largest request. */
const MOST_ENTRIES = 450_000

function conditionOf({ values, bounds, patterns, excluded }: Variant): string {
  const conditions = [
    values && `key in ${JSON.stringify(values.map(String))}`,
    bounds.minLength !== undefined && `size(key) >= ${bounds.minLength}`,
    bounds.maxLength !== undefined && `size(key) <= ${bounds.maxLength}`,
    ...patterns.map((pattern) => `key.matches(${JSON.stringify(pattern)})`),
    ...excluded.map((other) => `!(${conditionOf(other)})`),
  ]
  return conditions.filter(Boolean).join(" && ") || "true"
}

const reliesOnFormat = ({ formats, patterns }: Variant): boolean =>
  formats.includes("uri") || (formats.length > 0 && patterns.length === 0)

export function keyRule(keys: Node, map: StructuralSchema, slot: Slot): JsonRecord | undefined {
  const { place } = slot
  const variants = nonNull(keys)
  const condition = variants.map(conditionOf).join(" || ")
  // The server charges about a quarter of a pattern's length, and a few units for each operator.
  const cost = (4 + condition.length / 4) * (slot.most("maxProperties") ?? MOST_ENTRIES)
  if (variants.some(reliesOnFormat)) {
    place.cannotEnforce("the server cannot check the format of a map's keys; use a pattern")
  } else if (!map["additionalProperties"] || !isVisibleToRules(map)) {
    place.cannotEnforce(
      "the keys of a map are checked by a CEL rule, which cannot see values of unknown type; give the values a type",
    )
  } else if (cost * place.count > COST_LIMIT) {
    place.cannotEnforce(
      "the keys of a map are checked by a CEL rule, which would cost more than the server allows; give this map a maxProperties and each list or map above it a greatest size",
    )
  } else {
    return { rule: `self.all(key, ${condition})`, message: `every key must satisfy ${condition}` }
  }
  return undefined
}
