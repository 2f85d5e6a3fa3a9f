import type { Overload } from "./library/Overload.ts"
import type { Type } from "./types.ts"
import type { Value } from "./values.ts"

interface Located {
  /** The offset in the source that an error points at. */
  readonly at: number
  /** The checker sets it. */
  type?: Type
}

interface Literal extends Located {
  readonly kind: "literal"
  readonly value: Value
}

export interface Identifier extends Located {
  readonly kind: "identifier"
  readonly name: string
  /** The checker sets it when the name is that of a type. */
  constant?: Value
}

export interface Select extends Located {
  readonly kind: "select"
  readonly operand: Expr
  readonly field: string
  /** `a.b`, `has(a.b)` or `a.?b`. */
  readonly mode: "value" | "presence" | "optional"
  /** The checker sets it when the whole selection is a dotted name, such as that of a type. */
  named?: Identifier
}

/** Operators are calls too. The checker rewrites `sets.contains(a, b)` as a call without a receiver. */
export interface Call extends Located {
  readonly kind: "call"
  name: string
  /** In a member call such as `a.f(b)`, the first argument is the receiver. */
  isMember: boolean
  args: ReadonlyArray<Expr>
  /** The checker sets this to the overloads that fit the static types. */
  overloads?: ReadonlyArray<Overload>
}

/** An item of a list, or an entry of a map. An optional one is left out when it has no value. */
export interface Element {
  readonly key?: Expr
  readonly value: Expr
  readonly isOptional: boolean
}

export interface Collection extends Located {
  readonly kind: "list" | "map"
  readonly elements: ReadonlyArray<Element>
}

/** What the macros expand to: a fold over a list or a map. */
export interface Comprehension extends Located {
  readonly kind: "comprehension"
  readonly range: Expr
  /** One variable is the list's item or the map's key. Two are the index or key, and the value. */
  readonly variables: ReadonlyArray<string>
  readonly accumulator: string
  readonly initial: Expr
  readonly condition: Expr
  readonly step: Expr
  readonly result: Expr
}

export type Expr = Literal | Identifier | Select | Call | Collection | Comprehension

export class CompileError extends Error {
  readonly at: number

  constructor(at: number, message: string) {
    super(message)
    this.at = at
  }
}

export const callOf = (at: number, name: string, ...args: ReadonlyArray<Expr>): Call => ({
  kind: "call",
  at,
  name,
  isMember: false,
  args,
})

export function childrenOf(expr: Expr): ReadonlyArray<Expr> {
  switch (expr.kind) {
    case "select":
      return expr.named ? [] : [expr.operand]
    case "call":
      return expr.args
    case "list":
    case "map":
      return expr.elements.flatMap(({ key, value }) => (key ? [key, value] : [value]))
    case "comprehension":
      return [expr.range, expr.initial, expr.condition, expr.step, expr.result]
    default:
      return []
  }
}

export const RESERVED: ReadonlySet<string> = new Set(
  "true false null in as break const continue else for function if import let loop package namespace return var void while".split(
    " ",
  ),
)
