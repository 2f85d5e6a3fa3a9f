import { callOf, CompileError, type Element, type Expr, RESERVED } from "./ast.ts"
import { type Token, tokenize, unquote } from "./lexer.ts"
import { expand } from "./macros.ts"
import { Boxed, type Value } from "./values.ts"

const MOST_CHARACTERS = 100_000
const MOST_DEPTH = 250
/** The binary operators, from the lowest precedence to the highest. */
const BINARY = [
  ["==", "!=", "<", "<=", ">", ">=", "in"],
  ["+", "-"],
  ["*", "/", "%"],
]
const KEYWORDS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
])

function numberOf({ kind, text, at }: Token, sign: 1 | -1): Value {
  if (kind === "double" && Number.isFinite(Number(text))) return sign * Number(text)
  const whole = kind === "double" ? undefined : BigInt(sign) * BigInt(text.replace(/u$/i, ""))
  if (kind === "int" && whole === BigInt.asIntN(64, whole ?? 0n)) return whole
  if (kind === "uint" && whole === BigInt.asUintN(64, whole ?? 0n)) return new Boxed("uint", whole)
  throw new CompileError(at, `invalid ${kind} literal`)
}

/** A long chain of `||` or `&&` becomes a shallow tree. */
function balanced(name: string, terms: ReadonlyArray<Expr>, offsets: ReadonlyArray<number>): Expr {
  if (terms.length === 1) return terms[0] as Expr
  const middle = Math.ceil(terms.length / 2)
  const left = balanced(name, terms.slice(0, middle), offsets.slice(0, middle - 1))
  const right = balanced(name, terms.slice(middle), offsets.slice(middle))
  return callOf(offsets[middle - 1] ?? 0, name, left, right)
}

class Parser {
  readonly #tokens: ReadonlyArray<Token>
  #position = 0
  #depth = 0

  constructor(source: string) {
    this.#tokens = tokenize(source)
  }

  whole(): Expr {
    const expr = this.#expression()
    if (this.#next.kind !== "end") this.#unexpected("<EOF>")
    return expr
  }

  get #next(): Token {
    return this.#tokens[this.#position] as Token
  }

