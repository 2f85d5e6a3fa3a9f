import {
  DURATION,
  DYN,
  isDynamic,
  isSameType,
  NULL,
  paramOf,
  TIMESTAMP,
  type Type,
} from "./types.ts"

const NEVER_NULL = new Set([
  "bool",
  "bytes",
  "double",
  "int",
  "uint",
  "string",
  "list",
  "map",
  "type",
])

const takesNull = ({ name }: Type): boolean =>
  name === DURATION || name === TIMESTAMP || !NEVER_NULL.has(name)

function isAsGeneral(left: Type, right: Type): boolean {
  if (left.name === DYN.name || left.isVariable) return true
  if (left.name !== right.name) return false
  return left.params.every((param, index) => isAsGeneral(param, paramOf(right, index)))
}

export const moreGeneral = (left: Type, right: Type): Type =>
  isAsGeneral(left, right) ? left : right

/** Infers the types that the type variables of one expression stand for. */
export class Inference {
  readonly #bound = new Map<string, Type>()
  /** The bindings to restore if the current unification fails. */
  #undo: Array<readonly [string, Type | undefined]> = []
  #count = 0

  variable(): Type {
    return { name: `_var${this.#count++}`, params: [], isVariable: true }
  }

  /** The types of a signature, with new variables in place of its own. */
  instantiate(types: ReadonlyArray<Type>, fresh = new Map<string, Type>()): ReadonlyArray<Type> {
    return types.map((type) => {
      if (!type.isVariable) return { ...type, params: this.instantiate(type.params, fresh) }
      const variable = fresh.get(type.name) ?? this.variable()
      fresh.set(type.name, variable)
      return variable
    })
  }

  /**
   * Substitutes the bound variables in a type. An unbound one becomes `otherwise`, if that is
   * given.
   */
  resolve(type: Type, otherwise?: Type): Type {
    const known = type.isVariable && this.#bound.get(type.name)
    if (known) return this.resolve(known, otherwise)
    if (type.isVariable) return otherwise ?? type
    if (type.params.length === 0) return type
    return { ...type, params: type.params.map((param) => this.resolve(param, otherwise)) }
  }

  /** Whether the types fit pair by pair. Variables are bound only when all do. */
  unify(given: ReadonlyArray<Type>, wanted: ReadonlyArray<Type>): boolean {
    this.#undo = []
    if (this.#allFit(given, wanted)) return true
    for (const [name, type] of this.#undo.reverse()) {
      if (type) this.#bound.set(name, type)
      else this.#bound.delete(name)
    }
    return false
  }

  #allFit(given: ReadonlyArray<Type>, wanted: ReadonlyArray<Type>): boolean {
    return (
      given.length === wanted.length &&
      given.every((type, index) => this.#fits(type, wanted[index] ?? DYN))
    )
  }

  #fits(left: Type, right: Type): boolean {
    if (right.isVariable) {
      if (this.#bind(right, left)) return true
      if (this.#bound.has(right.name)) return false
    }
    if (left.isVariable) return this.#bind(left, right)
    if (isDynamic(left) || isDynamic(right)) return true
    if (left.name === NULL.name) return takesNull(right)
    if (right.name === NULL.name) return takesNull(left)
    if (left.name !== right.name) return false
    return left.name === "type" || this.#allFit(left.params, right.params)
  }

  #bind(variable: Type, type: Type): boolean {
    const known = this.#bound.get(variable.name)
    if (isSameType(variable, type) || (known && isSameType(known, type))) return true
    if (known && !this.#fits(type, known)) return false
    const next = known ? moreGeneral(type, known) : type
    if (this.#occurs(variable, next)) return known !== undefined
    this.#undo.push([variable.name, known])
    this.#bound.set(variable.name, next)
    return true
  }

  #occurs(variable: Type, within: Type): boolean {
    if (within.name === variable.name) return true
    const known = within.isVariable && this.#bound.get(within.name)
    return (known ? [known] : within.params).some((part) => this.#occurs(variable, part))
  }
}
