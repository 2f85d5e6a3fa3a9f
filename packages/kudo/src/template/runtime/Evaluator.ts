import { didYouMean } from "#core"
import { formatValue } from "../format/printf.ts"
import type { Functions } from "../functions/signature.ts"
import { LIMITS } from "../limits.ts"
import type { Block, Command, Expression, Node, Pipeline, Tree } from "../syntax/tree.ts"
import { errorAt, Refusal } from "../TemplateError.ts"
import { type Budget, checkItemCount, checkTextLength } from "./Budget.ts"
import { mendText } from "./bytes.ts"
import { Absent, asInteger, describe, isNil, isTruthy, sortedEntries, type Value } from "./value.ts"

export interface Environment {
  readonly functions: Functions
  readonly budget: Budget
  /** `and` and `or` evaluate every argument, as they did in the Go that KUDO was built with. */
  readonly eagerLogic?: boolean
  /** Turns an action's value into text. */
  readonly print?: (value: Value) => string
}

type Jump = "break" | "continue" | undefined

/** Blocks and template calls multiply, so their sum needs a bound of its own. */
const DEEPEST_STACK = 5 * LIMITS.depth

const printAsGo = (value: Value): string => (isNil(value) ? "<no value>" : formatValue(value))

/** Runs one parsed template once. */
export class Evaluator {
  readonly #tree: Tree
  readonly #environment: Environment
  readonly #dot: Value
  #scopes: Array<Map<string, Value>>
  #output = ""
  #calls = 0
  #stack = 0
  /** The offset that a refusal is reported at. */
  #at = 0

  constructor(tree: Tree, dot: Value, environment: Environment) {
    this.#tree = tree
    this.#environment = environment
    this.#dot = dot
    this.#scopes = [new Map([["$", dot]])]
  }

  text(): string {
    this.#located(() => this.#list(this.#tree.body, this.#dot))
    return mendText(this.#output)
  }

  value<A>(pipeline: Pipeline, finish: (value: Value) => A): A {
    return this.#located(() => finish(this.#pipeline(pipeline, this.#dot)))
  }

  #located<A>(run: () => A): A {
    try {
      return run()
    } catch (error) {
      throw error instanceof Refusal ? errorAt(this.#tree.source, this.#at, error.message) : error
    }
  }

  #write(text: string): void {
    checkTextLength(this.#output.length + text.length)
    this.#environment.budget.spendOnText(text.length)
    this.#output += text
  }

  #list(nodes: ReadonlyArray<Node>, dot: Value): Jump {
    if (++this.#stack > DEEPEST_STACK) throw new Refusal("blocks and templates nest too deeply")
    let jump: Jump
    for (const node of nodes) {
      jump = this.#node(node, dot)
      if (jump !== undefined) break
    }
    this.#stack--
    return jump
  }

  #node(node: Node, dot: Value): Jump {
    const { budget, print = printAsGo } = this.#environment
    this.#at = node.at
    budget.spend(1)
    switch (node.type) {
      case "text":
        this.#write(node.text)
        return undefined
      case "action": {
        const value = this.#pipeline(node.pipeline, dot)
        if (node.pipeline.variables.length > 0) return undefined
        budget.spendOnWalk(value)
        this.#write(print(value))
        return undefined
      }
      case "template":
        this.#invoke(node, node.pipeline ? this.#pipeline(node.pipeline, dot) : null)
        return undefined
      case "break":
      case "continue":
        return node.type
      default: {
        this.#scopes.push(new Map())
        const jump = node.type === "range" ? this.#range(node, dot) : this.#branch(node, dot)
        this.#scopes.pop()
        return jump
      }
    }
  }

