import { type Budget, checkItemCount, checkTextLength } from "../runtime/Budget.ts"
import { Absent, asInteger, describe, type Dict, type Value } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"

export type TemplateFunction = (args: ReadonlyArray<Value>, budget: Budget) => Value
export type Functions = ReadonlyMap<string, TemplateFunction>
export type FunctionTable = Readonly<Record<string, TemplateFunction>>

/**
 * What a function can ask for. The budget pays for each character of a `string`, each item of a
 * `list` and the whole of a `deep` value, so a function that walks an argument asks for those.
 */
interface Types {
  string: string
  int: number
  bool: boolean
  list: Value[]
  map: Dict
  deep: Value
  /** Only looked at, or passed on. */
  any: Value
  /** Like `any`, and may be absent. */
  optional: Value
}

type Arguments<Wanted extends ReadonlyArray<keyof Types>> = {
  -readonly [Index in keyof Wanted]: Types[Wanted[Index]]
}

function accept(type: keyof Types, value: Value, position: number, budget: Budget): unknown {
  const refuse = (wanted: string): never => {
    throw new Refusal(`argument ${position + 1} must be ${wanted}, but is ${describe(value)}`)
  }
  if (value instanceof Absent && type !== "optional") throw new Refusal(value.reason)
  switch (type) {
    case "string":
      if (typeof value !== "string") return refuse("a string")
      budget.spendOnText(value.length)
      return value
    case "int":
      return Number(asInteger(value) ?? refuse("an integer"))
    case "bool":
      return typeof value === "boolean" ? value : refuse("a boolean")
    case "list":
      if (!Array.isArray(value)) return refuse("a list")
      budget.spendOnText(value.length)
      return value
    case "map":
      return value instanceof Map ? value : value === null ? new Map() : refuse("a map")
    case "deep":
      budget.spendOnWalk(value)
      return value
    default:
      return value
  }
}

function measured(result: Value, budget: Budget): Value {
  if (typeof result === "string") checkTextLength(result.length)
  else if (Array.isArray(result)) checkItemCount(result.length)
  else return result
  budget.spendOnText(result.length)
  return result
}

const wrongCount = (wanted: string, args: ReadonlyArray<Value>): Refusal =>
  new Refusal(`takes ${wanted} argument${/\b1$/.test(wanted) ? "" : "s"}, not ${args.length}`)

export function fixed<const Wanted extends ReadonlyArray<keyof Types>>(
  wanted: Wanted,
  run: (...args: [...Arguments<Wanted>, Budget]) => Value,
): TemplateFunction {
  return (args, budget) => {
    if (args.length !== wanted.length) throw wrongCount(`${wanted.length}`, args)
    const accepted = wanted.map((type, index) => accept(type, args[index] ?? null, index, budget))
    return measured(run(...(accepted as Arguments<Wanted>), budget), budget)
  }
}

export function variadic<const Wanted extends ReadonlyArray<keyof Types>, Rest extends keyof Types>(
  wanted: Wanted,
  rest: Rest,
  run: (...args: [...Arguments<Wanted>, Array<Types[Rest]>, Budget]) => Value,
): TemplateFunction {
  return (args, budget) => {
    if (args.length < wanted.length) throw wrongCount(`at least ${wanted.length}`, args)
    const accepted = args.map((value, index) => accept(wanted[index] ?? rest, value, index, budget))
    const others = accepted.splice(wanted.length) as Array<Types[Rest]>
    return measured(run(...(accepted as Arguments<Wanted>), others, budget), budget)
  }
}

/** For functions that do work for each character, which is far slower than copying it. */
export const perCharacter = (change: (text: string) => Value): TemplateFunction =>
  fixed(["string"], (text, budget) => {
    budget.spend(text.length / 2)
    return change(text)
  })
