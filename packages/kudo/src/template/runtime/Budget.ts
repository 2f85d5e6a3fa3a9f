import { LIMITS } from "../limits.ts"
import { Refusal } from "../TemplateError.ts"
import type { Dict, Value } from "./value.ts"

const COPIED_PER_STEP = 32
const FORMATTED_PER_STEP = 8

/** Counts work rather than time, so a template is accepted or refused alike on every machine. */
export class Budget {
  #steps = 0

  spend(steps: number): void {
    this.#steps += steps
    if (this.isExhausted) {
      throw new Refusal(`rendering takes more than the limit of ${LIMITS.steps} steps`)
    }
  }

  get isExhausted(): boolean {
    return this.#steps > LIMITS.steps
  }

  spendOnText(length: number): void {
    this.spend(length / COPIED_PER_STEP)
  }

  /** Pays for sorting a map's keys. */
  spendOnKeys(dict: Dict): void {
    for (const key of dict.keys()) this.spendOnWalk(key)
  }

  /** Pays for a walk over the whole value. This is what stops a map that contains itself. */
  spendOnWalk(value: Value, depth = 0): void {
    if (depth > LIMITS.depth) {
      throw new Refusal(`a value contains itself, or is nested deeper than ${LIMITS.depth} levels`)
    }
    // Indented formats write each level's margin again on every line.
    this.spend(1 + depth / 8)
    if (typeof value === "string") this.spend(value.length / FORMATTED_PER_STEP)
    else if (Array.isArray(value)) for (const item of value) this.spendOnWalk(item, depth + 1)
    else if (value instanceof Map) {
      for (const [key, item] of value) {
        this.spend(key.length / FORMATTED_PER_STEP)
        this.spendOnWalk(item, depth + 1)
      }
    }
  }
}

/** Functions whose result can dwarf their arguments call these before they build it. */
export function checkTextLength(length: number): void {
  if (length > LIMITS.text) {
    throw new Refusal(`the text would be longer than the limit of ${LIMITS.text} characters`)
  }
}

export function checkItemCount(count: number): void {
  if (count > LIMITS.items) {
    throw new Refusal(`the list would be longer than the limit of ${LIMITS.items} items`)
  }
}
