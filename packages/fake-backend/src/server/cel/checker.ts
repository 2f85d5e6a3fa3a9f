// Gives each part of an expression its type, and each call its overloads.
import {
  type Call,
  type Collection,
  CompileError,
  type Comprehension,
  type Expr,
  type Identifier,
  RESERVED,
  type Select,
} from "./ast.ts"
import { Inference, moreGeneral } from "./Inference.ts"
import { overloadsOf } from "./library/index.ts"
import {
  BOOL,
  DURATION,
  DYN,
  formatType,
  INT,
  isDynamic,
  isSameType,
  listOf,
  mapOf,
  OPTIONAL,
  optionalOf,
  paramOf,
  TIMESTAMP,
  type Type,
  typeNamed,
  UNKNOWN,
} from "./types.ts"
import { Boxed, typeNameOf } from "./values.ts"

/** The variables that an expression may use. A name may have dots in it. */
export type Declarations = ReadonlyMap<string, Type>

const TYPE_NAMES = new Set([
  ..."bool bytes double int uint string list map null_type type net.IP net.CIDR".split(" "),
  OPTIONAL,
  DURATION,
  TIMESTAMP,
])

function dottedName(expr: Expr): string | undefined {
  if (expr.kind === "identifier") return expr.name
  if (expr.kind !== "select" || expr.mode !== "value") return undefined
  const prefix = dottedName(expr.operand)
  return prefix && `${prefix}.${expr.field}`
}

export class Checker {
  readonly errors: Array<CompileError> = []
  /** The declared variables that the expression reads. */
  readonly used = new Set<string>()
  readonly #declared: Declarations
  readonly #locals: Array<readonly [string, Type]> = []
  readonly #inference = new Inference()
  readonly #seen: Array<Expr> = []

  constructor(declared: Declarations) {
    this.#declared = declared
  }

  check(root: Expr): Type {
    this.#typeOf(root)
    for (const expr of this.#seen) expr.type = this.#inference.resolve(expr.type ?? DYN, DYN)
    return root.type ?? DYN
  }

  #report({ at }: Expr, message: string): Type {
    this.errors.push(new CompileError(at, message))
    return UNKNOWN
  }

