import { errorAt, type Source } from "../TemplateError.ts"

export interface Token {
  readonly type:
    | "text"
    | "open"
    | "close"
    | "word"
    | "field"
    | "variable"
    | "string"
    | "character"
    | "number"
    | "symbol"
    | "eof"
  readonly text: string
  readonly at: number
  /** White space comes before it. `a .b` passes an argument, whereas `a.b` reads a field. */
  readonly spaced: boolean
}

const NUMBER = String.raw`(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?|0[oObB][\d_]*|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)i?`
const PATTERNS: ReadonlyArray<readonly [Token["type"], RegExp]> = [
  ["number", new RegExp(String.raw`(?=[+\-\d]|\.\d)[+-]?${NUMBER}(?:[+-]${NUMBER})?`, "y")],
  ["field", /\.[\p{L}\p{Nd}_]+/uy],
  ["variable", /\$[\p{L}\p{Nd}_]*/uy],
  ["word", /[\p{L}\p{Nd}_]+/uy],
  ["symbol", /:=|[=|(),.]/y],
]
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y
const NAME_CHARACTER = /[\p{L}\p{Nd}_]/uy

const isSpace = (character: string | undefined): boolean =>
  character === " " || character === "\n" || character === "\t" || character === "\r"

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at
  return pattern.exec(text)?.[0]
}

function skipSpace(text: string, from: number): number {
  let at = from
  while (isSpace(text[at])) at++
  return at
}

/** Where text resumes, if an action ends at this offset. */
function afterClose(text: string, at: number): number | undefined {
  if (text.startsWith("}}", at)) return at + 2
  return isSpace(text[at]) && text.startsWith("-}}", at + 1) ? skipSpace(text, at + 4) : undefined
}

function quotedAt(source: Source, at: number): string {
  const { text } = source
  const quote = text[at]
  for (let end = at + 1; end < text.length; end++) {
    if (text[end] === quote) return text.slice(at, end + 1)
    if (quote === "`") continue
    if (text[end] === "\\") end++
    if (text[end] === "\n") break
  }
  throw errorAt(source, at, `this ${quote} is never closed`)
}

function tokenAt(source: Source, at: number, spaced: boolean): Token {
  const { text } = source
  const unexpected = (offset: number): Error => {
    const character = String.fromCodePoint(text.codePointAt(offset) ?? 0)
    return errorAt(source, offset, `unexpected character ${JSON.stringify(character)}`)
  }
  if (text[at] === '"' || text[at] === "`" || text[at] === "'") {
    const type = text[at] === "'" ? "character" : "string"
    return { type, text: quotedAt(source, at), at, spaced }
  }
  for (const [type, pattern] of PATTERNS) {
    const found = matchAt(pattern, text, at)
    if (found === undefined) continue
    const end = at + found.length
    const runsOn =
      type === "number"
        ? matchAt(NAME_CHARACTER, text, end) !== undefined
        : (type !== "symbol" || found === ".") && matchAt(AFTER_NAME, text, end) === undefined
    if (runsOn) throw unexpected(end)
    return { type, text: found, at, spaced }
  }
  throw unexpected(at)
}

/** Trim markers are applied and comments dropped here, so the parser meets neither. */
export function* tokenize(source: Source): Generator<Token, Token> {
  const { text } = source
  let at = 0
  while (at < text.length) {
    const open = text.indexOf("{{", at)
    const trims = open >= 0 && text[open + 2] === "-" && isSpace(text[open + 3])
    let end = open < 0 ? text.length : open
    if (trims) while (end > at && isSpace(text[end - 1])) end--
    if (end > at) yield { type: "text", text: text.slice(at, end), at, spaced: false }
    if (open < 0) break

    at = open + (trims ? 4 : 2)
    if (text.startsWith("/*", at)) {
      const commentEnd = text.indexOf("*/", at + 2)
      const next = commentEnd < 0 ? undefined : afterClose(text, commentEnd + 2)
      if (next === undefined) throw errorAt(source, open, "a comment must end with */}}")
      at = next
      continue
    }

    yield { type: "open", text: "{{", at: open, spaced: false }
    for (let spaced = false; ;) {
      const next = afterClose(text, at)
      if (next !== undefined) {
        yield { type: "close", text: "}}", at, spaced }
        at = next
        break
      }
      if (at >= text.length) throw errorAt(source, open, "this {{ is never closed")
      if (isSpace(text[at])) {
        spaced = true
        at++
        continue
      }
      const token = tokenAt(source, at, spaced)
      yield token
      at += token.text.length
      spaced = false
    }
  }
  return { type: "eof", text: "", at: text.length, spaced: false }
}
