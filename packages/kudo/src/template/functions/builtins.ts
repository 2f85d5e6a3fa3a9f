import { formatValue, sprint, sprintf } from "../format/printf.ts"
import { hex, isPrintable } from "../format/quote.ts"
import { bytesOf, compareText, textOf } from "../runtime/bytes.ts"
import {
  asInteger,
  describe,
  fingerprint,
  isNil,
  isTruthy,
  kindOf,
  type Value,
} from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"
import { fixed, type FunctionTable, type TemplateFunction, variadic } from "./signature.ts"

const isNumber = (value: Value): value is bigint | number =>
  typeof value === "bigint" || typeof value === "number"

function incomparable(left: Value, right: Value): Refusal {
  const mixed = [left, right].some(isNumber) && [left, right].some((v) => typeof v === "string")
  const hint = mixed ? "; convert the string with int, or quote the number" : ""
  return new Refusal(`cannot compare ${describe(left)} with ${describe(right)}${hint}`)
}

/** `NaN` when either number is. */
function compare(left: Value, right: Value): number {
  if (typeof left === "string" && typeof right === "string") return compareText(left, right)
  if (!isNumber(left) || !isNumber(right)) throw incomparable(left, right)
  return left < right ? -1 : left > right ? 1 : left >= right ? 0 : NaN
}

function equals(left: Value, right: Value): boolean {
  if (isNil(left) || isNil(right)) return isNil(left) && isNil(right)
  if (isNumber(left) && isNumber(right)) return compare(left, right) === 0
  if (kindOf(left) !== kindOf(right) || Array.isArray(left) || left instanceof Map) {
    throw incomparable(left, right)
  }
  return fingerprint(left) === fingerprint(right)
}

const ordering = (holds: (order: number) => boolean): TemplateFunction =>
  fixed(["deep", "deep"], (left, right) => holds(compare(left, right)))

function position(value: Value, highest: number): number {
  const index = asInteger(value)
  if (index === undefined) throw new Refusal(`an index must be an integer, not ${describe(value)}`)
  if (index < 0 || index > highest) throw new Refusal("the index is out of range")
  return Number(index)
}

function itemOf(container: Value, key: Value): Value {
  if (container instanceof Map) {
    if (typeof key !== "string") throw new Refusal(`a key must be a string, not ${describe(key)}`)
    return container.get(key) ?? null
  }
  if (Array.isArray(container)) return container[position(key, container.length - 1)] ?? null
  if (typeof container !== "string") throw new Refusal(`cannot index ${describe(container)}`)
  const bytes = bytesOf(container)
  return BigInt(bytes[position(key, bytes.length - 1)] ?? 0)
}

function bounds(indexes: ReadonlyArray<Value>, length: number): [number, number] {
  if (indexes.length > 3) throw new Refusal("takes at most three indexes")
  const [start = 0, end = length] = indexes.map((index) => position(index, length))
  if (start > end) throw new Refusal("the start is after the end")
  return [start, end]
}

const escaper = (escape: (text: string) => string): TemplateFunction =>
  variadic([], "deep", (args, budget) => {
    const text = sprint(args.map((value) => (isNil(value) ? "<no value>" : value)))
    budget.spend(text.length / 2)
    return escape(text)
  })

const ENTITIES = new Map(
  Object.entries({
    '"': "&#34;",
    "'": "&#39;",
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    "\0": "\ufffd",
  }),
)

function escapeScript(character: string): string {
  if ("\\'\"".includes(character)) return `\\${character}`
  if (!"<>&=".includes(character) && (isPrintable(character) || character === "\x7f")) {
    return character
  }
  return `\\u${hex(character.codePointAt(0) ?? 0, 4).toUpperCase()}`
}

function escapeQuery(character: string): string {
  if (character === " ") return "+"
  return Array.from(bytesOf(character), (byte) => `%${hex(byte, 2).toUpperCase()}`).join("")
}

/** The functions of text/template itself. */
export const builtins: FunctionTable = {
  and: variadic(["optional"], "optional", (first, rest) =>
    rest.reduce((result, next) => (isTruthy(result) ? next : result), first),
  ),
  or: variadic(["optional"], "optional", (first, rest) =>
    rest.reduce((result, next) => (isTruthy(result) ? result : next), first),
  ),
  not: fixed(["optional"], (value) => !isTruthy(value)),
  eq: variadic(["optional", "optional"], "optional", (left, right, others, budget) =>
    [right, ...others].some((other) => {
      if (typeof other === "string") budget.spendOnText(other.length)
      return equals(left, other)
    }),
  ),
  ne: fixed(["optional", "optional"], (left, right, budget) => {
    if (typeof right === "string") budget.spendOnText(right.length)
    return !equals(left, right)
  }),
  lt: ordering((order) => order < 0),
  le: ordering((order) => order <= 0),
  gt: ordering((order) => !(order <= 0)),
  ge: ordering((order) => !(order < 0)),
  len: fixed(["any"], (value, budget) => {
    if (value instanceof Map) return BigInt(value.size)
    if (Array.isArray(value)) return BigInt(value.length)
    if (typeof value !== "string") throw new Refusal(`${describe(value)} has no length`)
    budget.spendOnText(value.length)
    return BigInt(bytesOf(value).length)
  }),
  index: variadic(["any"], "deep", (container, keys, budget) => {
    if (isNil(container)) throw new Refusal("cannot index nil")
    return keys.reduce<Value>((value, key) => {
      if (typeof value === "string") budget.spendOnText(value.length)
      return itemOf(value, key)
    }, container)
  }),
  slice: variadic(["any"], "any", (value, indexes, budget) => {
    if (Array.isArray(value)) {
      return value.length === 0 ? null : value.slice(...bounds(indexes, value.length))
    }
    if (typeof value !== "string") throw new Refusal(`cannot slice ${describe(value)}`)
    budget.spendOnText(value.length)
    const bytes = bytesOf(value)
    return textOf(bytes.subarray(...bounds(indexes, bytes.length)))
  }),
  call: variadic(["any"], "any", (value) => {
    throw new Refusal(`cannot call ${describe(value)}: a template's data holds no functions`)
  }),
  print: variadic([], "deep", (args) => sprint(args)),
  println: variadic([], "deep", (args) => `${args.map(formatValue).join(" ")}\n`),
  printf: variadic(["string"], "deep", (pattern, args, budget) => {
    // An index lets a short pattern format a large argument many times.
    const uses = pattern.split("%").length - 1
    budget.spend(uses)
    if (pattern.includes("[")) for (let use = 0; use < uses; use++) budget.spendOnWalk(args)
    return sprintf(pattern, args)
  }),
  html: escaper((text) => text.replace(/[^\w ]/g, (sign) => ENTITIES.get(sign) ?? sign)),
  js: escaper((text) => text.replace(/[^\w ]/gu, escapeScript)),
  urlquery: escaper((text) => text.replace(/[^\w.~-]/gu, escapeQuery)),
}