  #take(): Token {
    return this.#tokens[this.#position++] as Token
  }

  #accept(...texts: ReadonlyArray<string>): Token | undefined {
    return texts.includes(this.#next.text) ? this.#take() : undefined
  }

  #expect(text: string): Token {
    return this.#accept(text) ?? this.#unexpected(`'${text}'`)
  }

  #unexpected(wanted: string): never {
    const { at, text } = this.#next
    throw new CompileError(at, `Syntax error: mismatched input '${text}' expecting ${wanted}`)
  }

  /** Chains count as nesting too, since each link deepens the tree. */
  #deepen(): void {
    if (++this.#depth <= MOST_DEPTH) return
    throw new CompileError(this.#next.at, `expression recursion limit exceeded: ${MOST_DEPTH}`)
  }

  #expression(): Expr {
    const depth = this.#depth
    this.#deepen()
    let expr = this.#logical("||")
    const question = this.#accept("?")
    if (question) {
      const then = this.#logical("||")
      this.#expect(":")
      expr = callOf(question.at, "_?_:_", expr, then, this.#expression())
    }
    this.#depth = depth
    return expr
  }

  #logical(operator: "||" | "&&"): Expr {
    const term = (): Expr => (operator === "||" ? this.#logical("&&") : this.#binary(0))
    const [terms, offsets]: [Array<Expr>, Array<number>] = [[term()], []]
    for (let token = this.#accept(operator); token; token = this.#accept(operator)) {
      offsets.push(token.at)
      terms.push(term())
    }
    return balanced(`_${operator}_`, terms, offsets)
  }

  #binary(level: number): Expr {
    const operators = BINARY[level]
    if (!operators) return this.#unary()
    const depth = this.#depth
    let left = this.#binary(level + 1)
    for (let token = this.#accept(...operators); token; token = this.#accept(...operators)) {
      this.#deepen()
      const name = token.text === "in" ? "@in" : `_${token.text}_`
      left = callOf(token.at, name, left, this.#binary(level + 1))
    }
    this.#depth = depth
    return left
  }

  #isNegativeNumber(): boolean {
    const after = this.#tokens[this.#position + 1]?.kind
    return this.#next.text === "-" && (after === "int" || after === "double")
  }

  #unary(): Expr {
    const first = this.#isNegativeNumber() ? undefined : this.#accept("!", "-")
    if (!first) return this.#member()
    let count = 1
    while (this.#accept(first.text)) count++
    return count % 2 === 0 ? this.#member() : callOf(first.at, `${first.text}_`, this.#member())
  }

  #member(): Expr {
    const depth = this.#depth
    let operand = this.#primary()
    for (let token = this.#accept(".", "["); token; token = this.#accept(".", "[")) {
      this.#deepen()
      const isOptional = this.#accept("?") !== undefined
      if (token.text === "[") {
        operand = callOf(token.at, isOptional ? "_[?_]" : "_[_]", operand, this.#expression())
        this.#expect("]")
        continue
      }
      const field = this.#word()
      const open = isOptional ? undefined : this.#accept("(")
      operand = open
        ? expand({ ...callOf(open.at, field, operand, ...this.#arguments()), isMember: true })
        : { kind: "select", at: token.at, operand, field, mode: isOptional ? "optional" : "value" }
    }
    this.#depth = depth
    return operand
  }

  #word(): string {
    const { kind, text } = this.#next
    if (kind !== "word" || text === "in" || KEYWORDS.has(text)) this.#unexpected("IDENTIFIER")
    return this.#take().text
  }

  #arguments(): Array<Expr> {
    const args: Array<Expr> = []
    if (this.#accept(")")) return args
    do args.push(this.#expression())
    while (this.#accept(","))
    this.#expect(")")
    return args
  }

  #elements(close: "]" | "}"): Array<Element> {
    const elements: Array<Element> = []
    while (this.#next.text !== close) {
      const isOptional = this.#accept("?") !== undefined
      const first = this.#expression()
      const value = close === "}" && this.#expect(":") && this.#expression()
      elements.push(value ? { key: first, value, isOptional } : { value: first, isOptional })
      if (!this.#accept(",")) break
    }
    this.#expect(close)
    return elements
  }

  #primary(): Expr {
    const { kind, text, at } = this.#next
    const literal = (value: Value): Expr => ({ kind: "literal", at, value })
    if (this.#isNegativeNumber() && this.#take()) return literal(numberOf(this.#take(), -1))
    if (kind === "quoted") return literal(unquote(this.#take()))
    if (kind === "int" || kind === "uint" || kind === "double")
      return literal(numberOf(this.#take(), 1))
    if (KEYWORDS.has(text)) return literal(KEYWORDS.get(this.#take().text) ?? null)
    if (this.#accept("[")) return { kind: "list", at, elements: this.#elements("]") }
    if (this.#accept("{")) return { kind: "map", at, elements: this.#elements("}") }
    if (this.#accept("(")) {
      const inner = this.#expression()
      this.#expect(")")
      return inner
    }
    if (!this.#accept(".") && kind !== "word") this.#unexpected("an expression")
    const name = this.#word()
    if (RESERVED.has(name)) throw new CompileError(at, `reserved identifier: ${name}`)
    const open = this.#accept("(")
    return open
      ? expand(callOf(open.at, name, ...this.#arguments()))
      : { kind: "identifier", at, name }
  }
}

export function parse(source: string): Expr {
  if (source.length <= MOST_CHARACTERS) return new Parser(source).whole()
  const sizes = `size: ${source.length}, limit ${MOST_CHARACTERS}`
  throw new CompileError(0, `expression code point size exceeds limit: ${sizes}`)
}
