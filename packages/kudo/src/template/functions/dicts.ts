import { formatValue } from "../format/printf.ts"
import type { Budget } from "../runtime/Budget.ts"
import { describe, type Dict, isTruthy, sortedEntries, type Value } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"
import { fixed, type FunctionTable, type TemplateFunction, variadic } from "./signature.ts"

export function copyOf(value: Value): Value {
  if (Array.isArray(value)) return value.map(copyOf)
  if (!(value instanceof Map)) return value
  return new Map(Array.from(value, ([key, item]) => [key, copyOf(item)]))
}

function entries(dict: Dict, budget: Budget): Array<[string, Value]> {
  budget.spendOnKeys(dict)
  return sortedEntries(dict)
}

function mergeInto(target: Dict, source: Dict, overwrite: boolean): void {
  for (const [key, value] of source) {
    const existing = target.get(key) ?? null
    if (existing instanceof Map && value instanceof Map) mergeInto(existing, value, overwrite)
    else if (overwrite || (value !== null && !isTruthy(existing))) target.set(key, value)
  }
}

const merging = (overwrite: boolean): TemplateFunction =>
  variadic(["map"], "map", (target, sources, budget) => {
    for (const source of sources) {
      budget.spendOnWalk(source)
      // A copy, since the source may be part of the target and would grow while it is read.
      mergeInto(target, copyOf(source) as Dict, overwrite)
    }
    return target
  })

export const dicts: FunctionTable = {
  dict: variadic([], "any", (pairs, budget) => {
    const dict: Dict = new Map()
    for (let index = 0; index < pairs.length; index += 2) {
      const [key = null, value = ""] = pairs.slice(index, index + 2)
      budget.spendOnWalk(key)
      dict.set(formatValue(key), value)
    }
    return dict
  }),
  get: fixed(["map", "string"], (dict, key) => (dict.has(key) ? (dict.get(key) ?? null) : "")),
  set: fixed(["map", "string", "any"], (dict, key, value) => dict.set(key, value)),
  unset: fixed(["map", "string"], (dict, key) => {
    dict.delete(key)
    return dict
  }),
  hasKey: fixed(["map", "string"], (dict, key) => dict.has(key)),
  pluck: variadic(["string"], "map", (key, all) =>
    all.filter((dict) => dict.has(key)).map((dict) => dict.get(key) ?? null),
  ),
  // Go's order is random. A sorted one keeps the output, and so the plan, the same each time.
  keys: variadic([], "map", (all, budget) =>
    all.flatMap((dict) => entries(dict, budget).map(([key]) => key)),
  ),
  values: fixed(["map"], (dict, budget) => entries(dict, budget).map(([, value]) => value)),
  pick: variadic(["map"], "string", (dict, keys) => {
    const present = keys.filter((key) => dict.has(key))
    return new Map(present.map((key) => [key, dict.get(key) ?? null]))
  }),
  omit: variadic(["map"], "string", (dict, keys, budget) => {
    const dropped = new Set(keys)
    return new Map(entries(dict, budget).filter(([key]) => !dropped.has(key)))
  }),
  dig: variadic(["any", "any", "any"], "any", (first, second, third, more) => {
    const path = [first, second, third, ...more]
    const [fallback = null, root = null] = path.splice(-2)
    let value = root
    for (const key of path) {
      if (typeof key !== "string") throw new Refusal(`a key must be a string, not ${describe(key)}`)
      if (!(value instanceof Map)) throw new Refusal(`cannot look into ${describe(value)}`)
      if (!value.has(key)) return fallback
      value = value.get(key) ?? null
    }
    return value
  }),
  merge: merging(false),
  mergeOverwrite: merging(true),
  deepCopy: fixed(["deep"], copyOf),
}
