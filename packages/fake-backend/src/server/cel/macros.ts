// The expansions are those of the real server, since the cost of a rule is counted on them.
import { type Call, callOf, CompileError, type Comprehension, type Expr } from "./ast.ts"
import type { Value } from "./values.ts"

const ACCUMULATOR = "@result"

type Fold = Pick<Comprehension, "initial" | "step"> & Partial<Comprehension>

/** The number of loop variables of each macro, by its name and its number of arguments. */
const VARIABLES: Readonly<Record<string, number>> = {
  "all/2": 1,
  "all/3": 2,
  "exists/2": 1,
  "exists/3": 2,
  "exists_one/2": 1,
  "exists_one/3": 2,
  "existsOne/3": 2,
  "filter/2": 1,
  "map/2": 1,
  "map/3": 1,
  "transformList/3": 2,
  "transformList/4": 2,
  "transformMap/3": 2,
  "transformMap/4": 2,
  "transformMapEntry/3": 2,
  "transformMapEntry/4": 2,
  "optMap/2": 1,
  "optFlatMap/2": 1,
}

function variablesOf(args: ReadonlyArray<Expr>): ReadonlyArray<string> {
  return args.map((arg, index) => {
    if (arg.kind !== "identifier") throw new CompileError(arg.at, "argument must be a simple name")
    const [first] = args
    if (index > 0 && first?.kind === "identifier" && first.name === arg.name) {
      throw new CompileError(arg.at, `duplicate variable name: ${arg.name}`)
    }
    return arg.name
  })
}

function expandHas([field]: ReadonlyArray<Expr>, at: number): Expr {
  if (field?.kind === "select" && field.mode === "value") return { ...field, at, mode: "presence" }
  throw new CompileError(field?.at ?? at, "invalid argument to has() macro")
}

/** Expands a macro. Any other call is returned unchanged. */
export function expand(call: Call): Expr {
  const { at, name, isMember } = call
  if (!isMember) return name === "has" && call.args.length === 1 ? expandHas(call.args, at) : call
  const [range, ...args] = call.args
  const [count, body] = [VARIABLES[`${name}/${args.length}`], args.at(-1)]
  if (!count || !range || !body) return call
  const variables = variablesOf(args.slice(0, count))
  const [first = ""] = variables

  const apply = (operator: string, ...operands: Array<Expr>): Call =>
    callOf(at, operator, ...operands)
  const literal = (value: Value): Expr => ({ kind: "literal", at, value })
  const named = (variable: string): Expr => ({ kind: "identifier", at, name: variable })
  const soFar = (): Expr => named(ACCUMULATOR)
  const list = (...items: Array<Expr>): Expr => ({
    kind: "list",
    at,
    elements: items.map((value) => ({ value, isOptional: false })),
  })
  const fold = (parts: Fold): Expr => ({
    kind: "comprehension",
    at,
    range,
    variables,
    accumulator: ACCUMULATOR,
    condition: literal(true),
    result: soFar(),
    ...parts,
  })
  const onlyIf = (test: Expr | undefined, step: Expr): Expr =>
    test ? apply("_?_:_", test, step, soFar()) : step
  const filter = args.length > count + 1 ? args[count] : undefined

  switch (name) {
    case "all":
      return fold({
        initial: literal(true),
        condition: apply("@not_strictly_false", soFar()),
        step: apply("_&&_", soFar(), body),
      })
    case "exists":
      return fold({
        initial: literal(false),
        condition: apply("@not_strictly_false", apply("!_", soFar())),
        step: apply("_||_", soFar(), body),
      })
    case "exists_one":
    case "existsOne":
      return fold({
        initial: literal(0n),
        step: onlyIf(body, apply("_+_", soFar(), literal(1n))),
        result: apply("_==_", soFar(), literal(1n)),
      })
    case "filter":
      return fold({
        initial: list(),
        step: onlyIf(body, apply("@append", soFar(), list(named(first)))),
      })
    case "map":
    case "transformList":
      return fold({ initial: list(), step: onlyIf(filter, apply("@append", soFar(), list(body))) })
    case "transformMap":
    case "transformMapEntry": {
      const entry = name === "transformMap" ? [named(first), body] : [body]
      const step = onlyIf(filter, apply("cel.@mapInsert", soFar(), ...entry))
      return fold({ initial: { kind: "map", at, elements: [] }, step })
    }
    default: {
      // `optMap` and `optFlatMap` fold over an empty list, only to bind the optional's value to the
      // variable.
      const bound = fold({
        range: list(),
        variables: ["@unused"],
        accumulator: first,
        initial: { ...apply("value", range), isMember: true },
        condition: literal(false),
        step: named(first),
        result: body,
      })
      const present = name === "optMap" ? apply("optional.of", bound) : bound
      const test = { ...apply("hasValue", range), isMember: true }
      return apply("_?_:_", test, present, apply("optional.none"))
    }
  }
}
