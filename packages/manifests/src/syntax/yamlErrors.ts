import type { YAMLException } from "js-yaml"
import { TOO_DEEP } from "../limits.ts"

interface Explanation {
  readonly detail: string
  /** Counted from 0. */
  readonly line: number
}

export const UNRENDERED_TEMPLATE =
  "this looks like a template that has not been rendered ({{ ... }})"

/** Some of js-yaml's reasons quote the text, which may be a password that starts with * or !. */
const REWORDED: ReadonlyArray<readonly [RegExp, string]> = [
  [/^unidentified alias/, "an alias has no anchor; put a value that starts with * in quotes"],
  [/\btag\b/, "a tag is unknown or misused; put a value that starts with ! in quotes"],
  [/maxDepth/, TOO_DEEP],
  [/maxTotalMergeKeys/, "its merge keys (<<) expand to far more data than is written"],
]

/** Common reasons for a syntax error, which the parser's own words do not point to. */
const MISHAPS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^[^"'#]*\{[{%]/, UNRENDERED_TEMPLATE],
  [/^```/, "a Markdown code fence (```) is not YAML; remove it"],
  [/^\s*\/[/*]/, "neither JSON nor YAML has // or /* comments"],
  [/^[^"'#]*\u00a0/, "a no-break space (U+00A0) stands where a space should be"],
]

/** The parser notices a mishap on its line, or a little later. */
const LINES_TO_LOOK_BACK = 2

function mishapNear(text: string, line: number): Explanation | undefined {
  const lines = text.split(/\r\n?|\n/, line + 1)
  for (let at = line; at >= line - LINES_TO_LOOK_BACK; at--) {
    const detail = MISHAPS.find(([pattern]) => pattern.test(lines[at] ?? ""))?.[1]
    if (detail !== undefined) return { detail, line: at }
  }
  return undefined
}

function duplicateKey(rest: string): string {
  const key = /^["']?([\w./-]{1,100})["']?\s*:/.exec(rest)?.[1]
  const hint = /^(?:apiVersion|kind|metadata)$/.test(key ?? "") ? "; is a --- line missing?" : ""
  return `${key === undefined ? "a key" : `the key "${key}"`} is written twice${hint}`
}

/** The cause in words that quote no value. */
export function explainYamlError({ reason, mark }: YAMLException, text: string): Explanation {
  if (reason === "duplicated mapping key") {
    return { detail: duplicateKey(text.slice(mark.position, mark.position + 200)), line: mark.line }
  }
  const reworded = REWORDED.find(([pattern]) => pattern.test(reason))?.[1]
  if (reworded !== undefined) return { detail: reworded, line: mark.line }
  return mishapNear(text, mark.line) ?? { detail: `invalid YAML: ${reason}`, line: mark.line }
}
