import { DYN, parseTypes, type Type } from "../types.ts"
import type { Value } from "../values.ts"

/**
 * Describes an argument to a cost function. It holds upper bounds in an estimate, and actual sizes
 * at run time.
 */
export interface Operand {
  readonly size: number
  /** The size of a list's items. */
  readonly itemSize: number
  readonly type: Type
  readonly value: Value | undefined
}

/** What a call costs besides its arguments, and how large its result can be, if that is known. */
export type Cost = (
  first: Operand,
  second: Operand,
  third: Operand | undefined,
) => { readonly cost: number; readonly size?: number }

export interface Overload {
  readonly name: string
  readonly isMember: boolean
  /** The receiver comes first. */
  readonly params: ReadonlyArray<Type>
  readonly result: Type
  readonly isGeneric: boolean
  readonly run: (...args: ReadonlyArray<Value>) => Value
  /** Default: 1. */
  readonly cost: Cost | undefined
}

/** An implementation is called only with values of the types in its signature. */
type Implementation = (...args: ReadonlyArray<never>) => Value

const SIGNATURE = /^(?:\((.+?)\)\.)?([^(]+)\((.*)\): (.+)$/

/**
 * Defines overloads from their signatures, such as `size(string): int`, or `(string).size(): int`
 * for a member function.
 */
export function define(
  functions: Readonly<Record<string, Implementation>>,
  cost?: Cost,
): ReadonlyArray<Overload> {
  return Object.entries(functions).map(([signature, run]) => {
    const [, receiver = "", name = "", params, result = ""] = SIGNATURE.exec(signature) ?? []
    return {
      name,
      isMember: receiver !== "",
      params: parseTypes(`${receiver} ${params}`),
      result: parseTypes(result)[0] ?? DYN,
      isGeneric: /\b[A-Z]\b/.test(signature),
      run: run as Overload["run"],
      cost,
    }
  })
}

/** Returns the cost of reading `size` characters. */
export const traversal = (size: number): number => Math.ceil(size * 0.1)

export const readsFirst: Cost = ({ size }) => ({ cost: traversal(size) })
