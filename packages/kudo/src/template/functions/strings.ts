import { formatValue } from "../format/printf.ts"
import { goQuote } from "../format/quote.ts"
import { LIMITS } from "../limits.ts"
import { type Budget, checkItemCount, checkTextLength } from "../runtime/Budget.ts"
import { bytesOf, compareText, textOf } from "../runtime/bytes.ts"
import { type Dict, isNil, type Value } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"
import { fixed, type FunctionTable, perCharacter, variadic } from "./signature.ts"

export function toStrings(value: Value): string[] {
  const items = Array.isArray(value) ? value : [value]
  return items.filter((item) => !isNil(item)).map(formatValue)
}

function trim(text: string, drops: (character: string) => boolean): string {
  let [start, end] = [0, text.length]
  while (start < end && drops(text.charAt(start))) start++
  while (end > start && drops(text.charAt(end - 1))) end--
  return text.slice(start, end)
}

function cut(text: string, start: number, end?: number): string {
  const bytes = bytesOf(text)
  if (start < 0 || start > (end ?? bytes.length) || (end ?? 0) > bytes.length) {
    throw new Refusal("the range is outside the string")
  }
  return textOf(bytes.subarray(start, end))
}

function split(text: string, separator: string, budget: Budget): string[] {
  if (separator === "") checkItemCount(text.length)
  const parts = separator === "" ? Array.from(text) : text.split(separator, LIMITS.items + 1)
  checkItemCount(parts.length)
  budget.spend(parts.length / 4)
  return parts
}

function join(parts: ReadonlyArray<string>, separator: string): string {
  checkTextLength(parts.reduce((sum, part) => sum + part.length + separator.length, 0))
  return parts.join(separator)
}

const numbered = (parts: ReadonlyArray<string>): Dict =>
  new Map(parts.map((part, index) => [`_${index}`, part]))

function repeat(text: string, count: number): string {
  if (count < 0) throw new Refusal("the count is negative")
  checkTextLength(text.length * count)
  return text === "" ? "" : text.repeat(count)
}

function indent(width: number, text: string, budget: Budget): string {
  const margin = repeat(" ", width)
  return margin + join(split(text, "\n", budget), `\n${margin}`)
}

/** Shortens to `width` bytes with dots, keeping the text at `offset` in view. */
function abbreviate(text: string, offset: number, width: number): string {
  const { length } = bytesOf(text)
  if (length <= width) return text
  const start = Math.min(offset, length - (width - 3))
  if (start <= 4) return `${cut(text, 0, width - 3)}...`
  if (start + width - 3 < length) return `...${abbreviate(cut(text, start), 0, width - 3)}`
  return `...${cut(text, length - (width - 3))}`
}

function wrap(text: string, columns: number, newline: string, breaksWords: boolean): string {
  const width = Math.max(columns, 1)
  const bytes = bytesOf(text)
  const lines: string[] = []
  let at = 0
  while (bytes.length - at > width) {
    if (bytes[at] === 0x20) {
      at++
      continue
    }
    let space = at + bytes.subarray(at, at + width + 1).lastIndexOf(0x20)
    if (space < at) space = breaksWords ? -1 : bytes.indexOf(0x20, at + width)
    if (space < 0 && !breaksWords) break
    checkItemCount(lines.push(textOf(bytes.subarray(at, space < 0 ? at + width : space))))
    at = space < 0 ? at + width : space + 1
  }
  return join([...lines, textOf(bytes.subarray(at))], newline || "\n")
}

const trimAll = fixed(["string", "string"], (characters, text, budget) => {
  budget.spend((characters.length + text.length) / 4)
  const dropped = new Set(characters)
  const all = Array.from(text)
  const start = all.findIndex((character) => !dropped.has(character))
  const end = all.findLastIndex((character) => !dropped.has(character))
  return start < 0 ? "" : all.slice(start, end + 1).join("")
})

export const strings: FunctionTable = {
  trim: fixed(["string"], (text) => trim(text, (character) => /\p{White_Space}/u.test(character))),
  trimAll,
  trimall: trimAll,
  trimPrefix: fixed(["string", "string"], (prefix, text) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  ),
  trimSuffix: fixed(["string", "string"], (suffix, text) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  nospace: perCharacter((text) => text.replace(/\p{White_Space}+/gu, "")),
  contains: fixed(["string", "string"], (part, text) => text.includes(part)),
  hasPrefix: fixed(["string", "string"], (prefix, text) => text.startsWith(prefix)),
  hasSuffix: fixed(["string", "string"], (suffix, text) => text.endsWith(suffix)),
  repeat: fixed(["int", "string"], (count, text) => repeat(text, count)),
  substr: fixed(["int", "int", "string"], (start, end, text) => {
    if (start < 0) return cut(text, 0, end)
    return cut(text, start, end < 0 || end > bytesOf(text).length ? undefined : end)
  }),
  trunc: fixed(["int", "string"], (length, text) =>
    textOf(length < 0 ? bytesOf(text).subarray(length) : bytesOf(text).subarray(0, length)),
  ),
  abbrev: fixed(["int", "string"], (width, text) =>
    width < 4 ? text : abbreviate(text, 0, width),
  ),
  abbrevboth: fixed(["int", "int", "string"], (offset, width, text) =>
    width < 4 || (offset > 0 && width < 7) ? text : abbreviate(text, offset, width),
  ),
  initials: perCharacter((text) => (text.match(/(?<!\S)\S/gu) ?? []).join("")),
  wrap: fixed(["int", "string"], (width, text, budget) => {
    budget.spend(text.length / 2)
    return wrap(text, width, "\n", false)
  }),
  wrapWith: fixed(["int", "string", "string"], (width, newline, text, budget) => {
    budget.spend(text.length / 2)
    return wrap(text, width, newline, true)
  }),
  quote: variadic([], "deep", (values) =>
    toStrings(values)
      .map((text) => goQuote(text))
      .join(" "),
  ),
  squote: variadic([], "deep", (values) =>
    toStrings(values)
      .map((text) => `'${text}'`)
      .join(" "),
  ),
  cat: variadic([], "deep", (values) => toStrings(values).join(" ")),
  indent: fixed(["int", "string"], indent),
  nindent: fixed(["int", "string"], (width, text, budget) => `\n${indent(width, text, budget)}`),
  replace: fixed(["string", "string", "string"], (old, replacement, text, budget) => {
    const parts = split(text, old, budget)
    return join(old === "" ? ["", ...parts, ""] : parts, replacement)
  }),
  plural: fixed(["string", "string", "int"], (one, many, count) => (count === 1 ? one : many)),
  splitList: fixed(["string", "string"], (separator, text, budget) =>
    split(text, separator, budget),
  ),
  split: fixed(["string", "string"], (separator, text, budget) =>
    numbered(split(text, separator, budget)),
  ),
  splitn: fixed(["string", "int", "string"], (separator, most, text, budget) => {
    const parts = most === 0 ? [] : split(text, separator, budget)
    if (most > 0 && parts.length > most) parts.push(parts.splice(most - 1).join(separator))
    return numbered(parts)
  }),
  join: fixed(["string", "deep"], (separator, items) => join(toStrings(items), separator)),
  sortAlpha: fixed(["deep"], (items) =>
    Array.isArray(items) ? toStrings(items).sort(compareText) : [formatValue(items)],
  ),
}