  #undeclared(expr: Expr, name: string): Type {
    return this.#report(expr, `undeclared reference to '${name}' (in container '')`)
  }

  #mismatch(expr: Expr, wanted: Type, found: Type): Type {
    const [left, right] = [wanted, found].map((one) => formatType(this.#inference.resolve(one)))
    return this.#report(expr, `expected type '${left}' but found '${right}'`)
  }

  #require(expr: Expr, wanted: Type): boolean {
    const found = this.#typeOf(expr)
    return this.#inference.unify([wanted], [found]) || !this.#mismatch(expr, wanted, found)
  }

  /** A macro may use one part twice, and it is checked once. */
  #typeOf(expr: Expr): Type {
    if (expr.type) return expr.type
    this.#seen.push(expr)
    return (expr.type = this.#infer(expr))
  }

  #infer(expr: Expr): Type {
    switch (expr.kind) {
      case "literal":
        return typeNamed(typeNameOf(expr.value))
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

  #identifier(expr: Identifier): Type {
    const { name } = expr
    const local = this.#locals.findLast(([other]) => other === name)
    if (local) return local[1]
    const declared = this.#declared.get(name)
    if (declared) {
      this.used.add(name)
      return declared
    }
    if (!TYPE_NAMES.has(name)) return this.#undeclared(expr, name)
    expr.constant = new Boxed("type", name)
    return typeNamed("type", typeNamed(name))
  }

  #select(expr: Select): Type {
    const name = dottedName(expr)
    if (name && (this.#declared.has(name) || TYPE_NAMES.has(name))) {
      return this.#typeOf((expr.named = { kind: "identifier", at: expr.at, name }))
    }
    const operand = this.#inference.resolve(this.#typeOf(expr.operand))
    const isOptional = operand.name === OPTIONAL
    const field = this.#field(expr, isOptional ? paramOf(operand) : operand)
    if (expr.mode === "presence") return BOOL
    return isOptional || expr.mode === "optional" ? optionalOf(field) : field
  }

  #field(expr: Select, holder: Type): Type {
    const { field } = expr
    if (holder.name === "map") return paramOf(holder, 1)
    if (holder.fields) {
      const escaped = RESERVED.has(field) ? holder.fields.get(`__${field}__`) : undefined
      return holder.fields.get(field) ?? escaped ?? this.#report(expr, `undefined field '${field}'`)
    }
    if (holder.isVariable) this.#inference.unify([DYN], [holder])
    else if (!isDynamic(holder)) {
      this.#report(expr, `type '${formatType(holder)}' does not support field selection`)
    }
    return DYN
  }

  #call(expr: Call): Type {
    const prefix = expr.isMember && expr.args[0] && dottedName(expr.args[0])
    if (prefix && overloadsOf(`${prefix}.${expr.name}`).length > 0) {
      Object.assign(expr, {
        name: `${prefix}.${expr.name}`,
        isMember: false,
        args: expr.args.slice(1),
      })
    }
    const { name, isMember, args } = expr
    const given = args.map((arg) => this.#typeOf(arg))
    const all = overloadsOf(name)
    if (all.length === 0) return this.#undeclared(expr, name)
    if (name === "_&&_" || name === "_||_") {
      expr.overloads = all
      return args.map((arg) => this.#require(arg, BOOL)).every(Boolean) ? BOOL : UNKNOWN
    }
    let result: Type | undefined
    expr.overloads = all.filter((overload) => {
      if (overload.isMember !== isMember) return false
      const signature = [overload.result, ...overload.params]
      const [returned = DYN, ...wanted] = overload.isGeneric
        ? this.#inference.instantiate(signature)
        : signature
      if (!this.#inference.unify(given, wanted)) return false
      const type = this.#inference.resolve(returned)
      result = !result || isSameType(result, type) ? type : DYN
      return true
    })
    if (result) return result
    const shown = given.map((type) => formatType(this.#inference.resolve(type, DYN)))
    const signature = `${isMember ? `${shown.shift()}.` : ""}(${shown.join(", ")})`
    return this.#report(expr, `found no matching overload for '${name}' applied to '${signature}'`)
  }

  #collection({ kind, elements }: Collection): Type {
    const join = (before: Type | undefined, type: Type): Type =>
      !before ? type : this.#inference.unify([before], [type]) ? moreGeneral(before, type) : DYN
    let keys: Type | undefined
    let values: Type | undefined
    for (const { key, value, isOptional } of elements) {
      if (key) keys = join(keys, this.#typeOf(key))
      const type = this.#typeOf(value)
      const isWrapped = isOptional && type.name === OPTIONAL
      if (isOptional && !isWrapped && !isDynamic(type))
        this.#mismatch(value, optionalOf(type), type)
      values = join(values, isWrapped ? paramOf(type) : type)
    }
    values ??= this.#inference.variable()
    return kind === "list" ? listOf(values) : mapOf(keys ?? this.#inference.variable(), values)
  }

  /** Returns the types of the comprehension's one or two loop variables. */
  #iterated({ range, variables }: Comprehension): ReadonlyArray<Type> {
    const type = this.#inference.resolve(this.#typeOf(range))
    if (type.name === "map") return type.params
    if (type.name === "list") return variables.length > 1 ? [INT, paramOf(type)] : type.params
    if (type.isVariable) this.#inference.unify([DYN], [type])
    else if (!isDynamic(type)) {
      const why = "cannot be range of a comprehension (must be list, map, or dynamic)"
      return [this.#report(range, `expression of type '${formatType(type)}' ${why}`), UNKNOWN]
    }
    return []
  }

  #comprehension(expr: Comprehension): Type {
    const iterated = this.#iterated(expr)
    const accumulated = this.#typeOf(expr.initial)
    const outside = this.#locals.length
    this.#locals.push([expr.accumulator, accumulated])
    expr.variables.forEach((name, index) => this.#locals.push([name, iterated[index] ?? DYN]))
    this.#require(expr.condition, BOOL)
    this.#require(expr.step, accumulated)
    this.#locals.length = outside + 1
    const result = this.#typeOf(expr.result)
    this.#locals.length = outside
    return this.#inference.resolve(result)
  }
}