  #invoke({ name, at }: { readonly name: string; readonly at: number }, dot: Value): void {
    this.#at = at
    const body = this.#tree.definitions.get(name)
    if (body === undefined) throw new Refusal(`the template "${name}" is not defined in this file`)
    if (++this.#calls > LIMITS.depth) {
      throw new Refusal(`templates call each other deeper than the limit of ${LIMITS.depth} levels`)
    }
    const scopes = this.#scopes
    this.#scopes = [new Map([["$", dot]])]
    this.#list(body, dot)
    this.#scopes = scopes
    this.#calls--
  }

  #branch({ type, pipeline, body, otherwise }: Block, dot: Value): Jump {
    const value = this.#pipeline(pipeline, dot)
    if (!isTruthy(value)) return this.#list(otherwise, dot)
    return this.#list(body, type === "with" ? value : dot)
  }

  #range({ pipeline, body, otherwise }: Block, dot: Value): Jump {
    const value = this.#pipeline(pipeline, dot)
    this.#at = pipeline.at
    if (value instanceof Map) this.#environment.budget.spendOnKeys(value)
    const entries = entriesOf(value, pipeline.variables.length)
    this.#environment.budget.spend(entries.length)
    if (entries.length === 0) return this.#list(otherwise, dot)
    const [itemName, keyName] = pipeline.variables.toReversed()
    for (const [key, item] of entries) {
      if (keyName !== undefined) this.#scopeOf(keyName).set(keyName, key)
      if (itemName !== undefined) this.#scopeOf(itemName).set(itemName, item)
      this.#scopes.push(new Map())
      const jump = this.#list(body, item)
      this.#scopes.pop()
      if (jump === "break") break
    }
    return undefined
  }

  #scopeOf(variable: string): Map<string, Value> {
    const scope = this.#scopes.findLast((variables) => variables.has(variable))
    if (scope === undefined) throw new Refusal(`the variable ${variable} is not defined`)
    return scope
  }

  #pipeline({ commands, variables, assigns, at }: Pipeline, dot: Value): Value {
    let piped: Value | undefined
    for (const command of commands) piped = this.#command(command, dot, piped)
    const value = piped ?? null
    for (const name of variables) {
      this.#at = at
      const scope = assigns ? this.#scopeOf(name) : this.#scopes.at(-1)
      scope?.set(name, value)
    }
    return value
  }

  #command([head, ...args]: Command, dot: Value, piped: Value | undefined): Value {
    if (head.type === "function") return this.#call(head, args, dot, piped)
    this.#at = head.at
    if (args.length > 0 || piped !== undefined) {
      throw new Refusal("this is not a function, so it takes no arguments")
    }
    if (head.type === "literal" && head.value === null) throw new Refusal("nil is not a command")
    return this.#expression(head, dot)
  }

  #expression(expression: Expression, dot: Value): Value {
    this.#at = expression.at
    this.#environment.budget.spend(1)
    switch (expression.type) {
      case "literal":
        return expression.value
      case "dot":
        return dot
      case "variable":
        return this.#scopeOf(expression.name).get(expression.name) ?? null
      case "function":
        return this.#call(expression, [], dot, undefined)
      case "group":
        return this.#pipeline(expression.pipeline, dot)
      case "fields": {
        const start = this.#expression(expression.of, dot)
        this.#at = expression.at
        this.#environment.budget.spend(expression.names.length - 1)
        return expression.names.reduce(fieldOf, start)
      }
    }
  }

  #call(
    { name, at }: { readonly name: string; readonly at: number },
    operands: ReadonlyArray<Expression>,
    dot: Value,
    piped: Value | undefined,
  ): Value {
    const { functions, budget, eagerLogic } = this.#environment
    const decisive = eagerLogic ? undefined : name === "or" || (name === "and" ? false : undefined)
    const args: Value[] = []
    for (const operand of operands) {
      const value = this.#expression(operand, dot)
      if (decisive !== undefined && isTruthy(value) === decisive) return value
      args.push(value)
    }
    if (piped !== undefined) args.push(piped)
    this.#at = at
    try {
      const called = functions.get(name)
      if (called === undefined) throw new Refusal("there is no such function")
      return called(args, budget)
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(`${name}: ${error.message}`) : error
    }
  }
}

function fieldOf(value: Value, name: string): Value {
  if (value instanceof Absent) return value
  if (!(value instanceof Map)) throw new Refusal(`cannot read .${name} of ${describe(value)}`)
  const field = value.get(name)
  if (field !== undefined) return field
  throw new Refusal(`there is no key "${name}"${didYouMean(name, value.keys())}`)
}

function entriesOf(value: Value, variables: number): ReadonlyArray<readonly [Value, Value]> {
  if (isNil(value)) return []
  if (Array.isArray(value)) return value.map((item, index) => [BigInt(index), item])
  if (value instanceof Map) return sortedEntries(value)
  const count = asInteger(value)
  if (count === undefined) throw new Refusal(`cannot range over ${describe(value)}`)
  if (variables > 1) throw new Refusal("a range over a number takes one variable")
  checkItemCount(Number(count))
  return Array.from({ length: Number(count) }, (_, index) => [null, BigInt(index)])
}
