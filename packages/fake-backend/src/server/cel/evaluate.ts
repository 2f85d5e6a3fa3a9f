import type { Call, Collection, Comprehension, Expr, Identifier, Select } from "./ast.ts"
import { LIST_COST, MAP_COST } from "./estimate.ts"
import type { Operand } from "./library/Overload.ts"
import { DYN, listOf, type Type, typeNamed } from "./types.ts"
import {
  BuiltMap,
  CelMap,
  EvaluationError,
  fail,
  isList,
  isOptional,
  optional,
  typeNameOf,
  type Value,
} from "./values.ts"

/** The values of the declared variables. */
export type Bindings = (name: string) => Value | undefined

const MOST_COST = 1_000_000

/** This error ends the evaluation. Unlike an `EvaluationError`, `||` and `&&` cannot absorb it. */
export class CostExceeded extends Error {
  constructor() {
    super("operation cancelled: actual cost limit exceeded")
  }
}

function sizeOf(value: Value): number {
  if (typeof value === "string" || value instanceof Uint8Array || isList(value)) return value.length
  return value instanceof CelMap ? value.size : 1
}

function operandOf(value: Value): Operand {
  const size = sizeOf(value)
  if (!isList(value)) return { size, itemSize: 0, type: typeNamed(typeNameOf(value)), value }
  return {
    size,
    get itemSize() {
      return size && value.reduce<number>((sum, item) => sum + sizeOf(item), 0) / size
    },
    type: listOf(typeNamed(typeNameOf(value[0] ?? null))),
    value,
  }
}

function hasType(value: Value, type: Type): boolean {
  if (type.isVariable || type.name === DYN.name) return true
  if (typeNameOf(value) !== type.name) return false
  const first = isOptional(value) ? value.value : isList(value) ? value[0] : undefined
  return first === undefined || hasType(first, type.params[0] ?? DYN)
}

/** One run of one expression. */
export class Evaluation {
  cost = 0
  readonly #bindings: Bindings
  readonly #locals: Array<[string, Value | EvaluationError]> = []

  constructor(bindings: Bindings) {
    this.#bindings = bindings
  }

  valueOf(expr: Expr): Value {
    switch (expr.kind) {
      case "literal":
        return expr.value
      case "identifier":
        return this.#identifier(expr)
      case "select":
        return this.#select(expr)
      case "call":
        return this.#call(expr)
      case "list":
      case "map":
        return this.#collection(expr)
      case "comprehension":
        return this.#comprehension(expr)
    }
  }

  #spend(cost: number): void {
    if ((this.cost += cost) > MOST_COST) throw new CostExceeded()
  }

  #attempt(expr: Expr): Value | EvaluationError {
    try {
      return this.valueOf(expr)
    } catch (error) {
      if (error instanceof EvaluationError) return error
      throw error
    }
  }

  #identifier({ name, constant }: Identifier): Value {
    if (constant) return constant
    this.#spend(1)
    const local = this.#locals.findLast(([other]) => other === name)
    const value = local ? local[1] : this.#bindings(name)
    if (value instanceof EvaluationError) throw value
    return value === undefined ? fail(`no such attribute(s): ${name}`) : value
  }

  #select({ named, operand, field, mode }: Select): Value {
    if (named) return this.#identifier(named)
    const given = this.valueOf(operand)
    if (mode !== "presence") this.#spend(1)
    const holder = isOptional(given) ? given.value : given
    const found = holder instanceof CelMap ? holder.get(field) : undefined
    if (mode === "presence") return found !== undefined
    if (mode === "optional" || isOptional(given)) return optional(found)
    return found === undefined ? fail(`no such key: ${field}`) : found
  }

  /**
   * Evaluates `||` or `&&`. A decisive value on either side wins, even if the other side is an
   * error.
   */
  #logical(decisive: boolean, left: Expr, right: Expr): Value {
    const first = this.#attempt(left)
    if (first === decisive) return decisive
    const second = this.#attempt(right)
    if (second === decisive) return decisive
    if (first === !decisive && second === !decisive) return !decisive
    throw [first, second].find((one) => one instanceof EvaluationError) ?? fail("no such overload")
  }

  #call({ name, args, overloads = [] }: Call): Value {
    const [first, second, third] = args as [Expr, Expr, Expr]
    switch (name) {
      case "_&&_":
      case "_||_":
        return this.#logical(name === "_||_", first, second)
      case "_?_:_": {
        const test = this.valueOf(first)
        return typeof test === "boolean"
          ? this.valueOf(test ? second : third)
          : fail("no such overload")
      }
      case "@not_strictly_false":
        this.#spend(1)
        return this.#attempt(first) !== false
      case "or":
      case "orValue": {
        const given = this.valueOf(first)
        if (!isOptional(given)) fail("no such overload")
        return given.value === undefined
          ? this.valueOf(second)
          : name === "or"
            ? given
            : given.value
      }
    }
    const values = args.map((arg) => this.valueOf(arg))
    const { run, cost } =
      overloads.find(({ params }) => values.every((one, at) => hasType(one, params[at] ?? DYN))) ??
      fail("no such overload")
    // The cost is charged first, so that a call that exceeds the limit is never made.
    this.#spend(cost?.(...(values.map(operandOf) as [Operand, Operand, Operand])).cost ?? 1)
    return run(...values)
  }

  #collection({ kind, elements }: Collection): Value {
    // The real server builds a collection of literals once, and free of charge.
    if (elements.some(({ value }) => value.kind !== "literal"))
      this.#spend(kind === "list" ? LIST_COST : MAP_COST)
    const entries = elements.flatMap((element): Array<readonly [Value, Value]> => {
      const key = element.key ? this.valueOf(element.key) : null
      const value = this.valueOf(element.value)
      if (!element.isOptional) return [[key, value]]
      if (!isOptional(value)) fail("cannot initialize optional entry from non-optional value")
      return value.value === undefined ? [] : [[key, value.value]]
    })
    return kind === "list" ? entries.map(([, value]) => value) : new BuiltMap(entries)
  }

  #comprehension(expr: Comprehension): Value {
    const range = this.valueOf(expr.range)
    if (!isList(range) && !(range instanceof CelMap)) {
      fail(`got '${typeNameOf(range)}', expected iterable type`)
    }
    const accumulator: [string, Value | EvaluationError] = [
      expr.accumulator,
      this.valueOf(expr.initial),
    ]
    const [first = "", second] = expr.variables
    const outside = this.#locals.length
    try {
      this.#locals.push(accumulator)
      for (const [index, item] of (isList(range) ? range : range.keys()).entries()) {
        if (second === undefined) this.#locals.push([first, item])
        else if (isList(range)) this.#locals.push([first, BigInt(index)], [second, item])
        else this.#locals.push([first, item], [second, range.get(item) ?? null])
        const goesOn = this.valueOf(expr.condition) !== false
        if (goesOn) accumulator[1] = this.#attempt(expr.step)
        this.#locals.length = outside + 1
        if (!goesOn) break
      }
      return this.valueOf(expr.result)
    } finally {
      this.#locals.length = outside
    }
  }
}
