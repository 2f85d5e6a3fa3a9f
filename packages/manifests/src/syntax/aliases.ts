import { isRecord, setOwn } from "#core"
import { MAX_DEPTH, TOO_DEEP } from "../limits.ts"
import { Refusal } from "./Document.ts"

// Costs are in characters.
const NODE_COST = 8
const ALLOWANCE = 8 * 1024 * 1024

/** Copies aliased values out, so that the result is a tree. One budget serves a whole file. */
export class AliasExpander {
  private budget = ALLOWANCE

  /** What is written out in full, `textLength` characters, is free. */
  expand(value: unknown, textLength: number): unknown {
    this.budget += NODE_COST * textLength
    return this.copy(value, new Set())
  }

  private charge(text: unknown): void {
    this.budget -= NODE_COST + (typeof text === "string" ? text.length : 0)
    if (this.budget < 0) throw new Refusal("its aliases expand to far more data than is written")
  }

  private copy(value: unknown, ancestors: Set<unknown>): unknown {
    this.charge(value)
    if (typeof value !== "object" || value === null) return value
    if (ancestors.has(value)) throw new Refusal("an alias refers to a value that contains it")
    if (ancestors.size >= MAX_DEPTH) throw new Refusal(TOO_DEEP)
    ancestors.add(value)
    let copy: unknown
    if (isRecord(value)) {
      const record: Record<string, unknown> = {}
      for (const key of Object.keys(value)) {
        this.charge(key)
        setOwn(record, key, this.copy(value[key], ancestors))
      }
      copy = record
    } else {
      copy = (value as ReadonlyArray<unknown>).map((item) => this.copy(item, ancestors))
    }
    ancestors.delete(value)
    return copy
  }
}
