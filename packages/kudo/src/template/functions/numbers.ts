import { formatValue } from "../format/printf.ts"
import { type Budget, checkItemCount } from "../runtime/Budget.ts"
import type { Value } from "../runtime/value.ts"
import { parseGoFloat } from "../syntax/literals.ts"
import { Refusal } from "../TemplateError.ts"
import { fixed, type FunctionTable, type TemplateFunction, variadic } from "./signature.ts"

const wrapped = (value: bigint): bigint => BigInt.asIntN(64, value)

/** Strictly base 10 and 64 bits. */
export function parseInteger(text: string): bigint | undefined {
  if (text.length > 64 || !/^[+-]?\d+$/.test(text)) return undefined
  const value = BigInt(text)
  return value === wrapped(value) ? value : undefined
}

/** As in Sprig 2, whatever is no number is 0, and `"010"` is ten. */
function toInteger(value: Value): bigint {
  if (typeof value === "bigint") return value
  if (typeof value === "string") return parseInteger(value) ?? 0n
  if (typeof value !== "number") return value === true ? 1n : 0n
  return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : -(2n ** 63n)
}

function toFloat(value: Value): number {
  if (typeof value === "number") return value
  return typeof value === "string" ? (parseGoFloat(value) ?? 0) : Number(toInteger(value))
}

function divisor(value: Value): bigint {
  const integer = toInteger(value)
  if (integer === 0n) throw new Refusal("division by zero")
  return integer
}

const folding = (combine: (left: bigint, right: bigint) => bigint): TemplateFunction =>
  variadic(["any"], "any", (first, rest) => rest.map(toInteger).reduce(combine, toInteger(first)))

const foldingFloats = (combine: (left: number, right: number) => number): TemplateFunction =>
  variadic(["any"], "any", (first, rest) =>
    rest.reduce<number>((result, next) => combine(result, toFloat(next)), toFloat(first)),
  )

function steps(start: number, stop: number, step: number, budget: Budget): bigint[] {
  const length = step === 0 ? 0 : Math.max(Math.ceil((stop - start) / step), 0)
  checkItemCount(length)
  budget.spend(length)
  return Array.from({ length }, (_, index) => BigInt(start) + BigInt(index) * BigInt(step))
}

const max = folding((left, right) => (right > left ? right : left))

export const numbers: FunctionTable = {
  int: fixed(["any"], toInteger),
  int64: fixed(["any"], toInteger),
  atoi: fixed(["string"], toInteger),
  float64: fixed(["any"], toFloat),
  toDecimal: fixed(["deep"], (value) => {
    const [, sign, digits] = /^([+-]?)([0-7]{1,21})$/.exec(formatValue(value)) ?? []
    return digits === undefined ? 0n : BigInt(`0o${digits}`) * (sign === "-" ? -1n : 1n)
  }),
  add: variadic([], "any", (terms) =>
    wrapped(terms.reduce<bigint>((sum, term) => sum + toInteger(term), 0n)),
  ),
  add1: fixed(["any"], (value) => wrapped(toInteger(value) + 1n)),
  sub: fixed(["any", "any"], (left, right) => wrapped(toInteger(left) - toInteger(right))),
  mul: folding((left, right) => wrapped(left * right)),
  div: fixed(["any", "any"], (left, right) => wrapped(toInteger(left) / divisor(right))),
  mod: fixed(["any", "any"], (left, right) => toInteger(left) % divisor(right)),
  max,
  biggest: max,
  min: folding((left, right) => (right < left ? right : left)),
  maxf: foldingFloats(Math.max),
  minf: foldingFloats(Math.min),
  floor: fixed(["any"], (value) => Math.floor(toFloat(value))),
  ceil: fixed(["any"], (value) => Math.ceil(toFloat(value))),
  round: variadic(["any", "int"], "any", (value, places, [threshold = 0.5]) => {
    const scale = Number(`1e${places}`)
    const scaled = toFloat(value) * scale
    return (scaled % 1 >= toFloat(threshold) ? Math.ceil(scaled) : Math.floor(scaled)) / scale
  }),
  until: fixed(["int"], (count, budget) => steps(0, count, count < 0 ? -1 : 1, budget)),
  untilStep: fixed(["int", "int", "int"], steps),
  seq: variadic([], "int", (bounds, budget) => {
    const last = bounds.at(-1)
    if (last === undefined || bounds.length > 3) return ""
    const first = bounds.length > 1 ? (bounds[0] ?? 1) : 1
    const direction = last < first ? -1 : 1
    const step = bounds.length === 3 ? (bounds[1] ?? 1) : direction
    return steps(first, last + direction, step, budget).join(" ")
  }),
}
