import { formatValue } from "../template/format/printf.ts"
import { fromData } from "../template/runtime/value.ts"

export const isCollection = (type: string | undefined): boolean =>
  type === "array" || type === "map"

/** KUDO holds every value as text: `3` is `"3"`, `yes` is `"true"`, and `1.10` is `"1.1"`. */
export const parameterText = (value: unknown, type: string | undefined): string =>
  isCollection(type) ? JSON.stringify(value) : formatValue(fromData(value))

/** The spellings of Go's `ParseBool`. */
export function parseSwitch(text: unknown): boolean | undefined {
  if (typeof text !== "string") return undefined
  if (/^(?:1|t|T|true|TRUE|True)$/.test(text)) return true
  return /^(?:0|f|F|false|FALSE|False)$/.test(text) ? false : undefined
}

export const SWITCH_SPELLINGS = "true or false (also True, TRUE, t, T, 1 and their opposites)"
