// Estimates the highest cost of an expression in the same way as the real server.
import type { Call, Collection, Comprehension, Expr, Select } from "./ast.ts"
import type { Operand } from "./library/Overload.ts"
import { DURATION, DYN, OPTIONAL, paramOf, TIMESTAMP, type Type } from "./types.ts"

const UNBOUNDED = 2 ** 64
export const LIST_COST = 10
export const MAP_COST = 30
const SCALARS = new Set(["bool", "double", "int", "uint", DURATION, TIMESTAMP])

interface Estimate {
  readonly cost: number
  readonly size: number | undefined
  /**
   * The path to the value starts with a variable, followed by fields, `@items`, `@keys` and
   * `@values`.
   */
  readonly path: ReadonlyArray<string>
  /** The sizes of the keys and values of a collection that the expression builds. */
  readonly entries?: { readonly key: number; readonly value: number } | undefined
}

type Local = Omit<Estimate, "cost">

const isScalar = (type: Type): boolean =>
  SCALARS.has(type.name) || (type.name === OPTIONAL && isScalar(paramOf(type)))

const largest = (parts: ReadonlyArray<Estimate | undefined>): number =>
  parts.reduce((most, part) => Math.max(most, part ? (part.size ?? UNBOUNDED) : 0), 0)

const total = (parts: ReadonlyArray<Estimate | undefined>): number =>
  parts.reduce((sum, part) => sum + (part?.cost ?? 0), 0)

function joined(left?: Estimate, right?: Estimate): Estimate["entries"] {
  const [a, b] = [left?.entries, right?.entries]
  return a && b && { key: Math.max(a.key, b.key), value: Math.max(a.value, b.value) }
}

class Estimator {
  readonly #self: Type
  readonly #locals: Array<readonly [string, Local]> = []
  readonly #known = new Map<Expr, Estimate>()

  constructor(self: Type) {
    this.#self = self
  }

  of(expr: Expr): Estimate {
    const estimate = this.#known.get(expr) ?? this.#estimate(expr)
    this.#known.set(expr, estimate)
    return estimate
  }

  /**
   * The real server takes the first step of every path for `self`. So the items of a computed list,
   * whose path is just `@items`, count as being as large as `self`.
   */
  #sizeAt(path: ReadonlyArray<string>): number | undefined {
    let type = path.length > 0 ? this.#self : undefined
    for (const step of path.slice(1)) {
      if (step === "@items" || step === "@values") type = type?.params.at(-1)
      else if (step === "@keys") type = type?.name === "map" ? type.params[0] : undefined
      else type = type?.fields?.get(step)
    }
    return type && (type.maxSize ?? 0)
  }

  #sizeOf({ type = DYN }: Expr, path: ReadonlyArray<string>): number | undefined {
    return this.#sizeAt(path) ?? (isScalar(type) ? 1 : undefined)
  }

  #estimate(expr: Expr): Estimate {
    switch (expr.kind) {
      case "literal": {
        const { value } = expr
        const isSequence = typeof value === "string" || value instanceof Uint8Array
        return { cost: 0, path: [], size: isSequence ? Array.from<unknown>(value).length : 1 }
      }
      case "identifier": {
        const local = this.#locals.findLast(([name]) => name === expr.name)?.[1]
        const path = local?.path ?? [expr.name]
        return { ...local, cost: 1, path, size: this.#sizeOf(expr, path) ?? local?.size }
      }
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

  #select(expr: Select): Estimate {
    if (expr.named) return this.of(expr.named)
    const operand = this.of(expr.operand)
    const holder = expr.operand.type ?? DYN
    const isRead = expr.mode === "value" && (holder.name === "map" || holder.fields !== undefined)
    const path = expr.mode === "value" ? [...operand.path, expr.field] : []
    const cost = operand.cost + (isRead || expr.mode === "optional" ? 1 : 0)
    return { cost, path, size: this.#sizeOf(expr, path) }
  }

  #operand(expr: Expr): Operand {
    const { size, path } = this.of(expr)
    return {
      size: size ?? UNBOUNDED,
      itemSize: (path.length > 0 ? this.#sizeAt([...path, "@items"]) : undefined) ?? UNBOUNDED,
      type: expr.type ?? DYN,
      value: expr.kind === "literal" ? expr.value : undefined,
    }
  }

  #call(expr: Call): Estimate {
    const { name, args, overloads = [] } = expr
    const parts = args.map((arg) => this.of(arg))
    const [first, second, third] = parts
    if (name === "dyn" && first) return { ...first, cost: first.cost + 1, path: [] }
    if (name === "_?_:_") {
      const cost = (first?.cost ?? 0) + Math.max(total([second]), total([third]))
      return { cost, path: [], size: largest([second, third]), entries: joined(second, third) }
    }
    const operands = args.map((arg) => this.#operand(arg)) as [Operand, Operand, Operand]
    const costs = overloads.map((overload) => overload.cost?.(...operands) ?? { cost: 1 })
    const cost = total(parts) + Math.max(0, ...costs.map((one) => one.cost))
    const indexed = overloads.findLast(({ params }) => /^(list|map)$/.test(params[0]?.name ?? ""))
    if (name === "_[_]" && indexed && first) {
      const path = [...first.path, indexed.params[0]?.name === "list" ? "@items" : "@values"]
      return { cost, path, size: first.entries?.value ?? this.#sizeOf(expr, path) }
    }
    const sizes = costs.flatMap(({ size }) => size ?? [])
    const size = sizes.length > 0 ? Math.max(...sizes) : this.#sizeOf(expr, [])
    const adds = name === "_+_" || name === "@append"
    return { cost, path: [], size, entries: adds ? joined(first, second) : undefined }
  }

  #collection({ kind, elements }: Collection): Estimate {
    const keys = elements.map(({ key }) => key && this.of(key))
    const values = elements.map(({ value }) => this.of(value))
    return {
      cost: (kind === "list" ? LIST_COST : MAP_COST) + total(keys) + total(values),
      path: [],
      size: elements.length,
      entries: { key: kind === "list" ? 1 : largest(keys), value: largest(values) },
    }
  }

  #comprehension(expr: Comprehension): Estimate {
    const [range, initial] = [this.of(expr.range), this.of(expr.initial)]
    const isList = expr.range.type?.name === "list"
    const key = { path: [...range.path, isList ? "@indices" : "@keys"], size: range.entries?.key }
    const value = {
      path: [...range.path, isList ? "@items" : "@values"],
      size: range.entries?.value,
    }
    const iterated = expr.variables.length === 1 && isList ? [value] : [key, value]
    const outside = this.#locals.length
    this.#locals.push([expr.accumulator, initial])
    expr.variables.forEach((name, index) => this.#locals.push([name, iterated[index] ?? value]))
    const [condition, step] = [this.of(expr.condition), this.of(expr.step)]
    this.#locals.length = outside + 1
    const result = this.of(expr.result)
    this.#locals.length = outside
    const count = range.size ?? UNBOUNDED
    const cost = total([range, initial, result]) + count * total([condition, step])
    if (expr.range.kind === "list" && expr.variables[0] === "@unused") {
      return { ...result, cost, path: [] }
    }
    if (expr.initial.kind === "literal") return { cost, path: [], size: 1 }
    return { cost, path: [], size: count, entries: step.entries }
  }
}

/** `self` is the type whose sizes bound the values. */
export const estimateCost = (expr: Expr, self: Type): number => new Estimator(self).of(expr).cost
