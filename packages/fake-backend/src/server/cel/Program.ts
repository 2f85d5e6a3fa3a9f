// CEL as Kubernetes 1.34 sets it up: parsed, type-checked, and run within a budget.
import { CompileError, type Expr } from "./ast.ts"
import { Checker, type Declarations } from "./checker.ts"
import { type Bindings, CostExceeded, Evaluation } from "./evaluate.ts"
import { literalErrors } from "./literals.ts"
import { parse } from "./parser.ts"
import type { Type } from "./types.ts"
import { EvaluationError, type Value } from "./values.ts"

export interface Program {
  readonly expr: Expr
  readonly type: Type
  /** The declared variables that it reads. */
  readonly used: ReadonlySet<string>
}

/** The total cost that all expressions may spend on one write. */
export class Budget {
  remaining: number

  constructor(remaining = 10_000_000) {
    this.remaining = remaining
  }

  get isSpent(): boolean {
    return this.remaining < 0
  }
}

export const OUT_OF_BUDGET =
  "validation failed due to running out of cost budget, no further validation rules will be run"

const MOST_ERRORS = 100

function describe(source: string, { at, message }: CompileError): string {
  const before = source.slice(0, at).split("\n")
  const column = before.at(-1)?.length ?? 0
  const line = source.split("\n")[before.length - 1] ?? ""
  const excerpt = line.length > 16_384 ? "" : `\n | ${line}\n | ${".".repeat(column)}^`
  return `ERROR: <input>:${before.length}:${column + 1}: ${message}${excerpt}`
}

/** Returns the compiled program, or the compiler's error messages. */
export function compile(source: string, declarations: Declarations): Program | string {
  try {
    const expr = parse(source)
    const checker = new Checker(declarations)
    const type = checker.check(expr)
    const errors = checker.errors.length > 0 ? checker.errors : literalErrors(expr)
    if (errors.length === 0) return { expr, type, used: checker.used }
    const first = errors.toSorted((a, b) => a.at - b.at).slice(0, MOST_ERRORS)
    return first.map((error) => describe(source, error)).join("\n")
  } catch (error) {
    if (error instanceof CompileError) return describe(source, error)
    throw error
  }
}

/** Returns the program's value or its error, and charges its cost to the budget. */
export function run({ expr }: Program, bindings: Bindings, budget: Budget): Value | Error {
  const evaluation = new Evaluation(bindings)
  try {
    return evaluation.valueOf(expr)
  } catch (error) {
    if (error instanceof EvaluationError || error instanceof CostExceeded) return error
    // `replace` can produce a string beyond JavaScript's maximum length, which throws a RangeError.
    if (error instanceof RangeError) return new CostExceeded()
    throw error
  } finally {
    budget.remaining -= evaluation.cost
  }
}

const MOST_MESSAGE_LENGTH = 5120

/** Returns the result of a `messageExpression`, or `""` unless it is a short string of one line. */
export function messageFrom(result: Value | Error | undefined): string {
  const message = typeof result === "string" ? result.trim() : ""
  return message.length > MOST_MESSAGE_LENGTH || message.includes("\n") ? "" : message
}
