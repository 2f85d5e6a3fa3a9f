import { checkItemCount } from "../runtime/Budget.ts"
import { describe, fingerprint, isTruthy, type Value } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"
import { fixed, type FunctionTable, variadic } from "./signature.ts"

function asList(value: Value): Value[] {
  if (!Array.isArray(value)) throw new Refusal(`needs a list, not ${describe(value)}`)
  return value
}

const list = variadic([], "any", (items) => items)
const append = fixed(["list", "any"], (items, item) => [...items, item])

export const lists: FunctionTable = {
  list,
  tuple: list,
  append,
  push: append,
  prepend: fixed(["list", "any"], (items, item) => [item, ...items]),
  concat: variadic([], "list", (parts) => {
    checkItemCount(parts.reduce((sum, part) => sum + part.length, 0))
    return parts.flatMap((part) => part)
  }),
  first: fixed(["any"], (items) => asList(items)[0] ?? null),
  last: fixed(["any"], (items) => asList(items).at(-1) ?? null),
  rest: fixed(["list"], (items) => items.slice(1)),
  initial: fixed(["list"], (items) => items.slice(0, -1)),
  reverse: fixed(["list"], (items) => items.toReversed()),
  compact: fixed(["list"], (items) => items.filter(isTruthy)),
  uniq: fixed(["deep"], (items) => {
    const seen = new Set<string>()
    return asList(items).filter((item) => seen.size < seen.add(fingerprint(item)).size)
  }),
  without: variadic(["deep"], "deep", (items, unwanted) => {
    const dropped = new Set(unwanted.map(fingerprint))
    return asList(items).filter((item) => !dropped.has(fingerprint(item)))
  }),
  has: fixed(
    ["deep", "deep"],
    (item, items) => items !== null && asList(items).map(fingerprint).includes(fingerprint(item)),
  ),
  chunk: fixed(["int", "list"], (size, items, budget) => {
    if (size < 1) throw new Refusal("the size must be at least 1")
    const length = Math.ceil(items.length / size)
    budget.spend(length)
    return Array.from({ length }, (_, index) => items.slice(index * size, (index + 1) * size))
  }),
}
