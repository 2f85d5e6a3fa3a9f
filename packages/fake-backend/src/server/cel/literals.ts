// The mistakes in literals that Kubernetes reports when an expression is compiled.
import { type Call, childrenOf, type Collection, CompileError, type Expr } from "./ast.ts"
import { Evaluation } from "./evaluate.ts"
import { formatProblem } from "./library/formatting.ts"
import { DYN, formatType, isSameType, paramOf, type Type } from "./types.ts"
import { EvaluationError, type Value } from "./values.ts"

/**
 * The compiler calls these functions when their argument is a literal, to report a malformed one
 * early.
 */
const TRIED = new Set(["duration", "timestamp", "matches", "find", "findAll"])

const CONVERSIONS = new Set(
  "bool bytes double duration dyn int string timestamp type uint".split(" "),
)

const isConstant = (expr: Expr): boolean =>
  (expr.kind === "call" ? CONVERSIONS.has(expr.name) : /^(literal|list|map)$/.test(expr.kind)) &&
  childrenOf(expr).every(isConstant)

/** The real server converts constants ahead of time, so `int('a')` never gets to run. */
function badConversion(call: Call): ReadonlyArray<CompileError> {
  try {
    if (isConstant(call)) new Evaluation(() => undefined).valueOf(call)
    return []
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error
    return [new CompileError(call.at, error.message)]
  }
}

function mixedTypes({ elements }: Collection): ReadonlyArray<CompileError> {
  const typed = (expr: Expr, isOptional = false): readonly [Expr, Type] => [
    expr,
    isOptional ? paramOf(expr.type ?? DYN) : (expr.type ?? DYN),
  ]
  const keys = elements.flatMap(({ key }) => (key ? [typed(key)] : []))
  return [keys, elements.map(({ value, isOptional }) => typed(value, isOptional))].flatMap(
    (all) => {
      const wanted = all[0]?.[1] ?? DYN
      const [odd, found = DYN] = all.find(([, type]) => !isSameType(type, wanted)) ?? []
      const message = `expected type '${formatType(wanted)}' but found '${formatType(found)}'`
      return odd ? [new CompileError(odd.at, message)] : []
    },
  )
}

function badArgument(call: Call): ReadonlyArray<CompileError> {
  const { at, name, args, overloads = [] } = call
  const [first, second] = args
  if (name === "format" && first?.kind === "literal" && second?.kind === "list") {
    const types = second.elements.map(({ value }) => value.type ?? DYN)
    const problem = formatProblem(first.value as string, types)
    return problem ? [new CompileError(at, problem)] : []
  }
  const argument = second ?? first
  if (!TRIED.has(name) || argument?.kind !== "literal") return badConversion(call)
  try {
    const values: ReadonlyArray<Value> = second ? ["", argument.value, 0n] : [argument.value]
    overloads[0]?.run(...values)
    return []
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error
    return [new CompileError(argument.at, `invalid ${name} argument`)]
  }
}

export function literalErrors(root: Expr): ReadonlyArray<CompileError> {
  const errors: Array<CompileError> = []
  const seen = new Set<Expr>()
  function visit(expr: Expr, mayMix: boolean): void {
    if (seen.has(expr)) return
    seen.add(expr)
    if (expr.kind === "call") errors.push(...badArgument(expr))
    else if ((expr.kind === "list" || expr.kind === "map") && !mayMix)
      errors.push(...mixedTypes(expr))
    const formats = expr.kind === "call" && expr.name === "format"
    for (const child of childrenOf(expr)) visit(child, mayMix || formats)
  }
  visit(root, false)
  return errors
}
