import { MAX_DEPTH, TOO_DEEP } from "../limits.ts"
import { ManifestError, type Source } from "../ManifestError.ts"
import type { Document } from "./Document.ts"
import { INEXACT_INTEGER, survivesJson } from "./scalars.ts"

const [LINE_FEED, QUOTE, COLON, BACKSLASH] = [0x0a, 0x22, 0x3a, 0x5c]
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [0x7b, 0x7d, 0x5b, 0x5d]
const [ZERO, NINE] = [0x30, 0x39]
const NUMBER = /[-+.\deE]+/y

/** What one pass over the text of an object finds, and `JSON.parse` would not report. */
interface Outline {
  readonly end: number
  readonly endLine: number
  readonly keyCount: number
  readonly itemLines: ReadonlyArray<number>
  readonly flaw: { readonly line: number; readonly detail: string } | undefined
}

function endOfString(text: string, opening: number): number {
  let quote = opening
  while ((quote = text.indexOf('"', quote + 1)) !== -1) {
    let before = quote - 1
    while (text.charCodeAt(before) === BACKSLASH) before--
    if ((quote - before) % 2 === 1) return quote
  }
  return text.length
}

function flawOfNumber(token: string): string | undefined {
  if (Math.abs(Number(token)) <= Number.MAX_SAFE_INTEGER) return undefined
  if (!Number.isFinite(Number(token))) return "a number is too large for JSON"
  return /^\d+$/.test(token) && !survivesJson(BigInt(token)) ? INEXACT_INTEGER : undefined
}

function outline(text: string, start: number, startLine: number): Outline | undefined {
  const itemLines: Array<number> = []
  let flaw: Outline["flaw"]
  let [line, depth, keyCount, inItems] = [startLine, 0, 0, false]
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) {
      if (depth === 1) inItems = text.startsWith('"items"', at)
      at = endOfString(text, at)
    } else if (code === COLON) keyCount++
    else if (code === LINE_FEED) line++
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      if (++depth === 3 && inItems) itemLines.push(line)
      if (depth > MAX_DEPTH) flaw ??= { line, detail: TOO_DEEP }
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      if (--depth === 0) return { end: at + 1, endLine: line, keyCount, itemLines, flaw }
    } else if (code >= ZERO && code <= NINE) {
      NUMBER.lastIndex = at
      NUMBER.test(text)
      const detail = flawOfNumber(text.slice(at, NUMBER.lastIndex))
      if (detail !== undefined) flaw ??= { line, detail }
      at = NUMBER.lastIndex - 1
    }
  }
  return undefined
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0
  const children: ReadonlyArray<unknown> = Array.isArray(value) ? value : Object.values(value)
  let count = children === value ? 0 : children.length
  for (let index = 0; index < children.length; index++) count += countKeys(children[index])
  return count
}

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/**
 * Reads the JSON objects with which a text begins, many times faster than the YAML parser would.
 * It stops at anything else and at an object with a duplicate key, and leaves the rest to that
 * parser, which can say what is wrong and where.
 */
export function readLeadingJson(
  text: string,
  start: Source,
): { readonly documents: Array<Document>; readonly rest: string; readonly restLine: number } {
  const documents: Array<Document> = []
  const opening = /\s*\{/y
  let [position, restLine] = [0, start.line]
  for (let gap = opening.exec(text); gap !== null; gap = opening.exec(text)) {
    const line = restLine + gap[0].split("\n").length - 1
    const begin = opening.lastIndex - 1
    const found = outline(text, begin, line)
    const value = found && parseOrUndefined(text.slice(begin, found.end))
    if (found === undefined || value === undefined) break
    if (found.flaw) throw new ManifestError({ file: start.file, ...found.flaw })
    if (countKeys(value) !== found.keyCount) break
    documents.push({ value, line, itemLines: found.itemLines })
    opening.lastIndex = position = found.end
    restLine = found.endLine
  }
  return { documents, rest: text.slice(position), restLine }
}
