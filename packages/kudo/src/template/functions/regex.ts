import { RE2JS } from "re2js"
import { LIMITS } from "../limits.ts"
import { type Budget, checkItemCount, checkTextLength } from "../runtime/Budget.ts"
import { Refusal } from "../TemplateError.ts"
import { fixed, type FunctionTable, type TemplateFunction } from "./signature.ts"

interface Match {
  readonly start: number
  readonly end: number
  /** Empty for a group that does not exist or did not take part. */
  readonly group: (name: string) => string
}

/** RE2 is Go's own dialect, and no pattern makes it backtrack. */
function compile(pattern: string, budget: Budget): RE2JS | undefined {
  if (pattern.length > LIMITS.pattern) {
    throw new Refusal(`the pattern is longer than the limit of ${LIMITS.pattern} characters`)
  }
  let compiled: RE2JS
  try {
    compiled = RE2JS.compile(pattern)
  } catch {
    budget.spend(20 * (1 + pattern.length))
    return undefined
  }
  budget.spend(20 * (pattern.length + compiled.programSize()))
  return compiled
}

/** Go's rule: an empty match right after another match does not count. */
function* matches(pattern: string, text: string, budget: Budget): Generator<Match> {
  const compiled = compile(pattern, budget)
  if (compiled === undefined) throw new Refusal("the pattern is not a valid regular expression")
  const matcher = compiled.matcher(text)
  const names = new Map(Object.entries<number>(compiled.namedGroups()))
  const group = (name: string): string => {
    const index = /^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : names.get(name)
    return index === undefined || index > matcher.groupCount() ? "" : (matcher.group(index) ?? "")
  }
  budget.spend((compiled.programSize() * text.length) / 8)
  for (let from = 0, previous = -1; from <= text.length && matcher.find(from);) {
    const [start, end] = [matcher.start(), matcher.end()]
    // Each search may have read all the rest of the text.
    budget.spend(2 + (text.length - from) / 4)
    if (end > start || start !== previous) yield { start, end, group }
    previous = end
    from = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1)
  }
}

const replacing = (expand: (replacement: string, match: Match) => string): TemplateFunction =>
  fixed(["string", "string", "string"], (pattern, text, replacement, budget) => {
    let result = ""
    let copied = 0
    for (const match of matches(pattern, text, budget)) {
      budget.spend(replacement.length / 4)
      result += text.slice(copied, match.start) + expand(replacement, match)
      checkTextLength(result.length)
      copied = match.end
    }
    return result + text.slice(copied)
  })

function expandGroups(replacement: string, match: Match): string {
  let length = 0
  return replacement.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
    const name = bare ?? braced
    const text = name === undefined ? "$" : match.group(name)
    checkTextLength((length += text.length))
    return text
  })
}

const mustRegexMatch = fixed(
  ["string", "string"],
  (pattern, text, budget) => !matches(pattern, text, budget).next().done,
)

export const regex: FunctionTable = {
  // Sprig's `regexMatch` alone takes a bad pattern as "no match".
  regexMatch: fixed(
    ["string", "string"],
    (pattern, text, budget) =>
      compile(pattern, budget) !== undefined && mustRegexMatch([pattern, text], budget),
  ),
  mustRegexMatch,
  regexFind: fixed(["string", "string"], (pattern, text, budget) => {
    const [first] = matches(pattern, text, budget)
    return first === undefined ? "" : text.slice(first.start, first.end)
  }),
  regexFindAll: fixed(["string", "string", "int"], (pattern, text, most, budget) => {
    const found: string[] = []
    for (const { start, end } of matches(pattern, text, budget)) {
      if (found.length === most) break
      checkItemCount(found.push(text.slice(start, end)))
    }
    return found
  }),
  regexReplaceAll: replacing(expandGroups),
  regexReplaceAllLiteral: replacing((replacement) => replacement),
  regexSplit: fixed(["string", "string", "int"], (pattern, text, most, budget) => {
    const parts: string[] = []
    let [copied, lastStart] = [0, 0]
    for (const { start, end } of matches(pattern, text, budget)) {
      if (most >= 0 && parts.length >= most - 1) break
      if (end > 0) checkItemCount(parts.push(text.slice(copied, start)))
      ;[copied, lastStart] = [end, start]
    }
    if (most === 0) return []
    const hasRest = lastStart !== text.length || (text === "" && pattern !== "")
    return hasRest ? [...parts, text.slice(copied)] : parts
  }),
  regexQuoteMeta: fixed(["string"], (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")),
}
