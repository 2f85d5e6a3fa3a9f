import { LIMITS } from "../limits.ts"
import { errorAt, Refusal, type Source } from "../TemplateError.ts"
import { type Token, tokenize } from "./lexer.ts"
import { characterLiteral, numberLiteral, stringLiteral } from "./literals.ts"
import type { Block, Command, Expression, Node, Pipeline, Tree } from "./tree.ts"

/** Says why a function cannot be called, or nothing if it can. */
export type FunctionCheck = (name: string) => string | undefined

const KEYWORDS = new Set("block break continue define else end if range template with".split(" "))
const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["nil", null],
])

const isBlank = (body: ReadonlyArray<Node>): boolean =>
  body.every((node) => node.type === "text" && node.text.trim() === "")

/** Parses Go's text/template language. It throws `TemplateError`, and nothing else. */
export function parse(source: Source, checkFunction: FunctionCheck): Tree {
  if (source.text.length > LIMITS.source) {
    throw errorAt(source, 0, `the template is longer than the limit of ${LIMITS.source} characters`)
  }
  return new Parser(source, checkFunction).tree()
}

class Parser {
  readonly #source: Source
  readonly #checkFunction: FunctionCheck
  readonly #tokens: Generator<Token, Token>
  readonly #ahead: Token[] = []
  readonly #definitions = new Map<string, ReadonlyArray<Node>>()
  /** One set of names per open block. */
  #scopes = [new Set(["$"])]
  #loops = 0
  #depth = 0

  constructor(source: Source, checkFunction: FunctionCheck) {
    this.#source = source
    this.#checkFunction = checkFunction
    this.#tokens = tokenize(source)
  }

  tree(): Tree {
    const { nodes, stop } = this.#list()
    if (stop.type !== "eof") this.#fail(stop, `{{${stop.text}}} has no block to belong to`)
    return { source: this.#source, body: nodes, definitions: this.#definitions }
  }

  #peek(distance = 0): Token {
    for (;;) {
      const token = this.#ahead[distance]
      if (token !== undefined) return token
      const last = this.#ahead.at(-1)
      if (last?.type === "eof") return last
      this.#ahead.push(this.#tokens.next().value)
    }
  }

