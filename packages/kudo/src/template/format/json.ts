import { isNil, sortedEntries, type Value } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"
import { hex } from "./quote.ts"

interface JsonStyle {
  readonly pretty?: boolean
  /** Leaves `<`, `>` and `&` alone. */
  readonly raw?: boolean
}

const escape = (character: string): string => `\\u${hex(character.charCodeAt(0), 4)}`

/** JSON as Go writes it, with sorted keys. */
export function formatJson(value: Value, style: JsonStyle = {}, margin = ""): string {
  if (isNil(value)) return "null"
  if (typeof value === "string") {
    const unsafe = style.raw ? /[\u2028\u2029]/g : /[<>&\u2028\u2029]/g
    const parts = value.split(/\p{Cs}/u).map((part) => JSON.stringify(part).slice(1, -1))
    return `"${parts.join("\\ufffd").replace(unsafe, escape)}"`
  }
  if (typeof value === "boolean" || typeof value === "bigint") return String(value)
  if (typeof value === "number" && Number.isFinite(value)) {
    return Object.is(value, -0) ? "-0" : String(value)
  }
  if (!Array.isArray(value) && !(value instanceof Map)) {
    throw new Refusal("JSON cannot hold this number")
  }
  const inner = `${margin}  `
  const colon = style.pretty ? ": " : ":"
  const items = Array.isArray(value)
    ? value.map((item) => formatJson(item, style, inner))
    : sortedEntries(value).map(
        ([key, item]) => formatJson(key, style) + colon + formatJson(item, style, inner),
      )
  const body =
    style.pretty && items.length > 0
      ? `\n${inner}${items.join(`,\n${inner}`)}\n${margin}`
      : items.join()
  return Array.isArray(value) ? `[${body}]` : `{${body}}`
}