  #next(): Token {
    const token = this.#peek()
    if (token.type !== "eof") this.#ahead.shift()
    return token
  }

  #sees(symbol: string, distance = 0): boolean {
    const token = this.#peek(distance)
    return token.text === symbol && token.type !== "text"
  }

  #expect(symbol: string): void {
    if (!this.#sees(symbol)) this.#unexpected(this.#peek(), symbol)
    this.#next()
  }

  #fail({ at }: { readonly at: number }, detail: string): never {
    throw errorAt(this.#source, at, detail)
  }

  #unexpected(token: Token, wanted: string): never {
    const found = token.type === "string" ? "a string" : token.text.slice(0, 40)
    return this.#fail(token, `expected ${wanted}, found ${found}`)
  }

  #nested<A>(token: Token, read: () => A): A {
    if (++this.#depth > LIMITS.depth) {
      this.#fail(token, `nested deeper than the limit of ${LIMITS.depth} levels`)
    }
    const result = read()
    this.#depth--
    return result
  }

  #literal<A>(token: Token, read: (text: string) => A): A {
    try {
      return read(token.text)
    } catch (error) {
      if (error instanceof Refusal) this.#fail(token, error.message)
      throw error
    }
  }

  /** Nodes up to the word `else` or `end`, or to the end of the source. */
  #list(): { nodes: Node[]; stop: Token } {
    const nodes: Node[] = []
    for (;;) {
      const token = this.#next()
      if (token.type === "eof") return { nodes, stop: token }
      if (token.type === "text") nodes.push({ type: "text", text: token.text, at: token.at })
      else if (this.#sees("else") || this.#sees("end")) return { nodes, stop: this.#next() }
      else if (this.#sees("define") && this.#depth === 0) this.#define(this.#next())
      else nodes.push(this.#action())
    }
  }

  #action(): Node {
    const word = this.#peek()
    const { at, text } = word
    switch (text) {
      case "if":
      case "with":
      case "range":
        return this.#block(text, this.#next())
      case "break":
      case "continue":
        if (this.#loops === 0) this.#fail(word, `{{${text}}} is outside any {{range}}`)
        this.#next()
        this.#expect("}}")
        return { type: text, at }
      case "template":
      case "block": {
        this.#next()
        const name = this.#templateName()
        if (text === "template" && this.#sees("}}")) {
          this.#next()
          return { type: "template", name, at }
        }
        const pipeline = this.#pipeline("}}")
        if (text === "block") this.#definition(word, name)
        return { type: "template", name, pipeline, at }
      }
      default:
        return { type: "action", pipeline: this.#pipeline("}}"), at }
    }
  }

  #block(type: Block["type"], word: Token): Block {
    return this.#nested(word, () => {
      this.#scopes.push(new Set())
      const pipeline = this.#pipeline("}}", type === "range" ? 2 : 1)
      if (type === "range") this.#loops++
      const { nodes: body, stop } = this.#list()
      if (type === "range") this.#loops--
      let otherwise: Node[] = []
      if (stop.text !== "else") this.#end(word, stop)
      else if (type !== "range" && this.#sees(type)) otherwise = [this.#block(type, this.#next())]
      else {
        this.#expect("}}")
        const rest = this.#list()
        otherwise = rest.nodes
        this.#end(word, rest.stop)
      }
      this.#scopes.pop()
      return { type, pipeline, body, otherwise, at: word.at }
    })
  }

  #end(opener: Token, stop: Token): void {
    if (stop.type === "eof") this.#fail(opener, `this {{${opener.text}}} has no {{end}}`)
    if (stop.text !== "end") this.#unexpected(stop, "end")
    this.#expect("}}")
  }

  #templateName(): string {
    const token = this.#next()
    if (token.type !== "string") this.#unexpected(token, "a template's name in quotes")
    return this.#literal(token, stringLiteral)
  }

  #define(word: Token): void {
    const name = this.#templateName()
    this.#expect("}}")
    this.#definition(word, name)
  }

  #definition(word: Token, name: string): void {
    const [scopes, loops] = [this.#scopes, this.#loops]
    this.#scopes = [new Set(["$"])]
    this.#loops = 0
    const { nodes, stop } = this.#nested(word, () => this.#list())
    this.#end(word, stop)
    this.#scopes = scopes
    this.#loops = loops
    const earlier = this.#definitions.get(name)
    if (earlier === undefined || isBlank(earlier)) this.#definitions.set(name, nodes)
    else if (!isBlank(nodes)) this.#fail(word, `the template "${name}" is defined twice`)
  }

  #pipeline(closer: string, mostVariables = 1): Pipeline {
    const { at } = this.#peek()
    const variables: string[] = []
    let assigns = false
    while (this.#peek().type === "variable" && [":=", "=", ","].some((s) => this.#sees(s, 1))) {
      const variable = this.#next()
      variables.push(variable.text)
      const operator = this.#next()
      assigns = operator.text === "="
      if (operator.text !== ",") break
      if (variables.length === mostVariables) this.#fail(operator, "too many variables")
      if (!this.#sees(":=", 1) && !this.#sees("=", 1)) this.#unexpected(this.#peek(), "$name :=")
    }
    for (const name of variables) this.#scopes.at(-1)?.add(name)

    const commands: Command[] = []
    do {
      const command = this.#command()
      const [head] = command
      if (commands.length > 0 && (head.type === "literal" || head.type === "dot")) {
        this.#fail(head, "only a function can follow |")
      }
      commands.push(command)
      if (!this.#sees("|")) break
      this.#next()
    } while (!this.#sees(closer))
    this.#expect(closer)
    return { variables, assigns, commands, at }
  }

  #command(): Command {
    const operands: [Expression, ...Expression[]] = [this.#operand()]
    while (this.#peek().spaced && !["|", ")", "}}"].some((symbol) => this.#sees(symbol))) {
      operands.push(this.#operand())
    }
    return operands
  }

  #operand(): Expression {
    const first = this.#peek()
    const term: Expression = first.type === "field" ? { type: "dot", at: first.at } : this.#term()
    const names = first.type === "field" ? [this.#next().text.slice(1)] : []
    while (this.#peek().type === "field" && !this.#peek().spaced) {
      if (term.type === "literal" || first.text === ".") this.#unexpected(this.#peek(), "a space")
      names.push(this.#next().text.slice(1))
    }
    return names.length === 0 ? term : { type: "fields", of: term, names, at: first.at }
  }

  #term(): Expression {
    const token = this.#next()
    const { type, text, at } = token
    if (type === "string" || type === "number" || type === "character") {
      const read = { string: stringLiteral, number: numberLiteral, character: characterLiteral }
      return { type: "literal", value: this.#literal(token, (raw) => read[type](raw)), at }
    }
    if (type === "variable") {
      if (this.#scopes.some((names) => names.has(text))) return { type, name: text, at }
      this.#fail(token, `the variable ${text} is not defined`)
    }
    if (type === "word" && !KEYWORDS.has(text)) {
      const value = CONSTANTS.get(text)
      if (value !== undefined) return { type: "literal", value, at }
      const objection = this.#checkFunction(text)
      if (objection !== undefined) this.#fail(token, objection)
      return { type: "function", name: text, at }
    }
    if (text === ".") return { type: "dot", at }
    if (text !== "(") this.#unexpected(token, "a value")
    return { type: "group", pipeline: this.#nested(token, () => this.#pipeline(")")), at }
  }
}
